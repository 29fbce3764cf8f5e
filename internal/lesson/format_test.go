package lesson

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
)

const (
	samplePath       = "../../testdata/lessons/v1.lesson"
	secondSamplePath = "../../testdata/lessons/v2.lesson"
)

func sample(t *testing.T) string { return readSample(t, samplePath) }

func readSample(t *testing.T, path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(path))(t)), "\r\n", "\n")
}

func loadText(text string) (*Course, error) {
	return Load(files.WithMemory(files.Local{}, "mine.lesson", []byte(text)), "mine.lesson")
}

func TestVersionOneStillOpens(t *testing.T) {
	course, workspace := must(Load(files.Local{}, samplePath))(t), analysis.NewWorkspace()
	if problems := course.Verify(t.Context(), workspace, nil); problems != nil {
		t.Fatal(problems)
	}
	l := course.Find("circles")
	if l == nil || l != course.Find("1") || course.Find("2") != nil || len(l.Steps) != 5 || len(course.Glossary) != 1 {
		t.Fatalf("course = %+v", course)
	}
	look, bend, count := l.Steps[0], l.Steps[1], l.Steps[3]
	if look.Settings["focus"] != "kernel" || len(bend.Settings) != 0 || bend.Experiment != look.Experiment ||
		count.Experiment != bend.Solution.Experiment || count.Experiment.MainValue() != 10 {
		t.Errorf("steps inherit wrongly: %+v, %+v, %+v", look, bend, count)
	}
	score := must(workspace.Score(t.Context(), look.Experiment))(t)
	want := fmt.Sprintf("A line gets %.3g%% of fresh points right. A quadratic gets 100%%.", 100*score.Of(engine.Accuracy).Value)
	if got := must(look.Card(t.Context(), workspace))(t).Text; got != want {
		t.Errorf("text = %q, want %q", got, want)
	}
}

func TestMistakesAreFoundOnTheirLine(t *testing.T) {
	checkView := func(pane string, _ map[string]string) error {
		if pane != "boundary" {
			return errors.New("no such pane")
		}
		return nil
	}
	for _, tc := range []struct {
		old, broken string
		line        int
		message     string
	}{
		{"@format 1", "", 1, "starts with"},
		{"@format 1", "@format 4", 1, "later kernellab"},
		{"# circles: Circles", "# Circles", 3, "# id: Title"},
		{"A short lesson", "@set -C 2 ", 4, "start a step first"},
		{"## task bend", "## tusk bend", 12, "no kind of step"},
		{"choice why:", "choice look:", 21, "already used on line 6"},
		{"## recall", "## explain", 3, "does not end on"},
		{"@pane boundary", "@pane bounds", 7, "no such pane"},
		{"focus=kernel", "focus", 7, "name=value"},
		{"--data rings", "--data rigs", 8, `no built-in set "rigs"`},
		{"--kernel linear", "--kernel 'linear", 8, "left open"},
		{"@set --kernel poly(degree=2)", "@set --kernel x3*z3", 29, "x3"},
		{"{held_out --", "{heldout --", 10, `no figure "heldout"`},
		{"{held_out --kernel", "{held_out --kernal", 10, "kernal"},
		{"{held_out --kernel poly(degree=2)}", "{held_out --kernel x1*z2}", 10, "not symmetric"},
		{"A quadratic", "A { quadratic", 10, "no partner"},
		{"A quadratic", "A qu\xe4dratic", 10, "UTF-8"},
		{"A quadratic", "A \x1b[2J quadratic", 10, "plain"},
		{">= 100%", ">= 100", 14, "percentage"},
		{"{support} <= 8", "{support} about 8", 15, "write a goal like"},
		{"{support} <= 8", "{verdict} = good", 15, "proved, refuted"},
		{"@keep C", "@keep gamma", 16, "none of kernel, machine, C, lambda, amplitude, epsilon, nu"},
		{"@hint", "@hnit", 17, `no keyword "@hnit"`},
		{"@hint", "@right", 17, "belongs in a number step"},
		{"@after", "@solution", 19, "this is another"},
		{"@solution --kernel poly(degree=2)", "", 12, "no @solution"},
		{"@solution --kernel poly(degree=2)", "@solution --kernel rbf(gamma=5)", 18, "does not pass: support ≤ 8"},
		{"@solution --kernel poly(degree=2)", "@solution --kernel poly -C 5", 18, "put C back to 10"},
		{"--kernel linear", "--kernel poly", 12, "solved before it starts"},
		{"- [x]", "- [ ]", 21, "mark one choice"},
		{"  It is the squared radius.", "", 25, "its reason"},
		{"x₁ + x₂\n", "x₁² + x₂²\n", 25, "both read"},
		{"@answer {dimension}", "@answer six", 31, "not a number"},
		{"@if 3:", "@if 6:", 33, "counts as the right answer"},
		{"- ring:", "ring:", 40, "glossary entry"},
	} {
		course, err := loadText(strings.Replace(sample(t), tc.old, tc.broken, 1))
		if err == nil {
			for _, p := range course.Verify(t.Context(), analysis.NewWorkspace(), checkView)[:1] {
				err = p
			}
		}
		if want := fmt.Sprintf("mine.lesson:%d: ", tc.line); err == nil || !strings.HasPrefix(err.Error(), want) ||
			!strings.Contains(err.Error(), tc.message) || strings.Contains(err.Error(), "\n") {
			t.Errorf("with %q: %v, want only %s…%s", tc.broken, err, want, tc.message)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	want := must(loadText(sample(t)))(t).Source
	crlf := strings.ReplaceAll(sample(t), "\n", "\r\n")
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf))(t)
	for _, text := range []string{"\ufeff" + crlf, utf16} {
		if got := must(loadText(text))(t).Source; got != want {
			t.Errorf("read as %q", got)
		}
	}
}

func TestFolderOfLessons(t *testing.T) {
	dir := t.TempDir()
	load := func(name, text string) (*Course, error) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(files.Local{}, dir)
	}
	lesson := func(id string) string { return "@format 1\n# " + id + ": T\n## recall r: R\nA set {{x}}.\n" }
	if _, err := load("notes.md", "not a lesson"); err == nil || !strings.Contains(err.Error(), "holds no lesson") {
		t.Errorf("a folder without lessons: %v", err)
	}
	must(load("2.lesson", lesson("later")))(t)
	course := must(load("1.lesson", lesson("sooner")))(t)
	if course.Find("2").ID != "later" || len(course.Glossary) != len(must(Builtin())(t).Glossary) {
		t.Errorf("course = %+v", course)
	}
	if text := must(course.Lessons[0].Steps[0].Card(t.Context(), analysis.NewWorkspace()))(t).Text; text != "A set {x}." {
		t.Errorf("text = %q", text)
	}
	if _, err := load("3.lesson", lesson("later")); err == nil || !strings.Contains(err.Error(), "3.lesson:2: the lesson id") {
		t.Errorf("a repeated id: %v", err)
	}
	if _, err := load("3.lesson", strings.Repeat("x", maxBytes)); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("a huge course: %v", err)
	}
}

func TestCancelledWorkIsAnErrorAndNoVerdict(t *testing.T) {
	course := must(loadText(sample(t)))(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	bend := course.Lessons[0].Steps[1]
	_, checkErr := bend.Check(ctx, analysis.NewWorkspace(), bend.Solution)
	_, cardErr := bend.Card(ctx, analysis.NewWorkspace())
	if problems := course.Verify(ctx, analysis.NewWorkspace(), nil); len(problems) != 1 ||
		!errors.Is(checkErr, context.Canceled) || !errors.Is(cardErr, context.Canceled) {
		t.Errorf("Verify: %v, Check: %v, Card: %v", problems, checkErr, cardErr)
	}
}

func FuzzLoad(f *testing.F) {
	text, err := os.ReadFile(samplePath)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(text))
	f.Fuzz(func(t *testing.T, text string) {
		course, err := loadText(text)
		if err != nil {
			return
		}
		if again, err := loadText(course.Source); err != nil || len(again.Lessons) != len(course.Lessons) {
			t.Errorf("its source does not load alike: %v", err)
		}
	})
}

func TestTheReferenceIsComplete(t *testing.T) {
	page := strings.ReplaceAll(string(must(os.ReadFile("../../docs/lessons.md"))(t)), "\r\n", "\n")
	wanted := []string{strings.Replace(readSample(t, secondSamplePath), "@format 2", formatLine(latestFormat), 1)}
	for name := range lessonKeywords() {
		wanted = append(wanted, "`"+name)
	}
	for _, k := range keywords() {
		wanted = append(wanted, "`"+k.name+" ")
	}
	for _, f := range figures() {
		wanted = append(wanted, "`"+f.name+"`")
	}
	for _, l := range must(Builtin())(t).Lessons {
		wanted = append(wanted, "`"+l.ID+"`")
	}
	for _, text := range wanted {
		if !strings.Contains(page, text) {
			t.Errorf("docs/lessons.md lacks %s", text)
		}
	}
}
