package lesson

import (
	"math"
	"slices"

	"kernellab/internal/base/format"
)

// numberKey is the right answer to a question, and the wrong ones that the teacher foresaw.
type numberKey struct {
	known  []knownNumber // the right one first
	within *amount       // nil accepts whatever rounds to a number
}

// knownNumber is a number that has a reason of its own.
type knownNumber struct {
	amount
	text, reason string
	computed     bool
}

// find returns the place of the number that a text stands for, or −1.
func (k numberKey) find(text string) int {
	typed := meanings(text)
	matches := func(n knownNumber) bool {
		return slices.ContainsFunc(typed, func(t amount) bool { return n.accepts(t, k.within) })
	}
	// A mistake may be so near that it rounds to the key, and is still a mistake. Marks cannot know a computed one.
	for i, n := range k.known[1:] {
		if key := k.known[0]; k.within == nil && !n.computed && n.unit < key.unit && key.accepts(n.amount, nil) && matches(n) {
			return i + 1
		}
	}
	return slices.IndexFunc(k.known, matches)
}

func (k numberKey) right(text string) bool { return k.find(text) == 0 }

// precision says how exact an answer must be.
func (k numberKey) precision() string {
	key, percent := k.known[0], ""
	if key.percent {
		percent = "in %, "
	}
	switch {
	case k.within != nil && k.within.value == 0:
		return percent + "exact"
	case k.within != nil && k.within.percent && !key.percent:
		return "within " + format.Exact(k.within.value) + "%"
	case k.within != nil:
		return percent + "within " + format.Exact(k.within.value)
	case key.digits > 0:
		return percent + "to " + format.Plural(key.digits, "significant digit")
	case key.decimals > 0:
		return percent + "to " + format.Plural(key.decimals, "decimal")
	}
	return percent + "no decimals"
}

// accepts reports whether typed is a, give or take within. A percentage may be typed as 97.5%,
// 97.5 or 0.975. A within in percent is of a's size, unless a is itself a percentage.
func (a amount) accepts(typed amount, within *amount) bool {
	near := func(v float64) bool {
		switch {
		case equal(v, a.value), math.IsInf(a.value, 0):
			return equal(v, a.value)
		case within == nil:
			return a.isRounded(v)
		case within.percent && !a.percent:
			return math.Abs(v-a.value) <= math.Abs(a.value)*within.plain()*(1+1e-9)
		}
		return math.Abs(v-a.value) <= within.value*(1+1e-9)
	}
	if a.percent {
		return near(typed.value) || !typed.percent && near(100*typed.value)
	}
	return near(typed.plain())
}

// isRounded reports whether v rounds to a. People round a half up, and programs to the even digit.
func (a amount) isRounded(v float64) bool {
	const grid = 1e9 // 0.365/0.01 is a little under 36.5
	units, want := math.Round(v/a.unit*grid)/grid, math.Round(a.value/a.unit)
	return math.Round(units) == want || math.RoundToEven(units) == want
}
