// Package models saves and loads fitted models, together with the scaling of their points.
// The files are those of the kernellab program, so either can read what the other wrote.
package models

import (
	"bytes"
	"errors"
	"fmt"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/files"
)

// Model is a fitted machine together with the way from a file's columns to its points. [New], [Load] and [Read] make one.
type Model struct {
	fitted *engine.Model
	scaler datasets.Scaler
	schema datasets.Schema

	training   Training
	limits     datasets.Limits
	descending bool // two classes with the larger first, as svm-train may list them
}

// New joins a fitted model and the scaler of its training points; the zero scaler is no scaling.
// schema tells the kernellab program how to read a file for the model: pass that of the
// [datasets.Table], or the zero value to match columns by position.
func New(fitted *engine.Model, scaler datasets.Scaler, schema datasets.Schema) (*Model, error) {
	if fitted == nil {
		return nil, errors.New("no model is given")
	}
	if err := fitted.Validate(); err != nil {
		return nil, err
	}
	support := datasets.Set{X: fitted.Support}
	if err := scaler.Check(support.Dim()); err != nil {
		return nil, err
	}
	if schema.Dim() == 0 {
		schema = byPosition(fitted, support)
	}
	if support.Dim() > 0 && schema.Dim() != support.Dim() {
		return nil, fmt.Errorf("the schema has %d features, and the model %d", schema.Dim(), support.Dim())
	}
	return &Model{fitted: fitted, scaler: scaler, schema: schema}, nil
}

// byPosition describes a table without a header, with the label after the features.
func byPosition(m *engine.Model, s datasets.Set) datasets.Schema {
	names := make([]string, s.Points().Dim)
	for j := range names {
		names[j] = fmt.Sprint("x", j+1)
	}
	s.Features, s.Y, s.Classes = names, []int{}, m.Classes
	if m.Machine.Task() == engine.Regression {
		s.Y, s.Target = nil, []float64{}
	}
	schema := datasets.NewSchema(s)
	schema.Named = false
	return schema
}

// Load reads a model file, in kernellab's format or LIBSVM's.
func Load(name string) (*Model, error) {
	f, err := files.Local{}.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	m, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// Fitted returns the model itself, which takes scaled points.
func (m *Model) Fitted() *engine.Model { return m.fitted }

// Scaler returns the scaling of the model's points.
func (m *Model) Scaler() datasets.Scaler { return m.scaler }

// Schema returns the columns of the training file. Its Read method reads other files alike.
func (m *Model) Schema() datasets.Schema { return m.schema }

// Save writes the model to a file in kernellab's format. It replaces only a model,
// and if it fails, an earlier file stays as it was.
func (m *Model) Save(name string) error {
	var data bytes.Buffer
	if err := m.Write(&data); err != nil {
		return err
	}
	return files.Target{Name: name, Kind: files.Model()}.Write(files.Local{}, data.Bytes())
}

// Training is what a model's file keeps of how the kernellab program made it. It is zero in older files, and in LIBSVM's.
type Training struct {
	Flags []string `json:"flags"` // that fit it again, without the name of its data
	Rows  int      `json:"rows"`
	Marks []uint32 `json:"marks"` // the smallest hashes of those rows, by which they are known again
}

// Training returns what is known of how m was made.
func (m *Model) Training() Training { return m.training }

// WithTraining returns a copy of m that is saved with t.
func (m *Model) WithTraining(t Training) *Model {
	with := *m
	with.training = t
	return &with
}
