package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkg/sftp"

	"kernellab/internal/lesson/store"
)

const dataCourse = `@format 1

# data: The teacher's data
One table.

## explain look: Look at it
@set sonar.csv
It has {n} rows.

## recall end: Remember
Tables have rows.
`

func writeFiles(t *testing.T, dir string, namesAndContents ...string) string {
	for i := 0; i < len(namesAndContents); i += 2 {
		check(t, os.WriteFile(filepath.Join(dir, namesAndContents[i]), []byte(namesAndContents[i+1]), 0o600))
	}
	return dir
}

func TestAStudentCannotReplaceALessonsData(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	course := writeFiles(t, t.TempDir(), "data.lesson", dataCourse, "sonar.csv", table)
	c, _ := launch(t, config, "--lessons", course)
	student := c.join("", keys[0].auth())
	upload := must(must(sftp.NewClient(student.Client))(t).Create("sonar.csv"))(t)
	must(upload.Write([]byte(table + "7,7,b\n8,8,b\n")))(t)
	check(t, upload.Close())
	wantFit(t, student.run("fit sonar.csv --json").stdout, 8)
	lab := student.lab("--lesson data", 120, 36)
	lab.shows("It has 6 rows.")
	if o := student.run("lesson source '~course/data.lesson'"); o.stdout != "" {
		t.Errorf("a student read the course's answers: %+v", o)
	}
	wantIn(t, student.run("fit '~course/data.lesson'").stderr, "does not exist")

	writeFiles(t, course, "sonar.csv", "")
	failed := finish(t, kernellab(t, "class", "reload", "--state", c.state))
	wantIn(t, failed.stderr, "nothing was reloaded: step look of lesson data would fail")
	wantFit(t, student.run("fit '~course/sonar.csv' --json").stdout, 6)

	writeFiles(t, course, "sonar.csv", table+"7,7,b\n", "data.lesson", strings.Replace(dataCourse, "It has", "Now it has", 1))
	succeed(t, kernellab(t, "class", "reload", "--state", c.state))
	lab.shows("Now it has 7 rows.")
}

func TestServeRefusesMaterialThatWouldFailOrLeak(t *testing.T) {
	t.Parallel()
	outer := t.TempDir()
	for want, args := range map[string][]string{
		"data.lesson:7: sonar.csv is neither beside": {"--lessons", writeFiles(t, t.TempDir(), "data.lesson", dataCourse)},
		"holds the server's own state":               {"--files", outer},
		"students holds the server's own state":      {"--files", filepath.Join(sample(t), "students")},
		"the class's files":                          {"--files", filepath.Join(outer, "absent")},
		"--memory takes a size":                      {"--memory", "1500"},
		"--connections must be":                      {"--connections", "0"},
	} {
		args = append([]string{"serve", "--tethered", "--listen", "127.0.0.1:0", "--state", filepath.Join(outer, "class")}, args...)
		o := finish(t, kernellab(t, args...))
		if wantIn(t, o.stderr, want); o.status == 0 {
			t.Errorf("%q started", args)
		}
	}
}

func TestClassFilesAreReadOfferedAndReloaded(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	files := writeFiles(t, t.TempDir(), "sonar.csv", table, ".hidden", table)
	course := writeFiles(t, t.TempDir(), "data.lesson", dataCourse)
	c, _ := launch(t, config, "--files", files, "--lessons", course)
	// This student stored a folder named class before there were class files.
	own := filepath.Join(c.dir().Student("student1").Files(), "class")
	check(t, os.MkdirAll(own, 0o700))
	writeFiles(t, own, "sonar.csv", table+"7,7,b\n8,8,b\n")
	first, second := c.join("", keys[0].auth()), c.join("", keys[1].auth())
	wantFit(t, second.run("fit class/sonar.csv --json").stdout, 6)
	wantFit(t, first.run("fit class/sonar.csv --json").stdout, 8)
	wantFit(t, first.run("fit class-2/sonar.csv --json").stdout, 6)
	wantIn(t, second.run("fit class/.hidden").stderr, "does not exist")
	wantIn(t, second.run("fit --data moons --save class/model").stderr, "cannot be changed")
	wantIn(t, second.run("show --lesson data").stdout, "It has 6 rows.")

	teacher, lab := c.join("", keys[2].auth()).lab("class/sonar.csv --pane gram", 120, 36), first.lab("--data rings", 120, 36)
	teacher.shows("kernellab gram")
	lab.shows("kernellab boundary")
	teacher.press("T", "Offered to the class")
	lab.shows("take offer")
	lab.press("t", "~class/sonar.csv")

	writeFiles(t, files, "sonar.csv", table+"7,7,b\n")
	succeed(t, kernellab(t, "class", "reload", "--state", c.state))
	wantFit(t, second.run("fit class/sonar.csv --json").stdout, 7)
	lab.press("1", "kernellab boundary '~class/sonar.csv'")

	check(t, os.Remove(filepath.Join(files, "sonar.csv")))
	writeFiles(t, course, "sonar.csv", table)
	succeed(t, kernellab(t, "class", "reload", "--state", c.state))
	lab.press("t", "The offer was withdrawn")
	teacher.shows("Your offer is withdrawn")
}

func TestRRereadsAStepsFile(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	course := writeFiles(t, t.TempDir(), "data.lesson", strings.Replace(dataCourse, "sonar.csv", "~/mine.csv", 1))
	c, _ := launch(t, config, "--lessons", course)
	student := c.join("", keys[0].auth())
	if o := finish(t, kernellab(t, "class", "reload", "--state", c.state)); strings.Contains(o.stdout+o.stderr, "mine.csv") {
		t.Errorf("a reload warns of the student's own file: %+v", o)
	}
	lab := student.lab("--lesson data", 120, 36)
	lab.shows("It has … rows.")
	lab.shows("This step needs your own file ~/mine.csv")
	lab.shows("Upload it, or save it there, and press R.")
	folder := writeFiles(t, c.dir().Student("student1").Files(), "mine.csv", table)
	lab.press("R", "It has 6 rows.")
	writeFiles(t, folder, "mine.csv", table+"7,7,b\n")
	lab.press("R", "It has 7 rows.")
}

func TestTheReportMarksTheCourseAsServed(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	const later = "@format 2\n# more: More\nText.\n## recall end: End\nText.\n@points 7\n"
	course := writeFiles(t, t.TempDir(), "data.lesson", dataCourse, "more.lesson", later, "sonar.csv", table)
	c, _ := launch(t, config, "--lessons", course)
	c.join("", keys[0].auth())
	_, err := store.Open(c.dir().Student("student1").Work()).Update(func(s *store.State) {
		s.Progress.Edit("data", "look", func(r *store.Record) { r.Done = true })
	})
	check(t, err)

	writeFiles(t, course, "data.lesson", "broken")
	report := finish(t, kernellab(t, "class", "report", "--by-step", "--state", c.state))
	wantIn(t, report.stdout, "student1,data,look,explain,1,")
	wantIn(t, report.stdout, "student1,more,end,recall,0,0,7,")
	if report.stderr != "" {
		t.Errorf("the report warns: %s", report.stderr)
	}
	wantIn(t, finish(t, kernellab(t, "class", "report", "--state", c.state, "--lessons", course)).stderr, "mend it, or name another")

	writeFiles(t, course, "data.lesson", strings.Replace(dataCourse, "explain look", "explain see", 1))
	for _, command := range []string{"reload", "report"} {
		warned := finish(t, kernellab(t, "class", command, "--state", c.state)).stderr
		wantIn(t, warned, "1 student has work on steps that are gone from the course (data.look)")
	}
}

func TestReloadSaysThatNoServerIsRunning(t *testing.T) {
	t.Parallel()
	c := serve(t, testConfig(t))
	c.stop()
	for _, path := range []string{c.state, sample(t)} {
		wantIn(t, finish(t, kernellab(t, "class", "reload", "--state", path)).stderr, "no server is running")
	}
}

func TestLessonsAndStateAreNeverClassFiles(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	config.Files = writeFiles(t, t.TempDir(), "data.lesson", dataCourse, "sonar.csv", table,
		"data.lesson~", "half saved", "old.txt", "\ufeff// last year\n"+dataCourse)
	config.Lessons = config.Files
	check(t, os.CopyFS(filepath.Join(config.Files, "last-term"), os.DirFS(sample(t))))
	_ = os.Symlink(filepath.Join(config.State, "host_key"), filepath.Join(config.Files, "link")) // not every system has links
	c := serve(t, config)
	student := c.join("", keys[0].auth())
	wantIn(t, student.run("cat class/sonar.csv").stdout, table)
	for _, name := range []string{"data.lesson", "data.lesson~", "old.txt", "link", "last-term/students/student1/password.json"} {
		wantIn(t, student.run("cat class/"+name).stderr, "does not exist")
	}
}
