package datasets

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// form is what a cell holds and, for a number, what it shows of the file's decimal mark.
type form uint8

const (
	missing form = iota
	word
	whole      // 1234
	point      // 1.5 or 1,234.5 or 1,234,567
	comma      // 1,5 or 1.234,5 or 1.234.567
	maybePoint // 1.234, a thousand times more where the comma is the decimal mark
	maybeComma // 1,234, a thousand times more where the point is
	forms
)

func (f form) numeric() bool { return f >= whole }

func isNumber(s string) bool {
	_, f := parseCell(s)
	return f.numeric()
}

func isFraction(v float64) bool { return v != math.Trunc(v) }

// parseCell classifies a trimmed field. A number is finite, and a mark in doubt is read as decimal.
func parseCell(s string) (float64, form) {
	if v, f := parsePlain(s); f != word {
		return v, f
	}
	switch s {
	case "", "?", "NA", "na", "N/A", "n/a", "N/a", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan", "null", "NULL", "Null", `\N`,
		"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!":
		return 0, missing
	}
	if c := s[0] | 0x20; c >= 'a' && c <= 'z' {
		return 0, word
	}
	return parseFormatted(s)
}

// isPlaceholder reports whether a word means "no value" among numbers. Among words it may be a class.
func isPlaceholder(s string) bool {
	switch strings.ToLower(strings.TrimLeft(s, "+-−–—.")) {
	case "", "none", "missing", "unknown", "inf", "infinity", "∞":
		return true
	}
	return false
}

// parsePlain reads a number as programs write it.
func parsePlain(s string) (float64, form) {
	f, at := whole, -1
	for i := range len(s) {
		switch c := s[i]; {
		case c >= '0' && c <= '9', c == '-', c == '+':
		case c == '.':
			f, at = point, i
		case i > 0 && (c == 'e' || c == 'E'):
			at = -1
		default:
			return 0, word
		}
	}
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, word
	}
	if at >= 0 && at == len(s)-4 && startsGroups(strings.TrimLeft(s[:at], "+-")) {
		f = maybePoint
	}
	return v, f
}

func startsGroups(digits string) bool { return digits != "" && len(digits) <= 3 && digits[0] != '0' }

// parseFormatted reads a number as spreadsheets show it: with a decimal comma, grouped
// digits, a currency or per cent sign, an accountant's or a true minus, or full-width digits.
func parseFormatted(s string) (float64, form) {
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
	if percent && f.numeric() {
		// Dividing by 100 would round twice, so that 12.3% and 0.123 differed.
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'f', -1, 64)+"e-2", 64)
		return v, whole
	}
	return v, f
}

func parseGrouped(s string) (float64, form) {
	if !strings.Contains(s, ".") {
		switch v, f := parsePlain(strings.Replace(s, ",", ".", 1)); f {
		case whole:
			return v, whole
		case point:
			return v, comma
		case maybePoint:
			return v, maybeComma
		}
	} else if v, f := parsePlain(s); f != word {
		return v, f
	}
	for _, style := range []struct {
		group, mark string
		form        form
	}{{",", ".", point}, {".", ",", comma}, {" ", ".", point}, {" ", ",", comma}} {
		integer, fraction, marked := strings.Cut(s, style.mark)
		if !inGroups(strings.TrimLeft(integer, "+-"), style.group) {
			continue
		}
		if v, f := parsePlain(strings.ReplaceAll(integer, style.group, "") + "." + fraction); f != word {
			if style.group == " " && !marked {
				return v, whole
			}
			return v, style.form
		}
	}
	return 0, word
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

// spell is the one spelling of a number as a class or category: 1, +1 and 1.0 are all "1".
func spell(v float64) string {
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
