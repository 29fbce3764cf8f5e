package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Feature writes x1 as x₁, and leaves other names alone.
func Feature(name string) string {
	if len(name) == 2 && name[0] == 'x' && name[1] >= '0' && name[1] <= '9' {
		return "x" + inDigits(int(name[1]-'0'), subscripts)
	}
	return name
}

const subscripts, superscripts = "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"

func inDigits(n int, digits string) string {
	return strings.Map(func(r rune) rune { return []rune(digits)[r-'0'] }, strconv.Itoa(n))
}

// Monomial writes a coordinate of a feature map, such as √3·x₁²x₂. The factors are in ascending order.
func Monomial(weight float64, factors []int) string {
	text := ""
	for _, p := range powers(factors) {
		text += "x" + inDigits(p.coordinate+1, subscripts)
		if p.exponent > 1 {
			text += inDigits(p.exponent, superscripts)
		}
	}
	return weighted(weight, Brief(weight), text)
}

// NamedMonomial is Monomial with the features' own names, such as √3·width^2·height.
func NamedMonomial(weight float64, factors []int, name func(coordinate int) string) string {
	var parts []string
	for _, p := range powers(factors) {
		part := name(p.coordinate)
		if p.exponent > 1 {
			part += "^" + strconv.Itoa(p.exponent)
		}
		parts = append(parts, part)
	}
	return weighted(weight, fmt.Sprintf("%.6g", weight), strings.Join(parts, "·"))
}

type power struct{ coordinate, exponent int }

func powers(factors []int) (all []power) {
	for i, coordinate := range factors {
		if i == 0 || coordinate != factors[i-1] {
			all = append(all, power{coordinate, 0})
		}
		all[len(all)-1].exponent++
	}
	return all
}

// weighted writes the weight as a root where it is one, and else as decimal.
func weighted(weight float64, decimal, product string) string {
	whole := func(v float64) bool { return math.Abs(v-math.Round(v)) < 1e-12*v && v < 1e9 }
	factor := decimal
	if !whole(weight) && whole(weight*weight) {
		factor = fmt.Sprintf("√%.0f", weight*weight)
	}
	switch {
	case product == "":
		return factor
	case factor == "1":
		return product
	}
	return factor + "·" + product
}
