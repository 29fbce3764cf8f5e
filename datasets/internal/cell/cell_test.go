package cell

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]Cell{
		"12": {Exact, 12, ""}, "-0.5": {Point, -0.5, ""}, "1e3": {Exact, 1000, ""}, "1,5": {Comma, 1.5, ""}, "1.234,5": {Comma, 1234.5, ""},
		"1.234": {MaybePoint, 1.234, ""}, "1,234": {MaybeComma, 1.234, ""}, "0.123": {Point, 0.123, ""}, "1 200": {Exact, 1200, ""},
		"$1,234.50": {Point, 1234.5, ""}, "(2)": {Exact, -2, ""}, "12.3%": {Exact, 0.123, ""}, "−７": {Exact, -7, ""},
		"": {}, "NA": {}, "#DIV/0!": {}, "1.2.3": {Form: Word}, ".": {Form: Word},
		"1-2": {Form: Word}, "inf": {Form: Word}, ">4": {Form: Word},
	} {
		if value, form := Parse(text); form != want.Form || value != want.Value {
			t.Errorf("%q is %v in form %d, want %v in form %d", text, value, form, want.Value, want.Form)
		}
	}
}

func TestPlainNumbersRoundAsParseFloatDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		text := strconv.FormatFloat(random.NormFloat64()*float64(random.IntN(100_000)), 'f', random.IntN(16), 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, _ := ParsePlain(text); got != want {
			t.Fatalf("%s is %v", text, got)
		}
	}
}

func TestDatesAsPeopleWriteThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"2021-03-08": {"2021-03-08", "2021/3/8", "2021.03.08", "08/03/2021", "8.3.21", "8 March 2021", "Mar 8, 2021", "08-MAR-21",
			"Monday, 8th of March 2021", "2021年3月8日", "20210308", "2021-W10",
			"2021-03-08T00:00:00Z", "2021-03-08 01:30+01:30", "8/3/2021 12:00 AM"},
		"2021-04-01":          {"2021-04", "04/2021", "April 2021", "Apr-21", "2021 Apr", "2021-Q2", "Q2 2021", "2021M04"},
		"1749-01-01":          {"1749-01"},
		"1962-10-21 15:04:05": {"21/10/62 3:04:05 pm", "1962-10-21T10:04:05.000-0500"},
	} {
		for _, text := range texts {
			if days, ok := ParseDate(text, DayFirst); !ok || SpellDate(days) != want {
				t.Errorf("%q is %s (%v), want %s", text, SpellDate(days), ok, want)
			}
		}
	}
	if days, _ := ParseDate("02/01/1970", MonthFirst); days != 31 {
		t.Errorf("February 1, 1970 is day %v", days)
	}
	for _, text := range []string{"2021-02-30", "2019-20", "1.10.3", "14.5,2021", "1 2 2021", "May 15", "18-65", "S2021-03",
		"2021-03-08 25:00", "2021"} {
		if IsDate(text) {
			t.Errorf("%q is taken for a date", text)
		}
	}
}
