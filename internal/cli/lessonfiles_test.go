package cli

import (
	"path/filepath"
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
	mentions(t, succeed(t, "lesson", "check", course, "--files", filepath.Dir(data)).stdout, "No mistakes", "Not checked", "step end", "~/mine.csv")
	refuses(t, 1, []string{"lesson", "check", course}, "class/")
}
