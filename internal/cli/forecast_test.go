package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// months has a wandering level, which no fixed kernel knows, under a trend and a season.
func months(t *testing.T, seed uint64) (past, future string) {
	random, level := rand.New(rand.NewPCG(seed, 1)), 0.0
	rows := make([]string, 144)
	for i := range rows {
		level += 0.5 * random.NormFloat64()
		rows[i] = fmt.Sprintf("%d-%02d,%.2f\n", 2000+i/12, 1+i%12, level+0.3*float64(i)+5*math.Sin(math.Pi*float64(i)/6))
	}
	const header = "month,sales\n"
	return fileWith(t, header+strings.Join(rows[:120], "")), fileWith(t, header+strings.Join(rows[120:], ""))
}

func TestAForecastsIntervalHoldsItsFuture(t *testing.T) {
	const series = 20
	inside := 0
	for seed := range uint64(series) {
		past, future := months(t, seed)
		model := saved(t, past, "--machine", "gp", "--kernel", "linear+periodic(period=365.25)")
		got := parse[struct{ Low, High []float64 }](t, succeed(t, "predict", model, future, "--json").stdout)
		for i, record := range records(t, future)[1:] {
			if truth := parse[float64](t, record[1]); got.Low[i] <= truth && truth <= got.High[i] {
				inside++
			}
		}
	}
	if share := float64(inside) / (24 * series); share < 0.9 {
		t.Errorf("the intervals hold %.3f of the future", share)
	}
}

func TestAForecastIsDrawnWithItsInterval(t *testing.T) {
	past, future := months(t, 1)
	model, out := saved(t, past, "--machine", "gp"), scratch(t, "forecast.svg")
	succeed(t, "predict", model, fileWith(t, "month\n2010-01\n2010-02\n"), "--out", out)
	mentions(t, svgText(contentOf(t, out)), "training rows", "95% interval for a new target", "2004")
	mentions(t, succeed(t, "predict", model, future, "--out", out).stdout, "of 24 are inside their 95% intervals")
	succeed(t, "show", past, "--out", out)
	mentions(t, svgText(contentOf(t, out)), "2004")
	table := scratch(t, "folds.csv")
	succeed(t, "fit", past, "--out", table)
	mentions(t, contentOf(t, table), ",time,", ",2009-12-01,")
}

func TestBalancedProbabilitiesKeepTheRareClassRare(t *testing.T) {
	for _, machine := range []string{"svc", "logistic"} {
		table := scratch(t, "rows.csv")
		succeed(t, "fit", reference+"reference/rare.csv", "--machine", machine, "--balanced", "--probability", "--out", table)
		rows, sum := records(t, table), 0.0
		for _, row := range rows[1:] {
			sum += parse[float64](t, row[len(row)-1])
		}
		agrees(t, machine+"'s mean "+rows[0][len(rows[0])-1], sum/float64(len(rows)-1), 0.1, 0.03)
	}
}
