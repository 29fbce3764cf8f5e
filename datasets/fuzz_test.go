package datasets_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/base/plain"
)

func seedFiles(f *testing.F) []string {
	entries, err := os.ReadDir("testdata")
	if err != nil {
		f.Fatal(err)
	}
	texts := []string{training, weather, sparseText(200, 400, true), "text,class\nfree prize,spam\nsee you,ham\n",
		"n,p,q,y\np,2,1,a\nq,1,3,b\n", workbook(f, nil, tidySheet())}
	texts = append(texts, tableOf("id,day,seen,soil,note,Y1,Y2", "ndbwtmm"),
		"when,dose,class\n1/2/2020 10:30,>4,a\n13/2/2020,-9999,b\nMar-20,2 kg,a\n",
		"@relation r\n@attribute d date 'yyyy-MM'\n@attribute s string\n@attribute c {a,b}\n@data\n2020-01,'\\u00e9',a {2}\n{2 b}\n")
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

// Numbers for fuzzedOptions: how many ways there are to choose all but the kinds of data, and the number that allows every kind.
const (
	beforeKinds = 3 * 3 * 3 * 3 * 3 * 2 * 2 * 3 * 2 * 2 * 3 * 3
	allKinds    = beforeKinds * uint32(datasets.AllowAll)
)

// fuzzedOptions reads each option from the digits of one number.
func fuzzedOptions(n uint32) options {
	choose := func(values ...string) string {
		value := values[int(n)%len(values)]
		n /= uint32(len(values))
		return value
	}
	return options{
		Label: choose("", "none", "1"), Header: choose("", "yes", "no"), Format: choose("", "table", "libsvm"),
		Decimal: choose("", "point", "comma"), Delimiter: choose("", "comma", "space"), Features: choose("", "2"),
		Missing: choose("", "drop"), NA: choose("", ",", "0"), Exclude: choose("", "1"), Group: choose("", "2"), Task: choose("", "none",
			"numbers"),
		Precomputed: choose("", "", "yes") != "", Allow: datasets.Kinds(n) & datasets.AllowAll,
		Limits: datasets.Limits{Bytes: 1 << 16, Columns: 200, Cells: 1 << 17},
	}
}

// checkSafe checks that data keeps the rules of its kind, and that texts can be printed. It returns the dimension.
func checkSafe(t *testing.T, data datasets.Data, gaps bool, texts ...[]string) (dim int) {
	t.Helper()
	var numbers []float64
	switch data := data.(type) {
	case datasets.Points:
		numbers, dim = data.Values, data.Dim
	case datasets.Sparse:
		equal(t, "fault", data.Check(), nil)
		dim = data.Dim
	case datasets.Texts:
		texts, dim = append(texts, data), 1
	case datasets.Matrix:
		numbers, texts, dim = slices.Concat(data.Rows...), append(texts, data.Names), data.Width()
		if data.Len() > 0 && data.Columns[0] >= 0 {
			for i := range data.Len() {
				equal(t, "mirrored value", data.At(i, 0), data.At(0, i))
			}
		}
	}
	if slices.ContainsFunc(numbers, func(v float64) bool { return (math.IsNaN(v) && !gaps) || math.IsInf(v, 0) }) {
		t.Errorf("not finite: %v", numbers)
	}
	for _, text := range slices.Concat(texts...) {
		if text != plain.Line(text) {
			t.Errorf("not printable: %q", text)
		}
	}
	return dim
}

func said(messages []*advice.Message) []string { return advice.SayAll(messages, asFlag) }

func FuzzRead(f *testing.F) {
	for _, text := range seedFiles(f) {
		for _, n := range []uint32{0, allKinds, allKinds + 2*beforeKinds/3} {
			f.Add(text, n)
		}
	}
	f.Fuzz(func(t *testing.T, text string, n uint32) {
		got, err := datasets.Read(strings.NewReader(text), fuzzedOptions(n))
		if err != nil {
			checkSafe(t, nil, false, []string{err.Error()})
			return
		}
		dim := checkSafe(t, got.Data(), got.Schema.Fill, got.IDs, got.Features, got.Classes, said(got.Notes), said(got.Warnings),
			[]string{fmt.Sprint(got.Columns)})
		if got.Len() == 0 || got.Len() != len(got.Lines) || (got.IsDense() && dim != len(got.Features)) || dim != got.Schema.Dim() ||
			got.Schema.Check() != nil {
			t.Fatalf("sizes disagree: %+v", got)
		}
		if len(got.Records) != got.Len() || (got.IDs != nil && len(got.IDs) != got.Len()) || slices.ContainsFunc(got.Times, math.IsNaN) {
			t.Fatalf("the records disagree: %+v", got)
		}
		if (got.Y != nil && len(got.Y) != got.Len()) || slices.Contains(got.Counts(), 0) || slices.Contains(got.Classes, "") {
			t.Fatalf("labels disagree: %+v", got)
		}
		if (got.Target != nil) != got.Schema.Numeric || got.MaxFolds("") >= 3 && len(folded(got.Split("", 3, 1))) != got.Len() {
			t.Fatalf("the target or the folds disagree: %+v", got)
		}
		if got.Dropped > 0 && len(got.Warnings) == 0 {
			t.Fatal("rows were dropped silently")
		}
	})
}

// A model must see its training file as training saw it, whatever mixture the columns hold.
func TestASchemaReadsItsOwnFileAlike(t *testing.T) {
	names := strings.Split("id,x,y,label,type,price,date,year,Y1,Y2,split,patient,X,,a", ",")
	kinds := [][]string{
		{"0", "1"}, {"1", "2", "3", "99"}, {"1.5", "2.25", "-9999", "7", ">4"}, {"p", "q", "P", "NA"}, {"train", "test"}, {"007", "1.0",
			"v"},
		{"2020-01-0#", "2020-02-1#"}, {"1#/0#/2020", "0#/0#/21"}, {"2020010#"}, {"##", "#.#"}, {"## kg"}, {"P#",
			"P1#"}, {"a long text about # and #"}, {"", "?"},
	}
	random, read := rand.New(rand.NewPCG(1, 2)), 0
	for range *tables {
		var columns [][]string
		var header []string
		for _, name := range random.Perm(len(names))[:2+random.IntN(4)] {
			columns, header = append(columns, kinds[random.IntN(len(kinds))]), append(header, names[name])
		}
		text := strings.Join(header, ",") + "\n" + rowsOf(1+random.IntN(30), func(int) string {
			var cells []string
			for _, values := range columns {
				if random.IntN(25) == 0 {
					values = kinds[random.IntN(len(kinds))]
				}
				cells = append(cells, strings.Map(func(r rune) rune {
					return cmp.Or(map[rune]rune{'#': '1' + rune(random.IntN(9))}[r], r)
				}, values[random.IntN(len(values))]))
			}
			return strings.Join(cells, ",")
		})
		o := options{Allow: datasets.AllowAll, Task: []string{"", "none", "classes", "either"}[random.IntN(4)]}
		table, err := datasets.Read(strings.NewReader(text), o)
		for q, asks := errors.AsType[*advice.Question](err); asks; q, asks = errors.AsType[*advice.Question](err) {
			answered := o.With(q.Choices[random.IntN(len(q.Choices))])
			if answered == o {
				t.Fatalf("asked again: %v\n%s", err, text)
			}
			o = answered
			table, err = datasets.Read(strings.NewReader(text), o)
		}
		if err != nil || !table.Schema.Named || table.Columns[0].Name != header[0] { // some are too much of a mixture to show their header
			continue
		}
		read++
		rows := score(t, table.Schema, text, options{})
		var own []int
		for _, line := range table.Lines {
			own = append(own, slices.Index(rows.Lines, line))
		}
		if slices.Contains(own, -1) || fmt.Sprint(rows.X.Subset(own)) != fmt.Sprint(table.X) {
			t.Fatalf("with %+v:\n%s\ntrains on %v\nbut predicts on %v", o, text, table.X, rows.X)
		}
	}
	equal(t, "most tables are read", 2*read > *tables, true)
}

var tables = flag.Int("tables", 300, "how many random tables to read")

func FuzzSchemaRead(f *testing.F) {
	for _, text := range seedFiles(f) {
		if table, err := datasets.Read(strings.NewReader(text), options{Allow: datasets.AllowAll}); err == nil {
			schema, err := json.Marshal(table.Schema)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(schema, text, uint32(0))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, text string, n uint32) {
		var schema datasets.Schema
		if json.Unmarshal(data, &schema) != nil {
			return
		}
		got, err := schema.Read(strings.NewReader(text), fuzzedOptions(n))
		if err != nil {
			checkSafe(t, nil, false, []string{err.Error()})
			return
		}
		dim := checkSafe(t, got.Data(), schema.Fill, said(got.Warnings), got.Labels)
		if len(got.AllLines) != len(got.Index) || (got.AllIDs != nil && len(got.AllIDs) != len(got.Index)) {
			t.Fatalf("the records disagree: %+v", got)
		}
		scored := len(slices.DeleteFunc(slices.Clone(got.Index), func(i int) bool { return i < 0 }))
		if scored != got.Data().Len() || scored != len(got.Lines) || (got.Labels != nil && scored != len(got.Labels)) ||
			(got.Target != nil && scored != len(got.Target)) || (scored > 0 && dim < schema.Dim()) || (dim > schema.Dim() && !schema.Open) {
			t.Fatalf("sizes disagree: %+v", got)
		}
	})
}

// FuzzSheet changes a sheet inside its archive, where the checksums would stop FuzzRead.
func FuzzSheet(f *testing.F) {
	const sheet = "xl/worksheets/sheet1.xml"
	book := workbook(f, nil, tidySheet())
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	if err != nil {
		f.Fatal(err)
	}
	seed, err := fs.ReadFile(archive, sheet)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add(bytes.Replace(seed, []byte("</sheetData>"), []byte(`</sheetData><mergeCell ref="A2:B3"/>`), 1))
	f.Fuzz(func(t *testing.T, xml []byte) {
		var changed bytes.Buffer
		w := zip.NewWriter(&changed)
		for _, file := range archive.File {
			if file.Name != sheet {
				equal(t, "error", w.Copy(file), nil)
			}
		}
		part, err := w.CreateHeader(&zip.FileHeader{Name: sheet})
		if err == nil {
			_, err = part.Write(xml)
		}
		equal(t, "error", errors.Join(err, w.Close()), nil)
		o := fuzzedOptions(0)
		for _, o.Missing = range []string{datasets.MissingDrop, datasets.MissingFill} {
			if got, err := datasets.Read(bytes.NewReader(changed.Bytes()), o); err != nil {
				checkSafe(t, nil, false, []string{err.Error()})
			} else {
				checkSafe(t, got.Points(), o.Missing == datasets.MissingFill, got.Features, got.Classes, said(got.Notes), said(got.Warnings))
			}
		}
	})
}
