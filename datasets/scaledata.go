package datasets

import (
	"slices"

	"kernellab/advice"
)

// FitDataScaler is [FitScaler] for any kind of data. Sparse points give the scaler that their
// dense form would. Data without coordinates takes no scaling but [NoScaling].
func FitDataScaler(scaling Scaling, fill bool, d Data) (Scaler, error) {
	if p, dense := d.(Points); dense {
		return FitScaler(scaling, fill, p)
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
	return advice.Newf("texts and kernel matrices have no coordinates to scale: use %s", advice.Setting{Name: "scale", Value: string(NoScaling)})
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
	return scaler
}

// TransformData is [Scaler.Transform] for any kind of data. Sparse points stay sparse where zero
// stays zero, as when [MinMax] scales counts. Otherwise they become dense, or are refused if that would pass the limits.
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

func (s Scaler) transformSparse(x Sparse, limits Limits) (Data, error) {
	if err := s.Check(x.Dim); err != nil {
		return nil, err
	}
	if len(s.Offset) == 0 {
		return x, nil
	}
	if slices.ContainsFunc(s.Offset, func(offset float64) bool { return offset != 0 }) {
		if !limits.filled().HoldsDense(x.Len(), x.Dim) {
			return nil, advice.Newf("%s scaling would turn the zeros into other values, and %d points of %d features are too many to store that way: use %s, or %s if no value is negative",
				s.Scaling, x.Len(), x.Dim, advice.Setting{Name: "scale", Value: string(NoScaling)}, advice.Setting{Name: "scale", Value: string(MinMax)})
		}
		return s.Apply(x.Dense()), nil
	}
	x.Values = slices.Clone(x.Values)
	for k, j := range x.Indices {
		x.Values[k] = scaled(x.Values[k], 0, s.Divisor[j])
	}
	return x, nil
}
