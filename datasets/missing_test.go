package datasets_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"kernellab/datasets"
)

func TestTheWordsForMissing(t *testing.T) {
	text := fixture(t, "na-class.csv")
	mentions(t, read(t, text, options{}).Warnings, "dropped 6 rows", `"NA"`, `--na ""`)
	got := read(t, text, options{NA: datasets.NoWords})
	equal(t, "classes", got.Classes, []string{"AS", "EU", "NA"})
	equal(t, "to predict", score(t, saved(t, text, options{NA: datasets.NoWords}), text, options{}).Labels[0], "NA")

	const coded = "x,land,class\n1,NA,a\n-999.0,NA,b\n2,lost,a\n,FR,b\nNA,FR,a\n3,FR,b\n4,NA,b\n"
	got = read(t, coded, options{NA: "-999, lost"})
	equal(t, "lines", got.Lines, []int{2, 7, 8})
	equal(t, "features", got.Features, []string{"x", "land=FR", "land=NA"})
	equal(t, "LIBSVM", read(t, "1 1:-999\n2 1:3\n", options{NA: "-999"}).Lines, []int{2})
}

func TestFillGivesEveryRowAPlace(t *testing.T) {
	train, test := fixture(t, "gap-train.csv"), fixture(t, "gap-test.csv")
	without := score(t, saved(t, train, options{}), test, options{})
	equal(t, "without fill", without.Index, []int{0, -1, 1, -1})
	mentions(t, without.Warnings, "--missing fill")

	fill := options{Missing: datasets.MissingFill}
	equal(t, "with fill", score(t, saved(t, train, fill), test, options{}).Index, []int{0, 1, 2, 3})
	equal(t, "drop again", score(t, saved(t, train, fill), test, options{Missing: datasets.MissingDrop}).Index, []int{0, -1, 1, -1})
}

func TestFill(t *testing.T) {
	const text = "x,soil,class\n1,clay,a\n,sand,b\n9,,a\n2,clay,\nbig,sand,b\n4,clay,a\n"
	mentions(t, read(t, text, options{}).Warnings, "--missing fill")
	got := read(t, text, options{Missing: "Fill"})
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
	scaler, err := (datasets.Set{X: datasets.Points{Dim: 3, Values: []float64{4, nan, 1e308, 1, nan, nan, nan, nan, 1.5e308}}}).FitScaler(datasets.NoScaling, true)
	equal(t, "error", err, nil)
	equal(t, "medians", scaler.Fill, []float64{2.5, 0, 1.25e308})
	_, err = scaler.Transform(datasets.Points{Dim: 1, Values: []float64{nan}})
	refused(t, err, "3 features")
}

func TestASchemaThatUsesNothingNewHasNoNewField(t *testing.T) {
	got := read(t, fixture(t, "store-id.csv"), options{Group: "StoreID", Task: datasets.TaskAuto, Allow: datasets.AllowAll, Missing: datasets.MissingDrop})
	data, err := json.Marshal(got.Schema)
	equal(t, "error", err, nil)
	equal(t, "JSON", string(data), `{"format":"table","named":true,"width":3,"label":{"name":"bought","position":1,"categories":["A","B"]},"fields":[{"name":"price","position":3}],"decimal":"point"}`)
}

func TestAWordForMissingNumbersIsNoValue(t *testing.T) {
	got := read(t, "x,sex,class\n1,f,a\nNA,m,b\n3,NA,a\n4,m,b\n5,f,b\n", options{})
	equal(t, "advises another list of words", strings.Contains(fmt.Sprint(got.Warnings), "--na"), false)
}
