package plain_test

import (
	"strings"
	"testing"

	"kernellab/internal/base/plain"
)

func check(t *testing.T, f func(string) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := f(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	check(t, plain.Line, map[string]string{
		"γ = 0.5, 贝 👩\u200d🔧": "γ = 0.5, 贝 👩\u200d🔧",
		"a\tb\r\nc\u2028d":    "a b  c d",
		"\x1b[2J\x00\x7f":     "\ufffd[2J\ufffd\ufffd",
		"\u009b2J":            "\ufffd2J",
		"abc\u202edef":        "abc\ufffddef",
		"caf\xe9\uffff":       "caf\ufffd\ufffd",
	})
}

func TestLines(t *testing.T) {
	check(t, plain.Lines, map[string]string{"a\tb\n\n\x1bc\n": "a b\n\n\ufffdc\n"})
}

func TestCSVGuardsFormulasAndKeepsNumbers(t *testing.T) {
	check(t, func(cell string) string {
		var text strings.Builder
		out := plain.NewCSV(&text)
		out.Row("first", cell)
		if err := out.Flush(); err != nil {
			t.Fatal(err)
		}
		return strings.TrimSuffix(strings.TrimPrefix(text.String(), "first,"), "\n")
	}, map[string]string{
		"": "", "a=b": "a=b", "=1+1": "'=1+1", "+x": "'+x", "-x": "'-x", "@SUM(A1)": "'@SUM(A1)", "\t=1": "' =1", "＝A1": "'＝A1",
		"-1+1": "'-1+1", "-1.5": "-1.5", "+.5e-3": "+.5e-3", "-1,5": `"-1,5"`, "-3%": "-3%", "a\n=1": "a =1", "\xff": "\ufffd",
	})
}
