package lesson

import (
	"fmt"
	"strings"
	"testing"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
)

func TestVersionTwoOpens(t *testing.T) {
	course, workspace := must(Load(files.Local{}, secondSamplePath))(t), analysis.NewWorkspace()
	if problems := course.Verify(t.Context(), workspace, nil); problems != nil {
		t.Fatal(problems)
	}
	var got []string
	for _, s := range course.Lessons[0].Steps {
		got = append(got, fmt.Sprintf("%s %s %g %s", course.Number(s), s.Question(), s.Points, s.Settings["show"]))
	}
	const later = " kernel,parameters,held_out,support"
	want := "1.1  0 kernel,held_out|1.2 choice 3" + later + "|1.3 number 1" + later + "|1.4 written 0" + later + "|1.5  0" + later
	if strings.Join(got, "|") != want {
		t.Errorf("steps = %q", got)
	}
	_, bend := course.FindStep("circles.bend")
	if _, count := course.FindStep("1.3"); count.Reveal.Command() != "kernellab --data rings --kernel 'poly(degree=2)' -C 10 --pane features" {
		t.Errorf("the outcome is %s", count.Reveal.Command())
	}
	own := must(bend.with("--kernel dot^2"))(t)
	support := len(must(workspace.Fit(t.Context(), own.Experiment))(t).Rows)
	if o := must(bend.Check(t.Context(), workspace, own))(t); o.After != fmt.Sprintf("Your model needs %d support vectors.", support) {
		t.Errorf("with %d support vectors: %+v", support, o)
	}
}

func TestMistakesOfVersionTwo(t *testing.T) {
	checkView := func(pane string, settings map[string]string) error {
		if pane == "nowhere" || strings.Contains(settings["show"], "nothing") {
			return fmt.Errorf("no such view")
		}
		return nil
	}
	for _, tc := range []struct{ old, broken, want string }{
		{"@format 2", "@format 1", `9: @show needs a later format`},
		{"A short lesson", "@added soon look\nA short lesson", "4: write \"@added"},
		{"A short lesson", "@added 2027-01-31 lok\nA short lesson", `4: this lesson has no step "lok"`},
		{"@show kernel held_out", "@show nothing", "9: no such view"},
		{"point 0,0", "arrow 0,0", `10: write "@draw`},
		{"@show kernel parameters", "@show parameters", "25: the solution changes kernel"},
		{"@predict Can", "Can", "13: this task has choices, and no @predict"},
		{"@reject --kernel rbf(gamma=5)", "@reject --kernel dot^2", "26: this must not pass"},
		{"@points 3", "@points -1", "28: @points takes"},
		{"@points 3", "@reveal -C 1", "28: @reveal belongs in a choice or number step"},
		{"--pane features", "--pane nowhere", "37: no such view"},
		{"{support} <= 8", "{setting smoothing} <= 8", `22: {setting} cannot be computed`},
	} {
		course, err := loadText(strings.Replace(readSample(t, secondSamplePath), tc.old, tc.broken, 1))
		if err == nil {
			if problems := course.Verify(t.Context(), analysis.NewWorkspace(), checkView); problems != nil {
				err = problems[0]
			}
		}
		if err == nil || !strings.HasPrefix(err.Error(), "mine.lesson:"+tc.want) {
			t.Errorf("with %q: %v, want %s", tc.broken, err, tc.want)
		}
	}
}

func TestAGoalOnAPanesSetting(t *testing.T) {
	const text = "@format 2\n# l: L\n## task t: T\n@pane boundary smoothing=1\nText\n" +
		"@goal {setting smoothing} < 0.5\n@solution --set smoothing=0.2\n## recall r: R\nText"
	s := must(loadText(text))(t).Lessons[0].Steps[0]
	start := must(s.Check(t.Context(), analysis.NewWorkspace(), s.Setup))(t)
	if start.list(false) != "smoothing < 0.5 (now 1)" || !must(s.Check(t.Context(), analysis.NewWorkspace(), s.Solution))(t).Passed {
		t.Errorf("at the start: %+v", start)
	}
}

func TestANamedKernelIsKnownInAnyDisguise(t *testing.T) {
	for want, specs := range map[string]string{
		"rbf":     "rbf|1*rbf|rbf+rbf|rbf+0*dot|3*rbf+1|rbf^2|rbf(gamma=1)*rbf(gamma=2)|exp(-dist^2)|rbf+1e-9*dot",
		"poly":    "dot^2|dot*dot|(2*dot+3)^3|dot^2+2*dot|1*poly",
		"linear":  "dot|2*linear+1",
		"laplace": "laplace*laplace",
		"none":    "0.5*rbf(gamma=2)+dot^2|rbf+dot|rbf*dot^2|rbf(gamma=0.1)+rbf(gamma=5)|rbf*laplace|dot+dot^3",
	} {
		for spec := range strings.SplitSeq(specs, "|") {
			card := question(t, "## explain e: E\n@set --data rings --kernel "+spec+"\n{same_as}")
			if card.Text != want {
				t.Errorf("%s is the same as %s, want %s", spec, card.Text, want)
			}
		}
	}
}
