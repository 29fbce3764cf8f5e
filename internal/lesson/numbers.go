package lesson

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// reading is a figure's value, and how it is written. A word has only its text.
type reading struct {
	value float64
	text  string
}

func count(n int) reading { return reading{float64(n), format.Count(n)} }

func share(v float64) reading {
	return reading{v, strings.TrimSuffix(format.Percentage(v), ".0") + "%"}
}

func decimal(v float64) reading { return reading{v, format.Prose(v)} }

func yesNo(yes bool) reading {
	if yes {
		return reading{text: "yes"}
	}
	return reading{text: "no"}
}

// amount is a number as it is written: 97.5% has the value 97.5.
type amount struct {
	value   float64
	percent bool
	// unit is the worth of its last digit. Those are so many decimals or, where that says nothing, significant digits.
	unit             float64
	decimals, digits int
}

// usualDigits is how many significant digits a figure is written with, before its last zeros are dropped.
const usualDigits = 3

// spelled returns v with the precision that its spelling shows.
func spelled(v float64, spelling string, percent bool) amount {
	a := amount{value: v, percent: percent}
	mantissa, exponent, scientific := strings.Cut(spelling, "e")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent)
	a.unit = math.Pow10(power - len(decimals))
	switch {
	case scientific:
		a.digits = len(strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "+-0"))
	case decimals == "" && !percent:
		a.unit = min(usualUnit(v), 1) // a small whole number is exact: 0.6 is no answer for 1
	default:
		a.decimals = len(decimals)
	}
	return a
}

func usualUnit(v float64) float64 {
	_, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', usualDigits-1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return math.Pow10(power - usualDigits + 1)
}

// plain returns 0.975 for 97.5%.
func (a amount) plain() float64 {
	if a.percent {
		return a.value / 100
	}
	return a.value
}

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,. '_]\d{3})+(\.\d*)?$`)

// meanings returns what a written number may stand for, the English reading first:
// 1,326 is a thousand and more to some, and one and a bit to others.
func meanings(text string) []amount {
	text, percent := strings.CutSuffix(strings.ToLower(strings.TrimSpace(text)), "%")
	text = strings.ReplaceAll(strings.TrimSpace(text), "−", "-")
	switch text {
	case "∞", "inf", "infinite", "infinity":
		return []amount{{value: math.Inf(1)}}
	}
	if above, below, found := strings.Cut(text, "/"); found {
		return fraction(above, below, percent)
	}
	spellings := []string{strings.Replace(text, ",", ".", 1)}
	if thousands.MatchString(text) {
		ungrouped := strings.NewReplacer(",", "", " ", "", "'", "", "_", "").Replace(text)
		spellings = append([]string{ungrouped}, spellings...)
		if ungrouped == text {
			spellings = append(spellings, strings.ReplaceAll(text, ".", ""))
		}
	}
	var all []amount
	for _, spelling := range spellings {
		if v, err := experiment.ParseNumber(spelling); err == nil {
			all = append(all, spelled(v, spelling, percent))
		}
	}
	return all
}

// fraction reads the two sides of the likes of 1/4.
func fraction(above, below string, percent bool) (all []amount) {
	if strings.Contains(below, "/") {
		return nil
	}
	for _, a := range meanings(above) {
		for _, b := range meanings(below) {
			if v := a.plain() / b.plain(); !math.IsNaN(v) && !math.IsInf(v, 0) {
				all = append(all, amount{value: v, percent: percent, unit: usualUnit(v), digits: usualDigits})
			}
		}
	}
	return all
}

func parseAmount(text string) (amount, error) {
	all := meanings(text)
	if len(all) == 0 {
		return amount{}, fmt.Errorf("%.40q is not a number", text)
	}
	return all[0], nil
}

// equal forgives the rounding in the likes of 97.3/100.
func equal(a, b float64) bool {
	return a == b || math.Abs(a-b) <= 1e-14*min(math.Abs(a), math.Abs(b))
}
