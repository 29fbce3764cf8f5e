// Package modelfile reads and writes fitted models: in kernellab's own JSON format, and in LIBSVM's.
package modelfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kernellab/datasets"
	"kernellab/engine"
)

// Model is a fitted machine together with the way from a file's columns to its points.
type Model struct {
	SVM    *engine.Model
	Scaler datasets.Scaler
	Schema datasets.Schema

	limits     datasets.Limits
	descending bool // two classes with the larger first, as svm-train may list them
}

// maxClasses bounds the work on the pairs of classes. It is above the limit for data, as svm-train has none.
const maxClasses = 1000

// Read reads a model in either format. Zero limits stand for the same defaults as for data.
func Read(r io.Reader, limits datasets.Limits) (*Model, error) {
	limits = withDefaults(limits)
	raw, err := io.ReadAll(io.LimitReader(r, limits.Bytes+1))
	if err != nil {
		return nil, err
	}
	if int64(len(raw)) > limits.Bytes {
		return nil, fmt.Errorf("the model passes the limit of %d bytes", limits.Bytes)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw)
	if err != nil {
		return nil, damaged(err)
	}
	var m *Model
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, errors.New("the model file is empty")
	case start[0] == '{':
		m, err = decode(text)
	case bytes.HasPrefix(start, []byte("svm_type")):
		m, err = decodeLIBSVM(string(text), limits)
	case bytes.HasPrefix(start, []byte("solver_type")):
		return nil, errors.New("this model is LIBLINEAR's, which kernellab does not read: train with svm-train -t 0")
	default:
		return nil, errNoModel
	}
	if err != nil {
		return nil, err
	}
	m.limits = limits
	return m, m.checkSize(dimOf(m.SVM.SupportData()))
}

var errNoModel = errors.New("this is not a model from kernellab fit --save or from svm-train")

func damaged(cause error) error { return fmt.Errorf("the model is damaged: %w", cause) }

func withDefaults(l datasets.Limits) datasets.Limits {
	l.Bytes, l.Columns, l.Cells = cmp.Or(l.Bytes, 1<<30), cmp.Or(l.Columns, 100_000), cmp.Or(l.Cells, 100_000_000)
	return l
}

// checkSize refuses a model that would take too much memory with dim features.
func (m *Model) checkSize(dim int) error {
	if m.SVM.Objects != nil {
		return checkSparseDim(dim, withDefaults(m.limits))
	}
	vectors := m.SVM.Support.Len()
	if spec := m.SVM.Kernel.String(); spec == "linear" || spec == "dot" {
		vectors = max(vectors, len(m.SVM.Bias)) // a linear model keeps a weight vector for each pair
	}
	return checkCells(vectors, dim, withDefaults(m.limits))
}

// sparseFeatures is how many times as many features as columns sparse points may have, as in data.
const sparseFeatures = 50

func checkSparseDim(dim int, limits datasets.Limits) error {
	if limit := min(sparseFeatures*limits.Columns, math.MaxInt32); dim > limit {
		return fmt.Errorf("index %d passes the limit of %d features", dim, limit)
	}
	return nil
}

func checkCells(vectors, dim int, limits datasets.Limits) error {
	if vectors > limits.Cells/dim {
		return fmt.Errorf("the model's %d vectors of %d features pass the limit of %d values", vectors, dim, limits.Cells)
	}
	return nil
}

// Predict applies the model to points as m.Schema.Opened() reads them, before scaling. With two classes,
// a positive decision value means the later one in sorted order.
func (m *Model) Predict(ctx context.Context, x datasets.Data) (engine.Prediction, error) {
	svm, x, err := m.prepare(x)
	if err != nil {
		return engine.Prediction{}, err
	}
	p, err := svm.PredictData(ctx, x)
	if m.descending {
		for i, f := range p.Decision {
			p.Decision[i] = -f
		}
	}
	return p, err
}

// Evaluate is Predict for labelled points, whose classes start with the model's.
func (m *Model) Evaluate(ctx context.Context, s datasets.Set) (*engine.Evaluation, error) {
	svm, x, err := m.prepare(s.Data())
	if err != nil {
		return nil, err
	}
	return svm.Evaluate(ctx, s.WithData(x))
}

// Std is Predict for a Gaussian process's standard deviation.
func (m *Model) Std(ctx context.Context, x datasets.Data) ([]float64, error) {
	svm, x, err := m.prepare(x)
	if err != nil {
		return nil, err
	}
	return svm.Std(ctx, x)
}

// prepare returns x scaled, and an SVM with as many features as x has.
func (m *Model) prepare(x datasets.Data) (*engine.Model, datasets.Data, error) {
	svm, scaler := m.SVM, m.Scaler
	if x == nil || x.Len() == 0 {
		return svm, datasets.Points{}, nil
	}
	if dim, known := dimOf(x), dimOf(svm.SupportData()); dim != known && min(dim, known) > 0 {
		if !m.Schema.Opened().Open || dim < known {
			return nil, x, fmt.Errorf("the model takes %d features, not %d", known, dim)
		}
		if err := m.checkSize(dim); err != nil {
			return nil, x, err
		}
		svm, scaler = widened(svm, dim), widenedScaler(scaler, dim)
	}
	x, err := scaler.TransformData(x, m.limits)
	return svm, x, err
}

// widened pads the support vectors with the zeros that a sparse file leaves out.
func widened(m *engine.Model, dim int) *engine.Model {
	wide := m.Clone()
	wide.Waves = widenedWaves(m.Waves, dim)
	if sparse, ok := m.Objects.(datasets.Sparse); ok {
		if sparse.Base != nil {
			sparse.Base = slices.Concat(sparse.Base, make([]float64, dim-sparse.Dim))
		}
		sparse.Dim = dim
		wide.Objects = sparse
		return wide
	}
	support := datasets.Points{Dim: dim, Values: make([]float64, dim*m.Support.Len())}
	for i := range m.Support.Len() {
		copy(support.Row(i), m.Support.Row(i))
	}
	wide.Support = support
	return wide
}

// widenedScaler leaves the further coordinates as they are, as it would have if they had been columns of zeros.
func widenedScaler(s datasets.Scaler, dim int) datasets.Scaler {
	pad := func(values []float64, v float64) []float64 {
		if len(values) == 0 {
			return nil
		}
		return slices.Concat(values, slices.Repeat([]float64{v}, dim-len(values)))
	}
	s.Offset, s.Divisor, s.Fill = pad(s.Offset, 0), pad(s.Divisor, 1), pad(s.Fill, 0)
	return s
}

// validate checks a model that came from a file.
func validate(m *engine.Model) error {
	if len(m.Classes) > maxClasses {
		return fmt.Errorf("the model's %d classes pass the limit of %d", len(m.Classes), maxClasses)
	}
	seen := map[string]bool{}
	for _, class := range m.Classes {
		if class == "" || seen[class] {
			return damaged(fmt.Errorf("the class %.40q is empty or listed twice", class))
		}
		seen[class] = true
	}
	if err := m.Validate(); err != nil {
		return damaged(err)
	}
	return nil
}
