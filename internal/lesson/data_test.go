package lesson

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kernellab/internal/base/files"
)

func TestDataIsFoundBesideTheLessonFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = `@format 1
# own: Own data
One table.
## explain first: Beside
@set both.csv
It has {n both.csv} rows.
## explain second: Inherited
The same.
## explain third: Only in the learner's folder
@set mine.csv
Yours.
## recall end: The learner's own
@set ~/both.csv
Yours too.
`
	if err := os.Mkdir("course", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"course/own.lesson": text, "course/both.csv": "", "both.csv": "", "mine.csv": ""} {
		if err := os.WriteFile(filepath.FromSlash(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"course", "course/own.lesson"} {
		steps := must(Load(files.Local{}, name))(t).Lessons[0].Steps
		got := []string{steps[0].placeholders()[0].file}
		for _, s := range steps {
			got = append(got, s.Experiment.File)
		}
		if want := []string{"course/both.csv", "course/both.csv", "course/both.csv", "mine.csv", "~/both.csv"}; !slices.Equal(got, want) {
			t.Errorf("%s names %q, want %q", name, got, want)
		}
	}
}
