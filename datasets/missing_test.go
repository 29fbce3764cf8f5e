package datasets_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"kernellab/datasets"
)

func TestTheWordsForMissing(t *testing.T) {
	text := fixture(t, "na-class.csv")
	equal(t, "choices", asks(t, text, options{}), []string{"--na ,", "--na NA"})
	got := read(t, text, options{NA: datasets.NoWords})
	equal(t, "classes", got.Classes, []string{"AS", "EU", "NA"})
	equal(t, "to predict", score(t, saved(t, text, options{NA: datasets.NoWords}), text, options{}).Labels[0], "NA")

	const coded = "x,land,class\n1,NA,a\n-999.0,NA,b\n2,lost,a\n,FR,b\nNA,FR,a\n3,FR,b\n4,NA,b\n"
	got = read(t, coded, options{NA: "-999, lost", Missing: datasets.MissingDrop})
	equal(t, "lines", got.Lines, []int{2, 7, 8})
	equal(t, "features", got.Features, []string{"x", "land=FR", "land=NA"})
	equal(t, "LIBSVM", read(t, "1 1:-999\n2 1:3\n", options{NA: "-999", Missing: datasets.MissingDrop}).Lines, []int{2})
}

func TestFillGivesEveryRowAPlace(t *testing.T) {
	train, test := fixture(t, "gap-train.csv"), fixture(t, "gap-test.csv")
	without := score(t, saved(t, train, dropping()), test, options{})
	equal(t, "without fill", without.Index, []int{0, -1, 1, -1})
	mentions(t, without.Warnings, "cannot score 2 rows")

	fill := options{}
	equal(t, "with fill", score(t, saved(t, train, fill), test, options{}).Index, []int{0, 1, 2, 3})
	equal(t, "drop again", score(t, saved(t, train, fill), test, options{Missing: datasets.MissingDrop}).Index, []int{0, -1, 1, -1})
}

func TestFill(t *testing.T) {
	const text = "x,soil,class\n1,clay,a\n,sand,b\n9,,a\n2,clay,\nbig,sand,b\n4,clay,a\n"
	got := read(t, text, options{})
	equal(t, "features", got.Features, []string{"x", "soil=clay", "soil=sand", "soil=(missing)"})
	equal(t, "points", fmt.Sprint(got.Points().Values), "[1 1 0 0 NaN 0 1 0 9 0 0 1 NaN 0 1 0 4 1 0 0]")
	equal(t, "only the row without a label goes", got.Dropped, 1)
	mentions(t, got.Notes, "2 missing numbers", "median")
	mentions(t, got.Warnings, `"big"`, "line 6")

	scaler, err := (datasets.Set{X: got.Points()}).FitScaler(datasets.MinMax, true)
	equal(t, "error", err, nil)
	equal(t, "median", scaler.Fill[0], 4)
	rows := score(t, got.Schema, "x,soil\nNA,peat\n5,\n", options{})
	equal(t, "filled, then scaled", scaler.Apply(rows.X.(datasets.Points)).Values, []float64{0.375, 0, 0, 0, 0.5, 0, 0, 1})
	mentions(t, rows.Warnings, `"peat"`, "line 2")
	equal(t, "the gap is untouched", slices.ContainsFunc(rows.X.(datasets.Points).Values, math.IsNaN), true)

	_, err = (datasets.Set{X: got.Points()}).FitScaler(datasets.Standard, false)
	refused(t, err, "row 2", "NaN")
	equal(t, "LIBSVM", fmt.Sprint(read(t, fixture(t, "nan.svm"), options{Missing: "fill"}).Len()), "4")
}

func TestMedians(t *testing.T) {
	nan := math.NaN()
	scaler, err := (datasets.Set{X: datasets.Points{Dim: 3,
		Values: []float64{4, nan, 1e308, 1, nan, nan, nan, nan, 1.5e308}}}).FitScaler(datasets.NoScaling, true)
	equal(t, "error", err, nil)
	equal(t, "medians", scaler.Fill, []float64{2.5, 0, 1.25e308})
	_, err = scaler.Transform(datasets.Points{Dim: 1, Values: []float64{nan}})
	refused(t, err, "3 features")
}

func TestMediansEqualThoseOfSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 200; n++ {
		values := make([]float64, n)
		for i := range values {
			values[i] = float64(random.IntN(1 + n%17*n))
		}
		scaler, err := datasets.Set{X: datasets.Points{Dim: 1, Values: values}}.FitScaler(datasets.NoScaling, true)
		equal(t, "error", err, nil)
		slices.Sort(values)
		equal(t, "median", scaler.Fill[0], (values[(n-1)/2]+values[n/2])/2)
	}
}

func TestGapsThatTellOfTheLabelBecomeAFeature(t *testing.T) {
	table := func(missing func(i int) bool) string {
		return "a,b,class\n" + rowsOf(200, func(i int) string {
			if missing(i) {
				return fmt.Sprintf("%v,,%d", scattered(i), i%2)
			}
			return fmt.Sprintf("%v,%v,%d", scattered(i), scattered(i+9), i%2)
		})
	}
	equal(t, "at random", read(t, table(func(i int) bool { return i%5 == 0 }), options{}).Features, []string{"a", "b"})
	telling := table(func(i int) bool { return i%4 == 1 })
	got := read(t, telling, options{})
	equal(t, "features", got.Features, []string{"a", "b", "b=(missing)"})
	equal(t, "indicators", got.Indicators, []bool{false, false, true})
	equal(t, "to predict", fmt.Sprint(score(t, saved(t, telling, options{}), "a,b\n1,\n2,3\n", options{}).Points().Values),
		"[1 NaN 1 2 3 0]")
}

func TestValuesAtALimitAndCodesForMissing(t *testing.T) {
	const text = "level,age,class\n>4,30,a\n<0.2,41,b\n1.5,999,a\n-9999,52,b\n2.5,63,a\n3,35,b\n"
	got := read(t, text, options{})
	equal(t, "points", fmt.Sprint(got.Points().Values), "[4 30 0.2 41 1.5 NaN NaN 52 2.5 63 3 35]")
	mentions(t, got.Notes, `">4"`)
	mentions(t, got.Notes, "-9999", `"level"`)
	schema, later := saved(t, text, options{}), "level,age\n>=5,-9999\n999,999\n"
	equal(t, "to predict", fmt.Sprint(score(t, schema, later, options{}).Points().Values), "[5 NaN 999 NaN]")
	equal(t, "as told", read(t, text, options{NA: datasets.NoWords}).Points().Row(3), []float64{-9999, 52})
	equal(t, "near the others", read(t, "x,class\n99,a\n60,b\n80,a\n", options{}).Points().Values, []float64{99, 60, 80})
	equal(t, "bands", read(t, "x,class\n<5,a\n>5,b\n<5,a\n", options{}).Features, []string{"x=<5", "x=>5"})

	schema.Bounds = false // as in a model of an earlier release
	equal(t, "an older model", math.IsNaN(score(t, schema, later, options{}).Points().Values[0]), true)
}
