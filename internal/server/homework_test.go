package server_test

import (
	"encoding/csv"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kernellab/internal/cli"
)

func rowsOf(t *testing.T, text string) [][]string {
	t.Helper()
	return must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
}

func (s *screen) lacks(secrets ...string) {
	s.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(s.text(), secret) {
			s.t.Errorf("the lab shows %q:\n%s", secret, s.text())
		}
	}
}

func TestAWholeHomework(t *testing.T) {
	t.Parallel()
	var now atomic.Pointer[time.Time]
	setDay := func(month time.Month, day int) { now.Store(new(time.Date(2027, month, day, 0, 0, 0, 0, time.UTC))) }
	setDay(time.January, 1)

	// Both keys are wrong at first: one that is written, and one that is computed.
	right := string(must(os.ReadFile("../../testdata/lessons/v3.lesson"))(t))
	wrong := strings.NewReplacer("- [ ]", "- [x]", "- [x]", "- [ ]", "{support}", "{features}").Replace(right)
	config, keys := testConfig(t), []key{newKey(t), newKey(t), newKey(t), newKey(t)}
	config.Roster = writeLines(t, keys[0].line("honest"), keys[1].line("guesser"), keys[2].line("late"))
	config.Teachers, config.Lessons = writeLines(t, keys[3].line("teacher")), writeFiles(t, t.TempDir(), "week1.lesson", wrong)
	config.Run, config.Clock = cli.RunRemote, func() time.Time { return *now.Load() }
	c := serve(t, config)
	honest, guesser, teacher := c.join("", keys[0].auth()), c.join("", keys[1].auth()), c.join("", keys[3].auth())
	wantPoints := func(want string) {
		t.Helper()
		var got []string
		for _, row := range rowsOf(t, teacher.run("class report").stdout) {
			got = append(got, row[0]+":"+row[len(row)-1])
		}
		wantIn(t, strings.Join(got, " "), "name:week1_points "+want)
	}

	wantIn(t, guesser.run("show --lesson week1.shape").stderr, "opens on 2027-01-01 08:00 CET")
	for _, command := range []string{"lesson handout", "lesson check", "lesson key", "class report", "--state x class report"} {
		if o := guesser.run(command); strings.Contains(o.stdout, "the line") || strings.Contains(o.stdout, "honest") {
			t.Errorf("before the lesson opens, %s gives %+v", command, o)
		}
	}
	lab := honest.lab("", 120, 36)
	lab.shows("Press 0")
	lab.press("0", "Graded. Opens 2027-01-01 08:00 CET. Due 2027-02-01 23:59 CET.")
	lab.press("\r", "opens on")

	setDay(time.January, 10)
	supportOf := func(name string) string {
		key := succeed(t, kernellab(t, "lesson", "key", "../../testdata/lessons/v3.lesson", "--student", name))
		return regexp.MustCompile(`Answer: \*\*(\d+)`).FindStringSubmatch(key)[1]
	}
	lab.press("\r", "type a number (no decimals)")
	lab.press(supportOf("honest")+"\r", "Saved. Your answer is")
	lab.press("n", "Why does the line fail?")
	lab.press("1", "Saved. Your answer is “There")
	lab.press("2", "Saved. Your answer is “One")
	lab.lacks("Right", "Not quite", "No line has")
	lab.press("n", "○ held out")
	lab.press(":rbf\r", "The goals are met")
	lab.press("n", "a starts your answer")
	lab.press("aIt bends.\nSo it fits.\r", "Saved.")
	lab.lacks("distance from the centre")
	lab.press("n", "A flat boundary")
	lab.press("n", "handed in")
	lab.lacks("★ 0", "★ 1", "★ 2", "of 10 points")

	guessing := guesser.lab("--lesson week1", 120, 36)
	guessing.shows("type a number (")
	guessing.press(supportOf("honest")+"\r", "Saved. Your answer is")
	guessing.press("2\r", "Saved. Your answer is “2”")
	guessing.press("n", "Why does the line fail?")
	guessing.press("21", "Saved. Your answer is “There")
	watching := teacher.lab("", 120, 36)
	watching.shows("Press 0")
	watching.press("C", "Graded answers are not counted here")
	wantPoints("guesser:2 honest:3")

	writeFiles(t, config.Lessons, "week1.lesson", right)
	succeed(t, kernellab(t, "class", "reload", "--state", c.state))
	wantPoints("guesser:0 honest:5")

	setDay(time.February, 2)
	guessing.press("2", "This lesson is closed")
	guessing.shows("The right answer is “One class")
	wantIn(t, teacher.run("class extend guesser week1 2027-02-03 12:00").stdout, "seen their outcome: shape.")
	guessing.shows("with your extension")
	guessing.press("2", "so it stands")

	wantIn(t, teacher.run("class extend late week1 '2027-02-03 12:00'").stdout, "late has until 2027-02-03 12:00 CET")
	late := c.join("", keys[2].auth()).lab("--lesson week1.shape", 120, 36)
	late.shows("Why does the line fail?")
	late.shows("Due 2027-02-03 12:00 CET, with your extension")
	late.press("2", "Saved. Your answer is")
	wantPoints("guesser:0 honest:5 late:1")

	sheet := teacher.run("class marks week1").stdout
	wantIn(t, sheet, "honest,week1,why,\"It bends.\nSo it fits.\",1,,5,,,\n")
	sheet = strings.Replace(sheet, ",5,,,\n", ",5,4.5,Name the features.,\n", 1) + "guesser,week1,fit,,,,,1,\n"
	wantIn(t, teacher.runIn(teacher.session(false), "class marks --import -", sheet).stdout, "Imported 2 marks")
	lab.shows("9.5 of 10 points")
	reading := honest.lab("--lesson week1.why", 120, 36)
	reading.shows("Your teacher: Name the features.")
	reading.shows("Model answer: Its features")

	c.stop()
	check(t, os.RemoveAll(config.Lessons))
	config.Lessons = ""
	c = serve(t, config)
	teacher = c.join("", keys[3].auth())
	wantIn(t, teacher.run("lesson list").stdout, "week1")
	const roster = "Student,ID,SIS Login ID\nPoints Possible,,\nA,1,honest\nB,2,guesser\nC,3,absent\n"
	o := teacher.runIn(teacher.session(false), "class report --roster -", roster)
	wantIn(t, o.stdout, "Student,ID,SIS Login ID,week1_points\nPoints Possible,,,10\nA,1,honest,9.5\nB,2,guesser,1\nC,3,absent,\n")
	wantIn(t, o.stderr, "only in the roster, on line 5: C, absent\nwarning: only in the class: late")
}

func TestADraftOutlivesItsConnection(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	config.Run = cli.RunRemote
	c := serve(t, config)
	student := c.join("", keys[0].auth())
	lab := student.lab("--lesson cost.own-words", 120, 36)
	lab.shows("a starts your answer")
	lab.press("aHalf a thought", "14/4000")
	check(t, student.Close())
	lab = c.join("", keys[0].auth()).lab("--lesson cost.own-words", 120, 36)
	lab.shows("a goes on with your draft")
	lab.press("a, and more", "24/4000")
	c.stop()
	serve(t, config).join("", keys[0].auth()).lab("", 120, 36).shows("Half a thought, and more")
}
