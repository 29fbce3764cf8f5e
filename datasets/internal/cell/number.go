package cell

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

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
		return 0, Gap
	}
	const longest = 64 // of a number with its marks; sentences need no second look
	if c := s[0] | 0x20; (c >= 'a' && c <= 'z') || len(s) > longest {
		return 0, Word
	}
	return parseFormatted(s)
}

// ParsePlain reads a number as programs write it.
func ParsePlain(s string) (float64, Form) {
	point, digits, mantissa, simple := -1, 0, uint64(0), true
	for i := range len(s) {
		switch c := s[i]; {
		case c >= '0' && c <= '9':
			digits, mantissa = digits+1, 10*mantissa+uint64(c-'0')
		case c == '.' && point < 0:
			point = i
		case c == '-', c == '+':
			simple = simple && i == 0
		case i > 0 && (c == 'e' || c == 'E'):
			simple = false
		default:
			return 0, Word
		}
	}
	form, decimals := Exact, 0
	if point >= 0 {
		form, decimals = Point, len(s)-1-point
	}
	if simple && decimals == 3 && startsGroups(strings.TrimLeft(s[:point], "+-")) {
		form = MaybePoint
	}
	// Up to 15 digits and their power of ten are both exact, so one division rounds as ParseFloat does, in a third of its time.
	if simple && digits > 0 && digits <= 15 {
		v := float64(mantissa) / math.Pow10(decimals)
		if s[0] == '-' {
			v = -v
		}
		return v, form
	}
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, Word
	}
	return v, form
}

// CutUnit splits a word such as "12.5 kg" after its last digit.
func CutUnit(s string) (number, unit string) {
	end := strings.LastIndexAny(s, "0123456789") + 1
	return s[:end], Trim(s[end:])
}

// CutBound takes the sign from a value at the limit of an instrument, such as ">4" or "<=0.2".
func CutBound(s string) string { return Trim(strings.TrimLeft(s, "<>=≤≥")) }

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
		return v, Exact
	}
	return v, f
}

func parseGrouped(s string) (float64, Form) {
	if !strings.Contains(s, ".") {
		switch v, f := ParsePlain(strings.Replace(s, ",", ".", 1)); f {
		case Exact:
			return v, Exact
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
				return v, Exact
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
