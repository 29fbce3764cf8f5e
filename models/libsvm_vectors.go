package models

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
)

// vectors is the support vectors of a LIBSVM model.
type vectors struct {
	rows      []vector
	base, top int // the index of the first coordinate, 0 or 1, and the highest index
}

type vector struct {
	coef    []float64
	entries []entry
}

type entry struct {
	index int
	value float64
}

// readVectors reads the text that follows the given line.
func readVectors(body string, line, coefficients int, limits datasets.Limits) (*vectors, error) {
	all := &vectors{base: 1, top: 1}
	for text := range strings.Lines(body) {
		line++
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		// LIBSVM ends each line with a space and a line break. Without either, a number may have lost digits.
		if strings.HasSuffix(text, words[len(words)-1]) {
			return nil, damaged(fmt.Errorf("it is cut short in line %d", line))
		}
		v, err := readVector(words, coefficients)
		if err != nil {
			return nil, damaged(fmt.Errorf("line %d: %w", line, err))
		}
		if len(v.entries) > 0 {
			all.base, all.top = min(all.base, v.entries[0].index), max(all.top, v.entries[len(v.entries)-1].index)
		}
		if err := checkSparseDim(all.top, limits); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		all.rows = append(all.rows, v)
	}
	return all, nil
}

func readVector(words []string, coefficients int) (v vector, err error) {
	if len(words) < coefficients {
		return v, errors.New("a coefficient is missing")
	}
	v.coef = make([]float64, coefficients)
	for i := range v.coef {
		if v.coef[i], err = asNumber(words[i]); err != nil {
			return v, err
		}
	}
	last := -1
	for _, word := range words[coefficients:] {
		indexText, valueText, _ := strings.Cut(word, ":")
		index, badIndex := strconv.Atoi(indexText)
		value, badValue := asNumber(valueText)
		if badIndex != nil || badValue != nil || index <= last {
			return v, fmt.Errorf("%.40q is not INDEX:VALUE with a rising index and a finite value", word)
		}
		v.entries, last = append(v.entries, entry{index, value}), index
	}
	return v, nil
}

// fill gives fitted, which has its kernel and classes, the support vectors and their coefficients. It returns the way to read files for it.
func (all *vectors) fill(fitted *engine.Model, limits datasets.Limits) (datasets.Schema, error) {
	n := len(all.rows)
	fitted.Coef = make([]float64, n*coefficientRows(fitted))
	for i, v := range all.rows {
		for row, c := range v.coef {
			fitted.Coef[row*n+i] = theirSign(fitted) * c
		}
	}
	if fitted.Kernel.Suits(datasets.KindMatrix) {
		return all.fillColumns(fitted, limits)
	}
	x := datasets.Sparse{Dim: all.top - all.base + 1, Starts: []int{0}}
	for _, v := range all.rows {
		for _, e := range v.entries {
			x.Indices, x.Values = append(x.Indices, int32(e.index-all.base)), append(x.Values, e.value)
		}
		x.Starts = append(x.Starts, len(x.Values))
	}
	if len(x.Values) > limits.Cells {
		return datasets.Schema{}, fmt.Errorf("the model passes the limit of %d values", limits.Cells)
	}
	var schema datasets.Schema
	if mostlyZeros := x.Dim >= 256 && 10*len(x.Values) <= n*x.Dim; mostlyZeros || x.Dim > limits.Columns {
		fitted.Support, schema = x, openSchema(datasets.KindSparse, x.Dim)
	} else if err := checkCells(n, x.Dim, limits); err != nil {
		return schema, err
	} else {
		fitted.Support, schema = x.Dense(), datasets.LIBSVMSchema(x.Dim)
	}
	schema.ZeroBased = all.base == 0
	return schema, nil
}

// fillColumns reads the vectors of a precomputed kernel, each of which is 0:SERIAL.
func (all *vectors) fillColumns(fitted *engine.Model, limits datasets.Limits) (datasets.Schema, error) {
	columns, width := make([]int, len(all.rows)), 1
	for i, v := range all.rows {
		if len(v.entries) != 1 || v.entries[0].index != 0 || v.entries[0].value < 1 || v.entries[0].value != math.Trunc(v.entries[0].value) {
			return datasets.Schema{}, damaged(fmt.Errorf("support vector %d is not 0: and a serial number, as a precomputed kernel needs", i+1))
		}
		if serial := v.entries[0].value; serial > float64(limits.Columns) {
			return datasets.Schema{}, fmt.Errorf("the serial number %g passes the limit of %d", serial, limits.Columns)
		}
		columns[i] = int(v.entries[0].value) - 1
		width = max(width, columns[i]+1)
	}
	fitted.Support = trainingObjects(columns)
	return openSchema(datasets.KindMatrix, width), nil
}

// openSchema is for a model that does not know how wide its training file was.
func openSchema(kind datasets.Kind, width int) datasets.Schema {
	return datasets.Schema{Format: "libsvm", Width: width, Label: datasets.Field{Name: "label"}, Open: true, Kind: kind}
}
