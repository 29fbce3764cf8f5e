package datasets_test

import (
	"errors"
	"strings"
	"testing"

	"kernellab/datasets"
)

func dropping() options { return options{Missing: datasets.MissingDrop} }

func TestAwkwardFiles(t *testing.T) {
	signs := []string{"-1", "1"}
	for name, want := range map[string]struct {
		classes []string
		y       []int
		x       []float64
	}{
		"xor4.svm":        {signs, []int{1, 1, 0, 0}, []float64{1, 1, -1, -1, 1, -1, -1, 1}},
		"unscaled.svm":    {signs, []int{1, 0, 1, 0, 1, 0}, []float64{21, 52000, 34, 61000, 45, 75000, 29, 48000, 52, 58000, 38, 83000}},
		"timestamps.svm":  {signs, []int{1, 1, 0, 0}, []float64{1700000000, 1700000001, 1700000003, 1700000004}},
		"overflow.svm":    {signs, []int{1, 0, 1, 0}, []float64{3000, -2000, 2500, -1000}},
		"indefinite.svm":  {signs, []int{1, 0}, []float64{1, 2}},
		"twins.svm":       {signs, []int{1, 0, 1, 0}, []float64{1, 1, 1, 1, 3, 3, -1, -1}},
		"one-class.svm":   {[]string{"1"}, []int{0, 0, 0}, []float64{0, 1, 2}},
		"tiny-class.svm":  {[]string{"1", "2"}, []int{0, 0, 0, 0, 1}, []float64{0, 1, 2, 3, 9}},
		"imbalanced.svm":  {[]string{"0", "1"}, []int{0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 5.5}},
		"tie.svm":         {[]string{"1", "2", "3"}, []int{0, 1, 2}, []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}},
		"nan.svm":         {signs, []int{1, 0, 0}, []float64{1, 1, -1, -1, -2, -2}},
		"constant.csv":    {[]string{"no", "yes"}, []int{0, 0, 1}, []float64{0.1, 1, 52000, 0.1, 2, 48000, 0.1, 3, 61000}},
		"hidden-axis.csv": {[]string{"down", "up"}, []int{1, 1, 0, 0}, []float64{0, 0, 1, 1, 1, 1, 0, 0, -1, 1, 1, -1}},
		"spreadsheet.csv": {[]string{"A", "B", "a"}, []int{0, 2, 1, 0, 1, 0, 1},
			[]float64{1.72, 65.5, 1.65, 58, 1.91, 88.2, 1.69, 61.3, 1.88, 90.4, 1.6, 55.1, 1.84, 83.9}},
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, fixture(t, name), dropping())
			equal(t, "classes", got.Classes, want.classes)
			equal(t, "labels", got.Y, want.y)
			equal(t, "points", got.Points(), datasets.Points{Dim: len(want.x) / len(want.y), Values: want.x})
		})
	}
}

func TestAwkwardFilesAreAccountedFor(t *testing.T) {
	nan := read(t, fixture(t, "nan.svm"), dropping())
	equal(t, "dropped", nan.Dropped, 1)
	mentions(t, nan.Warnings, "line 2")

	sheet := read(t, fixture(t, "spreadsheet.csv"), dropping())
	equal(t, "dropped", sheet.Dropped, 1)
	equal(t, "ID", sheet.Columns[0], datasets.Column{Name: "id", Option: "id", Role: "ignored", Examples: []string{"1", "2", "3", "4"}})
	mentions(t, sheet.Notes, "left out", `"id"`)
	mentions(t, sheet.Warnings, "weight", "line 3")
	mentions(t, sheet.Warnings, `"A"`, `"a"`)

	_, err := datasets.Read(strings.NewReader(fixture(t, "no-colons.svm")), options{Format: "libsvm"})
	refused(t, err, "line 1", `"0.5"`)
	_, err = datasets.Read(strings.NewReader(fixture(t, "huge-index.svm")), options{})
	refused(t, err, "line 1", "2000000000", "limit of 100000")
}

func TestAFileWithoutAUsableLabel(t *testing.T) {
	many := strings.Repeat("1\n", 101)
	for name, text := range map[string]string{
		"101 words":  "x,class\n" + eachLine(many, "LINE,cN"),
		"constants":  "a,b\n1,2\n1,2\n",
		"one column": "1\n2\n2\n",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := datasets.Read(strings.NewReader(text), options{})
			refused(t, err, "--label none")
			if !errors.Is(err, datasets.ErrNoLabel) {
				t.Errorf("%v is not ErrNoLabel", err)
			}
			got := read(t, text, options{Label: "None"})
			equal(t, "labels", got.Y, nil)
			equal(t, "dropped", got.Dropped, 0)
		})
	}
	equal(t, "repeated fractions", read(t, "0.5 1:1\n0.5 1:2\n1.5 1:3\n1.50 1:4\n", options{}).Classes, []string{"0.5", "1.5"})
}
