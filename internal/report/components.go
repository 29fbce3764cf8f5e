package report

import (
	"fmt"
	"strconv"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// Projected is further rows with their scores on some components.
type Projected struct {
	*datasets.Rows
	File   string
	Scores datasets.Points
}

// Components is the account of kernel PCA. test may be nil.
func Components(source experiment.Source, c *analysis.Components, test *Projected) *Report {
	r := about(source, c.Data)
	r.addKernel(c.Kernel)
	r.resultEnd = len(r.Lines)
	var shares []float64
	values := [][]string{{"component", "eigenvalue", "share"}}
	for i, v := range c.Eigenvalues {
		shares = append(shares, c.ShareOf(i))
		values = append(values, []string{strconv.Itoa(i + 1), fmt.Sprintf("%.6g", v), percent(shares[i])})
	}
	Set(r, "eigenvalues", numbers(c.Eigenvalues))
	Set(r, "shares", numbers(shares))
	r.Table("", Table{Rows: values})
	r.addComponentScores("", "the first rows", c.Data.Train, c.Scores)
	if test == nil {
		r.addComponentScores("test_", "", datasets.Set{}, datasets.Points{})
	} else {
		r.Warn(test.Warnings...)
		r.addComponentScores("test_", "the first rows of "+test.File, test.Set, test.Scores)
	}
	caption := "The kernel is " + c.Kernel.Brief() + "."
	r.setPicture("Components of "+source.Name(), caption, func() []figure.Chart { return []figure.Chart{componentsChart(c, test)} })
	return r
}

// addComponentScores also makes these scores the report's table, unless there are none.
func (r *Report) addComponentScores(prefix, title string, s datasets.Set, scores datasets.Points) {
	const shownRows = 10
	var all [][]Number
	var rows []int
	table := [][]string{{"where"}}
	for j := range scores.Dim {
		table[0] = append(table[0], strconv.Itoa(j+1))
	}
	for i := range scores.Len() {
		all, rows = append(all, numbers(scores.Row(i))), append(rows, i)
		if i < shownRows {
			cells := []string{analysis.RowTitle(s, i)}
			for _, v := range scores.Row(i) {
				cells = append(cells, fmt.Sprintf("%#.4g", v))
			}
			table = append(table, cells)
		}
	}
	setList(r, prefix+"scores", all)
	r.setRows(prefix, s, rows)
	if rows == nil {
		return
	}
	r.Table("Scores of "+title+" (--json has all)", Table{Rows: table, Left: 1})
	r.table = func() figure.Table {
		t := rowColumns(s)
		for j := range scores.Dim {
			t.number(fmt.Sprint("component_", j+1), func(i int) float64 { return scores.Row(i)[j] })
		}
		return t.Table
	}
}

// componentsChart places the rows by the first two components, or by the only one and their order.
func componentsChart(c *analysis.Components, test *Projected) figure.Chart {
	train := c.Data.Train
	series := make([]figure.Series, max(len(train.Classes), 1))
	var across, up []float64
	place := func(s *figure.Series, scores datasets.Points, i int) {
		x, y := scores.Row(i)[0], float64(i+1)
		if scores.Dim > 1 {
			y = scores.Row(i)[1]
		}
		s.X, s.Y, across, up = append(s.X, x), append(s.Y, y), append(across, x), append(up, y)
	}
	for i := range c.Scores.Len() {
		class := 0
		if train.Y != nil {
			class = train.Y[i]
			series[class].Name = train.Classes[class]
		}
		series[class].Ink, series[class].Mark = figure.Ink(class), figure.Point
		place(&series[class], c.Scores, i)
	}
	if test != nil {
		added := figure.Series{Name: test.File, Ink: figure.Plain, Mark: figure.Dot}
		if test.Scores.Len() <= 100 { // more crosses would hide the training rows
			added.Mark = figure.Mistake
		}
		for i := range test.Scores.Len() {
			place(&added, test.Scores, i)
		}
		series = append(series, added)
	}
	labels := [2]string{"", "row"}
	for j := range min(c.Scores.Dim, 2) {
		labels[j] = fmt.Sprintf("component %d (%s)", j+1, percent(c.ShareOf(j)))
	}
	return figure.Chart{X: charts.Around(labels[0], across), Y: charts.Around(labels[1], up), Series: series}
}
