package datasets_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"kernellab/advice"
	"kernellab/datasets"
)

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

// tableOf writes 40 rows under a header. Each letter of kinds makes a column: m a measurement, 2 and 3 classes as numbers,
// w a category in words, t free text, n a counter, c a constant, d dates in order and b dates in no order.
func tableOf(header, kinds string) string {
	if header != "" {
		header += "\n"
	}
	return header + rowsOf(40, func(i int) string {
		var cells []string
		for j, kind := range kinds {
			mixed := i*i*7919%1009 + j*(i/3)
			cells = append(cells, fmt.Sprint(map[rune]any{
				'm': scattered(i + 41*j), '2': mixed % 2, '3': mixed % 3, 'w': []string{"clay", "loam", "sand"}[mixed%3],
				't': fmt.Sprintf("remark number %d of all those made",
					i), 'n': i + 1, 'c': 7, 'd': day(7 * i), 'b': day(i * i * 7919 % 9973),
			}[kind]))
		}
		return strings.Join(cells, ",")
	})
}

func day(n int) string { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

func TestTheLabelIsTakenWhereTheRulesDecide(t *testing.T) {
	for name, c := range map[string]struct {
		header, kinds string
		o             options
		want          string
	}{
		"the last, without a rival":         {"a,b,c", "mm2", options{}, "c"},
		"the last, after first classes":     {"a,b,c", "3m2", options{}, "c"},
		"by its name":                       {"Target,a,b", "2wm", options{}, "Target"},
		"a plain name beats all others":     {"label,class,type,price", "22wm", options{}, "label"},
		"a name that features have too":     {"a,type,b", "mwm", options{}, "type"},
		"such a name, on a measurement":     {"result,a,b", "mm2", options{}, "b"},
		"y first":                           {"y,a,b", "mmm", options{}, "y"},
		"y beside x is a coordinate":        {"x,y,colour", "mmw", options{}, "colour"},
		"but not as the last column":        {"x,y", "mc", options{}, "y"},
		"the only column beside text":       {"kind,message", "wt", options{Allow: datasets.AllowAll}, "kind"},
		"the only column beside dates":      {"level,date", "md", options{}, "level"},
		"an outcome in the last name":       {"area,heating,sale_price", "mwm", options{}, "sale_price"},
		"not among the features":            {"a,b,c", "2wm", options{Features: "b,c"}, "a"},
		"not an excluded one":               {"a,b,c", "m2w", options{Exclude: "c"}, "b"},
		"no category rivals a regression":   {"a,soil,height", "3wm", options{Task: datasets.TaskNumbers}, "height"},
		"in any letter case":                {"mass,b", "m2", options{Label: "MASS"}, "mass"},
		"exact case first":                  {"a,A,b", "m2m", options{Label: "A"}, "A"},
		"written as words":                  {"leaf_kind,a", "2m", options{Label: "Leaf Kind"}, "leaf_kind"},
		"by number":                         {"a,b,c", "mmm", options{Label: "2"}, "b"},
		"a repeated name":                   {"a,a,a", "mm2", options{}, "a (3)"},
		"no need: words are set aside":      {"a,b,c", "mmw", options{Task: datasets.TaskNone}, "c"},
		"no need: numbers are a feature":    {"a,b,c", "mm3", options{Task: datasets.TaskNone}, ""},
		"no need: a rival is no question":   {"a,soil,c", "mww", options{Task: datasets.TaskNone}, ""},
		"no need: a named one is set aside": {"a,class,c", "m3m", options{Task: datasets.TaskNone}, "class"},
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, tableOf(c.header, c.kinds), c.o)
			equal(t, "label", got.Schema.Label.Name, c.want)
			if c.want != "" {
				mentions(t, []*advice.Message{got.Summary}, `the label is "`+c.want+`"`, "--label")
			}
		})
	}
}

func TestTheLabelIsAskedWhereTheyDoNot(t *testing.T) {
	for name, c := range map[string]struct{ header, kinds, want string }{
		"an outcome's name":          {"area,price,age", "mmm", "price age area"},
		"a category in words":        {"height,age,soil,slope", "mmww", "slope height soil age"},
		"first classes":              {"", "2mm", "1 3 2"},
		"one-hot columns at the end": {"", "2m222222222222", "1 14 2 3 4 5 6 7 8 9 10 11"},
		"two names":                  {"survived,age,class", "2m3", "class survived age"},
		"a weak name and an outcome": {"type,area,price", "wmm", "price type area"},
		"free text last":             {"mpg,weight,origin,name", "mmwt", "mpg origin weight"},
		"an ID last":                 {"a,b,id", "m2n", "b a"},
		"dates last":                 {"a,b,seen", "m2b", "b a"},
		"a constant last":            {"a,b,year", "m2c", "b a"},
	} {
		got := strings.Join(asks(t, tableOf(c.header, c.kinds), options{}), " ")
		equal(t, name, strings.ReplaceAll(got, "--label ", ""), c.want)
	}
}

func TestNumbersAreClassesOrAMeasurement(t *testing.T) {
	for name, c := range map[string]struct {
		rows    int
		value   func(i int) any
		task    string
		classes int
	}{
		"just two":                   {40, func(i int) any { return 1.5 + float64(i%2) }, "", 2},
		"three fractions":            {40, func(i int) any { return 1.5 + float64(i%3) }, "", 0},
		"20 whole ones that repeat":  {60, func(i int) any { return 5 * (i % 20) }, "", 20},
		"21 of them":                 {63, func(i int) any { return 5 * (i % 21) }, "", 0},
		"few that hardly repeat":     {12, func(i int) any { return 5 * (i % 9) }, "", 0},
		"100 that count from 1":      {200, func(i int) any { return 1 + i%100 }, "", 100},
		"one of them only once":      {59, func(i int) any { return i % 30 }, "", 0},
		"for a classifier":           {63, func(i int) any { return 5 * (i % 21) }, datasets.TaskClasses, 21},
		"too many for a classifier":  {300, func(i int) any { return i % 101 }, datasets.TaskClasses, 0},
		"for a regression":           {40, func(i int) any { return i % 2 }, datasets.TaskNumbers, 0},
		"for one that converts them": {40, func(i int) any { return i % 2 }, datasets.TaskEither, 2},
	} {
		text := "x,label\n" + rowsOf(c.rows, func(i int) string { return fmt.Sprint(scattered(i), ",", c.value(i)) })
		got := read(t, text, options{Task: c.task})
		equal(t, name, [2]int{len(got.Classes), len(got.Target)}, [2]int{c.classes, c.rows * (1 - min(c.classes, 1))})
	}
}

func TestTime(t *testing.T) {
	series := func(heading string, when func(i int) any) string {
		return heading + ",x,label\n" + rowsOf(40, func(i int) string {
			return fmt.Sprintf("%v,%v,%v", when(i), scattered(i), scattered(i+50))
		})
	}
	for name, c := range map[string]struct {
		text    string
		o       options
		isTime  bool
		feature bool
	}{
		"sorted dates": {series("t", func(i int) any { return day(i * i / 3) }), options{}, true, false},
		"newest first": {series("t", func(i int) any { return day(-i * i) }), options{}, true, false},
		"shuffled months": {series("t", func(i int) any { return fmt.Sprintf("%d-%02d", 2001+i*7%40/12, i*7%40%12+1) }), options{},
			true, false},
		"compact dates":         {series("date", func(i int) any { return replace(day(i), "-", "") }), options{}, true, false},
		"birth dates":           {series("t", func(i int) any { return day(i * i * 7919 % 9973) }), options{}, false, true},
		"a rising year":         {series("Year", func(i int) any { return 1950 + 2*i }), options{}, true, false},
		"a rising time":         {series("time", func(i int) any { return float64(i) / 2 }), options{}, true, false},
		"a year that repeats":   {series("year", func(i int) any { return 1950 + i/2 }), options{}, false, true},
		"another rising number": {series("area", func(i int) any { return 1950 + 2*i }), options{}, false, true},
		"chosen":                {series("area", func(i int) any { return 1950 + 2*i }), options{Time: "area"}, true, false},
		"switched off":          {series("t", func(i int) any { return day(i) }), options{Time: "none"}, false, true},
		"named in the features": {series("t", func(i int) any { return day(i) }), options{Features: "t,x"}, true, true},
		"not named in them":     {series("t", func(i int) any { return day(i) }), options{Features: "x"}, true, false},
		"with no other feature": {series("t", func(i int) any { return day(i) }), options{Exclude: "x"}, true, true},
	} {
		got := read(t, c.text, c.o)
		equal(t, name, [3]bool{got.Times != nil, got.TimeColumn != "", got.Dim() == 2 || got.Features[0] != "x"},
			[3]bool{c.isTime, c.isTime, c.feature})
	}
}

func TestDatesKeepTheirScaleAndOrderInAModel(t *testing.T) {
	const swappable = "born,class\n01/02/1970,a\n03/01/1970,b\n02/01/1970,a\n"
	equal(t, "choices", asks(t, swappable, options{}), []string{"--dates month-first", "--dates day-first"})
	equal(t, "with dots", asks(t, replace(swappable, "/", "."), options{})[0], "--dates day-first")
	equal(t, "as told", read(t, swappable, options{Dates: "month-first"}).Points().Values, []float64{1, 59, 31})
	schema := saved(t, swappable+"13/01/1970,b\n", options{})
	for file, want := range map[string]float64{"born\n01/02/1970\n": 31, "born\n1970-02-01 12:00\n": 31.5, "born\n02/13/1970\n": 43} {
		equal(t, file, score(t, schema, file, options{}).Points().Values, []float64{want})
	}
	equal(t, "in the file's terms", schema.Fields[0].Spell([]float64{31}), "1970-02-01")
}

func TestIDsAndCountersAreNoFeatures(t *testing.T) {
	for name, c := range map[string]struct {
		heading string
		value   func(i int) any
		feature bool
	}{
		"named":              {"patient_id", func(i int) any { return fmt.Sprintf("%03d", i*i) }, false},
		"named as a code":    {"Sample code number", func(i int) any { return 842_301 + i*i*7919%100_003 }, false},
		"R's index":          {"X", func(i int) any { return 3*i + 2 }, false},
		"a counter":          {"specimen", func(i int) any { return 500 + i + i/9 }, false},
		"a shuffled counter": {"entry", func(i int) any { return i*7%40 + 1 }, false},
		"names":              {"who", func(i int) any { return fmt.Sprint("Pat ", i) }, false},
		"an amount":          {"income", func(i int) any { return 842_301 + i*i*7919%100_003 }, true},
		"an inner diameter":  {"ID", func(i int) any { return scattered(i + 3) }, true},
	} {
		text := c.heading + ",a,class\n" + rowsOf(40, func(i int) string {
			return fmt.Sprintf("%v,%v,%c", c.value(i), scattered(i), "ab"[i%2])
		})
		got := read(t, text, options{})
		equal(t, name, [2]bool{got.Dim() == 2, got.IDs == nil}, [2]bool{c.feature, c.feature})
		if !c.feature {
			equal(t, name+": ID", got.IDs[3], fmt.Sprint(c.value(3)))
			equal(t, name+": kept", read(t, text, options{Keep: "1"}).Dim() > 1, true)
		}
	}
	equal(t, "saved twice by R", read(t, fixture(t, "r-index.csv"), options{}).Features, []string{"a", "b"})
	equal(t, "nothing else is left", read(t, tableOf("level,salary", "nm"), options{}).Features, []string{"level"})
}

func TestGroupsAreTakenOrAsked(t *testing.T) {
	visits := func(heading, format string, value, label func(i int) int) string {
		return heading + ",a,label\n" + rowsOf(60, func(i int) string {
			return fmt.Sprintf(format+",%v,%d", value(i), scattered(i), label(i))
		})
	}
	together, apart := func(i int) int { return i / 3 }, func(i int) int { return i % 20 }
	ofGroup, ofRow := func(i int) int { return i / 3 % 2 }, func(i int) int { return i % 2 }
	named := visits("patient_id", "P%02d", together, ofRow)
	got := read(t, named, options{})
	equal(t, "named as an ID", [3]any{got.GroupColumn, got.Groups[59], got.Features}, [3]any{"patient_id", 19, []string{"a"}})
	equal(t, "switched off", read(t, named, options{Group: "none"}).Groups, nil)

	choices := []string{"--group mouse", "--group none"}
	equal(t, "numbers that stand together", asks(t, visits("mouse", "%d", together, ofGroup), options{}), choices)
	equal(t, "words anywhere", asks(t, visits("mouse", "m%d", apart, ofRow), options{}), choices)
	equal(t, "codes apart", asks(t, visits("mouse", "%d", apart, ofRow), options{}), choices)
	equal(t, "amounts apart", read(t, visits("age", "%d", apart, func(i int) int { return i % 20 / 10 }), options{}).Groups, nil)
	equal(t, "the label changes", read(t, visits("mouse", "m%d", together, ofRow), options{}).Groups, nil)
	equal(t, "no label is needed", read(t, visits("mouse", "m%d", apart, ofRow), options{Task: datasets.TaskNone}).Groups, nil)
}

func TestCopiesStayInOneFold(t *testing.T) {
	thrice := rowsOf(60, func(i int) string { return fmt.Sprintf("m%d,%v,%v,%d", i%20, scattered(i%20), scattered(i%20+30), i%2) })
	for name, text := range map[string]string{
		"a table": "mouse,a,b,label\n" + thrice,
		"texts":   "text,label\n" + rowsOf(60, func(i int) string { return fmt.Sprintf("the message with the number %d,%d", i%20, i%2) }),
		"LIBSVM":  rowsOf(60, func(i int) string { return fmt.Sprintf("%d 1:%v 2:%v", i%2, scattered(i%20), scattered(i%20+30)) }),
	} {
		got := read(t, text, allowAll())
		equal(t, name, [4]int{got.Copies, got.Groups[25], got.Groups[45], got.MaxFolds("")}, [4]int{40, got.Groups[5], got.Groups[5], 20})
	}
	patterns := rowsOf(300, func(i int) string { return fmt.Sprintf("%c,%d,%d", 'a'+i%7, i%3, i%7%2) })
	equal(t, "equal by chance", read(t, "deck,size,label\n"+patterns, options{}).Groups, nil)
	joined := read(t, "site,a,b,label\n"+rowsOf(40, func(i int) string {
		return fmt.Sprintf("%d,%v,%v,%d", i/2, scattered(i%34), scattered(i%34+50), i%2)
	}), options{Group: "site"})
	equal(t, "copies join groups", [2]int{joined.Groups[34], joined.MaxFolds("")}, [2]int{0, 17})
}

func TestLeaksAreAskedOrNamed(t *testing.T) {
	table := func(heading string, value func(i int) any) string {
		return "x," + heading + ",class\n" + rowsOf(36, func(i int) string { return fmt.Sprintf("%v,%v,%d", scattered(i), value(i), i%3) })
	}
	for heading, value := range map[string]func(i int) any{
		"part":       func(i int) any { return []string{"Train", "Test"}[i/30] },
		"is_train":   func(i int) any { return i / 30 },
		"class_name": func(i int) any { return []string{"cat", "dog", "eel"}[i%3] },
	} {
		equal(t, heading, asks(t, table(heading, value), options{}), []string{"--exclude " + heading, "--keep " + heading})
	}
	equal(t, "a twin", asks(t, tableOf("X1,X2,X3,Y1,Y2", "mmmmm"), options{Exclude: "X3"}), []string{"--exclude X3,Y1", "--keep Y1"})
	equal(t, "no twin", read(t, tableOf("V1,V2,V3", "mmm"), options{}).Dim(), 2)

	copied := fixture(t, "label-copy.csv")
	mentions(t, read(t, copied, options{}).Warnings, `"today" alone gives the label`, "--exclude today")
	silent(t, read(t, copied, options{Exclude: "today"}))
	mentions(t, read(t, table("code", func(i int) any { return []int{7, 2, 5}[i%3] }), options{}).Warnings, `"code" alone`)
	mentions(t, read(t, table("ward", func(i int) any { return "uvwxyz"[i%6:][:1] }), options{}).Warnings, `"ward" alone`)
	silent(t, read(t, table("z", func(i int) any { return scattered(i+5) + float64(i%3) }), options{}))
	silent(t, read(t, fixture(t, "hidden-axis.csv"), options{Label: "4"})) // too few rows to tell from luck
	units := "x,feet,metres\n" + rowsOf(12, func(i int) string {
		return fmt.Sprintf("%v,%.3f,%v", scattered(i+3), scattered(i)/0.3048, scattered(i))
	})
	mentions(t, read(t, units, options{}).Warnings, `"feet" alone`)
}

func TestTextColumns(t *testing.T) {
	const text = "name,size,rooms,class\nAl,S,1,a\nBo,L,3+,b\nCy,S,3+,a\nDi,L,1,b\nEd,S,3+,a\nFi,L,1,b\nGu,S,2,a\n"
	got := read(t, text, options{})
	equal(t, "features", got.Features, []string{"size=L", "size=S", "rooms=1", "rooms=2", "rooms=3+"})
	equal(t, "first rows", got.Points().Head(2).Values, []float64{0, 1, 1, 0, 0, 1, 0, 0, 0, 1})
	equal(t, "indicators", got.Indicators, slices.Repeat([]bool{true}, 5))
	equal(t, "in the file's terms", got.Schema.Fields[1].Spell(got.Points().Row(1)[2:]), "3+")

	column := func(format string, values int) string {
		return "v,x,class\n" + rowsOf(303, func(i int) string { return fmt.Sprintf(format+",%v,%d", i%values, scattered(i), i/7%2) })
	}
	equal(t, "100 values", read(t, column("D%d", 100), options{}).Dim(), 101)
	mentions(t, read(t, column("D%d", 101), options{}).Warnings, "left out", `"v"`)
	weighed := read(t, column("%d kg", 50), options{})
	equal(t, "a unit", score(t, weighed.Schema, "v,x\n7.5 kg,1\n3,2\n", options{}).Points().Values, []float64{7.5, 1, 3, 2})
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
		"left to be a":      {Label: "ill", Exclude: "1,2,3,5"},
		"leave no column":   {Features: "age", Exclude: "age"},
	} {
		_, err := datasets.Read(strings.NewReader(text), o)
		refused(t, err, cause)
	}
}

func TestClassesSortAsNumbersOnlyWhenAllAre(t *testing.T) {
	equal(t, "numbers", read(t, "x,class\n1,10\n2,9\n3,+9\n4,9.0\n5,-0\n6,0\n", options{}).Classes, []string{"0", "9", "10"})
	mixed := read(t, "x,class\n1,10\n2,9\n3,9\n4,other\n", options{Task: datasets.TaskClasses})
	equal(t, "mixed", mixed.Classes, []string{"10", "9", "other"})
	mentions(t, mixed.Warnings, "line 5", "other")
	equal(t, "signs", read(t, "x,class\n1,+\n2,-\n3,None\n4,-\n", options{}).Classes, []string{"+", "-", "None"})
}

func TestBadCellsCostOnlyTheirRow(t *testing.T) {
	for _, cell := range []string{"", "NA", "NaN", "?", "n/a", "#DIV/0!", "inf", "-Infinity", "1e999", "-", "heavy", "about 45", "0x1p4",
		"4,5"} {
		t.Run(cell, func(t *testing.T) {
			got := read(t, replace(tidy, "45", cell), dropping())
			equal(t, "features", got.Features, []string{"length", "mass"})
			equal(t, "lines", got.Lines, []int{2, 3, 5, 6, 7})
			equal(t, "records", got.Records, []int{1, 2, 4, 5, 6})
			equal(t, "dropped", got.Dropped, 1)
			mentions(t, got.Warnings, "dropped 1 row", "line 4")
		})
	}
	mentions(t, read(t, replace(tidy, "45", "heavy"), options{}).Warnings, `"mass"`, `"heavy"`)
	for _, text := range []string{replace(tidy, "1.5,", "long,"), replace(body, "1.5,", "long,"), replace(tidy, "1.5,1200", "NA,NA")} {
		equal(t, "dropped first row", read(t, text, dropping()).Dropped, 1)
	}
	mentions(t, read(t, "class,a,b\np,1,2\nq,2,3\np,3,4\nq,4,5\nTotal,10,14\n", options{}).Warnings, "totals", "line 6")
}

func TestCodesWithLettersCostNoRows(t *testing.T) {
	got := read(t, "ticket,x,class\n"+eachLine(strings.Repeat("1,a\n", 12), "7N,LINE\n8N,LINE\nPC N,LINE"), options{})
	equal(t, "features", got.Features, []string{"x"})
	equal(t, "dropped", got.Dropped, 0)
}

func TestAWideTableUnderATitle(t *testing.T) {
	row := strings.Repeat("0.123456,", 16000)
	equal(t, "features", read(t, "One\nTwo\nThree\n\n"+strings.Repeat(row+"a\n"+row+"b\n", 2), options{}).Points().Dim, 16000)
}

func TestEmbedded(t *testing.T) {
	type size struct{ rows, features, classes, dropped int }
	want := map[string]size{"iris": {150, 4, 3, 0}, "wine": {178, 13, 3, 0}, "cancer": {569, 30, 2, 0}, "penguins": {333, 10, 3, 11}}
	got := map[string]size{}
	for _, b := range datasets.Builtins() {
		table, err := datasets.Embedded(b.Name, datasets.ReadOptions{})
		equal(t, b.Name+" is refused", err != nil, b.Generated)
		if err == nil {
			got[b.Name] = size{table.Len(), table.Points().Dim, len(table.Classes), table.Dropped}
			equal(t, b.Name+" has credit", b.Credit != "", true)
		}
		if b.Name == "penguins" {
			equal(t, "species", table.Classes, []string{"Adelie", "Chinstrap", "Gentoo"})
		}
	}
	equal(t, "sizes", got, want)
}

func TestAYearAndItsMonthsAreTime(t *testing.T) {
	text := "year,month,label\n" + rowsOf(72, func(i int) string { return fmt.Sprintf("%d,%d,%v", 2001+i/12, 1+i%12, scattered(i)) })
	equal(t, "folds", read(t, text, options{}).Folding(""), datasets.Forward)
}
