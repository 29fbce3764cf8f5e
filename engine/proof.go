package engine

import (
	"slices"
	"strings"
)

// Proof returns the rule by which k is a valid kernel, if its construction shows that it is.
// A kernel without a proof may still be valid.
func (k Kernel) Proof() (rule string, proved bool) {
	if !k.hasSpec() {
		return "", false
	}
	rule = proofs{}.of(k.root)
	return rule, rule != ""
}

// proofs remembers each term's rule. The rules look at a term in more than one way,
// and without this a deeply nested formula would take exponential time.
type proofs map[*term]string

func (known proofs) of(t *term) string {
	rule, ok := known[t]
	if !ok {
		rule = known.find(t)
		known[t] = rule
	}
	return rule
}

func (known proofs) find(t *term) string {
	when := func(holds bool, rule string) string {
		if !holds {
			return ""
		}
		return rule
	}
	valid := func(i int) bool { return known.of(t.args[i]) != "" }
	if v, ok := t.constant(); ok {
		return when(v >= 0, "a constant that is not negative")
	}
	switch t.name {
	case "":
		if t.family.proof == nil {
			return ""
		}
		return t.family.proof(t.params)
	case "dot":
		return "x·z is an inner product"
	case "+":
		return when(valid(0) && valid(1), "a sum of valid kernels")
	case "*":
		return known.product(t)
	case "/":
		v, ok := t.args[1].constant()
		return when(ok && v > 0 && valid(0), "a non-negative multiple of a valid kernel")
	case "^":
		_, whole := t.wholeExponent()
		return when(whole && valid(0), "a whole positive power of a valid kernel")
	case "exp":
		if valid(0) {
			return "the exponential of a valid kernel"
		}
		return when(known.conditional(t.args[0], 1), "the exponential of minus a distance (Schoenberg's theorem)")
	}
	return ""
}

func (t *term) factors() []*term {
	if !t.is("*") {
		return []*term{t}
	}
	return append(t.args[0].factors(), t.args[1].factors()...)
}

func (known proofs) product(t *term) string {
	var ofX, ofZ []string
	var reasons []string // of the valid factors that are not constant
	var paired []string  // the factors of one point
	for _, factor := range t.factors() {
		_, constant := factor.constant()
		switch point, shape := factor.onePoint(); {
		case known.of(factor) != "":
			if !constant {
				reasons = append(reasons, factorText(factor)+" ("+known.of(factor)+")")
			}
		case point == "x":
			ofX, paired = append(ofX, shape), append(paired, factorText(factor))
		case point == "z":
			ofZ, paired = append(ofZ, shape), append(paired, factorText(factor))
		default:
			return ""
		}
	}
	slices.Sort(ofX)
	slices.Sort(ofZ)
	switch {
	case !slices.Equal(ofX, ofZ):
		return ""
	case ofX != nil && reasons == nil:
		return oneFeature
	case ofX != nil:
		reasons = slices.Insert(reasons, 0, strings.Join(paired, "*")+" ("+oneFeature+")")
	case len(reasons) < 2:
		return "a non-negative multiple of a valid kernel"
	}
	return "a product of valid kernels: " + strings.Join(reasons, " and ")
}

const oneFeature = "g(x)·g(z) is an inner product, with the one feature g"

// factorText is short for a named kernel, and has brackets where a product needs them.
func factorText(t *term) string {
	text := t.text(func(named *term) string { return named.family.name })
	if t.is("+") || t.is("-") {
		return "(" + text + ")"
	}
	return text
}

// onePoint returns "x" or "z" if t depends on that point alone, and t's text as a function of x.
func (t *term) onePoint() (point, shape string) {
	mirror := t.clone()
	for _, c := range mirror.find(coordinateTerm) {
		if point != "" && c.name != point {
			return "", ""
		}
		point, c.name = c.name, "x"
	}
	if t.find(familyTerm) != nil || t.find(measureTerm) != nil {
		return "", ""
	}
	return point, mirror.text(nil)
}

// conditional reports whether sign·t is positive semidefinite on the vectors that sum to
// zero, which is exactly when its exponential is a valid kernel at every scale.
func (known proofs) conditional(t *term, sign float64) bool {
	if _, ok := t.constant(); ok || sign == 0 || sign > 0 && known.of(t) != "" {
		return true
	}
	switch t.name {
	case "dist", "dist2", "l1":
		return sign < 0
	case "neg":
		return known.conditional(t.args[0], -sign)
	case "+":
		return known.conditional(t.args[0], sign) && known.conditional(t.args[1], sign)
	case "-":
		return known.conditional(t.args[0], sign) && known.conditional(t.args[1], -sign)
	case "*", "/":
		if v, ok := t.args[1].constant(); ok {
			return (v != 0 || t.is("*")) && known.conditional(t.args[0], sign*signOf(v))
		}
		v, ok := t.args[0].constant()
		return ok && t.is("*") && known.conditional(t.args[1], sign*signOf(v))
	case "^":
		v, ok := t.args[1].constant()
		return ok && v > 0 && v <= 2 && t.args[0].is("dist") && sign < 0
	}
	return false
}

func signOf(v float64) float64 {
	switch {
	case v > 0:
		return 1
	case v < 0:
		return -1
	}
	return 0
}
