package datasets_test

import (
	"encoding/json"
	"strings"
	"testing"

	"kernellab/datasets"
)

// saved returns the schema of a training file as it comes back from a saved model.
func saved(t *testing.T, text string, o options) datasets.Schema {
	t.Helper()
	data, err := json.Marshal(read(t, text, o).Schema)
	if err != nil {
		t.Fatal(err)
	}
	var schema datasets.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	return schema
}

func score(t *testing.T, schema datasets.Schema, text string, o options) *datasets.Rows {
	t.Helper()
	rows, err := schema.Read(strings.NewReader(text), o)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return rows
}

const training = "id,class,leaf_size,soil\n1,1,0.5,clay\n2,2,1.5,sand\n3,1,2.5,clay\n"

func TestSchemaReadsTheSameFeatures(t *testing.T) {
	schema := saved(t, training, options{})
	labels := []string{"2", "1"}
	for name, c := range map[string]struct {
		text   string
		o      options
		labels []string
	}{
		"as trained":         {"id,class,leaf_size,soil\n8,2,7,sand\n9,1,8.5,clay\n", options{}, labels},
		"reordered, extra":   {"Soil;extra;Leaf Size;CLASS\nsand;q;7;2.0\nCLAY;r;8,5;+1\n", options{}, labels},
		"no label":           {"soil,leaf_size\nsand,7\nclay,8.5\n", options{}, nil},
		"blank label":        {"class,soil,leaf_size\n,sand,7\n,clay,8.5\n", options{}, nil},
		"label ignored":      {"class,soil,leaf_size\n2,sand,7\n1,clay,8.5\n", options{Label: "none"}, nil},
		"label renamed":      {"target,soil,leaf_size\n2,sand,7\n1,clay,8.5\n", options{}, labels},
		"label chosen":       {"truth,soil,leaf_size\n2,sand,7\n1,clay,8.5\n", options{Label: "truth"}, labels},
		"no header":          {"8,2,7,sand\n9,1,8.5,clay\n", options{}, labels},
		"no header or label": {"8,7,sand\n9,8.5,clay\n", options{}, nil},
		"only the features":  {"7,sand\n8.5,clay\n", options{}, nil},
		"LIBSVM":             {"2 1:7 3:1\n1 1:8.5 2:1\n", options{}, labels},
	} {
		t.Run(name, func(t *testing.T) {
			got := score(t, schema, c.text, c.o)
			equal[datasets.Data](t, "points", got.X, datasets.Points{Dim: 3, Values: []float64{7, 0, 1, 8.5, 1, 0}})
			equal(t, "labels", got.Labels, c.labels)
		})
	}
}

func TestSchemaReadsEverySavedForm(t *testing.T) {
	want := read(t, tidy, options{})
	for name, text := range savedTables(t) {
		t.Run(name, func(t *testing.T) {
			equal[datasets.Data](t, "by its own schema", score(t, saved(t, text, options{}), text, options{}).X, want.Points())
			if name != "pandas' numbered header" && name != "years as names" {
				equal[datasets.Data](t, "by the clean file's", score(t, want.Schema, text, options{}).X, want.Points())
			}
		})
	}
}

func TestSchemaKeepsAPlaceForEveryRow(t *testing.T) {
	got := score(t, saved(t, training, dropping()),
		"leaf_size,soil,class\nNA,clay,1\n1,clay,\n\n2,peat,1\nbig,sand,1\n3,sand,7\n4,sand,1,1\n", options{})
	equal(t, "index", got.Index, []int{-1, 0, -1, -1, 1, -1})
	equal(t, "lines", got.Lines, []int{3, 7})
	equal(t, "labels", got.Labels, []string{"", "7"})
	for _, parts := range [][]string{{"missing", "line 2"}, {"no label", "line 3"}, {"peat", "line 5"}, {"big", "line 6"},
		{`"7"`, "line 7"}, {"fields", "line 8"}} {
		mentions(t, got.Warnings, parts...)
	}
}

func TestEveryRecordHasItsPlaceLineAndID(t *testing.T) {
	schema := saved(t, "id,a,b,label\nS1,1.5,2,hi\nS2,2.5,3,lo\nS3,0.5,1,hi\n", options{})
	got := score(t, schema, "id,a,b\n007,pending,pending\n,,\n\n008,1,2\n009,1,2,3\n,,\n", options{KeepCells: true})
	equal(t, "index", got.Index, []int{0, -1, 1, -1, -1})
	equal(t, "lines", got.AllLines, []int{2, 3, 5, 6, 7})
	equal(t, "IDs", got.AllIDs, []string{"007", "", "008", "", ""})
	equal(t, "records", got.Records, []int{1, 3})
	equal(t, "cells", [2][]string{got.Header, got.Cells[3]}, [2][]string{{"id", "a", "b"}, {"009", "1", "2", "3"}})
	mentions(t, got.Warnings, "nothing in it", "lines 3, 7")

	single := saved(t, "a,label\n1.5,hi\n2.5,lo\n", options{})
	equal(t, "one column", score(t, single, "a\n1\n\n\"\"\n2\n\n", options{}).Index, []int{0, -1, -1, 1})
}

func TestSchemaRefusals(t *testing.T) {
	schema := saved(t, training, options{})
	for text, parts := range map[string][]string{
		"leaf_size,class\n1,2\n": {"lacks 1 column", "soil"},
		"1,2,3,4,5\n":            {"line 1", "5 columns", "leaf_size, soil"},
		"1 0:1 1:2\n":            {"line 1", "index 0"},
	} {
		_, err := schema.Read(strings.NewReader(text), options{})
		refused(t, err, parts...)
	}
	schema.Fields[0].Position = 9
	for _, damaged := range []datasets.Schema{{}, schema} {
		_, err := damaged.Read(strings.NewReader(training), options{})
		refused(t, err, "damaged")
	}
}

func TestSchemaRemembersTheDecimalMark(t *testing.T) {
	schema := saved(t, "x;class\n1,5;a\n2,25;b\n", options{})
	equal(t, "comma", score(t, schema, "x;class\n1,125;a\n", options{}).X.(datasets.Points).Values, []float64{1.125})
	equal(t, "point", score(t, schema, "x,class\n1.125,a\n", options{}).X.(datasets.Points).Values, []float64{1.125})
}

func TestLIBSVMSchemas(t *testing.T) {
	fromOne, fromZero := saved(t, "1 1:1 3:1\n2 2:1\n", options{}), saved(t, "1 0:1 2:1\n2 1:1\n", options{})
	equal(t, "trailing zeros", score(t, fromOne, "1 1:5\n", options{}).X.(datasets.Points).Values, []float64{5, 0, 0})
	equal(t, "the origin", score(t, fromOne, "1\n", options{}).X.(datasets.Points).Values, []float64{0, 0, 0})
	equal(t, "training base", score(t, fromZero, "1 1:5\n", options{}).X.(datasets.Points).Values, []float64{0, 5, 0})
	equal(t, "no labels", score(t, fromOne, "1:5 2:1\n", options{}).Labels, nil)
	equal(t, "NaN", score(t, fromOne, "1 1:nan\n2 1:1\n", options{}).Index, []int{-1, 0})
	equal(t, "chosen", score(t, saved(t, "1 1:1 3:1\n", options{Features: "3,1"}), "1 1:5 2:6 3:7\n", options{}).X.(datasets.Points).Values,
		[]float64{7, 5})
	equal(t, "a table", score(t, fromOne, "a,b,c,class\n4,5,6,2\n", options{}).X.(datasets.Points).Values, []float64{4, 5, 6})

	narrow := score(t, fromOne, "1 1:5 4:2\n", options{})
	equal(t, "extra indices", narrow.X.(datasets.Points).Values, []float64{5, 0, 0})
	mentions(t, narrow.Warnings, "4 features", "ignored")
	equal[datasets.Data](t, "for svm-train", score(t, datasets.LIBSVMSchema(2), "+1 1:5 4:2\n", options{}).X,
		datasets.Points{Dim: 4, Values: []float64{5, 0, 0, 2}})
	equal[datasets.Data](t, "its table", score(t, datasets.LIBSVMSchema(2), "class,a,b,c\n1,4,5,6\n", options{}).X,
		datasets.Points{Dim: 3, Values: []float64{4, 5, 6}})
}

func TestSchemaOfAGeneratedSet(t *testing.T) {
	schema := datasets.NewSchema(generate(t, "rings", datasets.Recipe{N: 4}))
	for _, text := range []string{"class,x2,x1\ninner,2,1\n", "1,2,inner\n"} {
		got := score(t, schema, text, options{})
		equal(t, "point", got.X.(datasets.Points).Values, []float64{1, 2})
		equal(t, "labels", got.Labels, []string{"inner"})
	}
}
