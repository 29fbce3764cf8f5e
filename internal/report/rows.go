package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
)

// mostListed is how many rows or weights the text form lists.
const mostListed = 20

// setRows lists some rows of a set in the JSON, with their lines and IDs, and returns their numbers.
func (r *Report) setRows(prefix string, s datasets.Set, rows []int) (records []int) {
	var lines []*int
	var ids []string
	for _, row := range rows {
		records = append(records, analysis.Record(s, row))
		if s.Lines != nil {
			lines = append(lines, orNull(s.Lines[row]))
		}
		if s.IDs != nil {
			ids = append(ids, s.IDs[row])
		}
	}
	setList(r, prefix+"rows", records)
	setList(r, prefix+"lines", lines)
	setList(r, prefix+"ids", ids)
	return records
}

func listed[T any](values []T, write func(T) string) string {
	var texts []string
	for _, v := range values[:min(len(values), mostListed)] {
		texts = append(texts, write(v))
	}
	if more := len(values) - mostListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), more)
	}
	return strings.Join(texts, ", ")
}

// addRows names the rows on which a model does worst. last is the most telling score.
func (r *Report) addRows(task engine.Task, train, last namedScore) {
	r.setNull("confusion", "train_outlier_share", "outlier_share")
	setList[mistake](r, "misclassified", nil)
	r.setRows("outlier_", train.Set, nil)
	switch task {
	case engine.Classification:
		r.addConfusion(last)
		r.addMistakes(last)
	case engine.Regression:
		r.addLargestErrors(last)
	default:
		r.setNumber("train_outlier_share", train.OutlierShare())
		r.setNumber("outlier_share", last.OutlierShare())
		r.addOutliers(train)
	}
}

func (r *Report) addConfusion(s namedScore) {
	const widestName = 16
	classes, matrix, recalls := s.Set.Classes, s.Confusion(), []Number{}
	rows := [][]string{{`true \ predicted`}}
	for class, n := range s.Set.Counts() {
		rows[0] = append(rows[0], ansi.Truncate(classes[class], widestName, "…"))
		row, recall := []string{classes[class]}, float64(matrix[class][class])/float64(n)
		for _, count := range matrix[class] {
			row = append(row, strconv.Itoa(count))
		}
		rows, recalls = append(rows, append(row, percent(recall))), append(recalls, Number(recall))
	}
	rows[0] = append(rows[0], "recall")
	r.Table("Confusion matrix, "+s.points, Table{Rows: rows, Left: 1})

	confusion := new(Report)
	Set(confusion, "classes", classes)
	Set(confusion, "matrix", matrix)
	Set(confusion, "recall", recalls)
	Set(r, "confusion", confusion)
}

// mistake is a misclassified row.
type mistake struct {
	Line      *int    `json:"line"` // in its file
	Row       int     `json:"row"`  // its record, from 1
	ID        *string `json:"id"`
	Label     string  `json:"label"`
	Predicted string  `json:"predicted"`
}

func (r *Report) addMistakes(s namedScore) {
	var mistakes []mistake
	rows := [][]string{{"where", "true", "predicted"}}
	for _, i := range s.Mistakes() {
		m := mistake{Row: analysis.Record(s.Set, i), Label: s.Set.Classes[s.Set.Y[i]], Predicted: s.Set.Classes[s.Evaluation.Class[i]]}
		if s.Set.Lines != nil {
			m.Line = orNull(s.Set.Lines[i])
		}
		if s.Set.IDs != nil {
			m.ID = &s.Set.IDs[i]
		}
		mistakes, rows = append(mistakes, m), append(rows, []string{analysis.RowTitle(s.Set, i), m.Label, m.Predicted})
	}
	setList(r, "misclassified", mistakes)
	if mistakes != nil {
		heading := fmt.Sprintf("Misclassified, %s: %d of %d", s.points, len(mistakes), s.Set.Len())
		r.Table(heading, Table{Rows: rows, Left: 3, Most: mostListed})
	}
}

func (r *Report) addLargestErrors(s namedScore) {
	const most = 5
	rows, residuals := [][]string{{"where", "true", "predicted", "residual"}}, s.Residuals()
	for _, i := range s.LargestErrors()[:min(len(residuals), most)] {
		truth, predicted := fmt.Sprintf("%.6g", s.Evaluation.Target[i]), fmt.Sprintf("%.6g", s.Evaluation.Decision[i])
		rows = append(rows, []string{analysis.RowTitle(s.Set, i), truth, predicted, format.Brief(residuals[i])})
	}
	r.Table("Largest errors, "+s.points, Table{Rows: rows, Left: 1})
}

func (r *Report) addOutliers(s namedScore) {
	outliers, rows := s.Outliers(), [][]string{{"where", "f"}}
	r.setRows("outlier_", s.Set, outliers)
	for _, i := range outliers {
		rows = append(rows, []string{analysis.RowTitle(s.Set, i), format.Brief(s.Evaluation.Decision[i])})
	}
	if outliers != nil {
		heading := fmt.Sprintf("Outliers, %s: %d of %d", s.points, len(outliers), s.Set.Len())
		r.Table(heading, Table{Rows: rows, Left: 1, Most: mostListed})
	}
}
