package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"kernellab/datasets"
)

// Model is a fitted machine. A classifier has one decision function f(x) = Σ αᵢyᵢk(xᵢ, x) + b for each pair of
// classes, with y = +1 for the later of the two. Pairs run (0,1), (0,2), …, (1,2), ….
// Any other machine has the one function f(x) = Σ Coefᵢ·k(xᵢ, x) + b, which counts as the pair (0,1). For
// regression there are no Classes or Counts. A one-class model has the classes −1 (outliers) and 1 (inside).
// Do not change a model after its first prediction.
type Model struct {
	Kernel  Kernel // with every γ worked out
	Classes []string
	Support datasets.Data // the support vectors, a class after another
	Counts  []int         // how many belong to each class
	// Coef holds αᵢyᵢ in len(Classes)−1 rows of one value for each support vector. A vector of
	// class a has its value against class b in row b if b < a, else in row b−1, as in LIBSVM.
	Coef []float64
	Bias []float64 // one for each pair
	// Platt turns each pair's f into a probability. It is nil unless the model is [Model.Calibrated].
	Platt []Logistic
	// Likeliest says that the class is the one with the highest probability, and not the one with most votes.
	Likeliest bool

	Machine     Machine
	Params      []Param // the machine's, where it is no classifier and they are known
	TargetScale float64 // the standard deviation of the target, for ridge and Gaussian processes
	// Widening, unless it is zero, multiplies a Gaussian process's interval for a new target.
	Widening float64
	// Centre, unless it is nil, was taken off the support vectors of a linear regression. Bias makes up for that.
	Centre []float64

	// Approx is the method of a model that was fitted on explicit features. With Nyström's, the support
	// vectors are the centres, which all pairs share, so Coef has a row for each pair. With random features there are
	// no support vectors, and Layer holds the functions.
	Approx Method
	Layer  *Layer
	// Condensed is for a Gaussian process on explicit features.
	Condensed *Condensed

	prepared sync.Once
	invalid  error
	support  objects
	ties     []float64
	weights  []float64 // of a linear model: w for each pair
}

// Clone returns a model with the same fields, which may be set anew before its first prediction. It shares m's slices.
func (m *Model) Clone() *Model {
	return &Model{
		Kernel: m.Kernel, Classes: m.Classes, Support: m.Support, Counts: m.Counts, Coef: m.Coef, Bias: m.Bias,
		Platt: m.Platt, Likeliest: m.Likeliest, Centre: m.Centre, Widening: m.Widening,
		Machine: m.Machine, Params: m.Params, TargetScale: m.TargetScale, Approx: m.Approx, Layer: m.Layer, Condensed: m.Condensed,
	}
}

// Param returns the value with which one of the machine's parameters was fitted.
func (m *Model) Param(name string) (value float64, known bool) {
	for _, p := range m.Params {
		if p.Name == name {
			return p.Value, true
		}
	}
	return 0, false
}

// counts is Counts, with a regression laid out like two classes.
func (m *Model) counts() []int {
	if m.Machine.Task() == Regression {
		return []int{0, m.Support.Len()}
	}
	return m.Counts
}

// validateMachine checks the parts that differ between machines.
func (m *Model) validateMachine() error {
	_, hasLambda := m.Param(lambdaName)
	switch task := m.Machine.Task(); {
	case task == Regression && len(m.Classes)+len(m.Counts) > 0:
		return errors.New("a regression model has no classes")
	case task != Regression && (len(m.Classes) < 2 || len(m.Counts) != len(m.Classes)):
		return errors.New("a model needs two classes or more, and a count for each")
	case task == Novelty && len(m.Classes) != 2:
		return errors.New("a one-class model has the two classes −1 and 1")
	case m.Likeliest && m.Platt == nil, m.Centre != nil && len(m.Centre) != datasets.Set{X: m.Support}.Dim():
		return errors.New("the probabilities or the centre do not match the rest of the model")
	case m.Machine.Solution().HasProbability && m.Platt == nil:
		return errors.New("the model lacks the probabilities that its machine gives")
	case task != Classification && m.Platt != nil:
		return errors.New("only a classifier has probabilities")
	case m.Machine.Solution().HasStd && !(hasLambda && m.TargetScale > 0 && finite(m.TargetScale)):
		return errors.New("a Gaussian process needs its λ and the scale of its target")
	}
	_, err := Options{Machine: m.Machine, Params: m.Params}.values(nil)
	return err
}

// Validate reports what is wrong with a model that was put together by hand or read from a file.
func (m *Model) Validate() error {
	if m.Support == nil {
		return errNoPoints
	}
	if err := m.validateMachine(); err != nil {
		return err
	}
	support, err := objectsOf(m.Support)
	if err != nil {
		return err
	}
	if err := support.check(); err != nil {
		return err
	}
	classes, vectors := len(m.counts()), 0
	for _, n := range m.counts() {
		if n < 0 || n > support.Len() {
			return errors.New("a class has an impossible number of support vectors")
		}
		vectors += n
	}
	switch {
	case support.Kind().Compared() == datasets.KindPoints && support.dim() < 1, vectors != support.Len():
		return errors.New("the support vectors do not match their counts")
	case len(m.Coef) != m.coefRows()*vectors || len(m.Bias) != classes*(classes-1)/2:
		return errors.New("the coefficients do not match the support vectors and classes")
	case firstNotFinite(m.Coef) >= 0 || firstNotFinite(m.Bias) >= 0:
		return errors.New("the model holds a value that is not finite")
	case m.Platt != nil && (len(m.Platt) != len(m.Bias) ||
		slices.ContainsFunc(m.Platt, func(l Logistic) bool { return !finite(l.Slope + l.Offset) })):
		return errors.New("the model needs a finite probability curve for each pair of classes, or none")
	}
	if err := m.validateApprox(support); err != nil {
		return err
	}
	if err := m.Kernel.checkObjects(support); err != nil {
		return err
	}
	lengths := m.Kernel.Learned().Lengths
	if len(lengths) > support.dim() || slices.ContainsFunc(lengths, func(v float64) bool { return !(v > 0) }) {
		return errors.New("the lengths do not match the features")
	}
	if name := m.Kernel.openParam(); name != "" {
		return fmt.Errorf("the model's kernel %s has no value for %s", m.Kernel, name)
	}
	return nil
}

// Pair returns the decision function between classes a < b: for each support
// vector its αᵢyᵢ, which is zero outside the two classes, and the bias.
func (m *Model) Pair(a, b int) (coef []float64, bias float64) {
	n, first := m.Support.Len(), 0
	coef = make([]float64, n)
	if pair := pairIndex(a, b, len(m.counts())); m.Approx != "" {
		copy(coef, m.Coef[pair*n:])
		return coef, m.Bias[pair]
	}
	for class, count := range m.counts() {
		switch class {
		case a:
			copy(coef[first:first+count], m.Coef[(b-1)*n+first:])
		case b:
			copy(coef[first:first+count], m.Coef[a*n+first:])
		}
		first += count
	}
	return coef, m.Bias[pairIndex(a, b, len(m.counts()))]
}

func pairIndex(a, b, classes int) int { return a*(2*classes-a-1)/2 + b - a - 1 }

// pairOfRow returns the pair for which a row of Coef holds the values of a class's support vectors.
func pairOfRow(class, row, classes int) int {
	if row < class {
		return pairIndex(row, class, classes)
	}
	return pairIndex(class, row+1, classes)
}

func (m *Model) hasPair(a, b int) bool { return 0 <= a && a < b && b < len(m.counts()) }

// sparseWeights is how many weights a sparse linear model may keep, however few its non-zeros are.
const sparseWeights = 1 << 21

// prepare checks the model and works out what predictions need, once.
func (m *Model) prepare() error {
	m.prepared.Do(func() {
		m.invalid = m.Validate()
		if m.invalid != nil {
			return
		}
		m.support, m.invalid = objectsOf(m.Support)
		if m.invalid != nil {
			return
		}
		m.ties = m.findTies()
		points, ok := m.support.(vectors)
		if !ok || !m.Kernel.linear() || points.Len() == 0 {
			return
		}
		if points.Kind() == datasets.KindSparse && len(m.Bias)*points.dim() > max(sparseWeights, points.Bytes()) {
			return
		}
		for _, pair := range classPairs(len(m.counts())) {
			coef, _ := m.Pair(pair[0], pair[1])
			m.weights = append(m.weights, points.weightVector(coef)...)
		}
	})
	return m.invalid
}
