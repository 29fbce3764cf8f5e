package modelfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
)

// vectors is the support vectors of a LIBSVM model. They stay sparse until their size is known.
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
		if all.top > limits.Columns {
			return nil, fmt.Errorf("line %d: index %d passes the limit of %d features", line, all.top, limits.Columns)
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

// fill gives svm, which has its classes, the support vectors and their coefficients.
func (all *vectors) fill(svm *engine.Model, limits datasets.Limits) error {
	n, dim := len(all.rows), all.top-all.base+1
	if err := checkCells(n, dim, limits); err != nil {
		return err
	}
	svm.Support = datasets.Points{Dim: dim, Values: make([]float64, n*dim)}
	svm.Coef = make([]float64, n*coefficientRows(svm))
	for i, v := range all.rows {
		for row, c := range v.coef {
			svm.Coef[row*n+i] = theirSign(svm) * c
		}
		for _, e := range v.entries {
			svm.Support.Row(i)[e.index-all.base] = e.value
		}
	}
	return nil
}
