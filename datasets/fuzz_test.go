package datasets_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"kernellab/datasets"
	"kernellab/internal/plain"
)

func seedFiles(f *testing.F) []string {
	entries, err := os.ReadDir("testdata")
	if err != nil {
		f.Fatal(err)
	}
	texts := []string{training}
	for _, entry := range entries {
		if !entry.IsDir() {
			texts = append(texts, fixture(f, entry.Name()))
		}
	}
	for _, text := range savedTables(f) {
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return texts
}

// fuzzedOptions reads each option from the digits of one number.
func fuzzedOptions(n uint16) options {
	choose := func(values ...string) string {
		value := values[int(n)%len(values)]
		n /= uint16(len(values))
		return value
	}
	return options{
		Label: choose("", "none", "1"), Header: choose("", "yes", "no"), Format: choose("", "table", "libsvm"),
		Decimal: choose("", "point", "comma"), Delimiter: choose("", "comma", "space"), Features: choose("", "2"),
		Limits: datasets.Limits{Bytes: 1 << 16, Columns: 200, Cells: 1 << 16},
	}
}

func checkSafe(t *testing.T, x datasets.Points, texts ...[]string) {
	t.Helper()
	if slices.ContainsFunc(x.Values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		t.Errorf("not finite: %v", x.Values)
	}
	for _, text := range slices.Concat(texts...) {
		if text != plain.Line(text) {
			t.Errorf("not printable: %q", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range seedFiles(f) {
		f.Add(text, uint16(0))
	}
	f.Fuzz(func(t *testing.T, text string, n uint16) {
		got, err := datasets.Read(strings.NewReader(text), fuzzedOptions(n))
		if err != nil {
			checkSafe(t, datasets.Points{}, []string{err.Error()})
			return
		}
		checkSafe(t, got.X, got.Features, got.Classes, got.Notes, got.Warnings, []string{fmt.Sprint(got.Columns)})
		if got.Len() == 0 || got.Len() != len(got.Lines) || got.X.Dim != len(got.Features) || got.X.Dim != got.Schema.Dim() {
			t.Fatalf("sizes disagree: %+v", got)
		}
		if (got.Y != nil && len(got.Y) != got.Len()) || slices.Contains(got.Counts(), 0) || slices.Contains(got.Classes, "") {
			t.Fatalf("labels disagree: %+v", got)
		}
		if got.Dropped > 0 && len(got.Warnings) == 0 {
			t.Fatal("rows were dropped silently")
		}
	})
}

func FuzzSchemaRead(f *testing.F) {
	for _, text := range seedFiles(f) {
		if table, err := datasets.Read(strings.NewReader(text), options{}); err == nil {
			schema, err := json.Marshal(table.Schema)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(schema, text, uint16(0))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, text string, n uint16) {
		var schema datasets.Schema
		if json.Unmarshal(data, &schema) != nil {
			return
		}
		got, err := schema.Read(strings.NewReader(text), fuzzedOptions(n))
		if err != nil {
			checkSafe(t, datasets.Points{}, []string{err.Error()})
			return
		}
		checkSafe(t, got.X, got.Warnings, got.Labels)
		scored := len(slices.DeleteFunc(slices.Clone(got.Index), func(i int) bool { return i < 0 }))
		if scored != got.X.Len() || scored != len(got.Lines) || (got.Labels != nil && scored != len(got.Labels)) ||
			got.X.Dim < schema.Dim() || (got.X.Dim > schema.Dim() && !schema.Open) {
			t.Fatalf("sizes disagree: %+v", got)
		}
	})
}
