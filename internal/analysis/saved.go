package analysis

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/models"
)

// Saved returns the fit's model as its file holds it. calibrated, unless it is nil, takes the place of that model.
func (w *Workspace) Saved(ctx context.Context, f *Fit, calibrated *engine.Model) (m *models.Model, err error) {
	d, fitted := f.Data, cmp.Or(calibrated, f.Model).Clone()
	if fitted.Widening, err = w.widening(ctx, f); err != nil {
		return nil, err
	}
	m, err = models.New(fitted, d.Scaler, d.Schema)
	if err != nil {
		return nil, err
	}
	e := f.Experiment
	if e.File == "" { // only the seed and the scaling mean something for a file
		e.Source = e.WithFile("-")
	}
	e.Edits, e.Scale, e.Read.Group = "", string(d.Scaling), cmp.Or(e.Read.Group, d.GroupColumn)
	if d.Raw.Folding(e.Folding) == datasets.Forward {
		e.Folding = datasets.Forward
	}
	return m.WithTraining(models.Training{Flags: e.Args()[1:], Rows: d.Train.Len(), Marks: smallestMarks(d.Train.X)}), nil
}

// ModelFile fits e, and returns the content of its model's file.
func (w *Workspace) ModelFile(ctx context.Context, e experiment.Experiment) ([]byte, error) {
	e, err := w.Settle(ctx, e)
	if err != nil {
		return nil, err
	}
	if !e.Builtin().Generated && e.Edits == "" { // edits name the rows of one sample
		e.N = 0
	}
	if d, err := w.Data(ctx, e.Source); err == nil && e.Edits != "" && e.File != "" && d.Total > SampleRows {
		return nil, errors.New("the edits are of a sample, and the model would be of every row: undo them, or edit the file")
	}
	f, err := w.Fit(ctx, e)
	if err != nil {
		return nil, err
	}
	if !f.Converged {
		return nil, fmt.Errorf("the model is not saved: %w", f.Diagnoses()[0])
	}
	m, err := w.Saved(ctx, f, nil)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = m.Write(&data)
	return data.Bytes(), err
}

// ReadModel reads a model's file.
func (w *Workspace) ReadModel(ctx context.Context, name string) (*models.Model, error) {
	f, err := w.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	m, err := models.ReadWithin(f, w.Limits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", FileTitle(name), err)
	}
	return m, nil
}

func (w *Workspace) savedModel(ctx context.Context, name string) (*models.Model, error) {
	type key string
	return Cached(ctx, w, experiment.Source{Model: name}, key(name), func() (*models.Model, error) { return w.ReadModel(ctx, name) })
}

// Applied is a saved model with some rows.
type Applied struct {
	Model *models.Model
	Rows  datasets.Set // as its schema reads them
	// Seen says that the model was fitted to these rows, or to many of them. Experiment then fits its settings to them
	// anew, so that folds can score it. Otherwise Experiment has the model itself.
	Seen       bool
	Experiment experiment.Experiment
	Notes      []*advice.Message
}

// Apply reads a saved model and the rows of a source. With the model's own file as the source, those are its support vectors.
// The given flags change the settings with which the model was made.
func (w *Workspace) Apply(ctx context.Context, model string, s experiment.Source, given []string) (*Applied, error) {
	m, err := w.savedModel(ctx, model)
	if err != nil {
		return nil, err
	}
	a := &Applied{Model: m}
	s.Model = model
	d, err := w.Data(ctx, s)
	if err != nil {
		return nil, err
	}
	a.Rows, a.Seen = d.Raw, s.File != model && HasSeen(m, d.Raw.X)
	e, err := experiment.Default().WithSource(s).With(append(a.flags(s.File != ""), given...)...)
	if err == nil && (e.File != s.File || e.Data != s.Data) {
		err = errors.New("they are damaged, and name other data")
	}
	if err != nil {
		return nil, fmt.Errorf("the settings of %s: %w", FileTitle(model), err)
	}
	if a.Seen {
		e.Model = ""
		a.Notes = append(a.Notes, advice.Newf("%s was fitted to rows of %s, so its settings are fitted anew, and scored on other rows",
			FileTitle(model), s.Name()))
	} else {
		a.Notes, s.Read.Group = nil, cmp.Or(s.Read.Group, e.Read.Group) // so that intervals count groups
		if s.File != model {
			s.Test = s.File
		}
		s.Scale = e.Scale
		e.Source = s
	}
	a.Experiment = e
	return a, nil
}

// flags returns the settings of the model: as they were saved, or else as far as the model shows them.
func (a *Applied) flags(onFile bool) []string {
	m, schema := a.Model.Fitted(), a.Model.Schema()
	flags := []string{"--machine", m.Machine.Name()}
	if onFile && schema.Format != "libsvm" {
		label := "none"
		if schema.Label.Position > 0 {
			label = LabelOption(schema)
		}
		flags = append(flags, "--label", label)
	}
	if saved := a.Model.Training().Flags; saved != nil {
		return append(flags, saved...)
	}
	e := experiment.Default().WithMachine(m.Machine).WithParams(m.Params...)
	if _, known := m.Param(e.MainParam().Name); !known && len(m.Coef) > 0 && e.MainParam().Name == "C" {
		e = e.WithMainValue(floats.Norm(m.Coef, math.Inf(1))) // C bounds the coefficients, and as a rule some reach it
		a.Notes = append(a.Notes, advice.Newf("the model does not say what its C was, so it is taken as %g", e.MainValue()))
	}
	e.Source, e.Kernel = e.WithFile("-"), m.Kernel.String()
	e.Scale = string(cmp.Or(a.Model.Scaler().Scaling, datasets.NoScaling))
	if m.Approx != "" {
		e.Approx = experiment.Approx{Method: m.Approx, Size: m.ApproxSize()}
	}
	if onFile && schema.Format != "libsvm" && schema.Kind != datasets.KindMatrix {
		var columns []string
		for _, f := range schema.Fields {
			columns = append(columns, LabelOption(datasets.Schema{Named: schema.Named && !strings.Contains(f.Name, ","), Label: f}))
		}
		e.Read.Features = strings.Join(columns, ",")
	}
	return append(flags, e.Args()[1:]...)
}

var errNoRows = errors.New("a model is scored on rows, and none are given: add a labelled file")

// savedData is Data for a source with a saved model, which also chooses the columns, and fills and scales them.
func (w *Workspace) savedData(ctx context.Context, s experiment.Source) (*Data, error) {
	m, err := w.savedModel(ctx, s.Model)
	if err != nil {
		return nil, err
	}
	fitted := m.Fitted()
	d := &Data{Scaler: m.Scaler(), Scaling: cmp.Or(m.Scaler().Scaling, datasets.NoScaling), Schema: m.Schema()}
	if fitted.Machine.Task() == engine.Classification {
		d.Schema.Label.Categories = fitted.Classes
	}
	switch s.File {
	case s.Model:
		err = d.takeSupport(ctx, fitted)
	case "":
		err = w.takeBuiltin(ctx, d, s, fitted)
	default:
		err = w.takeRows(ctx, d, s, fitted)
	}
	if err != nil {
		return nil, err
	}
	if d.Raw.IsDense() {
		d.Raw.Features, d.Raw.Indicators = d.Schema.Features()
	}
	if d.Train.X == nil {
		if d.Train.X, err = d.Scaler.TransformData(d.Raw.X, w.Limits); err != nil {
			return nil, err
		}
	}
	d.Train, d.Total = d.Raw.WithData(d.Train.X), d.Raw.Len()
	d.HasClasses, d.HasNumbers = d.Raw.Y != nil, d.Raw.Target != nil
	if s.File == "" {
		d.HeldOut = d.Train
	}
	return d, nil
}

func (w *Workspace) takeRows(ctx context.Context, d *Data, s experiment.Source, m *engine.Model) error {
	closed := d.Schema
	closed.Open = false // a picture has only the model's own features
	rows, err := w.ReadRows(ctx, s.File, closed, s.Read)
	if err != nil {
		return err
	}
	set, known := Answers(rows, m.Machine, m.Classes)
	if known == nil {
		return noLabels(s.File, d.Schema)
	}
	d.Raw, d.Warnings, d.Dropped = set.Select(known), rows.Warnings, len(rows.Index)-len(known)
	return nil
}

func (w *Workspace) takeBuiltin(ctx context.Context, d *Data, s experiment.Source, m *engine.Model) error {
	s.Model = ""
	own, err := w.Data(ctx, s)
	if err != nil {
		return err
	}
	own = own.For(m.Machine)
	classifies := m.Machine.Task() == engine.Classification
	if own.Schema.Dim() != d.Schema.Dim() || own.Kind() != d.Schema.Kind || classifies && !slices.Equal(own.Raw.Classes, m.Classes) {
		return fmt.Errorf("%s has other features or classes than the model", s.Name())
	}
	d.Raw = own.Raw
	return own.NoLabel
}

// OwnRows returns the unscaled rows that a model holds, or none.
func OwnRows(ctx context.Context, m *models.Model) datasets.Set {
	d := &Data{Scaler: m.Scaler()}
	if d.takeSupport(ctx, m.Fitted()) != nil {
		return datasets.Set{}
	}
	return d.Raw
}

// takeSupport makes the support vectors the rows. Ridge's targets are f + λα. Another regression has lost them, so its f stands in.
func (d *Data) takeSupport(ctx context.Context, m *engine.Model) error {
	if m.Support.Len() == 0 || m.Support.Kind() == datasets.KindMatrix || m.Approx != "" || m.Centre != nil {
		return errors.New("this model holds no points to draw: add a labelled file")
	}
	d.Raw.X, d.Train.X = m.Support, m.Support
	if points, dense := m.Support.(datasets.Points); dense && d.Scaler.Divisor != nil {
		points.Values = slices.Clone(points.Values)
		for i := range points.Len() {
			floats.Mul(points.Row(i), d.Scaler.Divisor)
			floats.Add(points.Row(i), d.Scaler.Offset)
		}
		d.Raw.X = points
	}
	if m.Machine.Task() == engine.Regression {
		p, err := m.PredictData(ctx, m.Support)
		if lambda, known := m.Param("lambda"); known && err == nil {
			floats.AddScaled(p.Decision, lambda, m.Coef)
		}
		d.Raw.Target = p.Decision
		return err
	}
	d.Raw.Classes = m.Classes
	for class, count := range m.Counts {
		d.Raw.Y = append(d.Raw.Y, slices.Repeat([]int{class}, count)...)
	}
	return nil
}

// savedResult stands for the fit of a source with a saved model. It has no Rows, unless the rows are its support vectors.
func (w *Workspace) savedResult(ctx context.Context, s experiment.Source) (*engine.Result, error) {
	m, err := w.savedModel(ctx, s.Model)
	if err != nil {
		return nil, err
	}
	r := &engine.Result{Model: m.Fitted(), Converged: true, Verdict: engine.Unrefuted}
	if _, proved := r.Model.Kernel.Proof(); proved {
		r.Verdict = engine.Proved
	}
	if s.File == s.Model {
		r.Rows = everyRow(r.Model.Support.Len())
	}
	return r, nil
}

func everyRow(n int) []int { return rowsWhere(n, func(int) bool { return true }) }
