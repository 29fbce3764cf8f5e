package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"kernellab/datasets"
	"kernellab/internal/analysis"
)

const (
	shownMistakes = 20
	// maxStrangers bounds the confusion matrix where a test file's labels are not classes at all.
	maxStrangers = 20
	stranger     = "(other)"
)

// labelledRows returns the rows that have a label.
// The set's classes are the model's, followed by any that the model lacks.
func labelledRows(rows *datasets.Rows, classes []string) datasets.Set {
	var places []int
	set := datasets.Set{X: rows.X, Classes: slices.Clone(classes), Lines: rows.Lines, Y: make([]int, rows.Data().Len())}
	index := map[string]int{}
	for class, name := range classes {
		index[name] = class
	}
	for i, label := range rows.Labels {
		if label == "" {
			continue
		}
		if _, known := index[label]; !known && len(set.Classes) >= len(classes)+maxStrangers {
			label = stranger
		}
		if _, known := index[label]; !known {
			index[label], set.Classes = len(set.Classes), append(set.Classes, label)
		}
		set.Y[i], places = index[label], append(places, i)
	}
	if len(places) < set.Len() {
		set = set.Select(places)
	}
	return set
}

// confusion is where a model goes wrong.
type confusion struct {
	Classes list[string] `json:"classes"`
	Matrix  [][]int      `json:"matrix"` // by true class, then by predicted class
	Recall  list[number] `json:"recall"`
}

// mistake is a misclassified row.
type mistake struct {
	Line      *int   `json:"line"` // in its file
	Row       int    `json:"row"`  // among the rows that were scored, from 1
	Label     string `json:"label"`
	Predicted string `json:"predicted"`
}

func newConfusion(s *analysis.Score) (c confusion, mistakes []mistake) {
	c.Classes, c.Matrix = s.Set.Classes, s.Confusion()
	for i, truth := range s.Set.Y {
		if truth == s.Evaluation.Class[i] {
			continue
		}
		m := mistake{Row: i + 1, Label: c.Classes[truth], Predicted: c.Classes[s.Evaluation.Class[i]]}
		if s.Set.Lines != nil && s.Set.Lines[i] > 0 {
			m.Line = &s.Set.Lines[i]
		}
		mistakes = append(mistakes, m)
	}
	for class, n := range s.Set.Counts() {
		c.Recall = append(c.Recall, number(c.Matrix[class][class])/number(n))
	}
	return c, mistakes
}

func (c confusion) write(p *page) {
	header := []string{`true \ predicted`}
	for _, class := range c.Classes {
		header = append(header, ansi.Truncate(class, 16, "…"))
	}
	rows := [][]string{append(header, "recall")}
	for class, counts := range c.Matrix {
		row := []string{c.Classes[class]}
		for _, n := range counts {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, append(row, percent(c.Recall[class])))
	}
	p.table(1, rows)
}

func writeMistakes(p *page, mistakes []mistake) {
	rows := [][]string{{"where", "true", "predicted"}}
	for _, m := range mistakes[:min(len(mistakes), shownMistakes)] {
		place := fmt.Sprint("row ", m.Row)
		if m.Line != nil {
			place = fmt.Sprint("line ", *m.Line)
		}
		rows = append(rows, []string{place, m.Label, m.Predicted})
	}
	p.table(3, rows)
	if more := len(mistakes) - shownMistakes; more > 0 {
		p.line(fmt.Sprintf("  and %d more, which --json lists", more))
	}
}
