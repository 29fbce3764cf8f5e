package lesson

import (
	"strings"
	"testing"

	"kernellab/internal/analysis"
)

func question(t *testing.T, step string) *Card {
	t.Helper()
	course := must(loadText("@format 1\n# l: L\n" + step + "\n## recall r: R\nText"))(t)
	return must(course.Lessons[0].Steps[0].Card(t.Context(), analysis.NewWorkspace()))(t)
}

// judged returns the reason, marked + if right and − if wrong, or ? for no answer at all.
func judged(c *Card, answer string) string {
	switch right, reason, err := c.Judge(answer); {
	case err != nil:
		return "?"
	case right:
		return "+" + reason
	default:
		return "−" + reason
	}
}

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for _, tc := range []struct{ answer, right, wrong, refused string }{
		{"{dimension --data normal --dim 50 --kernel poly}", "1326|1,326|1.326|1 326|1'326| 1326.0 |1.326e3", "1325|13,26|1326%", "|six|1,3,2,6|NaN|12 13"},
		{"3,478,761", "3478761|3.478.761|3 478 761", "3,478", "3,478.761,0"},
		{"97.5%", "97.5|97,5 %|0.975|0,975", "97|0.975%", "%"},
		{"-0.5", "−0.5|-0,5|-.5|-50%", "0.5|-5", "--0.5"},
		{"200\n@within 5%", "190|210", "189|211", ""},
		{"0.3\n@within 0.1", "0.2|0.4", "0.41", ""},
		{"90%\n@within 2%", "88|0.92", "87.9", ""},
		{"{dimension}\n@within 5%", "inf|∞|Infinite", "1e300", ""},
	} {
		card := question(t, "## number q: Q\nText\n@right yes\n@wrong no\n@if 7: seven\n@answer "+tc.answer)
		for want, typed := range map[string]string{"+yes": tc.right, "−no": tc.wrong, "−seven": "7", "?": tc.refused} {
			for answer := range strings.SplitSeq(typed, "|") {
				if got := judged(card, answer); got != want {
					t.Errorf("%q for %q: %s, want %s", answer, tc.answer, got, want)
				}
			}
		}
	}
}

func TestEachChoiceHasItsReason(t *testing.T) {
	card := question(t, "## choice q: Q\nText\n- [ ] a\n  not\n  this\n- [x] b\n  {n} points")
	for answer, want := range map[string]string{"1": "−not this", " 2": "+120 points", "0": "?", "3": "?", "b": "?"} {
		if got := judged(card, answer); got != want {
			t.Errorf("%q: %s, want %s", answer, got, want)
		}
	}
}
