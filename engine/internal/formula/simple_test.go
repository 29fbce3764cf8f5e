package formula

import (
	"reflect"
	"testing"
)

func FuzzSimpleSpecsReadAsByTheGrammar(f *testing.F) {
	for _, spec := range []string{
		"rbf", "rbf(gamma=0.5)", "poly(degree=2, gamma=1e-05, coef0=.5)", "rbf(gamma=-1)", "rbf(gamma=inf)", "rbf(gamma=0x1p2)",
		"rbf(gamma=1_0)", "rbf(gamma=1e999)", "rbf()", "rbf(", "rbf)", "rbf(gamma=1)+rbf(gamma=2)", "2rbf", "a+b", "RBF", "",
	} {
		f.Add(spec)
	}
	if parseSimple("poly(degree=2, coef0=0.5)") == nil {
		f.Error("a canonical SPEC is not taken as simple")
	}
	f.Fuzz(func(t *testing.T, spec string) {
		got := parseSimple(spec)
		if got == nil {
			return
		}
		if tree, err := parser.ParseString("", spec); err != nil || !reflect.DeepEqual(got, tree.Body.expr()) {
			t.Errorf("%q is read as %+v (%v)", spec, got, err)
		}
	})
}
