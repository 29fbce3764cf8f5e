package format_test

import (
	"math"
	"testing"

	"kernellab/engine"
	"kernellab/internal/base/format"
)

func TestFormats(t *testing.T) {
	poly, _ := engine.ParseKernel("poly(degree=3, coef0=0)")
	rbf, _ := engine.ParseKernel("rbf")
	for _, c := range [][2]string{
		{format.Percent(0.9996), "99.9%"},
		{format.Percent(1), "100%"},
		{format.Brief(1.234e-7), "1.23e-7"},
		{format.Brief(12345.6), "12346"},
		{format.Prose(-12345.6), "−12,346"},
		{format.Count(-123456), "-123,456"},
		{format.Plural(1000, "row"), "1,000 rows"},
		{format.Duration(999_600), "1 ms"},
		{poly.Brief(), "poly p=3 c₀=0"},
		{rbf.Brief(), "rbf"},
		{format.Monomial(math.Sqrt(3), []int{0, 0, 11}), "√3·x₁²x₁₂"},
		{format.NamedMonomial(1, []int{0, 1, 1}, func(j int) string { return "ab"[j : j+1] }), "a·b^2"},
		{format.Measure([][]string{{"高さ", "n"}, {"a", "100"}}, 1, 2).Row([]string{"a", "7"}), "a       7"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
