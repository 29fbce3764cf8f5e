package format

import (
	"fmt"
	"math"
	"strconv"
)

// Style is a way to write one kind of figure.
type Style uint8

// The styles.
const (
	Number    Style = iota // to three digits
	Whole                  // a count
	Share                  // from 0 to 1, as a percentage
	Area                   // from 0 to 1, to three decimals
	Explained              // R², which is at most 1 and may be far below zero
	Logarithm              // to one decimal, since it is differences of about 1 that count
)

// Text writes a value, and a dash for one that is not defined. It never rounds a mistake away to 1.
func (s Style) Text(v float64) string {
	switch {
	case math.IsNaN(v):
		return "–"
	case s == Whole:
		return Count(int(v))
	case s == Share:
		return Percent(v)
	case s == Number, s == Logarithm && math.Abs(v) >= 1e5, s == Explained && v <= -10:
		return Brief(v)
	case s == Logarithm:
		return strconv.FormatFloat(v, 'f', 1, 64)
	case math.Abs(v) < 0.0005:
		return "0.000"
	case v < 1:
		v = min(v, 0.999)
	}
	return fmt.Sprintf("%.3f", v)
}

// Spread writes a standard deviation, to follow its value. It is empty for NaN.
func (s Style) Spread(spread float64) string {
	switch {
	case math.IsNaN(spread), s == Logarithm:
		return ""
	case s == Share:
		return fmt.Sprintf(" ± %.1f", 100*spread)
	case s == Area:
		return fmt.Sprintf(" ± %.3f", spread)
	}
	return " ± " + Brief(Round(spread, 2))
}

// Round returns v to so many significant digits.
func Round(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // it was just written
	return rounded
}
