package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestLessonCheckKnowsClassFilesAndAStudentsOwn(t *testing.T) {
	data := fileWith(t, "a,label\n1.5,x\n2.5,y\n")
	course := fileWith(t, `@format 2
# own: Own
Two tables.
## explain look: Look
@set class/`+filepath.Base(data)+`
It has {n} rows.
## recall end: Yours
@set ~/mine.csv
It has {n} rows.
`)
	checked := succeed(t, "lesson", "check", course, "--files", filepath.Dir(data)).stdout
	mentions(t, checked, "No mistakes", "Not checked", "step end", "~/mine.csv")
	refuses(t, 1, []string{"lesson", "check", course}, "class/")
}

func TestAMissingDataFileIsNamedOnce(t *testing.T) {
	course := fileWith(t, "@format 2\n# own: Own\nText.\n## explain look: Look\n@set absent.csv\n{n} rows.\n## recall end: End\n{n} rows.\n")
	for _, command := range []string{"check", "handout", "key"} {
		got := testSession("").capture(t, "lesson", command, course).stderr
		if mentions(t, got, "--files"); strings.Count(got, "absent.csv") != 1 {
			t.Errorf("lesson %s says %s", command, got)
		}
	}
}

func TestAHandoutForAServerNamesDataAsStudentsSeeIt(t *testing.T) {
	data := fileWith(t, "a,label\n1.5,x\n2.5,y\n")
	name := filepath.Base(data)
	course := fileWith(t, "@format 2\n# own: Own\nA table.\n## explain look: Look\n@set class/"+name+
		"\nIt has {n} rows.\n## recall end: End\nThat is all.\n")
	handout := succeed(t, "lesson", "handout", course, "--files", filepath.Dir(data)).stdout
	mentions(t, handout, "`kernellab class/"+name+" ")
	if strings.Contains(handout, filepath.Dir(data)) {
		t.Errorf("the handout shows the teacher's own path:\n%s", handout)
	}
}
