package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// bytesOfACell counts a cell as it was read, in the table and in the file.
const bytesOfACell = 128

// Export returns the content of a file of that name: the result's figure as PNG, SVG or PDF, or its table as CSV.
func (r *Report) Export(ctx context.Context, name string) (data []byte, err error) {
	var f figure.Figure
	switch {
	case figure.IsTable(name) && r.table != nil:
		release, err := sched.ReserveIfBudgeted(ctx, bytesOfACell*int64(r.cells), "the table")
		if err != nil {
			return nil, err
		}
		defer release()
		f.Table = r.table()
	case figure.IsTable(name) || r.picture == nil:
		return nil, cmp.Or(r.noPicture, errors.New("this result has nothing to write in that form"))
	default:
		if f, err = r.picture(ctx); err != nil {
			return nil, err
		}
	}
	return Encode(ctx, f, name)
}

// Encode is [figure.Figure.Encode] for a job, which it charges for the memory.
func Encode(ctx context.Context, f figure.Figure, name string) ([]byte, error) {
	release, err := sched.ReserveIfBudgeted(ctx, f.EncodingBytes(), "the figure")
	if err != nil {
		return nil, err
	}
	defer release()
	return f.Encode(name)
}

// setPicture is for charts that cost nothing to describe.
func (r *Report) setPicture(title, caption string, charts func() []figure.Chart) {
	r.picture = func(context.Context) (figure.Figure, error) {
		return figure.Figure{Title: title, Caption: caption, Charts: charts()}, nil
	}
}

// setHonest makes a score on unseen rows the report's figure and table. s may be nil. model ends the caption.
func (r *Report) setHonest(s *analysis.Score, d *analysis.Data, source, model string) {
	if s == nil {
		r.noPicture = advice.Newf("no rows were held out, so there is no honest score to write: add %s", advice.Setting{Name: "test"})
		return
	}
	r.table, r.cells = func() figure.Table { return answersTable(s, d.Time) }, 8*s.Set.Len()
	r.picture = func(ctx context.Context) (f figure.Figure, err error) {
		sought := d.Schema.Label.Name
		if s.Set.Y == nil && s.Set.Target == nil {
			sought = "outliers"
		}
		f.Title = fmt.Sprintf("%s: %s, on rows that the model did not see", source, sought)
		f.Caption = scoreSentence(s) + " " + model
		f.Charts, err = charts.Score(ctx, s, d)
		return f, err
	}
}

// scoreSentence gives a score with its interval, its rows and its baseline.
func scoreSentence(s *analysis.Score) string {
	rating, rows := s.Sought, fmt.Sprintf("%s (%s)", format.Plural(s.Set.Len(), "row"), s.Method())
	if math.IsNaN(rating.Baseline) {
		return fmt.Sprintf("%s of %s are outliers.", format.Percent(s.OutlierShare()), rows)
	}
	text := capital(rating.Name.Title()) + " " + rating.Figure()
	if ends := s.Interval(); !math.IsNaN(ends[0]) {
		text += fmt.Sprintf(", 95%% interval %s to %s,", rating.Name.Text(ends[0]), rating.Name.Text(ends[1]))
	}
	return fmt.Sprintf("%s on %s; %s.", text, rows, rating.BaselineText())
}

// columns builds a table from its columns.
type columns struct {
	figure.Table
}

func newColumns(rows int) *columns { return &columns{figure.Table{Rows: make([][]figure.Cell, rows)}} }

func (t *columns) add(name string, cell func(row int) figure.Cell) {
	t.Header = append(t.Header, name)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], cell(i))
	}
}

func (t *columns) text(name string, value func(row int) string) {
	t.add(name, func(i int) figure.Cell { return figure.Text(value(i)) })
}

func (t *columns) number(name string, value func(row int) float64) {
	t.add(name, func(i int) figure.Cell { return figure.Number(value(i)) })
}

// rowColumns starts a table with what names each row of a set.
func rowColumns(s datasets.Set) *columns {
	t := newColumns(s.Len())
	t.number("row", func(i int) float64 { return float64(analysis.Record(s, i)) })
	if s.Lines != nil {
		t.number("line", func(i int) float64 { return float64(s.Lines[i]) })
	}
	if s.IDs != nil {
		t.text("id", func(i int) string { return s.IDs[i] })
	}
	return t
}

// answersTable has each scored row's answer beside the right one.
func answersTable(s *analysis.Score, clock datasets.Field) figure.Table {
	t, answers, classes := rowColumns(s.Set), s.Evaluation, s.Set.Classes
	if times := s.Set.Times; times != nil && clock.Date {
		t.text("time", func(i int) string {
			return strings.TrimSuffix(time.Unix(int64(math.Round(times[i]*24*60*60)), 0).UTC().Format(time.DateTime), " 00:00:00")
		})
	} else if times != nil {
		t.number("time", func(i int) float64 { return times[i] })
	}
	if v := s.Validation; v != nil {
		t.number("fold", func(i int) float64 { return float64(v.Split.Fold[v.Rows[i]] + 1) })
	}
	decision := func(i int) float64 { return answers.Decision[i] }
	if answers.Class == nil {
		t.number("true", func(i int) float64 { return answers.Target[i] })
		t.number("predicted", decision)
		t.number("residual", func(i int) float64 { return answers.Target[i] - answers.Decision[i] })
		return t.Table
	}
	if s.Set.Y == nil {
		classes = engine.OutlierClasses()
	} else {
		t.text("true", func(i int) string { return classes[s.Set.Y[i]] })
	}
	t.text("predicted", func(i int) string { return classes[answers.Class[i]] })
	t.number("decision", decision)
	for class := range answers.Probabilities.Dim {
		t.number("p("+classes[class]+")", func(i int) float64 { return answers.Probabilities.Row(i)[class] })
	}
	return t.Table
}
