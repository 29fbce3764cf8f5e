package datasets_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"kernellab/advice"
	"kernellab/datasets"
)

type options = datasets.ReadOptions

func read(t *testing.T, text string, o options) *datasets.Table {
	t.Helper()
	table, err := datasets.Read(strings.NewReader(text), o)
	if err != nil {
		t.Fatalf("%v\nin:\n%.400s", err, text)
	}
	return table
}

// asks returns the choices, as flags, of the question that a file causes.
func asks(t *testing.T, text string, o options) (choices []string) {
	t.Helper()
	_, err := datasets.Read(strings.NewReader(text), o)
	q, ok := errors.AsType[*advice.Question](err)
	if !ok {
		t.Fatalf("no question, but %v\nin:\n%.400s", err, text)
	}
	for _, choice := range q.Choices {
		choices = append(choices, asFlag(choice.Settings[0]))
		if _, again := datasets.Read(strings.NewReader(text), o.With(choice)); again != nil && again.Error() == err.Error() {
			t.Errorf("%v does not answer %v", choice, err)
		}
	}
	return choices
}

// asFlag words a setting as the command line does, so that a test can tell settings from other words.
func asFlag(s advice.Setting) string { return strings.TrimSpace("--" + s.Name + " " + s.Value) }

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// mentions checks that one of the messages has all the parts.
func mentions(t *testing.T, said []*advice.Message, parts ...string) {
	t.Helper()
	messages := advice.SayAll(said, asFlag)
	if !slices.ContainsFunc(messages, func(message string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(message, part) })
	}) {
		t.Errorf("none of %q mentions %q", messages, parts)
	}
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	mentions(t, []*advice.Message{advice.Newf("%w", err)}, parts...)
	if strings.Contains(err.Error(), "--") {
		t.Errorf("%q names a flag", err)
	}
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(text))
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const (
	heading = "length,mass,fruit\n"
	body    = "1.5,1200,pear\n-2.25,30,fig\n3,45,pear\n0.125,7,fig\n5.5,2500,pear\n6,1,fig\n"
	tidy    = heading + body
)

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

// eachLine rewrites every line through a format that takes its text and its number from 0.
func eachLine(text, format string) string {
	var out strings.Builder
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		out.WriteString(replace(format, "LINE", line, "N", fmt.Sprint(i)) + "\n")
	}
	return out.String()
}

func savedTables(t testing.TB) map[string]string {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(tidy, ",", "\t", "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"semicolons":             replace(tidy, ",", ";"),
		"tabs":                   replace(tidy, ",", "\t"),
		"pipes":                  replace(tidy, ",", "|"),
		"spaces":                 replace(tidy, ",", " "),
		"aligned":                eachLine(replace(tidy, ",", "  \t "), "  LINE "),
		"spaces after commas":    replace(tidy, ",", ", "),
		"decimal commas":         replace(tidy, ",", ";", ".", ","),
		"decimal commas, spaces": replace(tidy, ",", " ", ".", ","),
		"decimal commas, quoted": eachLine(replace(tidy, ",", `","`, ".", ","), `"LINE"`),
		"thousands":              replace(tidy, "1200", `"1,200"`, "2500", `"2,500"`),
		"continental thousands":  replace(tidy, ",", ";", ".", ",", "1200", "1.200", "2500", "2\u00a0500"),
		"formatted numbers":      replace(tidy, "-2.25", "(2.25)", "0.125", "12.5%", "45", "$45", "30", "３０", "5.5", "+55e-1"),
		"BOM":                    "\ufeff" + tidy,
		"UTF-16":                 utf16,
		"CRLF":                   replace(tidy, "\n", "\r\n"),
		"CR":                     replace(tidy, "\n", "\r"),
		"no last line end":       strings.TrimSpace(tidy),
		"quotes":                 eachLine(replace(tidy, ",", `","`), `"LINE"`),
		"padded quotes":          eachLine(replace(tidy, ",", `" , "`), `"LINE"`),
		"title":                  "Fruit survey\n\n" + tidy,
		"padded title":           "Fruit survey,,\n,,\n" + tidy,
		"title with commas":      "Fruit, weighed, measured, and eaten\n" + tidy,
		"export details":         "Exported,2024-03-01\nRows,6\n\n" + tidy,
		"group names":            "size,,kind\n" + tidy,
		"units":                  heading + "cm,g,\n" + body,
		"dashes for units":       heading + "-,-,\n" + body,
		"comments":               "# fruit, by hand, twice\n" + replace(tidy, "3,45", "# resumed\n3,45"),
		"NumPy header":           "# " + tidy,
		"NumPy header, spaces":   "# " + replace(tidy, ",", " "),
		"Excel hint":             "sep=;\n" + replace(tidy, ",", ";"),
		"code fence":             "```csv\n" + tidy + "```\n",
		"empty rows":             "\n\n" + replace(tidy, "3,45", "\n,,\n  \n3,45") + ",,\n\n",
		"trailing delimiter":     eachLine(tidy, "LINE,"),
		"trailing on rows only":  heading + eachLine(body, "LINE,"),
		"leading empty column":   eachLine(tidy, ",LINE"),
		"pandas index":           "," + heading + eachLine(body, "N,LINE"),
		"pandas index, reread":   "Unnamed: 0," + heading + eachLine(body, "N,LINE"),
		"R write.csv":            `"",` + heading + eachLine(body, `"N",LINE`),
		"R write.table":          replace(heading+eachLine(body, `"rN",LINE`), ",", " "),
		"ID column":              "SampleID," + heading + eachLine(body, "9N,LINE"),
		"names, with inch marks": "name," + heading + eachLine(body, `a N" one,LINE`),
		"notes on two lines":     "note," + heading + eachLine(body, "\"one, N\ntwo\",LINE"),
		"repeated header":        replace(tidy, "3,45", heading+"3,45"),
		"gzip":                   gzipped(t, tidy),
		"no header":              body,
		"no header, Excel hint":  "sep=,\n" + body,
		"no header, title":       "Fruit survey\n" + body,
		"ARFF": "% fruit\n@relation fruit\n@attribute length real\n@attribute mass real\n" +
			"@attribute fruit {fig,pear,plum}\n@DATA\n" + body,
		"no header, commas":       replace(body, ",", ";", ".", ","),
		"pandas' numbered header": ",0,1,2\n" + eachLine(body, "N,LINE"),
		"years as names":          "2023,2024,class\n" + body,
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedTables(t) {
		t.Run(name, func(t *testing.T) {
			got, err := datasets.Read(iotest.OneByteReader(strings.NewReader(text)), options{})
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "points", got.Points(),
				datasets.Points{Dim: 2, Values: []float64{1.5, 1200, -2.25, 30, 3, 45, 0.125, 7, 5.5, 2500, 6, 1}})
			equal(t, "classes", got.Classes, []string{"fig", "pear"})
			equal(t, "labels", got.Y, []int{1, 0, 1, 0, 1, 0})
			equal(t, "dropped", got.Dropped, 0)
			if !strings.HasPrefix(name, "no header") && got.Features[0] != "0" && got.Features[0] != "2023" {
				equal(t, "features", got.Features, []string{"length", "mass"})
			}
		})
	}
}

func TestLinesCountEverythingInTheFile(t *testing.T) {
	got := read(t, "Title\r\n\r\nx,note,class\r\n1,\"two\r\nlines\",a\r\n\r\n2,,b\r\n?,,b\r\n",
		options{Features: "x", Missing: datasets.MissingDrop})
	equal(t, "lines", got.Lines, []int{4, 7})
	mentions(t, got.Warnings, "missing", "line 8")
	mentions(t, got.Notes, "skipped", "line 1")
}

func TestAFaultBeyondTheHeadIsFound(t *testing.T) {
	long := "x;class\n" + strings.Repeat("1;a\n2;b\n", 30000)
	got := read(t, long+"2,5;a\n", options{})
	equal(t, "last value", got.Points().Values[60000], 2.5)
	_, err := datasets.Read(strings.NewReader(long+"3;caf\xe9\n"), options{})
	refused(t, err, "line 60002", "--encoding")
}

func TestEncoding(t *testing.T) {
	latin := "x,class\n1,caf\xe9\n2,th\xe9\n"
	equal(t, "classes", read(t, latin, options{Encoding: "Windows-1252"}).Classes, []string{"café", "thé"})
	equal(t, "composed", read(t, "x,class\n1,café\n2,cafe\u0301\n", options{}).Classes, []string{"café"})
	equal(t, "BOM wins", read(t, "\ufeffx,class\n1,café\n", options{Encoding: "latin1"}).Classes, []string{"café"})
}

func TestRefusalsNameTheCauseAndTheCure(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		o     options
		parts []string
	}{
		"empty":              {"", options{}, []string{"empty"}},
		"header only":        {heading, options{}, []string{"no data rows"}},
		"not UTF-8":          {"x,class\n1,a\n2,caf\xe9\n", options{}, []string{"line 3", "--encoding"}},
		"not UTF-8, as told": {"x,class\n2,caf\xe9\n", options{Encoding: "utf8"}, []string{"line 2", "--encoding"}},
		"UTF-16, no BOM":     {"x\x00,\x00y\x00\n\x00", options{}, []string{"--encoding"}},
		"unknown encoding":   {tidy, options{Encoding: "klingon"}, []string{"--encoding", "klingon"}},
		"unknown keyword":    {tidy, options{Decimal: "dot"}, []string{"--decimal", "point, comma"}},
		"workbook":           {"PK\x03\x04\x14\x00", options{}, []string{"damaged", "CSV"}},
		"JSON":               {`[{"x":1}]`, options{}, []string{"JSON"}},
		"cut gzip":           {gzipped(t, tidy)[:40], options{}, []string{"cut short"}},
		"open quote":         {replace(tidy, "45,pear", `45,"pear`), options{}, []string{"line 4", "quote"}},
		"bare decimal comma": {heading + "1,5,2,5,pear\n1,25,3,5,fig\n1,5,3,5,fig\n", options{},
			[]string{"line 1", "3 columns", "--delimiter"}},
		"doubtful comma":   {"x;class\n1,234;a\n5,678;b\n", options{}, []string{"line 2", "--decimal comma", "--decimal point"}},
		"unknown label":    {tidy, options{Label: "colour"}, []string{"--label", "colour", "length, mass, fruit"}},
		"label number":     {tidy, options{Label: "4"}, []string{"--label", "1 to 3"}},
		"unknown feature":  {tidy, options{Features: "mass,width"}, []string{"--features", "width"}},
		"label as feature": {tidy, options{Label: "fruit", Features: "mass,fruit"}, []string{"fruit", "both"}},
		"one column":       {"class\na\nb\n", options{}, []string{"one column", "--delimiter"}},
		"nothing left":     {"a,b,class\n1,,p\n,2,q\n", dropping(), []string{"no row is left", "lines 2, 3"}},
		"bad pair":         {"1 1:2 2:3\n-1 1:2 oops\n", options{}, []string{"line 2", "oops"}},
		"bad value":        {"1 1:2 2:3\n-1 1:2 2:x\n", options{}, []string{"line 2", "2:x"}},
		"comma in a pair":  {"1 1:2,5 2:3,5\n-1 1:3,5\n", options{}, []string{"line 1", "--decimal comma"}},
		"repeated index":   {"1 1:2 2:3 1:4\n", options{}, []string{"line 1", "index 1", "twice"}},
		"several labels":   {"1,2 1:2 2:3\n", options{}, []string{"line 1", "several labels"}},
		"LIBSVM label":     {"1 1:2\n", options{Label: "x1"}, []string{"--label none"}},
		"no pairs":         {"1\n2\n", options{Format: "libsvm"}, []string{"no index:value pairs"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := datasets.Read(strings.NewReader(c.text), c.o)
			refused(t, err, c.parts...)
		})
	}
}

func TestOptionsSettleWhatIsInDoubt(t *testing.T) {
	doubtful := "x;class\n1,234;a\n5,678;b\n"
	equal(t, "comma", read(t, doubtful, options{Decimal: "comma"}).Points().Values, []float64{1.234, 5.678})
	equal(t, "point", read(t, doubtful, options{Decimal: "Point"}).Points().Values, []float64{1234, 5678})
	equal(t, "choices", asks(t, replace(doubtful, ",", "."), options{}), []string{"--decimal point", "--decimal comma"})

	numbers := "10,20,30\n1,2,0\n3,4,1\n"
	equal(t, "rows", read(t, numbers, options{Label: "3"}).Len(), 3)
	equal(t, "names", read(t, numbers, options{Header: "yes"}).Features, []string{"10", "20"})
	words := "red,big,a\nblue,small,b\nblue,small,b\ngreen,tiny,c\n"
	equal(t, "rows", read(t, words, options{Header: "no", Features: "1,2"}).Len(), 4)
	equal(t, "one column", read(t, "1,5\n2,5\n", options{Delimiter: "semicolon", Label: "none"}).Points().Values, []float64{1.5, 2.5})
}

func TestLIBSVMAsPeopleSaveIt(t *testing.T) {
	clean := "1 1:0.5 3:2\n-1 2:1\n1\n"
	for name, text := range map[string]string{
		"clean":     clean,
		"comments":  "# made by hand, in 3 lines\n1 1:0.5 3:2 # first: one\n\n-1 2:1#second\n1\n",
		"qid":       "1 qid:7 1:0.5 3:2\n-1 qid:7 2:1\n1 qid:8\n",
		"from zero": "1 0:0.5 2:2\n-1 1:1\n1\n",
		"spellings": "+1 1:5e-1 3:2.0\n-1.0\t2:+1 \n1.0\n",
		"unordered": "1 3:2 1:0.5\n-1 2:1\n1\n",
		"Windows":   "\ufeff" + replace(clean, "\n", "\r\n"),
		"gzip":      gzipped(t, clean),
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, text, options{})
			equal(t, "format", got.Schema.Format, "libsvm")
			equal(t, "points", got.Points(), datasets.Points{Dim: 3, Values: []float64{0.5, 0, 2, 0, 1, 0, 0, 0, 0}})
			equal(t, "classes", got.Classes, []string{"-1", "1"})
			equal(t, "labels", got.Y, []int{1, 0, 1})
		})
	}
	equal(t, "chosen", read(t, clean, options{Features: "x3,1"}).Points().Values, []float64{2, 0.5, 0, 0, 0, 0})
	equal(t, "a time of day", read(t, "1,a,2024-01-01 10:30\n2,b,2024-01-02 11:45\n3,b,2024-01-03 12:00\n",
		options{Label: "2"}).Schema.Format, "table")
}

func TestTextFromAFileIsHarmless(t *testing.T) {
	text := "x\x1b[2J,kind\x07,class\n1,p\x1b,\x1b]0;a\n2,p\x1b,b\u202e\n3,q,b\u202e\n4,q,b\u202e\n\x1b[1m,q,b\n"
	got := read(t, text, options{})
	_, err := datasets.Read(strings.NewReader(text), options{Label: "\x1b"})
	if shown := fmt.Sprint(*got, err); err == nil || strings.ContainsAny(shown, "\x1b\x07\u202e") {
		t.Errorf("control characters survive in %q", shown)
	}
}
