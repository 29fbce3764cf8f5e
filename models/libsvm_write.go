package models

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
)

// kernelTypes gives LIBSVM's name for each of the kernels that it has.
func kernelTypes() map[string]string {
	return map[string]string{"linear": "linear", "poly": "polynomial", "rbf": "rbf", "sigmoid": "sigmoid", "precomputed": "precomputed"}
}

// CheckLIBSVM says why svm-predict could not repeat the predictions of a model with these parts. It needs no fit.
func CheckLIBSVM(k engine.Kernel, classes []string, scaler datasets.Scaler, schema datasets.Schema) error {
	var reasons []error
	if schema.Kind == datasets.KindTexts {
		return errors.New("LIBSVM has no kernel on text")
	}
	if kernelTypes()[k.Name()] == "" {
		suited := slices.DeleteFunc(slices.Sorted(maps.Keys(kernelTypes())), func(name string) bool {
			return (name == "precomputed") != (schema.Kind == datasets.KindMatrix)
		})
		reasons = append(reasons, advice.Newf("LIBSVM has no kernel %s, so choose one of %s", k, strings.Join(suited, ", ")))
	}
	if changes(scaler) && k.Name() != "linear" {
		reasons = append(reasons, advice.Newf("a LIBSVM model holds no scaling, and %s scaling folds only into a linear one, "+
			"so fit with %s, after svm-scale if need be", scaler.Scaling, noScaling()))
	}
	if at := slices.IndexFunc(classes, notInteger); at >= 0 {
		reasons = append(reasons, advice.Newf("LIBSVM's labels are 32-bit whole numbers and %q is not one, so number the classes in the file",
			classes[at]))
	}
	if schema.Format == "libsvm" && schema.Dim() < schema.Width && k.Name() == "rbf" {
		reasons = append(reasons, advice.Newf("svm-predict would count the features that %s leaves out, so take them out of the file",
			advice.Setting{Name: "features"}))
	}
	if reasons == nil {
		return nil
	}
	all := reasons[0]
	for _, reason := range reasons[1:] {
		all = advice.Newf("%w; %w", all, reason)
	}
	return all
}

func noScaling() advice.Setting {
	return advice.Setting{Name: "scale", Value: string(datasets.NoScaling)}
}

func changes(s datasets.Scaler) bool {
	return slices.ContainsFunc(s.Offset, func(v float64) bool { return v != 0 }) ||
		slices.ContainsFunc(s.Divisor, func(v float64) bool { return v != 1 })
}

func notInteger(class string) bool {
	_, err := strconv.ParseInt(class, 10, 32)
	return err != nil
}

// WriteLIBSVM writes m as a LIBSVM model that gives the same predictions on unscaled points.
// Every regression is written as an ε-SVR, whose function has the same form.
func (m *Model) WriteLIBSVM(w io.Writer) error {
	fitted := m.fitted
	if err := cmp.Or(CheckLIBSVMApprox(fitted.Approx, len(fitted.Classes)),
		CheckLIBSVM(fitted.Kernel, fitted.Classes, m.scaler, m.schema)); err != nil {
		return err
	}
	if err := fitted.Validate(); err != nil {
		return err
	}
	folded := m.unscaled()
	if folded.Validate() != nil {
		return advice.Newf("folding the scaling into the model overflows: scale the file itself, and fit with %s", noScaling())
	}
	out, n, entries := libsvmHeader(fitted, folded), folded.Support.Len(), m.entries(folded.Support)
	for i := range n {
		for row := range coefficientRows(fitted) {
			out = fmt.Appendf(out, "%v ", 0+theirSign(fitted)*folded.Coef[row*n+i])
		}
		for _, e := range entries(i) {
			out = fmt.Appendf(out, "%d:%v ", e.index, e.value)
		}
		out = append(out, '\n')
	}
	_, err := w.Write(out)
	return err
}

// entries returns a function that gives support vector i as LIBSVM writes it.
func (m *Model) entries(support datasets.Data) func(i int) []entry {
	if matrix, ok := support.(datasets.Matrix); ok {
		return func(i int) []entry { return []entry{{0, float64(matrix.Columns[i] + 1)}} }
	}
	x, _ := support.(datasets.Sparse)
	indexOf := m.schema.Indices()
	return func(i int) (entries []entry) {
		coordinates, values := x.Row(i)
		for k, j := range coordinates {
			entries = append(entries, entry{indexOf[j], values[k]})
		}
		slices.SortFunc(entries, func(a, b entry) int { return a.index - b.index })
		if m.schema.ZeroBased && (entries == nil || entries[0].index > 0) {
			entries = slices.Insert(entries, 0, entry{}) // the only sign, to a reader, of where the indices start
		}
		return entries
	}
}

// theirSign is LIBSVM's decision value divided by ours.
func theirSign(m *engine.Model) float64 {
	if m.Machine.Task() == engine.Classification {
		return -1
	}
	return 1
}

func libsvmHeader(scaled, folded *engine.Model) []byte {
	task, rho := scaled.Machine.Task(), slices.Clone(folded.Bias)
	if task != engine.Regression {
		floats.Sub(rho, tieShift(scaled, folded))
	}
	floats.Scale(-theirSign(scaled), rho)
	kind := map[engine.Task]string{engine.Classification: "c_svc", engine.Regression: "epsilon_svr", engine.Novelty: "one_class"}[task]
	out := fmt.Appendf(nil, "svm_type %s\nkernel_type %s\n", kind, kernelTypes()[folded.Kernel.Name()])
	for _, p := range folded.Kernel.Params() {
		out = fmt.Appendf(out, "%s %v\n", p.Name, p.Value)
	}
	out = fmt.Appendf(out, "nr_class %d\ntotal_sv %d\nrho %s\n", coefficientRows(folded)+1, folded.Support.Len(), words(rho))
	if task != engine.Classification {
		return append(out, "SV\n"...)
	}
	out = fmt.Appendf(out, "label %s\n", strings.Join(folded.Classes, " "))
	if folded.Platt != nil {
		var a, b []float64
		for _, l := range folded.Platt {
			a, b = append(a, 0-l.Slope), append(b, l.Offset)
		}
		out = fmt.Appendf(out, "probA %s\nprobB %s\n", words(a), words(b))
	}
	return fmt.Appendf(out, "nr_sv %s\nSV\n", words(folded.Counts))
}

func words[T int | float64](list []T) string { return strings.Trim(fmt.Sprint(list), "[]") }

// tieShift is how far each bias must move. The engine votes for a pair's earlier class at a tie, and LIBSVM,
// whose decision value is the negative of ours, for the later. Moving by the tie's width makes either follow the other.
func tieShift(scaled, folded *engine.Model) []float64 {
	shift := scaled.Ties()
	for pair, tie := range folded.Ties() {
		shift[pair] = max(shift[pair], tie)
	}
	return shift
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

// unscaled returns the model with its points sparse, and with the scaling folded in, since s·(x − o)/d = (s/d)·x − (s/d)·o.
func (m *Model) unscaled() *engine.Model {
	folded := m.fitted.Clone()
	if points, dense := folded.Support.(datasets.Points); dense {
		folded.Support = datasets.NewSparse(points)
	}
	x, points := folded.Support.(datasets.Sparse)
	if !points {
		return folded
	}
	x = withoutBase(folded, x)
	folded.Support = x
	if !changes(m.scaler) {
		return folded
	}
	atOffset := make([]float64, x.Len())
	for i := range atOffset {
		coordinates, values := x.Row(i)
		for k, j := range coordinates {
			values[k] /= m.scaler.Divisor[j]
			atOffset[i] += values[k] * m.scaler.Offset[j]
		}
	}
	folded.Bias = slices.Clone(folded.Bias)
	pair, classes := 0, coefficientRows(folded)+1
	for a := range classes {
		for b := a + 1; b < classes; b++ {
			coef, _ := folded.Pair(a, b)
			folded.Bias[pair] -= floats.Dot(coef, atOffset)
			pair++
		}
	}
	return folded
}

// withoutBase returns a copy of a linear model's support vectors. Their base becomes one more vector of fitted,
// with the sum of the coefficients. An exact classifier's sum to zero, so it needs none.
func withoutBase(fitted *engine.Model, x datasets.Sparse) datasets.Sparse {
	base := datasets.NewSparse(datasets.Points{Dim: x.Dim, Values: x.Base})
	x.Base, x.Values = nil, slices.Clone(x.Values)
	if base.Len() == 0 || fitted.Machine.Task() == engine.Classification && fitted.Approx == "" {
		return x
	}
	x.Indices, x.Values = slices.Concat(x.Indices, base.Indices), append(x.Values, base.Values...)
	x.Starts = append(slices.Clip(x.Starts), len(x.Values))
	fitted.Coef = append(slices.Clip(fitted.Coef), floats.Sum(fitted.Coef))
	if fitted.Counts != nil {
		fitted.Counts = []int{0, x.Len()}
	}
	return x
}
