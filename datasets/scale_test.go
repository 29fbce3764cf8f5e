package datasets_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"kernellab/datasets"
)

func TestScalingAtAnyMagnitude(t *testing.T) {
	z := math.Sqrt(1.5)
	for _, values := range [][]float64{{1, 2, 3}, {1700000000, 1700000001, 1700000002}, {-1e308, 0, 1e308}, {1e-300, 2e-300, 3e-300}} {
		p := datasets.Points{Dim: 1, Values: values}
		for i, got := range datasets.NewScaler(datasets.Standard, p).Apply(p).Values {
			if !(math.Abs(got-z*float64(i-1)) < 1e-14) {
				t.Errorf("%v: value %d is standardised to %v", values, i, got)
			}
		}
		for _, got := range datasets.NewScaler(datasets.MinMax, p).Apply(p).Values {
			equal(t, "near the unit range", got >= 0 && got < 2, true)
		}
	}
	scaler := datasets.NewScaler(datasets.MinMax, datasets.Points{Dim: 1, Values: []float64{2, 2.5}})
	equal(t, "new points", scaler.Apply(datasets.Points{Dim: 1, Values: []float64{2, 2.5, 3, 1e308}}).Values,
		[]float64{0, 1, 2, math.MaxFloat64})
}

func TestAConstantColumnBecomesZero(t *testing.T) {
	p := read(t, fixture(t, "constant.csv"), options{}).Points()
	for _, scaling := range []datasets.Scaling{datasets.Standard, datasets.MinMax} {
		scaler := datasets.NewScaler(scaling, p)
		equal(t, "divisor", scaler.Divisor[0], 1)
		for i := range p.Len() {
			equal(t, "value", scaler.Apply(p).Row(i)[0], 0)
		}
	}
	equal(t, "the original", p.Values[0], 0.1)
	equal(t, "identity", datasets.NewScaler(datasets.NoScaling, p).Apply(p), p)
}

func TestScalingIgnoresRowOrder(t *testing.T) {
	p := generate(t, "normal", datasets.Recipe{N: 500, Dim: 4}).Points()
	shuffled := p.Select(rand.New(rand.NewPCG(1, 2)).Perm(p.Len()))
	equal(t, "scaler", datasets.NewScaler(datasets.Standard, shuffled), datasets.NewScaler(datasets.Standard, p))
}

func TestAScalerThatCannotApplySaysSo(t *testing.T) {
	p := datasets.Points{Dim: 2, Values: []float64{1, 2, 3, 4}}
	for cause, scaler := range map[string]datasets.Scaler{
		`no scaling "zscore"`:  datasets.NewScaler("zscore", p),
		"fitted to 1 feature,": datasets.NewScaler(datasets.Standard, datasets.Points{Dim: 1, Values: p.Values}),
		"fitted to 4 features": datasets.NewScaler(datasets.MinMax, datasets.Points{Dim: 4, Values: p.Values}),
		"0 divisors":           {Offset: []float64{0, 0}},
	} {
		_, err := scaler.Transform(p)
		refused(t, err, cause)
		equal(t, "what Apply gives", fmt.Sprint(scaler.Apply(p)), "{2 [NaN NaN NaN NaN]}")
	}
}

func TestAColumnThatIsConstantUpToRounding(t *testing.T) {
	for _, scaling := range []datasets.Scaling{datasets.Standard, datasets.MinMax} {
		equal(t, "total", datasets.NewScaler(scaling, read(t, fixture(t, "near-constant.csv"), options{}).Points()).Divisor[1], 1)
		for values, constant := range map[[2]float64]bool{
			{0.999999999999999, 1.00000000000001}: true, {-3e-20, -3.0000000000000003e-20}: true,
			{1, 1.000000000001}: false, {1.7e15, 1.7e15 + 4}: false, {0, 1e-17}: false,
		} {
			equal(t, fmt.Sprint(values), datasets.NewScaler(scaling, datasets.Points{Dim: 1, Values: values[:]}).Divisor[0] == 1, constant)
		}
	}
}
