package lesson

import (
	"io"
	"os"
	"strings"
	"testing"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
)

// classFolder shares soil.csv as ~class/soil.csv, and lists it under dir.
type classFolder struct {
	files.Local
	dir string
}

func (f classFolder) Shared(name string) (files.SharedFile, bool) {
	if name != "~class/soil.csv" && name != f.dir+"/soil.csv" {
		return files.SharedFile{}, false
	}
	return files.SharedFile{Name: "~class/soil.csv", Version: 1}, true
}

func (f classFolder) Open(name string) (io.ReadCloser, error) {
	if _, isShared := f.Shared(name); isShared {
		name = "soil.csv"
	}
	return f.Local.Open(name)
}

func TestATaskKnowsItsTableUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("class", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"soil.csv", "class/soil.csv"} {
		if err := os.WriteFile(name, []byte("a,b,crop\n0.5,1.5,x\n1.5,0.5,x\n2.5,3.5,y\n3.5,2.5,y\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ classDir, stated, live, advice string }{
		{"class", "~class/soil.csv", "class/soil.csv", ""},
		{"class", "~class/soil.csv", "class/soil.csv --label 3 --features a,b", ""},
		{"class", "~class/soil.csv", "class/soil.csv --exclude a", "put the columns back as they were"},
		{"class", "~class/soil.csv", "soil.csv", "put data back to class/soil.csv"},
		{"class-2", "~class/soil.csv", "class-2/soil.csv", ""},
		{"class-2", "~class/soil.csv", "class/soil.csv", "put data back to ~class/soil.csv"},
		{"class-2", "soil.csv", "./soil.csv", ""},
		{"class-2", "soil.csv", "class/soil.csv", "put data back to soil.csv"},
	} {
		course := must(loadText("@format 2\n# a: A\nText.\n## task fit: Fit\n@set " + c.stated +
			" --label crop\nFit.\n@goal {n} = 4\n@solution -C 2\n## recall end: End\nText.\n"))(t)
		w, step := analysis.NewWorkspace(), course.Lessons[0].Steps[0]
		w.Folder = classFolder{dir: c.classDir}
		live := must(Setup{Experiment: step.Experiment}.with("--data moons"))(t)
		outcome := must(step.Check(t.Context(), w, must(live.with(c.live))(t)))(t)
		if got := outcome.list(false); got != c.advice {
			t.Errorf("%+v gives %q", c, got)
		}
		handout := must(Handout(t.Context(), w, course, func(*Lesson) bool { return true }))(t)
		if c.classDir == "class" && !strings.Contains(handout, "kernellab class/soil.csv") {
			t.Errorf("the handout is\n%s", handout)
		}
	}
}
