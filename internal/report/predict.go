package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
)

// Unscored stands for a row without a prediction. Where it is also a class, an empty line does.
const Unscored = "NA"

// Predictions is a model's answers for the rows of a file.
type Predictions struct {
	Model *engine.Model
	Rows  *datasets.Rows
	engine.Prediction
	engine.Doubt                 // zero unless it was worked out
	Score        *analysis.Score // on the rows that have the right answer
	Took         time.Duration
}

// Predict is the account of some predictions. Its body has one answer for each row, or asTable all that is known of each.
func Predict(p *Predictions, asTable bool) *Report {
	r := &Report{Warnings: slices.Clone(p.Rows.Warnings), Body: p.writeAnswers}
	if asTable {
		r.Body = p.writeTable
	}
	Set(r, "machine", p.Model.Machine)
	setList(r, "classes", p.Model.Classes)
	setList(r, "lines", p.Rows.AllLines)
	setList(r, "ids", p.Rows.AllIDs)
	regresses, classes := p.Class == nil, p.Model.Classes
	setByRow(r, "labels", p, !regresses, func(i int) string { return classes[p.Class[i]] })
	setByRow(r, "decision_values", p, len(classes) == 2, func(i int) Number { return Number(p.Decision[i]) })
	setByRow(r, "probabilities", p, p.Probabilities.Len() > 0, func(i int) []Number { return numbers(p.Probabilities.Row(i)) })
	setByRow(r, "values", p, regresses, func(i int) Number { return Number(p.Decision[i]) })
	setByRow(r, "std", p, p.Std != nil, func(i int) Number { return Number(p.Std[i]) })
	setByRow(r, "low", p, p.Std != nil, func(i int) Number { return Number(p.Decision[i] - p.Reach[i]) })
	setByRow(r, "high", p, p.Std != nil, func(i int) Number { return Number(p.Decision[i] + p.Reach[i]) })
	r.setScores(p.Score)
	r.setNumber("predict_seconds", p.Took.Seconds())

	labelled, accuracy := format.Counted(p.Score.Set.Len(), "labelled row"), p.Score.Of(engine.Accuracy)
	switch counts := slices.DeleteFunc(p.Score.Set.Counts(), func(n int) bool { return n == 0 }); {
	case p.Score.Set.Len() == 0:
	case regresses:
		r.Print(fmt.Sprintf("RMSE: %.6g and R²: %s on %s", p.Score.Of(engine.RMSE).Value, format.Explained.Text(p.Score.R2()), labelled))
	default:
		r.Print(fmt.Sprintf("accuracy: %s of %s", percent(accuracy.Value), labelled))
		baseline := "majority baseline: " + percent(accuracy.Baseline)
		if analysis.Imbalanced(counts) {
			baseline += "; the classes are uneven, and the balanced accuracy is " + percent(p.Score.Of(engine.BalancedAccuracy).Value)
		}
		r.Print(baseline)
	}
	return r
}

// setByRow lists a value for every row of the file, and null for one that could not be scored.
// The list is made only when it is written, and is empty unless it applies.
func setByRow[T any](r *Report, name string, p *Predictions, applies bool, value func(row int) T) {
	r.fields = append(r.fields, field{name, func() ([]byte, error) {
		list := []*T{}
		for i := 0; applies && i < len(p.Rows.Index); i++ {
			list = append(list, nil)
			if at := p.Rows.Index[i]; at >= 0 {
				list[i] = new(value(at))
			}
		}
		return marshal(list)
	}})
}

// answer is the label or the value of a row, whose place among those that were scored is at, or −1.
func (p *Predictions) answer(at int) string {
	switch {
	case at < 0 && slices.Contains(p.Model.Classes, Unscored):
		return ""
	case at < 0:
		return Unscored
	case p.Class == nil:
		return format.Exact(p.Decision[at])
	}
	return p.Model.Classes[p.Class[at]]
}

func (p *Predictions) writeAnswers(w io.Writer) error {
	var lines bytes.Buffer
	for _, at := range p.Rows.Index {
		lines.WriteString(plain.Line(p.answer(at)) + "\n")
	}
	_, err := lines.WriteTo(w)
	return err
}

// column is a further figure for each row.
type column struct {
	name string
	text func(at int) string
}

// columns lists what is known beside the answer.
func (p *Predictions) columns() (columns []column) {
	if p.Std != nil {
		columns = append(columns,
			column{"std", func(at int) string { return format.Exact(p.Std[at]) }},
			column{"low", func(at int) string { return format.Exact(p.Decision[at] - p.Reach[at]) }},
			column{"high", func(at int) string { return format.Exact(p.Decision[at] + p.Reach[at]) }})
	}
	for class := range p.Probabilities.Dim {
		share := func(at int) string { return strconv.FormatFloat(p.Probabilities.Row(at)[class], 'g', 6, 64) }
		columns = append(columns, column{"p(" + p.Model.Classes[class] + ")", share})
	}
	return columns
}

func (p *Predictions) writeTable(w io.Writer) error {
	table, columns, cells := plain.NewCSV(w), p.columns(), []string{"label"}
	if p.Model.Machine.Task() == engine.Regression {
		cells[0] = "value"
	}
	for _, c := range columns {
		cells = append(cells, c.name)
	}
	table.Row(cells...)
	for _, at := range p.Rows.Index {
		cells[0] = p.answer(at)
		for i, c := range columns {
			cells[i+1] = Unscored
			if at >= 0 {
				cells[i+1] = c.text(at)
			}
		}
		table.Row(cells...)
	}
	return table.Flush()
}
