package cli

import (
	"strconv"
	"strings"
	"testing"
)

// The last line of each sample's answer, as it was when the sample was saved.
func TestVersion3SamplesKeepTheirAnswers(t *testing.T) {
	const row = "id,dose,age,soil\nS90,,30,peat\n"
	for name, c := range map[string]struct{ rows, flag, want string }{
		"dated":   {"date\n2021-03-09\n", "--std", "12.019988637,0.070620139,11.794521429,12.245455845"},
		"ard":     {row, "--std", "9.907633607,0.373583264,4.708365038,15.106902177"},
		"linear":  {row, "", "10.066055203"},
		"neurons": {row, "", "10.202497934"},
		"texts":   {"text\nfree prize\n", "--probability", "spam,0.379877,0.620123"},
	} {
		args := append([]string{"predict", reference + "models/" + name + "-v3.json", fileWith(t, c.rows)}, strings.Fields(c.flag)...)
		lines := strings.Fields(succeed(t, args...).stdout)
		got := strings.Split(lines[len(lines)-1], ",")
		for i, want := range strings.Split(c.want, ",") {
			if number, err := strconv.ParseFloat(want, 64); err == nil {
				agrees(t, name, parse[float64](t, got[i]), number, 1e-7)
			} else if got[i] != want {
				t.Errorf("%s answers %s, want %s", name, got[i], want)
			}
		}
	}
}
