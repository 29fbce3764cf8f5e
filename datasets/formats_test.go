package datasets_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"kernellab/datasets"
)

// workbook returns an .xlsx file with a sheet for each table, after change has had its turn.
func workbook(t testing.TB, change func(*excelize.File) error, sheets ...[][]any) string {
	t.Helper()
	book := excelize.NewFile()
	var err error
	for k, rows := range sheets {
		name := fmt.Sprint("Sheet", k+1)
		_, failed := book.NewSheet(name)
		err = errors.Join(err, failed)
		for i, row := range rows {
			err = errors.Join(err, book.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
		}
	}
	if change != nil {
		err = errors.Join(err, change(book))
	}
	var out bytes.Buffer
	if err = errors.Join(err, book.Write(&out), book.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func tidySheet() [][]any {
	return [][]any{{"length", "mass", "fruit"}, {1.5, 1200, "pear"}, {-2.25, 30, "fig"}, {3, "45", "pear"}, {0.125, 7, "fig"},
		{5.5, 2500, "pear"}, {6, 1, "fig"}}
}

func TestWorkbooks(t *testing.T) {
	want := read(t, tidy, options{})
	rounded := func(book *excelize.File) error {
		style, err := book.NewStyle(&excelize.Style{NumFmt: 3}) // #,##0
		return errors.Join(err, book.SetCellStyle("Sheet1", "A2", "B7", style))
	}
	hidden := func(book *excelize.File) error {
		book.SetActiveSheet(1)
		return book.SetSheetVisible("Sheet1", false)
	}
	dated := tidySheet()
	for i := range dated {
		dated[i] = append([]any{time.Date(2024, 3, i+1, 0, 0, 0, 0, time.UTC), fmt.Sprint("a \"note\"\n\t", i)}, dated[i]...)
	}
	dated[0][0] = "day"
	for name, file := range map[string]string{
		"plain":                workbook(t, nil, tidySheet()),
		"gzip":                 gzipped(t, workbook(t, nil, tidySheet())),
		"shown rounded":        workbook(t, rounded, tidySheet()),
		"under a title":        workbook(t, nil, append([][]any{{"Fruit survey"}, {}}, tidySheet()...)),
		"after other sheets":   workbook(t, nil, nil, [][]any{{"Notes"}, {"None yet"}}, tidySheet()),
		"after a hidden sheet": workbook(t, hidden, [][]any{{"a", "b"}, {1, 2}}, tidySheet()),
		"dates and notes":      workbook(t, nil, dated),
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, file, options{Exclude: map[string]string{"dates and notes": "2"}[name]})
			equal(t, "features", got.Features, want.Features)
			equal(t, "points", got.Points(), want.Points())
			equal(t, "labels", got.Y, want.Y)
			equal[datasets.Data](t, "for a model", score(t, want.Schema, file, options{}).X, want.Points())
		})
	}
	got := read(t, workbook(t, nil, nil, [][]any{{}, {"x", "z", "ill"}, {1.234, "1,5", true}, {}, {2.345, "2,5", false}, {3, "3,5"}}),
		options{})
	equal(t, "stored numbers", got.Points().Values, []float64{1.234, 1.5, 2.345, 2.5})
	equal(t, "truth values", got.Classes, []string{"FALSE", "TRUE"})
	equal(t, "lines are the sheet's rows", got.Lines, []int{3, 5})
	mentions(t, got.Notes, "Sheet2")
}

func zipped(t testing.TB, name, content string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	w, err := archive.Create(name)
	if err == nil {
		_, err = io.WriteString(w, content)
	}
	if err = errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWorkbooksKeepToTheLimits(t *testing.T) {
	book := workbook(t, nil, tidySheet())
	sheet := strings.Index(book, "xl/worksheets/sheet1.xml") + 100
	shared := slices.Repeat([][]any{{strings.Repeat("long ", 2000), 1}}, 200)
	for cause, c := range map[string]struct {
		file   string
		limits datasets.Limits
	}{
		"once it is unpacked": {zipped(t, "xl/workbook.xml", strings.Repeat(" ", 1<<21)), datasets.Limits{Bytes: 1 << 20}},
		"limit of 1 MiB":      {workbook(t, nil, shared), datasets.Limits{Bytes: 1 << 20}},
		"limit of 5 rows":     {book, datasets.Limits{Rows: 5}},
		"limit of 17 cells":   {book, datasets.Limits{Cells: 17}},
		"no .xlsx workbook":   {zipped(t, "data.csv", tidy), datasets.Limits{}},
		"no sheet with data":  {workbook(t, nil), datasets.Limits{}},
		"damaged":             {book[:sheet] + "spoilt" + book[sheet+6:], datasets.Limits{}},
	} {
		_, err := datasets.Read(strings.NewReader(c.file), options{Limits: c.limits})
		refused(t, err, cause)
	}
	equal(t, "at its limits", read(t, book, options{Limits: datasets.Limits{Rows: 6, Cells: 18}}).Len(), 6)
}

const weather = `@relation 'the weather'
@attribute 'wind speed' NUMERIC
@attribute	zone	{1,2,3}
@attribute sky{ 'sun, mostly', 'it\'s wet', NA}
@attribute play {no, yes}
@data
1.500, 2, 'sun, mostly', yes % fine
0	1	"it's wet"	no
2,3,NA,yes,{5}
?,1,NA,no
% the same rows, sparse
{0 1.5, 1 2, 3 yes}
{2 'it\'s wet'}
{0 2,1 3,2 NA,3 yes}, {5}
`

func TestARFF(t *testing.T) {
	seeds := fixture(t, "commented.arff")
	for _, text := range []string{seeds, strings.Repeat("% a, b, c\n", 20_000) + seeds, replace(seeds, "\n", "\r\n\r\n")} {
		got := read(t, text, options{})
		equal(t, "features", got.Features, []string{"length", "width", "depth", "mass"})
		equal(t, "rows", got.Len(), 10)
	}
	got := read(t, weather, options{Missing: datasets.MissingDrop})
	equal(t, "features", got.Features, []string{"wind speed", "zone=1", "zone=2", "zone=3", "sky=NA", "sky=it's wet", "sky=sun, mostly"})
	equal(t, "points", got.Points().Values, slices.Repeat([]float64{1.5, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 2, 0, 0, 1, 1, 0, 0}, 2))
	equal(t, "labels", got.Y, []int{1, 0, 1, 1, 0, 1})
	mentions(t, got.Warnings, "missing", "line 10")
	for cause, change := range map[string][2]string{
		"line 2: an attribute needs": {" NUMERIC", ""},
		"relational":                 {"NUMERIC", "relational"},
		"line 7: an ARFF file needs": {"@data", ""},
		"line 7: a quote":            {"mostly', yes", "mostly, yes"},
		"line 13: a sparse row":      {"{2 'it", "{4 'it"},
		"declares 3 attributes":      {"@attribute play {no, yes}", ""},
	} {
		_, err := datasets.Read(strings.NewReader(replace(weather, change[0], change[1])), options{})
		refused(t, err, cause)
	}
}

func TestABinaryFileIsCalledThat(t *testing.T) {
	var doubles []byte
	for i := range 200 {
		doubles = binary.LittleEndian.AppendUint64(doubles, math.Float64bits(scattered(i)))
	}
	for file, what := range map[string]string{
		"MATLAB 5.0 MAT-file, Platform: GLNXA64" + string(doubles): "binary MATLAB",
		"\x93NUMPY\x01\x00":                    "binary NumPy",
		gzipped(t, "RDX3\nX\n\x00\x00\x00"):    "binary R",
		"\x00\x00\x08\x03\x00\x00\xea\x60\x00": "binary",
		string(doubles):                        "binary",
	} {
		_, err := datasets.Read(strings.NewReader(file), options{})
		refused(t, err, what)
		equal(t, "blames the encoding", strings.Contains(err.Error(), "encoding"), false)
	}
}

func TestQuotesAsREscapesThem(t *testing.T) {
	const rows = `"x" "size" "class"
"1" 1 "5\"" "a"
"2" 2 "the \"big\" one" "b"
"3" 3 "5\"" "a"
"4" 4 "the \"big\" one" "b"
`
	for _, mark := range []string{" ", ",", "\t", ";"} {
		text := replace(rows, `" "`, `"`+mark+`"`, `" 1 `, `"`+mark+"1"+mark, `" 2 `, `"`+mark+"2"+mark, `" 3 `, `"`+mark+"3"+mark, `" 4 `,
			`"`+mark+"4"+mark)
		got := read(t, text, options{})
		equal(t, "features", got.Features, []string{"x", `size=5"`, `size=the "big" one`})
		equal(t, "rows", got.Len(), 4)
	}
	equal(t, "a folder", read(t, "x,class\n1,\"C:\\\"\n2,\"D:\\\"\n", options{}).Classes, []string{`C:\`, `D:\`})
	twoLines := heading + body + "7,8,\"two\nlines, \\\"quoted\\\" here\"\n"
	equal(t, "on two lines", read(t, twoLines, options{}).Classes[2], `two lines, "quoted" here`)
}

func TestPaddedPairs(t *testing.T) {
	text := fixture(t, "padded.svm")
	equal(t, "points", read(t, text, options{}).Points(), read(t, replace(text, ": ", ":"), options{}).Points())
	equal(t, "all padded", read(t, "1 1:  .5 2:\t-3\n-1 1: 2 2: 4\n", options{}).Points().Values, []float64{0.5, -3, 2, 4})
	equal(t, "no value", read(t, "1 1: 2:3\n-1 1:2 2:4\n", options{Missing: datasets.MissingDrop}).Dropped, 1)
}

func TestLIBSVMFilesToPredict(t *testing.T) {
	bare := score(t, saved(t, fixture(t, "bare-labels.svm"), options{}), fixture(t, "bare-labels-new.svm"), options{})
	equal(t, "origins", bare.X.(datasets.Points).Values, []float64{0, 0})
	equal(t, "labels", bare.Labels, []string{"1", "1"})
	mentions(t, bare.Warnings, "origin", "--format table")

	schema := saved(t, fixture(t, "new-index.svm"), options{})
	equal(t, "a new index", score(t, schema.Opened(), fixture(t, "new-index-new.svm"), options{}).X.(datasets.Points).Values,
		[]float64{-1, 3})
	equal(t, "chosen features stay", saved(t, "1 1:1 2:1\n", options{Features: "2,1"}).Opened().Open, false)
}
