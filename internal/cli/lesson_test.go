package cli

import (
	"fmt"
	"strings"
	"testing"

	"kernellab/internal/base/files"
	"kernellab/internal/lesson"
)

const sampleLesson = "../../testdata/lessons/v1.lesson"

func TestLessonSourceIsACourseThatChecks(t *testing.T) {
	mine := fileWith(t, succeed(t, "lesson", "source").stdout)
	builtin, err := lesson.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	mentions(t, succeed(t, "lesson", "check", mine).stdout, fmt.Sprintf("No mistakes in %d lessons", len(builtin.Lessons)))
	list := succeed(t, "lesson", "list").stdout
	mentions(t, list, "1   line", "What kernels cost", "\n\n"+builtin.Lessons[8].Part+"\n  9   bumps")
	if got := succeed(t, "lesson", "list", mine).stdout; got != list {
		t.Errorf("the copy lists as:\n%s", got)
	}
}

func TestLessonCheckNamesEveryMistake(t *testing.T) {
	broken := strings.NewReplacer("focus=kernel", "view=upside-down", "<= 8", "<= 1", "@if 3", "@if 6").Replace(contentOf(t, sampleLesson))
	name := fileWith(t, broken)
	refuses(t, 1, []string{"lesson", "check", name}, name+":7: ", name+":18: the solution does not pass: support ≤ 1", name+":33: ")
	refuses(t, 1, []string{"lesson", "key", "missing.lesson"}, "missing.lesson")
	refuses(t, 2, []string{"lesson", "chek"}, "choose from check, handout")
}

func TestHandoutKeepsTheAnswersForTheKey(t *testing.T) {
	handout, key := succeed(t, "lesson", "handout", sampleLesson).stdout, succeed(t, "lesson", "key", sampleLesson).stdout
	mentions(t, handout, "## 1.2 Bend it", "- [ ] support ≤ 8", "\n2. x₁² + x₂²\n", "**ring**",
		"`kernellab --data rings --kernel linear -C 10 --pane boundary`")
	for _, secret := range []string{"**x₁² + x₂²** (right)", "It is the squared radius.", "Answer: **6**", "One solution", "If 3:"} {
		mentions(t, key, secret)
		if strings.Contains(handout, secret) {
			t.Errorf("the handout gives away %q", secret)
		}
	}
}

func TestLessonCommandsUseTheCourseThatIsTaught(t *testing.T) {
	course, err := lesson.Load(files.Local{}, sampleLesson)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	s := testSession("")
	s.stdout, s.course = &out, course
	cmd := s.lessonCommand()
	cmd.SetArgs([]string{"list"})
	if err := cmd.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	mentions(t, out.String(), "1  circles")
}
