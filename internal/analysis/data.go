package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Data is a source's points, ready for the engine.
type Data struct {
	Raw            datasets.Set // the training points before filling and scaling; with Schema.Fill, a gap is NaN
	Train, HeldOut datasets.Set // scaled; only some built-in sets have held-out points
	Scaling        datasets.Scaling
	Scaler         datasets.Scaler
	Schema         datasets.Schema
	Time           datasets.Field // the column of a series, by its name and whether it holds dates
	Syntax         datasets.Syntax
	GroupColumn    string
	Columns        []string          // a table's, but for the label
	Total, Dropped int               // usable rows before sampling, and rows left out in reading
	Sampled        int               // the rows that were drawn from Total; zero where all are used
	Notes          []*advice.Message // the choices made, sampling among them
	Warnings       []*advice.Message
	NoLabel        error // why nothing can be fitted, if so
	// HasClasses and HasNumbers say how the label can be taken, whatever the machine.
	HasClasses, HasNumbers bool
	OneClass               bool // every row has the same class

	hasGaps bool // without any, folds need no medians
	// Notes and warnings that hold only where there is a label, or one of classes.
	summary   *advice.Message
	ofClasses []*advice.Message
}

// Data loads, samples, edits, fills and scales s's points. The last two see the training rows only.
func (w *Workspace) Data(ctx context.Context, s experiment.Source) (*Data, error) {
	s = w.canonical(s)
	d, err := Cached(ctx, w, s, s, func() (*Data, error) {
		if s.Model != "" {
			return w.savedData(ctx, s)
		}
		d, err := w.load(ctx, s)
		if err != nil {
			return nil, err
		}
		if s.Scale != "auto" {
			d.Scaling = datasets.Scaling(s.Scale)
		}
		release, err := sched.ReserveIfBudgeted(ctx, d.preparingBytes(s), "scaling the data")
		if err != nil {
			return nil, err
		}
		defer release()
		if s.Data != experiment.Blank { // a drawing is its edits
			if d.Raw, err = s.Edits.Apply(d.Raw); err != nil {
				return nil, err
			}
		}
		if d.Raw.Target != nil { // an edit may have turned classes into numbers
			d.Schema.Numeric, d.Schema.Label.Categories = true, nil
		}
		if d.Raw.Y == nil && d.Raw.Target == nil && d.NoLabel == nil {
			d.NoLabel = advice.Newf("%s has no labels, so there is nothing to fit, except with %s", s.Name(), setting("machine", "oneclass"))
		}
		if d.Scaler, err = d.Raw.FitScaler(d.Scaling, d.Schema.Fill); err != nil {
			return nil, err
		}
		d.hasGaps = slices.ContainsFunc(d.Raw.Points().Values, math.IsNaN)
		_, d.HasNumbers = experiment.AsNumbers(d.Raw)
		scaled, err := d.Scaler.TransformData(d.Raw.Data(), w.Limits)
		if err != nil {
			return nil, err
		}
		d.Train, d.HasClasses = d.Raw.WithData(scaled), d.Raw.Y != nil
		d.OneClass = d.HasClasses && slices.Contains(d.Raw.Counts(), d.Raw.Len())
		if d.HeldOut.Len() > 0 {
			d.HeldOut.X = d.Scaler.Apply(d.HeldOut.Points())
		}
		return d, nil
	})
	if err != nil {
		return nil, err
	}
	return d, w.allow(d.Train.Len(), d.Train.Points().Dim)
}

// preparingBytes counts a copy of the points for each step that changes them.
func (d *Data) preparingBytes(s experiment.Source) (bytes int64) {
	for _, copies := range []bool{s.Edits != "", d.Schema.Fill, d.Scaling != datasets.NoScaling} {
		if copies {
			bytes += int64(d.Raw.Data().Bytes() + d.HeldOut.Data().Bytes())
		}
	}
	return bytes
}

func (w *Workspace) allow(n, dim int) error {
	if w.MaxPoints > 0 && n > w.MaxPoints {
		return advice.Newf("the limit here is %d points, not %d: choose a sample with %s", w.MaxPoints, n, advice.Setting{Name: "n"})
	}
	if limit := cmp.Or(w.Limits.Cells, 100_000_000); n*dim > limit {
		return fmt.Errorf("%d points of %d coordinates pass the limit of %d values", n, dim, limit)
	}
	return nil
}

// ErrBlank says that a drawing has too few points for anything.
var ErrBlank = errors.New("the page needs at least two points: draw them in the lab, or add the like of --edits add:0,0,a/add:2,1,b")

func (w *Workspace) load(ctx context.Context, s experiment.Source) (*Data, error) {
	if s.Data == experiment.Blank {
		drawing, err := s.Edits.Drawing()
		if err == nil && drawing.Len() < 2 {
			err = ErrBlank
		}
		d := &Data{Raw: drawing, Scaling: datasets.NoScaling, Schema: datasets.NewSchema(drawing), Total: drawing.Len()}
		if s.N > 0 && s.N < d.Total {
			d.Raw = drawing.Sample(s.N, s.Seed)
		}
		return d, err
	}
	if s.Builtin().Generated {
		if err := w.allow(max(s.N, s.HeldOut), max(s.Dim, 2)); err != nil {
			return nil, err
		}
		release, err := sched.ReserveIfBudgeted(ctx, 8*int64(s.N+s.HeldOut)*int64(max(s.Dim, 2)+1), "the points")
		if err != nil {
			return nil, err
		}
		defer release()
		recipe := datasets.Recipe{N: s.N, HeldOut: s.HeldOut, Noise: s.Noise, Seed: s.Seed, Classes: s.Classes, Dim: s.Dim}
		train, heldOut, err := datasets.Generate(s.Data, recipe)
		return &Data{Raw: train, HeldOut: heldOut, Scaling: datasets.NoScaling, Schema: datasets.NewSchema(train), Total: train.Len()}, err
	}
	t, err := w.Table(ctx, s)
	if err != nil {
		return nil, err
	}
	d := &Data{
		Raw: t.Set, HeldOut: t.HeldOut, Scaling: datasets.Standard, Schema: t.Schema, Total: t.Usable, Dropped: t.Dropped,
		Notes: slices.Clone(t.Notes), Warnings: t.Warnings, NoLabel: t.NoLabel, summary: t.Summary, ofClasses: t.OfClasses,
	}
	if t.Summary != nil {
		d.Notes = slices.Insert(d.Notes, 0, t.Summary)
	}
	d.Syntax = t.Syntax
	d.Time, d.GroupColumn = datasets.Field{Name: t.TimeColumn, Date: t.TimeIsDate}, t.GroupColumn
	for _, c := range t.Columns {
		if c.Role != "label" {
			d.Columns = append(d.Columns, c.Name)
		}
	}
	if t.Schema.Format == "libsvm" || !t.IsDense() || s.Builtin().Unscaled {
		d.Scaling = datasets.NoScaling
	}
	if note := kernelNote(t.X); note != nil {
		d.Notes = append(d.Notes, note)
	}
	if n := cmp.Or(s.N, w.Sample); n > 0 && n < t.Usable {
		d.Raw = t.Sample(n, s.Seed)
		d.Sampled = d.Raw.Len()
		kind := "stratified"
		if t.Y == nil {
			kind = "random"
		}
		d.Notes = append(d.Notes, advice.Newf("using a %s sample of %d of the %d rows, seed %d", kind, d.Raw.Len(), t.Usable, s.Seed))
	}
	return d, nil
}

// Row names a training point: by its line in the file, or by its place.
func (d *Data) Row(i int) string { return RowName(d.Train, i) }

// RowName is Row for any set.
func RowName(s datasets.Set, i int) string {
	if s.Lines != nil && s.Lines[i] > 0 {
		return fmt.Sprint("line ", s.Lines[i])
	}
	return fmt.Sprint("row ", i+1)
}

// Record is a row's number from 1: among its file's records, or else in its set. It is 0 for a point that was added to a file.
func Record(s datasets.Set, row int) int {
	if s.Records != nil {
		return s.Records[row]
	}
	return row + 1
}

// RowTitle is RowName with the row's ID, where there is room for that.
func RowTitle(s datasets.Set, i int) string {
	if s.IDs == nil || s.IDs[i] == "" {
		return RowName(s, i)
	}
	return fmt.Sprintf("%s (%.24s)", RowName(s, i), s.IDs[i])
}
