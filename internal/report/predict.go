package report

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// Unscored stands for a row without a prediction. Where it is also a class, an empty line does.
const Unscored = "NA"

// Predictions is a model's answers for the rows of a file.
type Predictions struct {
	Model  *engine.Model
	Schema datasets.Schema
	File   string
	Rows   *datasets.Rows
	engine.Prediction
	engine.Doubt                 // zero unless it was worked out
	Score        *analysis.Score // on the rows that have the right answer
	Labelled     []int           // the places of those among the rows
	Own          datasets.Set    // the training rows that the model holds, if a figure is wanted
	IsNew        bool            // those are known not to be its training rows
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
	r.setPredictionPicture(p)
	r.table, r.cells = p.records, len(p.Rows.Index)*(max(len(p.Rows.Header), len(p.Schema.Fields))+4+p.Probabilities.Dim)
	r.setScores(p.Score)
	r.setNumber("predict_seconds", p.Took.Seconds())

	labelled, accuracy := format.Counted(p.Score.Set.Len(), "labelled row"), p.Score.Of(engine.Accuracy)
	switch counts := slices.DeleteFunc(p.Score.Set.Counts(), func(n int) bool { return n == 0 }); {
	case p.Score.Set.Len() == 0:
	case regresses:
		r.Print(fmt.Sprintf("RMSE: %.6g and R²: %s on %s", p.Score.Of(engine.RMSE).Value, format.Explained.Text(p.Score.R2()), labelled))
		if p.Reach != nil {
			r.Print(p.coverage())
		}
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

// coverage counts the labelled rows that their intervals hold.
func (p *Predictions) coverage() string {
	inside := 0
	for i, miss := range p.Score.Residuals() {
		if math.Abs(miss) <= p.Reach[p.Labelled[i]] {
			inside++
		}
	}
	return fmt.Sprintf("%d of %d are inside their 95%% intervals", inside, len(p.Labelled))
}

// setPredictionPicture draws the score where that is honest, and else the answers. A curve shows both at once.
func (r *Report) setPredictionPicture(p *Predictions) {
	caption := fmt.Sprintf("The model is %s with %s.", p.Model.Machine, p.Model.Kernel.Brief())
	places := p.Rows.X
	points, dense := places.(datasets.Points)
	isCurve := p.Class == nil && dense && points.Dim == 1 && len(p.Schema.Fields) == 1 && !slices.ContainsFunc(points.Values, math.IsNaN)
	if scored := p.Score.Set.Len() > 0 && p.IsNew; scored && !isCurve {
		r.setHonest(p.Score, &analysis.Data{Schema: p.Schema}, p.File, caption)
		return
	} else if scored {
		caption = scoreSentence(p.Score) + " " + caption
	}
	r.setPicture(fmt.Sprintf("%s: the answers for %s", p.File, format.Plural(places.Len(), "row")), caption, func() []figure.Chart {
		switch {
		case p.Class != nil:
			return []figure.Chart{charts.Counts(p.Model.Classes, p.Class)}
		case !isCurve:
			return []figure.Chart{charts.Spread("predicted "+p.Schema.Label.Name, p.Decision)}
		}
		v := charts.Values{Along: p.Schema.Fields[0], Target: p.Schema.Label, Places: points.Values, Answers: p.Decision, Reach: p.Reach}
		v.Training, v.Tested = p.Own, p.Score.Set
		return []figure.Chart{v.Chart()}
	})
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

// addAnswers adds all that is known of each record. lacking stands for a figure of a record that could not be scored.
func (p *Predictions) addAnswers(t *columns, lacking string) {
	taken := slices.Clone(t.Header)
	add := func(name string, text func(at int) string) {
		for slices.ContainsFunc(taken, func(own string) bool { return strings.EqualFold(own, name) }) {
			name = "predicted_" + name
		}
		t.text(name, func(i int) string {
			if at := p.Rows.Index[i]; at >= 0 {
				return text(at)
			}
			return lacking
		})
	}
	if p.Model.Machine.Task() == engine.Regression {
		add("value", p.answer)
	} else {
		add("label", p.answer)
	}
	if p.Std != nil {
		add("std", func(at int) string { return format.Exact(p.Std[at]) })
		add("low", func(at int) string { return format.Exact(p.Decision[at] - p.Reach[at]) })
		add("high", func(at int) string { return format.Exact(p.Decision[at] + p.Reach[at]) })
	}
	for class := range p.Probabilities.Dim {
		add("p("+p.Model.Classes[class]+")", func(at int) string { return strconv.FormatFloat(p.Probabilities.Row(at)[class], 'g', 6, 64) })
	}
}

func (p *Predictions) writeTable(w io.Writer) error {
	t := newColumns(len(p.Rows.Index))
	p.addAnswers(t, Unscored)
	for i, at := range p.Rows.Index {
		t.Rows[i][0] = figure.Text(p.answer(at))
	}
	text, err := figure.Figure{Table: t.Table}.Encode("answers.csv")
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// records returns the file's records as they were written, with the answers after them. A LIBSVM file has only its lines.
func (p *Predictions) records() figure.Table {
	t, cells, width := newColumns(len(p.Rows.Index)), p.Rows.Cells, len(p.Rows.Header)
	for _, record := range cells {
		width = max(width, len(record))
	}
	for j := range width {
		name := fmt.Sprint("column ", j+1)
		if j < len(p.Rows.Header) {
			name = p.Rows.Header[j]
		}
		t.text(name, func(i int) string {
			if j < len(cells[i]) {
				return cells[i][j]
			}
			return ""
		})
	}
	if cells == nil {
		t.number("line", func(i int) float64 { return float64(p.Rows.AllLines[i]) })
	}
	p.addAnswers(t, "")
	t.KeepsBreaks = true
	return t.Table
}
