package report

import (
	"fmt"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// MMD is the account of a two-sample test of two classes.
func MMD(q analysis.MMDRequest, m *analysis.MMD) *Report {
	r := about(q.Source, m.Data)
	if classes := m.Set.Classes; len(classes) > 2 && slices.Contains(q.Classes[:], "") {
		r.Warn(advice.Newf("of the %d classes, %q and %q are compared: %s and %s choose others",
			len(classes), classes[m.Pair[0]], classes[m.Pair[1]], advice.Setting{Name: "first"}, advice.Setting{Name: "second"}))
	}
	r.addTest(m)
	return r
}

// TwoFiles is the account of a two-sample test of two files.
func TwoFiles(source experiment.Source, m *analysis.MMD) *Report {
	d := *m.Data
	d.Train.Y, source.File = nil, "" // the files are no label
	source.Data = strings.Join(m.Set.Classes, " and ")
	r := about(source, &d)
	r.addTest(m)
	return r
}

func (r *Report) addTest(m *analysis.MMD) {
	r.addKernel(m.Resolved)
	var names [2]string
	var sizes [2]int
	for side, class := range m.Pair {
		names[side], sizes[side] = m.Set.Classes[class], m.Set.Counts()[class]
	}
	Set(r, "classes", names)
	Set(r, "sizes", sizes)
	r.setNumber("mmd2", m.MMD2)
	r.setNumber("p_value", m.PValue)
	Set(r, "permutations", len(m.Permuted))
	r.Say("Samples", "%s (%d) and %s (%d)", names[0], sizes[0], names[1], sizes[1])
	r.Gap()
	r.Say("MMD²", "%.6g, the unbiased estimate", m.MMD2)
	shuffled := "the labels"
	if m.Units < m.Set.Len() {
		shuffled += fmt.Sprintf(", by %d whole groups or stretches of time", m.Units)
	}
	r.Say("p-value", "%.4g, from %s of %s", m.PValue, format.Counted(len(m.Permuted), "shuffle"), shuffled)
	if m.PValue <= 0.05 {
		r.Say("", "so the two differ, at the level of 5%%")
	} else {
		r.Say("", "so no difference is shown, at the level of 5%%; that does not prove that the two are alike")
	}
	r.resultEnd = len(r.Lines)
	verdict := r.addColumns(names, m.Columns)
	caption := fmt.Sprintf("MMD² is %s with %s, and p = %s. %s.", format.Brief(m.MMD2), m.Resolved.Brief(), format.Brief(m.PValue), verdict)
	r.setPicture("Two samples: "+names[0]+" and "+names[1], caption, func() []figure.Chart {
		shuffles := charts.Shuffles(m.MMD, 50)
		if m.Columns == nil {
			return []figure.Chart{shuffles}
		}
		return []figure.Chart{shuffles, columnsChart(m.Columns[:min(len(m.Columns), mostListed)])}
	})
}

// addColumns returns its conclusion.
func (r *Report) addColumns(names [2]string, tests []analysis.ColumnTest) string {
	type column struct {
		Name     string    `json:"name"`
		Differs  bool      `json:"differs"`
		PValue   Number    `json:"p_value"`
		Distance Number    `json:"distance"`
		What     string    `json:"what"`
		Values   [2]string `json:"values"`
	}
	var all []column
	var differing []string
	short := charts.Paper().Clip
	rows := [][]string{{"column", "in what", short(names[0], 24), short(names[1], 24), "p-value"}}
	for _, c := range tests {
		all = append(all, column{c.Name, c.Differs(), Number(c.PValue), Number(c.Distance), c.What, c.Values})
		if c.Differs() {
			differing = append(differing, c.Name)
			rows = append(rows, []string{c.Name, c.What, c.Values[0], c.Values[1], fmt.Sprintf("%.2g", c.PValue)})
		}
	}
	setList(r, "columns", all)
	r.table = func() figure.Table {
		t := newColumns(len(tests))
		t.text("name", func(i int) string { return tests[i].Name })
		t.number("p_value", func(i int) float64 { return tests[i].PValue })
		t.number("distance", func(i int) float64 { return tests[i].Distance })
		t.text("what", func(i int) string { return tests[i].What })
		t.text("first", func(i int) string { return tests[i].Values[0] })
		t.text("second", func(i int) string { return tests[i].Values[1] })
		return t.Table
	}
	if tests == nil {
		return "There are no columns to compare"
	}
	if differing == nil {
		const none = "No column differs clearly by itself"
		r.Gap()
		r.Print(none + ". Two samples can still differ in how their columns go together.")
		return none
	}
	heading := fmt.Sprintf("What differs: %d of %d, with p-values that allow for that number", len(differing), len(tests))
	r.Table(heading, Table{Rows: rows, Left: 2, Most: mostListed})
	return "What differs: " + listed(differing, func(name string) string { return name })
}

func columnsChart(tests []analysis.ColumnTest) figure.Chart {
	var entries []charts.Entry
	for _, c := range tests {
		e := charts.Entry{Name: c.Name, Value: 100 * c.Distance, Reach: [2]float64{0, 100 * c.Distance}}
		if !c.Differs() {
			e.Ink = figure.Muted
		}
		entries = append(entries, e)
	}
	c := charts.Ranking("how far the two distributions are apart, %", entries, charts.Paper())
	c.Title = "Each column; grey may be chance"
	return c
}
