package lesson

import (
	"fmt"
	"math"
	"regexp"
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
			all = append(all, amount{v, percent})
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
				all = append(all, amount{v, percent})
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

// accepts reports whether typed is a, give or take within. A percentage may be typed as 97.5%,
// 97.5 or 0.975. A within in percent is of a's size, unless a is itself a percentage.
func (a amount) accepts(typed, within amount) bool {
	slack := within.value
	if within.percent && !a.percent {
		slack = math.Abs(a.value) * within.plain()
	}
	near := func(v float64) bool {
		return equal(v, a.value) || !math.IsInf(a.value, 0) && math.Abs(v-a.value) <= slack*(1+1e-9)
	}
	if a.percent {
		return near(typed.value) || !typed.percent && near(100*typed.value)
	}
	return near(typed.plain())
}

// equal forgives the rounding in the likes of 97.3/100.
func equal(a, b float64) bool {
	return a == b || math.Abs(a-b) <= 1e-14*min(math.Abs(a), math.Abs(b))
}
