package cli

import (
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"
)

// exported runs a command in which the file's name comes last, and returns that file.
func exported(t *testing.T, args ...string) string {
	t.Helper()
	succeed(t, args...)
	data, err := os.ReadFile(args[len(args)-1])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func svgText(svg string) string {
	var lines []string
	for _, match := range regexp.MustCompile(`>([^<]*)</text>`).FindAllStringSubmatch(svg, -1) {
		lines = append(lines, html.UnescapeString(match[1]))
	}
	return strings.Join(lines, " ")
}

func withSignedClasses(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	rows := "u,v,y\n" + strings.Repeat("0,1,-1\n1,0,-1\n4,5,1\n5,4,1\n", 3)
	if err := os.Mkdir("my data", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("my data/signs.csv", []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheCommandUnderAFigureDrawsItAgain(t *testing.T) {
	withSignedClasses(t)
	for _, args := range [][]string{
		{"--data", "xor", "--n", "20", "--pane", "lift", "--set", "rise=60", "--set", "mark=x:1,1;3"},
		{"--pane", "rank", "--set", "largest=60", "--kernel", "poly(degree=3)"},
		{"my data/signs.csv", "-C", "3"},
	} {
		first := exported(t, append(append([]string{"show"}, args...), "--out", "first.svg")...)
		_, command, _ := strings.Cut(svgText(first), "kernellab ")
		again, err := shlex.Split(command, true)
		if err != nil || len(again) == 0 || exported(t, again...) != first {
			t.Errorf("%q gives another figure than %q (%v)", command, args, err)
		}
	}
}

func TestCaptionsQuoteTheHeldOutScoreUnlessTheFigureIsBare(t *testing.T) {
	withSignedClasses(t)
	for want, args := range map[string][]string{
		"100% right on 300 held-out points":     {"show", "--data", "rings"},
		"100% right in 5-fold cross-validation": {"show", "my data/signs.csv"},
	} {
		if text := svgText(exported(t, append(args, "--out", "f.svg")...)); !strings.Contains(text, want) || !strings.Contains(text, "Decision") {
			t.Errorf("%q is not in %q", want, text)
		}
	}
	if text := svgText(exported(t, "show", "--bare", "--out", "f.svg")); strings.Contains(text, "kernellab") ||
		strings.Contains(text, "Decision") || !strings.Contains(text, "support vector") {
		t.Errorf("a bare figure has the text %q", text)
	}
	if numbers := exported(t, "show", "my data/signs.csv", "--out", "f.csv"); !strings.Contains(numbers, ",-1,-1,") {
		t.Errorf("the class −1 is not a plain number in\n%s", numbers)
	}
}

func TestTheWeightsAreOnScreenWhereAClassIsRare(t *testing.T) {
	mentions(t, succeed(t, "show", "--data", "rare", "--size", "80x24").stdout, "│ weights ")
}
