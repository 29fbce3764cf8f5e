package format

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"strings"
	"testing"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/source"
)

// spelled reads a table and writes its header, and each row after its line. A text is in quotes, and a gap is _.
func spelled(file string, o source.Options) string {
	o.Limits = o.Limits.WithDefaults()
	content, err := Read(context.Background(), strings.NewReader(file), o)
	if err != nil {
		return "error: " + err.Error()
	}
	g := content.Grid
	rows := []string{strings.Join(g.Header, " ")}
	for i := range g.Rows() {
		row := fmt.Sprint(g.Line(i), ":")
		for _, c := range g.Columns {
			switch {
			case c.IsGap(i):
				row += " _"
			case c.Type == grid.Texts || math.IsNaN(c.Number(i)):
				row += " '" + c.Spelling(i) + "'"
			case c.Type == grid.Dates:
				row += " " + cell.SpellDate(c.Number(i))
			default:
				row += " " + cell.Spell(c.Number(i))
			}
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " | ")
}

type reading struct{ file, want string }

func check(t *testing.T, cases map[string]reading) {
	t.Helper()
	for name, c := range cases {
		got := spelled(c.file, source.Options{})
		if start, isError := strings.CutPrefix(c.want, "error: "); got != c.want && (!isError || !strings.Contains(got, start)) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestDelimitedText(t *testing.T) {
	check(t, map[string]reading{
		"RFC 4180":                {"x,t\n1,\"a,\"\"b\"\"\nc\"\n2,d\n", `x t | 2: 1 'a,"b" c' | 4: 2 'd'`},
		"RFC 4180 beats R":        {"x,t\n1,\"ok?\\\"\"\nthanks\"\n2,d\n", `x t | 2: 1 'ok?\" thanks' | 4: 2 'd'`},
		"R's backslashes":         {"x,t\n1,\"5\\\"\"\n2,\"a \\\"b\\\", c\"\n", `x t | 2: 1 '5"' | 3: 2 'a "b", c'`},
		"a stray quote":           {"x,t\n1,5'11\"\n2,\"the \"big\" one\"\n", `x t | 2: 1 '5'11"' | 3: 2 'the "big" one'`},
		"tabs without quoting":    {"x\tt\n1\t\"Hi\n2\tbye\"\n", `x t | 2: 1 '"Hi' | 3: 2 'bye"'`},
		"an open quote":           {"x,t\n1,a\n2,\"b\n3,c\n", "error: line 3: a quote is opened"},
		"whole lines in quotes":   {"\"x,t\"\n\"1,a\"\n\"2,b\"\n", "error: in quotes as a whole"},
		"spaces in names":         {"who\tx\nPat 1\t7\nPat 2\t8\n", "who x | 2: 'Pat 1' 7 | 3: 'Pat 2' 8"},
		"spaces between commas":   {"k,t\na,pay 1 now\na,pay 2 now\n", "k t | 2: 'a' 'pay 1 now' | 3: 'a' 'pay 2 now'"},
		"backticks in a text":     {"t,x\n```go why,1\nplain,2\n", "t x | 2: '```go why' 1 | 3: 'plain' 2"},
		"a Markdown fence":        {"```csv\nx,y\n1,2\n```\n", "x y | 3: 1 2"},
		"two rows of names":       {"Details,Values\nreview,stars\ngood,1\nbad,2\n", "review stars | 3: 'good' 1 | 4: 'bad' 2"},
		"a row of units":          {"length,mass\ncm,kg\n1,2\n3,4\n", "length mass | 3: 1 2 | 4: 3 4"},
		"a faulty first row":      {"mass,n\n26 kg,1\n63,1\n52,2\n", "mass n | 2: '26 kg' 1 | 3: 63 1 | 4: 52 2"},
		"unnamed columns":         {"k,t,,\na,one,,\na,two,more,words\n", "k t   | 2: 'a' 'one' _ _ | 3: 'a' 'two' 'more' 'words'"},
		"names with units":        {"400nm,410nm\n1,2\n", "400nm 410nm | 2: 1 2"},
		"months as names":         {"2020-01,2020-02\n1,2\n", "2020-01 2020-02 | 2: 1 2"},
		"dates and no header":     {"2020-01-31,a\n2020-02-01,b\n", " | 1: 2020-01-31 'a' | 2: 2020-02-01 'b'"},
		"one column of moments":   {"when\n2020-01-31 10:30\n2020-02-01 11:00\n", "when | 2: 2020-01-31 10:30:00 | 3: 2020-02-01 11:00:00"},
		"one column tells of all": {"a,b\n13/01/2020,01/02/2020\n", "a b | 2: 2020-01-13 2020-02-01"},
	})
}

func TestTwoRowsOfNamesAboveText(t *testing.T) {
	file := "Details,Values\nreview,mood\n"
	for i := range 30 {
		file += fmt.Sprintf("what guest %c said of it,%s\n", 'A'+i, []string{"glad", "sad"}[i%2])
	}
	if got := spelled(file, source.Options{}); !strings.HasPrefix(got, "review mood | 3: ") {
		t.Error(got)
	}
}

func TestARFFIsReadAsWekaReadsIt(t *testing.T) {
	arff := func(kind, rows string) string {
		return "@relation r\n@attribute a numeric\n@attribute b " + kind + "\n@data\n" + rows
	}
	check(t, map[string]reading{
		"commas and blanks":   {arff("{x, y}", "1 x\n2 ,y {3}\n3,x,{1} % a comment\n"), "a b | 5: 1 'x' | 6: 2 'y' | 7: 3 'x'"},
		"sparse":              {arff("{x,y}", "{0 1.5 1 y}\n{}\n{1 ?} {2}\n"), "a b | 5: 1.5 'y' | 6: 0 'x' | 7: 0 _"},
		"values as declared":  {arff("{1.1,1.10,NA}", "1,1.1\n1,1.10\n1,NA\n"), "a b | 5: 1 '1.1' | 6: 1 '1.10' | 7: 1 'NA'"},
		"a quoted ?":          {arff("{'?'}", "?,'?'\n1,?\n"), "a b | 5: _ '?' | 6: 1 _"},
		"escapes":             {arff("string", `1,'caf\u00e9 th\351 \'x\' \% 5'`), "a b | 5: 1 'café thé 'x' % 5'"},
		"strings stay text":   {arff("string", "1,2020-01-01\n2,2020-01-02\n"), "a b | 5: 1 '2020-01-01' | 6: 2 '2020-01-02'"},
		"a date":              {arff("date", "1,2020-02-01T12:00:00\n"), "a b | 5: 1 2020-02-01 12:00:00"},
		"a date's pattern":    {arff(`date "dd/MM/yyyy"`, "1,01/02/2020\n2,3/2/2020\n"), "a b | 5: 1 2020-02-01 | 6: 2 2020-02-03"},
		"an undeclared value": {arff("{yes,no}", "1,yes\n2,ye\n"), `error: line 6: "ye" is no value`},
		"no number":           {arff("{x}", "one,x\n"), `error: line 5: "one" is no value`},
		"a short row":         {arff("{x}", "1\n"), "error: line 5: the row has 1 value"},
	})
}

// parts makes a workbook of sheets S1, S2 and so on. Style 1 has the number format, and other parts replace the usual ones.
func parts(t *testing.T, format string, other map[string]string, sheets ...string) string {
	t.Helper()
	files := map[string]string{
		"xl/sharedStrings.xml": "<sst><si><t>shared</t></si><si><r><t>ri</t></r><r><t>ch_x000D_</t></r><rPh><t>guide</t></rPh></si></sst>",
		"xl/styles.xml": `<s><numFmts><numFmt numFmtId="164" formatCode='` + format + `'/></numFmts>` +
			`<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="31"/></cellXfs></s>`,
	}
	for k, sheet := range sheets {
		files["xl/workbook.xml"] += fmt.Sprintf(`<sheet name="S%d" r:id="r%[1]d"/>`, k+1)
		files["xl/_rels/workbook.xml.rels"] += fmt.Sprintf(`<Relationship Id="r%d" Target="worksheets/%[1]d.xml"/>`, k+1)
		files[fmt.Sprintf("xl/worksheets/%d.xml", k+1)] = sheet
	}
	maps.Copy(files, other)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range files {
		w, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(w, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func text(s string) string { return `<c t="inlineStr"><is><t>` + s + `</t></is></c>` }

// under returns the rows of a sheet with the columns n, which counts, and v, which has the cells.
func under(cells ...string) string {
	rows := "<row>" + text("n") + text("v") + "</row>"
	for i, c := range cells {
		rows += fmt.Sprintf("<row><c><v>%d</v></c>%s</row>", i+1, c)
	}
	return rows
}

func TestAWorkbooksCellIsWhatItsTypeSays(t *testing.T) {
	const styled, formula = `<c s="1"><v>43895.5</v></c>`, `<c><f>A2*2</f><v/></c>`
	cases := map[string]reading{}
	for _, format := range []string{`# ?/?`, `0" Marks"`, `"$"0.00"/day"`, `[hh]:mm:ss`, `[Red]0.0\d`, `General`, `h:mm AM/PM`} {
		cases[format] = reading{parts(t, format, nil, under(styled)), "n v | 2: 1 43895.5"}
	}
	for _, format := range []string{`[$-40C]d mmm yyyy`, `mmm`, `yyyy-mm-dd hh:mm`} {
		cases[format] = reading{parts(t, format, nil, under(styled)), "n v | 2: 1 2020-03-05 12:00:00"}
	}
	book := func(sheet string) string { return parts(t, "", nil, sheet) }
	from1904 := map[string]string{"xl/workbook.xml": `<workbookPr date1904="1"/><sheet name="S1" r:id="r1"/>`}
	maps.Copy(cases, map[string]reading{
		"a built-in date":    {book(under(`<c s="2"><v>43895</v></c>`)), "n v | 2: 1 2020-03-05"},
		"dates from 1904":    {parts(t, "", from1904, under(`<c s="2"><v>1</v></c>`)), "n v | 2: 1 1904-01-02"},
		"shared texts":       {book(under(`<c t="s"><v>0</v></c>`, `<c t="s"><v>1</v></c>`)), "n v | 2: 1 'shared' | 3: 2 'rich'"},
		"truth and an error": {book(under(`<c t="b"><v>1</v></c>`, `<c t="e"><v>#N/A</v></c>`)), "n v | 2: 1 'TRUE' | 3: 2 _"},
		"codes stay text": {book(under(text("1.100"), text("2.250"), text("1.100"))),
			"n v | 2: 1 '1.100' | 3: 2 '2.250' | 4: 3 '1.100'"},
		"numbers typed as text": {book(under(text("1.5"), text("2"), text("7"))), "n v | 2: 1 1.5 | 3: 2 2 | 4: 3 7"},
		"a merged cell":         {book(under(text("x"), "", "") + `<mergeCell ref="B2:B3"/>`), "n v | 2: 1 'x' | 3: 2 'x' | 4: 3 _"},
		"a formula's value":     {book(under(`<c><f>A2*2</f><v>2</v></c>`)), "n v | 2: 1 2"},
		"unsaved formulas":      {book(under(formula, formula)), "error: open the workbook in a spreadsheet, and save it"},
		"a far-off note": {book(under(text("x")+`<c r="XFD2"><v>9</v></c>`, text("x"))),
			"n v         | 2: 1 'x' _ _ _ _ _ _ _ 9 | 3: 2 'x' _ _ _ _ _ _ _ _"},
	})
	check(t, cases)
}

func TestTheSheetIsChosenOrAsked(t *testing.T) {
	table := func(rows int) string {
		return under(strings.Split(strings.Repeat("<c><v>5</v></c> ", rows), " ")[:rows]...)
	}
	if got := spelled(parts(t, "", nil, table(2), table(30)), source.Options{}); !strings.HasSuffix(got, "31: 30 5") {
		t.Errorf("after a cover: %s", got)
	}
	both := parts(t, "", nil, table(12), table(30))
	_, err := Read(t.Context(), strings.NewReader(both), source.Options{Limits: source.Limits{}.WithDefaults()})
	if q, _ := errors.AsType[*advice.Question](err); q == nil || !strings.HasSuffix(q.Error(), "sheet=S2, or option sheet=S1") {
		t.Errorf("two tables: %v", err)
	}
	for sheet, want := range map[string]string{"s1": "13: 12 5", "2": "31: 30 5", "other": "choose from S1, S2"} {
		if got := spelled(both, source.Options{Sheet: sheet}); !strings.HasSuffix(got, want) {
			t.Errorf("sheet %s: %s", sheet, got)
		}
	}
}

// FuzzReaders has small seeds, so that it tries far more inputs than the fuzz targets of package datasets.
func FuzzReaders(f *testing.F) {
	f.Add("Title\n\nx;t;when\n1,5;\"a\\\"\n\"\"b\";1/2/20 10:30\n>4;c;Mar-21\nTotal;;\n", false)
	f.Add("@relation r\n@attribute a date 'yyyy'\n@attribute b {x,'\\u00e9'}\n@data\n2020,x {2}\n{1 x}\n", false)
	f.Add(under(`<c s="2"><v>1</v></c>`, `<c r="C9" t="s"><f/><v>1</v></c>`)+`<mergeCell ref="A2:B3"/>`, true)
	f.Fuzz(func(t *testing.T, file string, isSheet bool) {
		if isSheet {
			file = parts(t, "", nil, file)
		}
		o := source.Options{Texts: true, Format: Table, Limits: source.Limits{Bytes: 1 << 16, Rows: 1000, Columns: 100, Cells: 10_000}}
		if got := spelled(file, o); got == "" {
			t.Error("neither rows nor an error")
		}
	})
}
