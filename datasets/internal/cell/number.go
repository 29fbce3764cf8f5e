// Package cell reads single fields: numbers as people write them, words and column headings.
package cell

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Form is what a cell holds and, for a number, what it shows of the file's decimal mark.
type Form uint8

// The forms.
const (
	Missing Form = iota
	Word
	Whole      // 1234
	Point      // 1.5 or 1,234.5 or 1,234,567
	Comma      // 1,5 or 1.234,5 or 1.234.567
	MaybePoint // 1.234, a thousand times more where the comma is the decimal mark
	MaybeComma // 1,234, a thousand times more where the point is
	Forms      // how many there are
)

// Numeric reports whether the form is that of a number.
func (f Form) Numeric() bool { return f >= Whole }

// IsNumber reports whether a trimmed field is a number.
func IsNumber(s string) bool {
	_, f := Parse(s)
	return f.Numeric()
}

// IsFraction reports whether v is not whole.
func IsFraction(v float64) bool { return v != math.Trunc(v) }

// Parse classifies a trimmed field. A number is finite, and a mark in doubt is read as decimal.
func Parse(s string) (float64, Form) {
	if v, f := ParsePlain(s); f != Word {
		return v, f
	}
	if IsUsuallyMissing(s) {
		return 0, Missing
	}
	if c := s[0] | 0x20; c >= 'a' && c <= 'z' {
		return 0, Word
	}
	return parseFormatted(s)
}

// IsUsuallyMissing reports whether a field is blank, or is a word that programs write for "no value".
func IsUsuallyMissing(s string) bool {
	switch s {
	case "", "?", "NA", "na", "N/A", "n/a", "N/a", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan", "null", "NULL", "Null", `\N`,
		"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!":
		return true
	}
	return false
}

// IsPlaceholder reports whether a word means "no value" among numbers. Among words it may be a class.
func IsPlaceholder(s string) bool {
	switch strings.ToLower(strings.TrimLeft(s, "+-−–—.")) {
	case "", "none", "missing", "unknown", "inf", "infinity", "∞":
		return true
	}
	return false
}

// ParsePlain reads a number as programs write it.
func ParsePlain(s string) (float64, Form) {
	f, at := Whole, -1
	for i := range len(s) {
		switch c := s[i]; {
		case c >= '0' && c <= '9', c == '-', c == '+':
		case c == '.':
			f, at = Point, i
		case i > 0 && (c == 'e' || c == 'E'):
			at = -1
		default:
			return 0, Word
		}
	}
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, Word
	}
	if at >= 0 && at == len(s)-4 && startsGroups(strings.TrimLeft(s[:at], "+-")) {
		f = MaybePoint
	}
	return v, f
}

func startsGroups(digits string) bool { return digits != "" && len(digits) <= 3 && digits[0] != '0' }

// parseFormatted reads a number as spreadsheets show it: with a decimal comma, grouped
// digits, a currency or per cent sign, an accountant's or a true minus, or full-width digits.
func parseFormatted(s string) (float64, Form) {
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '−', r == '–':
			return '-'
		case unicode.IsSpace(r), r == '\'', r == '’':
			return ' '
		case unicode.Is(unicode.Sc, r):
			return -1
		}
		return r
	}, width.Fold.String(s))
	if n := len(s); n > 2 && s[0] == '(' && s[n-1] == ')' {
		s = "-" + s[1:n-1]
	} else if n > 1 && s[n-1] == '-' {
		s = "-" + s[:n-1]
	}
	s, percent := strings.CutSuffix(s, "%")
	v, f := parseGrouped(strings.TrimSpace(s))
	if percent && f.Numeric() {
		// Dividing by 100 would round twice, so that 12.3% and 0.123 differed.
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'f', -1, 64)+"e-2", 64)
		return v, Whole
	}
	return v, f
}

func parseGrouped(s string) (float64, Form) {
	if !strings.Contains(s, ".") {
		switch v, f := ParsePlain(strings.Replace(s, ",", ".", 1)); f {
		case Whole:
			return v, Whole
		case Point:
			return v, Comma
		case MaybePoint:
			return v, MaybeComma
		}
	} else if v, f := ParsePlain(s); f != Word {
		return v, f
	}
	for _, style := range []struct {
		group, mark string
		form        Form
	}{{",", ".", Point}, {".", ",", Comma}, {" ", ".", Point}, {" ", ",", Comma}} {
		integer, fraction, marked := strings.Cut(s, style.mark)
		if !inGroups(strings.TrimLeft(integer, "+-"), style.group) {
			continue
		}
		if v, f := ParsePlain(strings.ReplaceAll(integer, style.group, "") + "." + fraction); f != Word {
			if style.group == " " && !marked {
				return v, Whole
			}
			return v, style.form
		}
	}
	return 0, Word
}

func inGroups(digits, separator string) bool {
	first, rest, grouped := strings.Cut(digits, separator)
	if !grouped || !startsGroups(first) {
		return false
	}
	for group := range strings.SplitSeq(rest, separator) {
		if len(group) != 3 {
			return false
		}
	}
	return true
}

// Spell is the one spelling of a number as a class or category: 1, +1 and 1.0 are all "1".
func Spell(v float64) string {
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
