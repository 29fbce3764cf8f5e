package datasets_test

import (
	"strings"
	"testing"

	"kernellab/datasets"
)

func TestChoiceOfLabel(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		o    options
		want string
	}{
		"the last":                   {"a,b,c\n1,2,0\n3,4,1\n", options{}, "c"},
		"by its name":                {"Target,a,b\n0,1,2\n1,3,4\n", options{}, "Target"},
		"name over text":             {"survived,sex,age\n0,m,1\n1,f,2\n0,m,3\n1,f,4\n", options{}, "survived"},
		"text":                       {"a,fruit,b\n1,fig,2\n2,fig,3\n3,pear,4\n", options{}, "fruit"},
		"not sex":                    {"age,sex,ill\n30,M,0\n40,F,1\n50,M,1\n", options{}, "ill"},
		"a name that is a class too": {"x,y\n1,y\n2,n\n3,y\n", options{}, "y"},
		"under years":                {"kind,2020,2021\np,1,2\nq,3,4\np,5,2\n", options{}, "kind"},
		"y as a coordinate":          {"x,y,colour\n0,0,red\n0,1,blue\n1,0,blue\n1,1,red\n", options{}, "colour"},
		"not the ID":                 {"a,b,id\n1,0,7\n2,1,8\n", options{}, "b"},
		"not the notes":              {"a,b,notes\n1,0,p\n2,1,q\n3,1,r\n4,0,s\n", options{}, "b"},
		"not a feature":              {"a,b,c\n0,2,0\n1,4,1\n", options{Features: "b,c"}, "a"},
		"in any letter case":         {tidy, options{Label: "MASS"}, "mass"},
		"exact case first":           {"a,A,b\n1,0,2\n2,1,3\n", options{Label: "A"}, "A"},
		"written as words":           {"leaf_kind,a\n0,1\n1,2\n", options{Label: "Leaf Kind"}, "leaf_kind"},
		"by number":                  {tidy, options{Label: "2"}, "mass"},
		"a repeated name":            {"a,a,a\n1,2,0\n3,4,1\n", options{}, "a (3)"},
		"in a table of words":        {"sky,wind,play\nsun,low,yes\nrain,low,no\nsun,high,no\nrain,high,no\n", options{}, "play"},
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, c.text, c.o)
			equal(t, "label", got.Schema.Label.Name, c.want)
			mentions(t, got.Notes, "label", c.want)
		})
	}
}

func TestClassesSortAsNumbersOnlyWhenAllAre(t *testing.T) {
	equal(t, "numbers", read(t, "x,class\n1,10\n2,9\n3,+9\n4,9.0\n5,-0\n6,0\n", options{}).Classes, []string{"0", "9", "10"})
	mixed := read(t, "x,class\n1,10\n2,9\n3,9\n4,other\n", options{})
	equal(t, "mixed", mixed.Classes, []string{"10", "9", "other"})
	mentions(t, mixed.Warnings, "line 5", "other")
	equal(t, "signs", read(t, "x,class\n1,+\n2,-\n3,None\n4,-\n", options{}).Classes, []string{"+", "-", "None"})
}

func TestBadCellsCostOnlyTheirRow(t *testing.T) {
	for _, cell := range []string{"", "NA", "NaN", "?", "n/a", "#DIV/0!", "inf", "-Infinity", "1e999", "-", "heavy", "about 45", "0x1p4", "4,5"} {
		t.Run(cell, func(t *testing.T) {
			got := read(t, replace(tidy, "45", cell), options{})
			equal(t, "features", got.Features, []string{"length", "mass"})
			equal(t, "lines", got.Lines, []int{2, 3, 5, 6, 7})
			equal(t, "dropped", got.Dropped, 1)
			mentions(t, got.Warnings, "dropped 1 row", "line 4")
		})
	}
	mentions(t, read(t, replace(tidy, "45", "heavy"), options{}).Warnings, `"mass"`, `"heavy"`)
	for _, text := range []string{replace(tidy, "1.5,", "long,"), replace(body, "1.5,", "long,"), replace(tidy, "1.5,1200", "NA,NA")} {
		equal(t, "dropped first row", read(t, text, options{}).Dropped, 1)
	}
	mentions(t, read(t, "class,a,b\np,1,2\nq,2,3\np,3,4\nq,4,5\nTotal,10,14\n", options{}).Warnings, "totals", "line 6")
}

func TestTextColumns(t *testing.T) {
	const text = "name,size,rooms,rare,class\nAl,S,1,,a\nBo,L,3+,,b\nCy,S,3+,,a\nDi,L,1,2,b\nEd,S,3+,,a\nFi,L,1,,b\nGu,S,2,,a\n"
	got := read(t, text, options{})
	equal(t, "features", got.Features, []string{"size=L", "size=S", "rooms=1", "rooms=2", "rooms=3+"})
	equal(t, "first rows", got.Points().Head(2).Values, []float64{0, 1, 1, 0, 0, 1, 0, 0, 0, 1})
	mentions(t, got.Notes, "one-hot", "size", "rooms")
	mentions(t, got.Warnings, "left out", `"name"`, `"rare"`, "--features")

	chosen := read(t, text, options{Features: "RARE, 1"})
	equal(t, "chosen", chosen.Features, []string{"rare", "name=Di"})
	equal(t, "dropped", chosen.Dropped, 6)
}

func TestCodesWithLettersCostNoRows(t *testing.T) {
	got := read(t, "ticket,x,class\n"+eachLine(strings.Repeat("1,a\n", 12), "7N,LINE\n8N,LINE\nPC N,LINE"), options{})
	equal(t, "features", got.Features, []string{"x"})
	equal(t, "dropped", got.Dropped, 0)
}

func TestAWideTableUnderATitle(t *testing.T) {
	row := strings.Repeat("0.123456,", 16000)
	equal(t, "features", read(t, "One\nTwo\nThree\n\n"+strings.Repeat(row+"a\n", 4), options{}).Points().Dim, 16000)
}

func TestARowCounterIsLeftOutOrPointedOut(t *testing.T) {
	rows := eachLine(strings.Repeat("5,a\n7,b\n", 6), "N,LINE")
	equal(t, "without a header", read(t, rows, options{}).Features, []string{"column 2"})
	mentions(t, read(t, "day,x,class\n"+rows, options{}).Warnings, `"day"`, "row number")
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
