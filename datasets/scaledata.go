package datasets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
)

// FitScaler fits a scaling to any kind of data. Indicators stay 0 and 1: standardised, a rare
// category would weigh more than any measurement. Sparse points give the scaler that their
// dense form would. Data without coordinates takes no scaling but [NoScaling].
//
// With fill, it first learns the median of each coordinate of dense points as the value for gaps,
// and fits the scaling to the filled points. Without fill, it refuses gaps.
func (s Set) FitScaler(scaling Scaling, fill bool) (Scaler, error) {
	scaler, err := fitScaler(scaling, fill, s.Data())
	for j := range min(len(s.Indicators), len(scaler.Offset)) {
		if s.Indicators[j] {
			scaler.Offset[j], scaler.Divisor[j] = 0, 1
		}
	}
	return scaler, err
}

func fitScaler(scaling Scaling, fill bool, d Data) (Scaler, error) {
	if p, dense := d.(Points); dense {
		return fitDenseScaler(scaling, fill, p)
	}
	if err := scaling.Check(); err != nil {
		return Scaler{}, err
	}
	if scaling != Standard && scaling != MinMax {
		return Scaler{Scaling: scaling}, nil
	}
	sparse, ok := d.(Sparse)
	if !ok {
		return Scaler{}, noCoordinates()
	}
	return sparse.fitScaler(scaling), nil
}

func noCoordinates() error {
	return advice.Newf("texts and kernel matrices have no coordinates to scale: use %s",
		advice.Setting{Name: "scale", Value: string(NoScaling)})
}

func (s Sparse) fitScaler(scaling Scaling) Scaler {
	scaler := Scaler{Scaling: scaling}
	if s.Len() == 0 {
		return scaler
	}
	// A counting sort puts the values of each column side by side.
	next := make([]int, s.Dim+1)
	for _, j := range s.Indices {
		next[j+1]++
	}
	for j := range s.Dim {
		next[j+1] += next[j]
	}
	columns := make([]float64, len(s.Values))
	for k, j := range s.Indices {
		columns[next[j]] = s.Values[k]
		next[j]++
	}
	scaler.Offset, scaler.Divisor = make([]float64, s.Dim), make([]float64, s.Dim)
	start := 0
	for j, end := range next[:s.Dim] {
		scaler.Offset[j], scaler.Divisor[j] = scaling.fit(columns[start:end], s.Len()-(end-start))
		start = end
	}
	for j, base := range s.Base {
		scaler.Offset[j] += base
	}
	return scaler
}

// TransformData is [Scaler.Transform] for any kind of data. Sparse points stay sparse:
// where the scaling moves zero, they get a Base.
func (s Scaler) TransformData(d Data, limits Limits) (Data, error) {
	switch d := d.(type) {
	case Points:
		return s.Transform(d)
	case Sparse:
		return s.transformSparse(d, limits)
	}
	if len(s.Offset) > 0 {
		return nil, noCoordinates()
	}
	return d, s.Scaling.Check()
}

// TransformCopy is [Scaler.TransformData] for data that nothing else refers to, such as a fold's rows. It may overwrite it.
func (s Scaler) TransformCopy(d Data, limits Limits) (Data, error) {
	p, dense := d.(Points)
	if !dense || len(s.Offset) == 0 || s.Check(p.Dim) != nil {
		return s.TransformData(d, limits)
	}
	p = p.filled(s.Fill)
	s.scaleInto(p, p)
	return p, nil
}

// farthestBase bounds a coordinate of a Base, which rounding would otherwise let swamp the values.
// Zero moves further only in a column that has almost no zeros, so that column is stored in full.
const farthestBase = 16

func (s Scaler) transformSparse(x Sparse, limits Limits) (Data, error) {
	if err := s.Check(x.Dim); err != nil {
		return nil, err
	}
	if len(s.Offset) == 0 {
		return x, nil
	}
	offset, base := slices.Clone(s.Offset), make([]float64, x.Dim)
	if x.Base != nil {
		floats.Sub(offset, x.Base)
	}
	var full []int32
	for j := range base {
		base[j] = scaled(0, offset[j], s.Divisor[j])
		if math.Abs(base[j]) > farthestBase {
			base[j], full = 0, append(full, int32(j))
		} else {
			offset[j] = 0
		}
	}
	if !limits.filled().HoldsDense(x.Len(), len(full)) {
		return nil, advice.Newf("%s scaling would turn the zeros of %d features into other values, "+
			"which is too many to store for %d points: use %s",
			s.Scaling, len(full), x.Len(), advice.Setting{Name: "scale", Value: string(NoScaling)})
	}
	x = x.storing(full)
	for k, j := range x.Indices {
		x.Values[k] = scaled(x.Values[k], offset[j], s.Divisor[j])
	}
	x.Base = nil
	if slices.ContainsFunc(base, func(v float64) bool { return v != 0 }) {
		x.Base = base
	}
	return x, nil
}

// storing returns s with values of its own, and with an entry for each of the rising columns in every row.
func (s Sparse) storing(columns []int32) Sparse {
	if columns == nil {
		s.Values = slices.Clone(s.Values)
		return s
	}
	wide := Sparse{Dim: s.Dim, Base: s.Base, Starts: make([]int, 1, len(s.Starts))}
	for i := range s.Len() {
		indices, values := s.Row(i)
		for _, j := range columns {
			at, present := slices.BinarySearch(indices, j)
			if !present {
				wide.Indices = append(append(wide.Indices, indices[:at]...), j)
				wide.Values = append(append(wide.Values, values[:at]...), 0)
				indices, values = indices[at:], values[at:]
			}
		}
		wide.Indices = append(wide.Indices, indices...)
		wide.Values = append(wide.Values, values...)
		wide.Starts = append(wide.Starts, len(wide.Values))
	}
	return wide
}
