package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// noiseTable writes 240 rows. Each unit has its own features and label, and the two are unrelated.
func noiseTable(seed uint64, header string, rowsPerUnit int,
	row func(random *rand.Rand, unit, line int, a, b float64, y int) string) string {
	random, text := rand.New(rand.NewPCG(seed, 9)), header+"\n"
	for unit := range 240 / rowsPerUnit {
		a, b, y := random.NormFloat64(), random.NormFloat64(), random.IntN(2)
		for i := range rowsPerUnit {
			text += row(random, unit, unit*rowsPerUnit+i, a, b, y) + "\n"
		}
	}
	return text
}

func TestPureNoiseScoresAboutChanceByDefault(t *testing.T) {
	const trials = 6
	for name, table := range map[string]func(seed uint64) string{
		"groups": func(seed uint64) string {
			return noiseTable(seed, "patient_id,a,b,label", 6, func(r *rand.Rand, unit, _ int, a, b float64, y int) string {
				return fmt.Sprintf("P%d,%.4f,%.4f,%c", unit, a+r.Float64()/100, b+r.Float64()/100, "xy"[y])
			})
		},
		"copies": func(seed uint64) string {
			return noiseTable(seed, "a,b,label", 4, func(_ *rand.Rand, _, _ int, a, b float64, y int) string {
				return fmt.Sprintf("%.4f,%.4f,%c", a, b, "xy"[y])
			})
		},
		"a counter in a sorted file": func(seed uint64) string {
			return noiseTable(seed, "specimen,a,b,label", 1, func(_ *rand.Rand, _, line int, a, b float64, _ int) string {
				return fmt.Sprintf("%d,%.4f,%.4f,%c", 1001+line, a, b, "xy"[line/120])
			})
		},
	} {
		lead := 0.0
		for seed := range uint64(trials) {
			score, baseline := honestScore(t, table(seed))
			lead += (score - baseline) / trials
		}
		if lead > 0.04 {
			t.Errorf("%s: noise leads its baseline by %.3f", name, lead)
		}
	}
	ratio := 0.0
	for seed := range uint64(trials) {
		var x, y float64
		score, baseline := honestScore(t, noiseTable(seed, "day,other,price", 1, func(_ *rand.Rand, _, line int, a, b float64, _ int) string {
			x, y = x+a, y+b
			return fmt.Sprintf("%d,%.3f,%.3f", line+1, x, y)
		}))
		ratio += score / baseline / trials
	}
	if ratio < 0.9 {
		t.Errorf("a random walk is forecast with %.2f of the last value's error", ratio)
	}
}

func honestScore(t *testing.T, table string) (score, baseline float64) {
	t.Helper()
	var r struct {
		Score    float64 `json:"nested_score"`
		Baseline float64 `json:"score_baseline"`
	}
	o := testSession(table).capture(t, strings.Fields("tune - --json")...)
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil || r.Score == 0 {
		t.Fatalf("%v: %+v", err, o)
	}
	return r.Score, r.Baseline
}

func TestTwoRunsOfOneProcessSeldomDiffer(t *testing.T) {
	const trials = 20
	found := 0
	for trial := range uint64(trials) {
		contents := map[string]string{}
		for side, name := range []string{"a.csv", "b.csv"} {
			var x, y float64
			contents[name] = noiseTable(2*trial+uint64(side), "time,x,y", 1, func(_ *rand.Rand, _, line int, a, b float64, _ int) string {
				x, y = 0.8*x+a, 0.8*y+b
				return fmt.Sprintf("%d,%.3f,%.3f", line, x, y)
			})
		}
		inFolderWith(t, contents)
		var r struct {
			P float64 `json:"p_value"`
		}
		if err := json.Unmarshal([]byte(succeed(t, "mmd", "a.csv", "b.csv", "--permutations", "99", "--json").stdout), &r); err != nil {
			t.Fatal(err)
		}
		if r.P <= 0.05 {
			found++
		}
	}
	if found > trials/4 {
		t.Errorf("%d of %d pairs of series differ", found, trials)
	}
}

func TestSeveralSeriesHaveTheirOwnLastValues(t *testing.T) {
	levels := []float64{0, 50, 100, 150}
	table := noiseTable(1, "date,store,a,sales", 1, func(_ *rand.Rand, _, line int, a, b float64, _ int) string {
		levels[line%4] += b
		return fmt.Sprintf("%d-%02d-01,%c,%.3f,%.3f", 2001+line/48, 1+line/4%12, "ABCD"[line%4], a, levels[line%4])
	})
	if score, baseline := honestScore(t, table); baseline > 4 || score < 0.9*baseline {
		t.Errorf("walks that step by 1 are forecast with an error of %.3g, and their last values with %.3g", score, baseline)
	}
}

func TestATestFileOfTrainingRowsIsNamed(t *testing.T) {
	table := noiseTable(1, "a,b,label", 1,
		func(_ *rand.Rand, _, _ int, a, b float64, y int) string { return fmt.Sprintf("%.4f,%.4f,%d", a, b, y) })
	inFolderWith(t, map[string]string{"all.csv": table, "some.csv": strings.Join(strings.Split(table, "\n")[:50], "\n")})
	mentions(t, succeed(t, "fit", "all.csv", "--test", "some.csv").stderr, "100% of the rows of some.csv are training rows")
}
