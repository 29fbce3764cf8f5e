// Package format writes numbers, monomials and tables, in one way for the lab, the commands and the lessons.
package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Exact writes v with the digits that give it back.
func Exact(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// Brief writes v to three digits, and in full up to a million.
func Brief(v float64) string {
	if size := math.Abs(v); size >= 999.5 && size < 1e6 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	mantissa, exponent, found := strings.Cut(strconv.FormatFloat(v+0, 'g', 3, 64), "e")
	if !found {
		return mantissa
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(power)
}

// Prose is Brief for a sentence: with a true minus sign, and commas between thousands.
func Prose(v float64) string {
	size := math.Abs(v)
	text := Brief(size)
	if size >= 100 && size < 1e6 {
		text = Count(int(math.Round(size)))
	}
	if v < 0 {
		return "−" + text
	}
	return text
}

// Signed writes v with its sign, to two decimals where that says enough.
func Signed(v float64) string {
	text := Brief(math.Abs(v))
	if size := math.Abs(v); size < 100 && (size >= 0.005 || size == 0) {
		text = strconv.FormatFloat(size, 'f', 2, 64)
	}
	if v < 0 {
		return "−" + text
	}
	return "+" + text
}

// Percentage writes a share as a number from 0.0 to 100.0. It never rounds a mistake away to 100.0.
func Percentage(share float64) string {
	if share < 1 {
		share = min(share, 0.999)
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64)
}

// Percent is Percentage with its sign, in at most five columns.
func Percent(share float64) string {
	if share == 1 {
		return "100%"
	}
	return Percentage(share) + "%"
}

// Count writes n with commas between thousands.
func Count(n int) string { return Grouped(strconv.Itoa(n)) }

// Grouped puts commas into a whole number.
func Grouped(digits string) string {
	sign := len(digits) - len(strings.TrimPrefix(digits, "-"))
	for at := len(digits) - 3; at > sign; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Noun returns a noun whose plural ends in s, in the form that goes with n.
func Noun(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Plural counts something whose plural ends in s.
func Plural(n int, noun string) string { return Count(n) + " " + Noun(n, noun) }

// Duration writes d to three digits.
func Duration(d time.Duration) string { return inUnits(float64(d), "ns", "µs", "ms", "s") }

// Bytes writes an amount of memory to three digits.
func Bytes(n float64) string { return inUnits(n, "B", "kB", "MB", "GB", "TB") }

func inUnits(v float64, units ...string) string {
	for ; v >= 999.5 && len(units) > 1; units = units[1:] {
		v /= 1000
	}
	return fmt.Sprint(Brief(v), " ", units[0])
}

// Counted is Plural without commas between thousands, so that a script can read the number.
func Counted(n int, noun string) string { return fmt.Sprint(n, " ", Noun(n, noun)) }

// Within writes v with four digits, or with as many more as show three digits of a span that is small beside it.
func Within(v, span float64) string {
	digits := 4
	if ratio := math.Abs(v) / span; ratio > 1 && ratio < 1e12 {
		digits = max(digits, 3+int(math.Ceil(math.Log10(ratio))))
	}
	if math.Abs(v) >= 1e4 && math.Abs(v) < 1e12 {
		return strconv.FormatFloat(Round(v, digits), 'f', -1, 64)
	}
	return strconv.FormatFloat(Round(v, digits), 'g', digits, 64)
}
