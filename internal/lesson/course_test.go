package lesson

import (
	"slices"
	"strings"
	"testing"

	"kernellab/internal/analysis"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestBuiltinCourse(t *testing.T) {
	course, workspace := must(Builtin())(t), analysis.NewWorkspace()
	for _, p := range course.Verify(t.Context(), workspace, nil) {
		t.Error(p)
	}
	if len(course.Lessons) < 12 || len(course.Glossary) < 30 {
		t.Errorf("%d lessons and %d terms", len(course.Lessons), len(course.Glossary))
	}
	for _, l := range course.Lessons {
		kinds := map[Kind]int{}
		for _, s := range l.Steps {
			kinds[s.Kind]++
			t.Run(l.ID+"/"+s.ID, func(t *testing.T) {
				card := must(s.Card(t.Context(), workspace))(t)
				if s.Settings[showSetting] == "" || s.Reveal != nil && s.Reveal.Settings[showSetting] == "" {
					t.Error("the step does not say what to show")
				}
				if strings.HasPrefix(s.Title, "Predict") && s.Reveal == nil {
					t.Error("the prediction has no outcome to show")
				}
				if s.Kind == Task {
					for _, c := range must(s.Check(t.Context(), workspace, s.Setup))(t).Conditions {
						if strings.HasSuffix(c.Text, "…") {
							t.Errorf("the condition %q is cut short", c.Text)
						}
					}
				}
				if card.Answer != "" {
					if a, err := card.Judge(card.Answer); !a.Right || !s.Right(a) || card.Reason(a) == "" || err != nil {
						t.Errorf("Judge(%q) = %+v, %v", card.Answer, a, err)
					}
				}
			})
		}
		if kinds[Choice]+kinds[Number] < 3 || kinds[Task] == 0 {
			t.Errorf("lesson %s has too little to do: %v", l.ID, kinds)
		}
	}
}

// TestReleasedStepsRemain keeps saved progress valid: its lessons, and their steps that are not marked as added.
func TestReleasedStepsRemain(t *testing.T) {
	var got []string
	for _, l := range must(Builtin())(t).Lessons[:8] {
		var ids []string
		for _, s := range l.Steps {
			if s.Added.IsZero() {
				ids = append(ids, s.ID)
			}
		}
		slices.Sort(ids)
		got = append(got, l.ID+": "+strings.Join(ids, " "))
	}
	want := []string{
		"line: bend easy four pencil predict-rings recall rings score welcome why-xor",
		"lift: blur bowl corners cut limits predict-height predict-xor recall saddle squares",
		"dual: gram predict-delete probe recall similar size spare vital votes weights why-dual",
		"kernel: grow identity infinite long-way million predict-explode predict-one recall short-way work",
		"rank: ceiling circle cliff climb cubic disguise fifteen honest meaning predict-tolerance recall",
		"valid: backwards build distance hidden impostor recall rounding rules sigmoid test why-negative",
		"tune: fits folds lean overfit predict-c predict-narrow recall rescue scale underfit width",
		"cost: cheap density finale memory null predict-pairs predicting recall slopes when which",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the steps that are not marked @added are\n%s", strings.Join(got, "\n"))
	}
}

func TestTasksPassAnySolutionButNoDodge(t *testing.T) {
	course, workspace := must(Builtin())(t), analysis.NewWorkspace()
	for _, tc := range []struct{ lesson, step, flags, unmet string }{
		{"tune", "lean", "--kernel poly(degree=2) -C 10", "kernel: rbf (now poly)"},
		{"tune", "lean", "--gamma 0.02 -C 1000", ""},
		{"tune", "lean", "--kernel poly(degree=2) --noise 0.1", "put noise back to 0.2"},
		{"tune", "lean", "--machine oneclass --nu 0.01", "put machine back to svc"},
		{"tune", "lean", "--data xor4", "put data back to rings"},
		{"tune", "lean", "--kernel x1*z2", "held out ≥ 100% (no result)"},
		{"tune", "lean", "--kernel exp(1000*dot)", "held out ≥ 100% (no result)"},
		{"tune", "overfit", "--gamma 500 --n 20", "put points back to 120"},
		{"tune", "overfit", "--gamma 500 --edits delete:1", "undo your edits to the points"},
		{"rank", "fifteen", "--kernel dot^14", ""},
		{"rank", "fifteen", "--kernel poly(degree=5)", "rank on 400 points = 15 (now 21)"},
		{"rank", "circle", "--data xor --noise 0", ""},
		{"rank", "circle", "--data xor4", "points ≥ 50 (now 4)"},
		{"valid", "impostor", "--kernel dist", ""},
		{"valid", "impostor", "--kernel sigmoid", "kernel: formula (now sigmoid)"},
		{"valid", "build", "--kernel rbf*dot^2", ""},
		{"valid", "build", "--kernel 1*rbf", "a new kernel (yours acts like rbf)"},
		{"lift", "limits", "--data wine", "train < 85% (no result)"},
		{"valid", "impostor", "--kernel x1*z2", "symmetric: yes (now no)"},
		{"line", "easy", "--data wine", ""},
		{"line", "easy", "--kernel rbf", "put kernel back to linear"},
		{"dual", "spare", "--edits delete:20/delete:1/delete:1", "change in f ≤ 0.02"},
	} {
		steps := course.Find(tc.lesson).Steps
		s := steps[slices.IndexFunc(steps, func(s *Step) bool { return s.ID == tc.step })]
		o := must(s.Check(t.Context(), workspace, must(s.with(tc.flags))(t)))(t)
		if o.Passed != (tc.unmet == "") || !strings.HasPrefix(o.list(false), tc.unmet) {
			t.Errorf("%s with %s: %+v, want unmet %q", tc.step, tc.flags, o, tc.unmet)
		}
	}
}
