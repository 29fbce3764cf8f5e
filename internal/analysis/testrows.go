package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/models"
)

// ReadRows reads a file into a model's features.
func (w *Workspace) ReadRows(ctx context.Context, name string, schema datasets.Schema, o datasets.ReadOptions) (*datasets.Rows, error) {
	f, err := w.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	o.Limits = w.Limits
	rows, err := schema.ReadContext(ctx, f, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", FileTitle(name), err)
	}
	return rows, nil
}

// FileTitle is a file's own name, fit to print.
func FileTitle(name string) string { return experiment.Source{File: name}.Name() }

// ReadAlike reads a second file by the schema and the options of a first one. Its warnings name it.
func (w *Workspace) ReadAlike(ctx context.Context, name string, s datasets.Schema, first datasets.ReadOptions) (*datasets.Rows, error) {
	o := first
	o.Encoding, o.Sheet = "", "" // it gets these only if it cannot do without them
	rows, err := w.ReadRows(ctx, name, s, o)
	_, asks := errors.AsType[*advice.Question](err)
	if (errors.Is(err, datasets.ErrEncoding) && first.Encoding != "") || (asks && first.Sheet != "") {
		rows, err = w.ReadRows(ctx, name, s, first)
	}
	if err != nil {
		return nil, err
	}
	for i, warning := range rows.Warnings {
		rows.Warnings[i] = advice.Newf("%s: %w", FileTitle(name), warning)
	}
	return rows, nil
}

// TestRows is the labelled rows that a model is tested on.
type TestRows struct {
	datasets.Set
	Scaled   bool // they are a built-in set's held-out points
	Warnings []*advice.Message
}

// TestRows reads e's test file. Without one it returns the data's held-out points, which may be none.
func (w *Workspace) TestRows(ctx context.Context, e experiment.Experiment) (*TestRows, error) {
	d, err := w.DataFor(ctx, e)
	if err != nil {
		return nil, err
	}
	if e.Test == "" {
		return &TestRows{Set: d.HeldOut, Scaled: true}, nil
	}
	type key struct {
		experiment.Source
		task engine.Task
	}
	return Cached(ctx, w, e.Source, key{e.Source, e.Machine.Task()}, func() (*TestRows, error) { return w.readTestRows(ctx, e, d) })
}

func (w *Workspace) readTestRows(ctx context.Context, e experiment.Experiment, d *Data) (*TestRows, error) {
	o, read := e.Read, w.ReadRows
	if e.Model == "" { // the options are the training file's, whose label the schema finds even in another place
		o.Label, o.Group, read = "", d.GroupColumn, w.ReadAlike
	}
	rows, err := read(ctx, e.Test, d.Schema.Opened(), o)
	if err != nil {
		return nil, err
	}
	classes := d.Schema.Label.Categories
	if e.Machine.Task() == engine.Novelty {
		classes = engine.OutlierClasses()
	}
	set, known := Answers(rows, e.Machine, classes)
	test := &TestRows{Set: set.Select(known), Warnings: rows.Warnings}
	if test.Len() == 0 {
		return nil, noLabels(e.Test, d.Schema)
	}
	if own := marks(test.X); e.Model == "" && overlaps(own, marks(d.Raw.X)) {
		test.Warnings = append(test.Warnings, advice.Newf("%s of the rows of %s are training rows too, so its score is too high for new rows",
			format.Percent(shareAmong(own, marks(d.Raw.X))), FileTitle(e.Test)))
	}
	if e.Model != "" || d.GroupColumn == "" {
		return test, nil
	}
	trained, err := w.Table(ctx, e.Source)
	if err != nil {
		return nil, err
	}
	if n := sharedGroups(d.Raw.Groups, trained.GroupNames, rows.GroupNames); n > 0 {
		test.Warnings = append(test.Warnings, advice.Newf(
			"%s shares %s with the training rows, so its score is too high for new groups: keep each group in one file",
			FileTitle(e.Test), format.Counted(n, "group")))
	}
	return test, nil
}

func noLabels(file string, schema datasets.Schema) error {
	return fmt.Errorf("%s has no complete row with a label in %q to test on: for a file without labels, use --save and predict",
		FileTitle(file), schema.Label.Name)
}

// sharedGroups counts the tested groups that are among the training rows' groups, which index names.
func sharedGroups(groups []int, names, tested []string) (n int) {
	trained := map[string]bool{}
	for _, group := range groups {
		if group < len(names) { // a point that was added, or one without a value, has no name
			trained[names[group]] = true
		}
	}
	for _, name := range tested {
		if trained[name] {
			n++
		}
	}
	return n
}

// withTestRows makes the rows of e's test file d's held-out points, for the pictures that draw those.
func (w *Workspace) withTestRows(ctx context.Context, e experiment.Experiment, d *Data) (*Data, error) {
	if e.Test == "" || e.Model != "" {
		return d, nil
	}
	test, err := w.TestRows(ctx, e)
	if err != nil {
		return nil, err
	}
	view := *d
	view.HeldOut = datasets.Set{}
	if test.IsDense() && test.Dim() == d.Train.Dim() {
		view.HeldOut = test.WithData(d.Scaler.Apply(test.Points()))
	}
	return &view, nil
}

// model joins a fit's model, or a calibrated copy of it, with the way from the rows to its points.
func (t *TestRows) model(f *Fit, calibrated *engine.Model) (*models.Model, error) {
	scaler := f.Data.Scaler
	if t.Scaled {
		scaler = datasets.Scaler{}
	}
	return models.New(cmp.Or(calibrated, f.Model), scaler, f.Data.Schema)
}

// Score sends the rows the way that predict would take them. calibrated may be nil. So is the score, where there are no rows.
func (t *TestRows) Score(ctx context.Context, f *Fit, calibrated *engine.Model) (*Score, error) {
	if t.Len() == 0 {
		return nil, nil
	}
	m, err := t.model(f, calibrated)
	if err != nil {
		return nil, err
	}
	answers, err := m.Evaluate(ctx, t.Set)
	if err != nil {
		return nil, fmt.Errorf("testing the model: %w", err)
	}
	tested := f.Tested(t.Set, answers)
	tested.Scaled, tested.Warnings = t.Scaled, t.Warnings
	return tested, nil
}
