package cell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// The orders in which a date such as 01/02/2024 can be read.
const (
	DayFirst   = "day-first"
	MonthFirst = "month-first"
)

const secondsPerDay = 24 * 60 * 60

// Days returns a time in days since 1970.
func Days(t time.Time) float64 {
	return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / secondsPerDay
}

// SpellDate writes days since 1970 as an ISO date, with its time unless that is midnight.
func SpellDate(days float64) string {
	t := time.UnixMilli(int64(days * secondsPerDay * 1000)).Round(time.Second).UTC()
	return strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00")
}

// clock matches what follows a date: hours, minutes, seconds, half of the day, and the sign, hours and minutes of a zone.
var clock = regexp.MustCompile(`^(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?$`)

// ParseDate reads a date, with or without its day or a time, in days since 1970. The order settles only what the spelling leaves open.
func ParseDate(s, order string) (days float64, ok bool) {
	const shortest, longest = len("1/2021"), 48
	const earliest, latest = 1000, 2500 // beyond these, four digits are a code
	if len(s) < shortest || len(s) > longest || !strings.ContainsFunc(s, unicode.IsDigit) {
		return 0, false
	}
	if len(s) == len(time.DateOnly) && s[4] == '-' { // the commonest spelling needs no search
		if t, err := time.Parse(time.DateOnly, s); err == nil {
			return Days(t), t.Year() >= earliest && t.Year() <= latest
		}
	}
	s = strings.ToLower(width.Fold.String(s))
	if colon := strings.IndexByte(s, ':'); colon >= 0 {
		date := strings.TrimRightFunc(s[:colon], unicode.IsDigit)
		if days, ok = parseClock(s[len(date):]); !ok {
			return 0, false
		}
		s = strings.TrimSuffix(date, "t")
	}
	year, month, day := calendar(s, order)
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return Days(t) + days, year >= earliest && year <= latest && int(t.Month()) == month && t.Day() == day
}

// IsDate reports whether a text is a date in either order.
func IsDate(s string) bool {
	_, ok := ParseDate(s, DayFirst)
	if !ok {
		_, ok = ParseDate(s, MonthFirst)
	}
	return ok
}

// parseClock returns a time of day as a share of the day, in UTC.
func parseClock(s string) (days float64, ok bool) {
	parts := clock.FindStringSubmatch(s)
	if parts == nil {
		return 0, false
	}
	number := func(k int) float64 {
		v, _ := ParsePlain(strings.Replace(parts[k], ",", ".", 1))
		return v
	}
	hours, zone := number(1), 60*number(6)+number(7)
	if parts[4] != "" && hours == 12 {
		hours = 0
	}
	if parts[4] == "p" {
		hours += 12
	}
	if parts[5] == "-" {
		zone = -zone
	}
	return (60*(60*hours+number(2)-zone) + number(3)) / secondsPerDay, hours <= 24 && number(2) < 60
}

// calendar reads a date without its time. What is no date gives a year, month or day that does not exist.
func calendar(s, order string) (year, month, day int) {
	shape, n := dateShape(s)
	marks := max(strings.Count(s, "-"), strings.Count(s, "/"), strings.Count(s, "."))
	if marks < len(n)-1 && !strings.ContainsAny(shape, "mqw") && !strings.ContainsAny(s, "m年년") { // a row of numbers, such as 14.5,2021
		return 0, 0, 0
	}
	switch shape {
	case "Ynn", "Ymn":
		return n[0], n[1], n[2]
	case "Yn", "Ym":
		return n[0], n[1], 1
	case "nY", "mY":
		return n[1], n[0], 1
	case "mn": // as spreadsheets show a month: Jan-21
		if strings.Contains(s, "-") && endsInTwoDigits(s) {
			return century(n[1]), n[0], 1
		}
	case "nmY", "nmn":
		return century(n[2]), n[1], n[0]
	case "mnY", "mnn":
		return century(n[2]), n[0], n[1]
	case "nnY", "nnn":
		if shape == "nnn" && !endsInTwoDigits(s) { // a version, such as 1.10.3
			break
		}
		if order == DayFirst {
			return century(n[2]), n[1], n[0]
		}
		return century(n[2]), n[0], n[1]
	case "Yqn":
		return n[0], 3*n[2] - 2, 1
	case "qnY":
		return n[2], 3*n[1] - 2, 1
	case "Ywn": // the Monday of an ISO week; the first week holds January 4
		fourth := time.Date(n[0], time.January, 4, 0, 0, 0, 0, time.UTC)
		monday := fourth.AddDate(0, 0, 7*(n[2]-1)-(int(fourth.Weekday())+6)%7)
		return monday.Year(), int(monday.Month()), monday.Day()
	case "C":
		return n[0] / 10000, n[0] / 100 % 100, n[0] % 100
	}
	return 0, 0, 0
}

func endsInTwoDigits(s string) bool {
	s = strings.TrimSpace(s)
	return len(s)-len(strings.TrimRightFunc(s, unicode.IsDigit)) == 2
}

// century completes a year of two digits, which is taken to lie from 1940 to 2039.
func century(year int) int {
	switch {
	case year < 40:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}

// dateShape gives a letter and a value for each part of a date: n for a number of one or two digits, Y for one of four,
// C for one of eight, m for a month's name, and q and w for the marks of a quarter and a week. It is empty if s has anything else.
func dateShape(s string) (shape string, values []int) {
	for {
		s = strings.TrimLeft(s, " -/.,年月日년월일")
		if s == "" {
			return shape, values
		}
		if digits := len(s) - len(strings.TrimLeft(s, "0123456789")); digits > 0 {
			const letters = "?nn?Y???C?" // by the number of digits
			value, _ := strconv.Atoi(s[:digits])
			shape, values, s = shape+string(letters[min(digits, len(letters)-1)]), append(values, value), s[digits:]
			continue
		}
		word := s[:len(s)-len(strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyz"))]
		s = s[len(word):]
		starts := func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) }
		months := []string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
			"december"}
		weekdays := []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
		switch month := slices.IndexFunc(months, starts); {
		case month >= 0:
			shape, values = shape+"m", append(values, month+1)
		case word == "q", word == "w":
			shape, values = shape+word, append(values, 0)
		case !slices.ContainsFunc(weekdays, starts) && !slices.Contains([]string{"st", "nd", "rd", "th", "of", "m"}, word):
			return "", nil
		}
	}
}
