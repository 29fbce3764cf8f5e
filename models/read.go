package models

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kernellab/datasets"
	"kernellab/engine"
)

// maxClasses bounds the work on the pairs of classes. It is above the limit for data, as svm-train has none.
const maxClasses = 1000

// Read reads a model in either format.
func Read(r io.Reader) (*Model, error) { return ReadWithin(r, datasets.Limits{}) }

// ReadWithin is [Read] with other limits than the defaults for data.
func ReadWithin(r io.Reader, limits datasets.Limits) (*Model, error) {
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
	return m, m.checkSize(dimOf(m.fitted.Support))
}

var errNoModel = errors.New("this is not a model from kernellab fit --save or from svm-train")

func damaged(cause error) error { return fmt.Errorf("the model is damaged: %w", cause) }

func withDefaults(l datasets.Limits) datasets.Limits {
	l.Bytes, l.Columns, l.Cells = cmp.Or(l.Bytes, 1<<30), cmp.Or(l.Columns, 100_000), cmp.Or(l.Cells, 100_000_000)
	return l
}

// checkSize refuses a model that would take too much memory with dim features.
func (m *Model) checkSize(dim int) error {
	if m.fitted.Support.Kind() != datasets.KindPoints {
		return checkSparseDim(dim, withDefaults(m.limits))
	}
	vectors := m.fitted.Support.Len()
	if spec := m.fitted.Kernel.String(); spec == "linear" || spec == "dot" {
		vectors = max(vectors, len(m.fitted.Bias)) // a linear model keeps a weight vector for each pair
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
