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
	switch a, err := c.Judge(answer); {
	case err != nil:
		return "?"
	case a.Right != c.step.Right(a):
		return "the card and the marks differ"
	case a.Right:
		return "+" + c.Reason(a)
	default:
		return "−" + c.Reason(a)
	}
}

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for _, tc := range []struct{ answer, right, wrong, refused string }{
		{
			"{dimension --data normal --dim 50 --kernel poly}",
			"1326|1,326|1.326|1 326|1'326| 1326.0 |1.326e3", "1325|13,26|1326%", "|six|1,3,2,6|NaN|12 13",
		},
		{"3,478,761", "3478761|3.478.761|3 478 761", "3,478", "3,478.761,0"},
		{"97.5%", "97.5|97,5 %|0.975|0,975", "97|0.975%", "%"},
		{"-0.5", "−0.5|-0,5|-.5|-50%", "0.5|-5", "--0.5"},
		{"0.368", "0.3679|0.3675|0.36849|36.8%", "0.37|0.3674|0.3686", ""},
		{"0.67", "2/3|0.665|0.6749", "0.7|0.66|0.675", ""},
		{"51.7%", "51.67|0.5167|31/60|51.65%", "52|51.6|51.75", ""},
		{"51.2%", "51.25", "51.26", ""},
		{"52%", "51.67|0.524", "51.4", ""},
		{"1", "1.004|0.996", "0.6|1.01", ""},
		{"123", "123.4", "123.6", ""},
		{"0", "0.004|-0.004", "0.1", ""},
		{"1/3", "0.333|0.33333", "0.33", ""},
		{"1.2e-5", "0.0000123", "1.3e-5|0", ""},
		{"0.5\n@within 0", "1/2", "0.51", ""},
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

func TestTheCardSaysHowExactANumberMustBe(t *testing.T) {
	for answer, want := range map[string]string{
		"0.368": "to 3 decimals", "0,5": "to 1 decimal", "51.7%": "in %, to 1 decimal", "1,326": "no decimals", "2/3": "to 3 significant digits",
		"1.2e-5": "to 2 significant digits", "200\n@within 5%": "within 5%", "90%\n@within 2": "in %, within 2", "0.5\n@within 0": "exact",
	} {
		if got := question(t, "## number q: Q\nText\n@right yes\n@wrong no\n@answer "+answer).Precision; got != want {
			t.Errorf("%q: %s, want %s", answer, got, want)
		}
	}
}

func TestAForeseenMistakeIsWrongEvenIfItRoundsToTheKey(t *testing.T) {
	card := question(t, "## number q: Q\nText\n@right yes\n@wrong no\n@answer 0.4\n@if 0.368: near")
	for answer, want := range map[string]string{"0.3679": "−near", "0.41": "+yes"} {
		if got := judged(card, answer); got != want {
			t.Errorf("%q: %s, want %s", answer, got, want)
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
