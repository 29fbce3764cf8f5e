// Package models saves and loads fitted models, together with the scaling of their points.
// The files are those of the kernellab program, so either can read what the other wrote.
package models

import (
	"context"
	"errors"
	"fmt"
	"io"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/files"
	"kernellab/internal/modelfile"
)

// Model is a fitted model with the way from unscaled points to its own. [New], [Load] and [Read] make one.
type Model struct{ file *modelfile.Model }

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
	support := datasets.Set{}.WithData(fitted.SupportData())
	if err := scaler.Check(support.Dim()); err != nil {
		return nil, err
	}
	if schema.Dim() == 0 {
		schema = byPosition(fitted, support)
	}
	if support.Dim() > 0 && schema.Dim() != support.Dim() {
		return nil, fmt.Errorf("the schema has %d features, and the model %d", schema.Dim(), support.Dim())
	}
	return &Model{&modelfile.Model{SVM: fitted, Scaler: scaler, Schema: schema}}, nil
}

// byPosition describes a table without a header, with the label after the features.
func byPosition(m *engine.Model, s datasets.Set) datasets.Schema {
	names := make([]string, m.Support.Dim)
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

// Read is [Load] from a reader.
func Read(r io.Reader) (*Model, error) {
	file, err := modelfile.Read(r, datasets.Limits{})
	if err != nil {
		return nil, err
	}
	return &Model{file}, nil
}

// Fitted returns the model itself, which takes scaled points.
func (m *Model) Fitted() *engine.Model { return m.file.SVM }

// Scaler returns the scaling of the model's points.
func (m *Model) Scaler() datasets.Scaler { return m.file.Scaler }

// Schema returns the columns of the training file. Its Read method reads other files alike.
func (m *Model) Schema() datasets.Schema { return m.file.Schema }

// Predict scales x, which is of the kind that the model was fitted to, and applies the model.
func (m *Model) Predict(ctx context.Context, x datasets.Data) (engine.Prediction, error) {
	return m.file.Predict(ctx, x)
}

// Save writes the model to a file in kernellab's format. It replaces only a model,
// and if it fails, an earlier file stays as it was.
func (m *Model) Save(name string) error {
	data, err := m.file.Encode()
	if err != nil {
		return err
	}
	return files.Target{Name: name, Kind: files.Model()}.Write(files.Local{}, data)
}

// Write is [Model.Save] to a writer.
func (m *Model) Write(w io.Writer) error { return write(w, m.file.Encode) }

// WriteLIBSVM writes the model for svm-predict, or says why LIBSVM cannot hold it.
func (m *Model) WriteLIBSVM(w io.Writer) error { return write(w, m.file.EncodeLIBSVM) }

func write(w io.Writer, encode func() ([]byte, error)) error {
	data, err := encode()
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
