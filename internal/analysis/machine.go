package analysis

import (
	"context"
	"slices"
	"strconv"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// For returns d as a machine sees it: with classes, with a numeric target, or with neither.
// The points are the same for every machine. NoLabel says why the machine cannot learn from them, if so.
func (d *Data) For(m engine.Machine) *Data {
	view := *d
	switch m.Task() {
	case engine.Classification:
		if d.NoLabel != nil || d.Raw.Target == nil {
			return d
		}
		view.NoLabel = advice.Newf("the label %q is a measurement, not classes: %s predicts a number, and %s chooses another column",
			d.Schema.Label.Name, setting("machine", "ridge"), advice.Setting{Name: "label"})
		return &view
	case engine.Regression:
		view.useNumbers()
	default:
		view.dropLabels()
	}
	stale := func(message *advice.Message) bool {
		return slices.Contains(d.ofClasses, message) || (message == d.summary && m.Task() != engine.Regression)
	}
	view.Notes, view.Warnings = slices.DeleteFunc(slices.Clone(d.Notes), stale), slices.DeleteFunc(slices.Clone(d.Warnings), stale)
	return &view
}

func (d *Data) useNumbers() {
	raw, ok := experiment.AsNumbers(d.Raw)
	switch {
	case ok:
		d.Raw, d.NoLabel = raw, nil
		d.Train, _ = experiment.AsNumbers(d.Train)
		d.HeldOut, _ = experiment.AsNumbers(d.HeldOut)
		d.Schema.Numeric, d.Schema.Label.Categories = true, nil
	case d.Raw.Y != nil:
		d.NoLabel = advice.Newf("the label %q holds the names of classes, so there is no number to predict: %s tells classes apart",
			d.Schema.Label.Name, setting("machine", "svc"))
	}
}

// dropLabels keeps the label's column in the schema, so that other files are read without it too.
func (d *Data) dropLabels() {
	saysOutliers := slices.Equal(d.Raw.Classes, engine.OutlierClasses()) && d.Raw.Lines != nil // a file's; they only score the model
	for _, s := range []*datasets.Set{&d.Train, &d.HeldOut, &d.Raw} {
		if s != &d.Raw || !saysOutliers {
			s.Y, s.Classes, s.Target = nil, nil, nil
		}
	}
	d.NoLabel, d.Schema.Label.Categories = nil, nil
}

// DataFor returns e's data as e's machine sees it.
func (w *Workspace) DataFor(ctx context.Context, e experiment.Experiment) (*Data, error) {
	d, err := w.Data(ctx, e.Source)
	if err != nil {
		return nil, err
	}
	return d.For(e.Machine), nil
}

// Settle makes the choices that e leaves to its file: the kind of kernel and the machine.
// The other analyses take an experiment as it is, so a front end calls this first.
func (w *Workspace) Settle(ctx context.Context, e experiment.Experiment) (experiment.Experiment, error) {
	if e.File == "" {
		return e, nil
	}
	d, err := w.Data(ctx, e.Source)
	if err != nil {
		return e, err
	}
	e = e.Suiting(d.Train.Data())
	measured := d.Raw.Target != nil && d.NoLabel == nil
	switch {
	case e.MachineOpen() && measured:
		settled := e.WithMachine(engine.UsualMachine(engine.Regression))
		settled.Read = e.Read // this reading suits it, so the file is not read again
		return settled, nil
	case e.Classifies() && e.Score != "" && !slices.Contains(e.Machine.Scores(), e.Score):
		return e, advice.Newf("the score %s is for a number, and %s has classes: %s takes them as numbers",
			e.Score, e.Name(), setting("machine", "ridge"))
	}
	return e, sched.Checkpoint(ctx)
}

// LabelOption is the value of --label that chooses a schema's label.
func LabelOption(s datasets.Schema) string {
	if s.Named {
		return s.Label.Name
	}
	return strconv.Itoa(s.Label.Position)
}

// Params returns the parameters of e's machine, with those that are left to the data worked out.
func (d *Data) Params(e experiment.Experiment) []engine.Param {
	params, _ := e.Options().ParamsFor(d.Train) // e has been checked
	return params
}
