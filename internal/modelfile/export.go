package modelfile

import (
	"fmt"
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
	return map[string]string{"linear": "linear", "poly": "polynomial", "rbf": "rbf", "sigmoid": "sigmoid"}
}

// CheckLIBSVM says why svm-predict could not repeat the predictions of a model with these parts. It needs no fit.
func CheckLIBSVM(k engine.Kernel, classes []string, scaler datasets.Scaler, schema datasets.Schema) error {
	var reasons []error
	if kernelTypes()[k.Name()] == "" {
		reasons = append(reasons, advice.Newf("LIBSVM has no kernel %s, so choose one of %s", k, strings.Join(slices.Sorted(maps.Keys(kernelTypes())), ", ")))
	}
	if changes(scaler) && k.Name() != "linear" {
		reasons = append(reasons, advice.Newf("a LIBSVM model holds no scaling, and %s scaling folds only into a linear one, so fit with %s, after svm-scale if need be", scaler.Scaling, noScaling()))
	}
	if at := slices.IndexFunc(classes, notInteger); at >= 0 {
		reasons = append(reasons, advice.Newf("LIBSVM's labels are 32-bit whole numbers and %q is not one, so number the classes in the file", classes[at]))
	}
	if schema.Format == "libsvm" && schema.Dim() < schema.Width && k.Name() == "rbf" {
		reasons = append(reasons, advice.Newf("svm-predict would count the features that %s leaves out, so take them out of the file", advice.Setting{Name: "features"}))
	}
	if len(scaler.Fill) > 0 {
		reasons = append(reasons, advice.Newf("a LIBSVM model cannot fill gaps, so fit with %s", advice.Setting{Name: "missing", Value: "drop"}))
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

// EncodeLIBSVM returns m as a LIBSVM model that gives the same predictions on unscaled points.
// Every regression is written as an ε-SVR, whose function has the same form.
func (m *Model) EncodeLIBSVM() ([]byte, error) {
	svm := m.SVM
	if err := CheckLIBSVM(svm.Kernel, svm.Classes, m.Scaler, m.Schema); err != nil {
		return nil, err
	}
	if err := svm.Validate(); err != nil {
		return nil, err
	}
	folded := svm.Clone()
	folded.Support, folded.Bias = m.unscaled()
	if folded.Validate() != nil {
		return nil, advice.Newf("folding the scaling into the model overflows: scale the file itself, and fit with %s", noScaling())
	}
	support, out := folded.Support, libsvmHeader(svm, folded)
	coordinates := m.coordinates()
	indices := slices.Sorted(maps.Keys(coordinates))
	for i := range support.Len() {
		for row := range coefficientRows(svm) {
			out = fmt.Appendf(out, "%v ", 0+theirSign(svm)*svm.Coef[row*support.Len()+i])
		}
		if m.Schema.ZeroBased && (indices[0] > 0 || support.Row(i)[coordinates[0]] == 0) {
			out = append(out, "0:0 "...) // the only sign, to a reader, of where the indices start
		}
		for _, index := range indices {
			if v := support.Row(i)[coordinates[index]]; v != 0 {
				out = fmt.Appendf(out, "%d:%v ", index, v)
			}
		}
		out = append(out, '\n')
	}
	return out, nil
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

// unscaled folds the scaling into a linear model, since s·(x − o)/d = (s/d)·x − (s/d)·o.
func (m *Model) unscaled() (support datasets.Points, bias []float64) {
	support, bias = m.SVM.Support, slices.Clone(m.SVM.Bias)
	if !changes(m.Scaler) {
		return support, bias
	}
	support.Values = slices.Clone(support.Values)
	atOffset := make([]float64, support.Len())
	for i := range atOffset {
		floats.Div(support.Row(i), m.Scaler.Divisor)
		atOffset[i] = floats.Dot(support.Row(i), m.Scaler.Offset)
	}
	pair, classes := 0, coefficientRows(m.SVM)+1
	for a := range classes {
		for b := a + 1; b < classes; b++ {
			coef, _ := m.SVM.Pair(a, b)
			bias[pair] -= floats.Dot(coef, atOffset)
			pair++
		}
	}
	return support, bias
}

// coordinates gives the coordinate of each LIBSVM index. A LIBSVM file keeps its own indices.
func (m *Model) coordinates() map[int]int {
	coordinates := map[int]int{}
	for j := range m.SVM.Support.Dim {
		index := j + 1
		if m.Schema.Format == "libsvm" {
			index = m.Schema.Fields[j].Position
		}
		if m.Schema.ZeroBased {
			index--
		}
		coordinates[index] = j
	}
	return coordinates
}
