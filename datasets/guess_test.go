package datasets_test

import (
	"fmt"
	"strings"
	"testing"

	"kernellab/datasets"
)

// headless returns a table without its first line.
func headless(text string) string {
	_, rest, _ := strings.Cut(text, "\n")
	return rest
}

// rowsOf writes n lines.
func rowsOf(n int, line func(i int) string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(line(i) + "\n")
	}
	return out.String()
}

// scattered returns a number that follows no class and no order.
func scattered(i int) float64 { return float64(i*i*7919%1009)/100 + 0.005 }

func silent(t *testing.T, table *datasets.Table) {
	t.Helper()
	equal(t, "warnings", table.Warnings, nil)
}

func TestALastColumnOfTwoValuesBeatsText(t *testing.T) {
	text := fixture(t, "text-beats-last.csv")
	got := read(t, text, options{})
	equal(t, "label", got.Schema.Label.Name, "quit")
	mentions(t, got.Warnings, `"quit"`, `"country"`, "--label")
	equal(t, "without a header", read(t, headless(text), options{}).Schema.Label.Position, 4)
	equal(t, "other values", read(t, replace(text, ",0\n", ",-1\n"), options{}).Schema.Label.Name, "quit")
	equal(t, "text first", read(t, "land,age,quit\n"+strings.Repeat("p,1.5,0\nq,2.5,1\nr,3.5,1\n", 3), options{}).Schema.Label.Name, "quit")
	equal(t, "text first, and two sizes", read(t, "kind,u,v\na,0,5\na,1,6\nb,9,5\nb,10,6\n", options{}).Schema.Label.Name, "kind")
	equal(t, "in doubt when chosen", strings.Contains(fmt.Sprint(read(t, text, options{Label: "quit"}).Warnings), "--label"), false)
}

func TestRivalsForTheLabelAreNamed(t *testing.T) {
	mentions(t, read(t, fixture(t, "label-in-middle.csv"), options{}).Warnings, "could also be", `"default"`, `"housing"`, "--label")
	rows := rowsOf(12, func(i int) string { return fmt.Sprintf("%d,%v,%d", i%2, scattered(i), i%3) })
	mentions(t, read(t, "survived,age,class\n"+rows, options{}).Warnings, `"survived"`, "--label")
	mentions(t, read(t, "type,age,grade\n"+rows, options{}).Warnings, `"grade"`, "--label")
	silent(t, read(t, "smoker,age,class\n"+rows, options{}))
}

func TestAConstantColumnIsNeverTheLabel(t *testing.T) {
	pixels := fixture(t, "label-first-pixels.csv")
	rarelyLit := rowsOf(60, func(i int) string { return fmt.Sprintf("%d,%d,%d,0", i%3, i*37%256, i/56*255) })
	for name, text := range map[string]string{"pixels": pixels, "with a header": "digit,a,b,c,d,e\n" + pixels, "rarely lit": rarelyLit} {
		got := read(t, text, options{})
		equal(t, name, got.Schema.Label.Position, 1)
		equal(t, name, got.Classes, []string{"0", "1", "2"})
	}
	equal(t, "before a year", read(t, "a,ill,year\n1.5,0,2024\n2.5,1,2024\n3.5,1,2024\n", options{}).Schema.Label.Name, "ill")
	equal(t, "before a word", read(t, "a,ill,site\n1.5,0,here\n2.5,1,here\n3.5,1,here\n", options{}).Schema.Label.Name, "ill")
}

func TestAnIDIsKnownByItsValues(t *testing.T) {
	stores := read(t, fixture(t, "store-id.csv"), options{})
	equal(t, "repeated", stores.Features, []string{"StoreID", "price"})
	mentions(t, stores.Warnings, "--exclude StoreID", "--group StoreID")
	equal(t, "repeated, no header", read(t, headless(fixture(t, "store-id.csv")), options{}).Points().Dim, 2)

	coded := func(n int, code func(i int) int) string {
		return rowsOf(n, func(i int) string { return fmt.Sprintf("%d,%v,%c", code(i), scattered(i), "ab"[i%2]) })
	}
	long := coded(40, func(i int) int { return 842_301 + i*i*7919%100_003 })
	for name, c := range map[string]struct {
		text string
		dim  int
	}{
		"named":              {"patient_id,x,class\n" + long, 1},
		"named as a code":    {"Sample code number,x,class\n" + long, 1},
		"long codes":         {long, 1},
		"a shuffled counter": {coded(40, func(i int) int { return i*7%40 + 1 }), 1},
		"an amount":          {"income,x,class\n" + long, 2},
		"a few twice":        {"id,x,class\n" + coded(400, func(i int) int { return i % 380 }), 1},
		"each five times":    {"id,x,class\n" + coded(2000, func(i int) int { return i % 400 }), 2},
		"an inner diameter":  {"ID,x,class\n1.5,2,a\n2.5,3,b\n3.5,1,a\n", 2},
	} {
		equal(t, name, read(t, c.text, options{}).Points().Dim, c.dim)
	}
	late := rowsOf(20, func(i int) string { return fmt.Sprintf("%v,%d,%c", scattered(i), 500+3*i, "ab"[i%2]) })
	mentions(t, read(t, "x,entry,class\n"+late, options{}).Warnings, `"entry"`, "row number", "--exclude entry")
}

func TestRowNamesThatRSavedAgain(t *testing.T) {
	twice := fixture(t, "r-index.csv")
	equal(t, "twice", read(t, twice, options{}).Features, []string{"a", "b"})
	saved := func(header, format string) []string {
		return read(t, header+"\n"+rowsOf(12, func(i int) string {
			return replace(format, "N", fmt.Sprint(i+1), "K", fmt.Sprint(3*i+2), "S", fmt.Sprint(i*5%13*4), "V", fmt.Sprint(scattered(i)), "C", "pq"[i%2:i%2+1])
		}), options{}).Features
	}
	equal(t, "three times", saved(`"",X.1,X,a,kind`, "N,K,S,V,C"), []string{"a"})
	equal(t, "without newer ones", saved("X,a,kind", "K,V,C"), []string{"a"})
	equal(t, "a coordinate", saved(`"",X,Y,kind`, "N,K,V,C"), []string{"X", "Y"})
}

func TestLeaksAreNamed(t *testing.T) {
	copied := fixture(t, "label-copy.csv")
	got := read(t, copied, options{})
	equal(t, "warnings", len(got.Warnings), 1)
	mentions(t, got.Warnings, `"today" alone gives the label`, "--exclude today")
	silent(t, read(t, copied, options{Exclude: "today"}))

	table := func(heading string, value func(i int) any) string {
		return "x," + heading + ",class\n" + rowsOf(36, func(i int) string { return fmt.Sprintf("%v,%v,%d", scattered(i), value(i), i%3) })
	}
	mentions(t, read(t, table("code", func(i int) any { return []int{7, 2, 5}[i%3] }), options{}).Warnings, `"code" alone`)
	mentions(t, read(t, table("ward name", func(i int) any { return "uvwxyz"[i%6:][:1] }), options{}).Warnings, `"ward name" alone`, "--exclude 2")
	mentions(t, read(t, table("part", func(i int) any { return []string{"Train", "Test"}[i/30] }), options{}).Warnings, `"part"`, "test rows", "--exclude part")
	mentions(t, read(t, table("is_train", func(i int) any { return i / 30 }), options{}).Warnings, `"is_train"`, "test rows")
	silent(t, read(t, table("z", func(i int) any { return scattered(i+5) + float64(i%3) }), options{}))
	silent(t, read(t, fixture(t, "hidden-axis.csv"), options{Label: "4"})) // too few rows to tell from luck

	last := "x,ill,train\n" + rowsOf(12, func(i int) string { return fmt.Sprintf("%v,%d,%v", scattered(i), i%2, i < 9) })
	equal(t, "the flag is no label", read(t, last, options{}).Schema.Label.Name, "ill")
	units := "x,feet,metres\n" + rowsOf(12, func(i int) string {
		return fmt.Sprintf("%v,%.3f,%v", scattered(i+3), scattered(i)/0.3048, scattered(i))
	})
	mentions(t, read(t, units, options{Task: datasets.TaskAuto}).Warnings, `"feet" alone`)
}

func TestExclude(t *testing.T) {
	const text = "glucose,insulin,age,ill,extra\n1.5,2,30,0,0.1\n2.5,NA,40,1,0.2\n3.5,4,50,1,0.3\n"
	got := read(t, text, options{Exclude: "Insulin, 5"})
	equal(t, "features", got.Features, []string{"glucose", "age"})
	equal(t, "label", got.Schema.Label.Name, "ill")
	equal(t, "dropped", got.Dropped, 0)
	equal(t, "marked", got.Columns[1].Excluded, true)
	equal(t, "over features", read(t, text, options{Label: "ill", Features: "age,insulin", Exclude: "insulin"}).Features, []string{"age"})
	equal(t, "LIBSVM", read(t, "1 1:1 2:nan 3:3\n2 2:5 3:6\n", options{Exclude: "x2"}).Points().Values, []float64{1, 3, 0, 6})
	for cause, o := range map[string]options{
		"--exclude insulin": {Features: "-insulin"},
		`no column "mass"`:  {Exclude: "mass"},
		"no column to be":   {Label: "ill", Exclude: "1,2,3,5"},
		"leave no column":   {Features: "age", Exclude: "age"},
	} {
		_, err := datasets.Read(strings.NewReader(text), o)
		refused(t, err, cause)
	}
}

func TestAGuessedMeasurementNamesItsRivals(t *testing.T) {
	rows := rowsOf(40, func(i int) string { return fmt.Sprintf("%d,%d,%v", i%2, i%3+1, scattered(i)) })
	auto := options{Task: datasets.TaskAuto}
	mentions(t, read(t, "died,deck,fare\n"+rows, auto).Warnings, `"fare"`, `"died"`, `"deck"`, "--label")
	silent(t, read(t, "died,deck,target\n"+rows, auto))
}

func TestALabelBeforeAFlagIsNotCalledTheLastColumn(t *testing.T) {
	rows := rowsOf(40, func(i int) string { return fmt.Sprintf("%v,%d,%c", scattered(i), i%2, "TF"[i/30]) })
	mentions(t, read(t, "a,sick,train\n"+rows, options{}).Notes, "the last column that could be a label")
}

func TestRepeatedCodesAreOfferedAsGroups(t *testing.T) {
	for _, people := range []int{12, 300} {
		text := "who,a,label\n" + rowsOf(4*people, func(i int) string { return fmt.Sprintf("p%d,%v,%d", i/4, scattered(i), i%2) })
		mentions(t, read(t, text, options{}).Warnings, "--group who")
		silent(t, read(t, text, options{Group: "who"}))
	}
}

func TestALowerCaseXThatCountsTheRowsIsAnIndex(t *testing.T) {
	rows := rowsOf(20, func(i int) string { return fmt.Sprintf("%d,%v,%d", i+1, scattered(i), i%2) })
	equal(t, "an index", read(t, "x,a,label\n"+rows, options{}).Features, []string{"a"})
	equal(t, "a coordinate", read(t, "x,y,label\n"+rows, options{}).Features, []string{"x", "y"})
}
