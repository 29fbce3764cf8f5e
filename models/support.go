package models

import (
	"errors"
	"fmt"
	"slices"

	"kernellab/datasets"
)

// support is the support vectors in a file. One of its lists is present. All but the first are from version 2.
type support struct {
	Dense   [][]float64    `json:"support_vectors,omitzero"`
	Sparse  []sparseVector `json:"sparse_vectors,omitzero"`
	Base    []float64      `json:"sparse_base,omitzero"`
	Texts   []string       `json:"support_texts,omitzero"`
	Columns []int          `json:"support_columns,omitzero"` // of a precomputed matrix, from 0
}

// sparseVector has rising coordinates, from 0.
type sparseVector struct {
	Indices []int32   `json:"indices"`
	Values  []float64 `json:"values"`
}

func newSupport(data datasets.Data) (s support) {
	switch data := data.(type) {
	case datasets.Points:
		s.Dense = split(data.Values, data.Len())
	case datasets.Sparse:
		s.Sparse, s.Base = make([]sparseVector, data.Len()), data.Base
		for i := range s.Sparse {
			s.Sparse[i].Indices, s.Sparse[i].Values = data.Row(i)
		}
	case datasets.Texts:
		s.Texts = append([]string{}, data...)
	case datasets.Matrix:
		s.Columns = append([]int{}, data.Columns...)
	}
	return s
}

func (s support) len() int { return len(s.Dense) + len(s.Sparse) + len(s.Texts) + len(s.Columns) }

// check covers what the data's own checks cannot see.
func (s support) check(schema datasets.Schema) error {
	dim := schema.Dim()
	switch {
	case (s.Texts != nil) != (schema.Kind == datasets.KindTexts), (s.Columns != nil) != (schema.Kind == datasets.KindMatrix),
		s.len() != max(len(s.Dense), len(s.Sparse), len(s.Texts), len(s.Columns)), s.Base != nil && s.Sparse == nil:
		return errors.New("the support vectors are not of the kind of its columns")
	case slices.ContainsFunc(s.Dense, func(row []float64) bool { return len(row) != dim }):
		return fmt.Errorf("a support vector does not have the %d features of its columns", dim)
	case slices.ContainsFunc(s.Sparse, func(v sparseVector) bool { return len(v.Indices) != len(v.Values) }):
		return errors.New("a support vector does not have a value for each index")
	case slices.ContainsFunc(s.Columns, func(column int) bool { return column < 0 || column >= dim }):
		return fmt.Errorf("a support vector is not one of the %d training objects", dim)
	}
	return nil
}

func (s support) data(dim int) datasets.Data {
	switch {
	case s.Texts != nil:
		return datasets.Texts(s.Texts)
	case s.Columns != nil:
		return trainingObjects(s.Columns)
	case s.Sparse == nil:
		return datasets.Points{Dim: dim, Values: slices.Concat(s.Dense...)}
	}
	x := datasets.Sparse{Dim: dim, Base: s.Base, Starts: []int{0}}
	for _, v := range s.Sparse {
		x.Indices, x.Values = append(x.Indices, v.Indices...), append(x.Values, v.Values...)
		x.Starts = append(x.Starts, len(x.Values))
	}
	return x
}

// trainingObjects returns objects of a precomputed matrix without their values, which the rows to predict supply.
func trainingObjects(columns []int) datasets.Matrix {
	return datasets.Matrix{Rows: make([][]float64, len(columns)), Columns: columns}
}

// dimOf returns the number of coordinates, which is zero for texts and matrices.
func dimOf(data datasets.Data) int { return datasets.Set{X: data}.Dim() }
