package models

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

// header holds the words after each key of a LIBSVM model, and the first mistake found in them.
type header struct {
	words map[string][]string
	err   error
}

// values reads the n values of a key. After a mistake they are zeros.
func values[T int | float64 | string](h *header, key string, n int, parse func(string) (T, error)) []T {
	parsed := make([]T, n)
	words, present := h.words[key]
	switch {
	case h.err != nil:
	case !present:
		h.err = fmt.Errorf("it has no %s line", key)
	case len(words) != n:
		h.err = fmt.Errorf("%s has %d values, not %d", key, len(words), n)
	}
	for i := 0; i < n && h.err == nil; i++ {
		var err error
		if parsed[i], err = parse(words[i]); err != nil {
			h.err = fmt.Errorf("%s cannot be %.40q", key, words[i])
		}
	}
	return parsed
}

func asWord(s string) (string, error) { return s, nil }

func asNumber(s string) (float64, error) {
	v, err := strconv.ParseFloat(s, 64)
	if err != nil || notFinite(v) {
		return 0, fmt.Errorf("%.40q is not a finite number", s)
	}
	return v, nil
}

// readHeader also returns the text after the line "SV", and the number of that line.
func readHeader(text string) (h *header, body string, line int, err error) {
	h = &header{words: map[string][]string{}}
	for body = text; body != ""; {
		var first string
		first, body, _ = strings.Cut(body, "\n")
		line++
		words := strings.Fields(first)
		if len(words) == 0 {
			continue
		}
		switch key := words[0]; key {
		case "SV":
			return h, body, line, nil
		case "prob_density_marks":
		case "svm_type", "kernel_type", "degree", "gamma", "coef0", "nr_class", "total_sv", "rho", "label", "nr_sv", "probA", "probB":
			if _, repeated := h.words[key]; repeated {
				return nil, "", line, fmt.Errorf("line %d repeats %s", line, key)
			}
			h.words[key] = words[1:]
		default:
			return nil, "", line, fmt.Errorf("line %d: a LIBSVM model has no %.40q", line, key)
		}
	}
	return nil, "", line, errors.New("it is cut short before its support vectors")
}

func (h *header) kernel() (engine.Kernel, error) {
	kind := values(h, "kernel_type", 1, asWord)[0]
	for name, theirs := range kernelTypes() {
		if kind != theirs {
			continue
		}
		k, err := engine.ParseKernel(name)
		for i, p := range k.Params() {
			if value := values(h, p.Name, 1, asNumber)[0]; err == nil && h.err == nil {
				k, err = k.WithParam(i, value)
			}
		}
		return k, err
	}
	if h.err != nil {
		return engine.Kernel{}, nil
	}
	return engine.Kernel{}, fmt.Errorf("it is %.40q, and only linear, polynomial, rbf, sigmoid and precomputed can be read", kind)
}

// curves reads the probabilities of svm-train -b 1, which are 1/(1 + exp(A·(−f) + B)) for a pair's earlier class.
func (h *header) curves(pairs int) (platt []engine.Logistic) {
	if h.words["probA"] == nil && h.words["probB"] == nil {
		return nil
	}
	offsets := values(h, "probB", pairs, asNumber)
	for pair, a := range values(h, "probA", pairs, asNumber) {
		platt = append(platt, engine.Logistic{Slope: -a, Offset: offsets[pair]})
	}
	return platt
}

// machine returns the machine that has the same kind of function as the model's type.
func (h *header) machine() (engine.Machine, error) {
	kind := values(h, "svm_type", 1, asWord)[0]
	name := map[string]string{"c_svc": "svc", "nu_svc": "svc", "epsilon_svr": "svr", "nu_svr": "svr", "one_class": "oneclass"}[kind]
	m, ok := engine.MachineNamed(name)
	if h.err == nil && !ok {
		return m, fmt.Errorf("the model is of type %.40q, and only c_svc, nu_svc, epsilon_svr, nu_svr and one_class can be read", kind)
	}
	return m, nil
}

// readClasses keeps the file's order, by which svm-predict settles a tie in votes.
func (h *header) readClasses(fitted *engine.Model) (descending bool, err error) {
	classes := values(h, "nr_class", 1, strconv.Atoi)[0]
	if h.err != nil {
		return false, damaged(h.err)
	}
	if classes < 2 || classes > maxClasses {
		return false, fmt.Errorf("a model must have from 2 to %d classes, not %d", maxClasses, classes)
	}
	labels := values(h, "label", classes, strconv.Atoi)
	for _, label := range labels {
		fitted.Classes = append(fitted.Classes, strconv.Itoa(label))
	}
	fitted.Counts = values(h, "nr_sv", classes, strconv.Atoi)
	fitted.Bias = values(h, "rho", classes*(classes-1)/2, asNumber)
	fitted.Platt = h.curves(len(fitted.Bias))
	return classes == 2 && labels[0] > labels[1], nil
}

func decodeLIBSVM(text string, limits datasets.Limits) (*Model, error) {
	h, body, line, err := readHeader(text)
	if err != nil {
		return nil, damaged(err)
	}
	fitted, descending := new(engine.Model), false
	if fitted.Machine, err = h.machine(); err != nil {
		return nil, err
	}
	if fitted.Kernel, err = h.kernel(); err != nil {
		return nil, fmt.Errorf("the model's kernel: %w", err)
	}
	task, total := fitted.Machine.Task(), values(h, "total_sv", 1, strconv.Atoi)[0]
	if task != engine.Classification {
		fitted.Bias = []float64{-values(h, "rho", 1, asNumber)[0]}
	} else if descending, err = h.readClasses(fitted); err != nil {
		return nil, err
	}
	if task == engine.Novelty {
		fitted.Classes, fitted.Counts = []string{"-1", "1"}, []int{0, total}
	}
	if h.err != nil {
		return nil, damaged(h.err)
	}

	vectors, err := readVectors(body, line, coefficientRows(fitted), limits)
	if err != nil {
		return nil, err
	}
	if len(vectors.rows) != total {
		return nil, damaged(fmt.Errorf("it has %d of its %d support vectors", len(vectors.rows), total))
	}
	schema, err := vectors.fill(fitted, limits)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(validate(fitted), (&Model{fitted: fitted, limits: limits}).checkSize(schema.Width)); err != nil {
		return nil, err
	}
	if task == engine.Classification {
		ties := fitted.Ties()
		fitted = fitted.Clone()
		floats.AddScaled(fitted.Bias, 1.01, ties) // see tieShift
	}
	schema.Label.Categories = fitted.Classes
	schema.Numeric = task == engine.Regression
	return &Model{fitted: fitted, schema: schema, descending: descending}, nil
}
