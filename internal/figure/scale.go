package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Usable returns the axis with a range that can be drawn, whatever it was given.
func (a Axis) Usable() Axis {
	const huge, tiny = math.MaxFloat64 / 4, 1e-300
	if !finite(a.Min) || !finite(a.Max) {
		a.Min, a.Max = 0, 1
	}
	a.Min, a.Max = max(-huge, min(a.Min, a.Max, huge)), min(huge, max(a.Min, a.Max, -huge))
	if a.Log && a.Max < tiny {
		a.Min, a.Max = 1, 10
	} else if a.Log && a.Min <= 0 {
		a.Min = a.Max * 1e-16
	}
	if size := max(-a.Min, a.Max); a.Max-a.Min <= max(size*1e-13, tiny) {
		if size < tiny {
			size = 1
		}
		a.Min, a.Max = a.Min-size/2, a.Max+size/2
	}
	return a
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Share returns how far along the axis v lies, from 0 at Min to 1 at Max, or NaN if it has no place.
func (a Axis) Share(v float64) float64 {
	const far = 1e9 // keeps the arithmetic of clipping finite
	low, high := a.Min, a.Max
	if a.Log {
		v, low, high = math.Log(v), math.Log(low), math.Log(high)
	}
	if !finite(v) {
		return math.NaN()
	}
	t := (v - low) / (high - low)
	if t > -1e-9 && t < 1+1e-9 { // rounding must not push an end point off the axis
		return max(0, min(t, 1))
	}
	return max(-far, min(t, far))
}

// value is the inverse of Share.
func (a Axis) value(share float64) float64 {
	if a.Log {
		return a.Min * math.Pow(a.Max/a.Min, share)
	}
	return a.Min + share*(a.Max-a.Min)
}

// RoundTicks returns the axis's own ticks, or else up to about most round ones, and at least two.
func (a Axis) RoundTicks(most int) []Tick {
	switch {
	case a.Ticks != nil:
		return a.Ticks
	case a.Log && a.Max > 8*a.Min:
		return logTicks(a.Min, a.Max, most+1)
	}
	// One tick alone gives no scale.
	for ; ; most++ {
		ticks := slices.DeleteFunc(linearTicks(a.Min, a.Max, most), func(t Tick) bool { return a.Share(t.At) > 1 })
		if len(ticks) > 1 || most > 10 {
			return ticks
		}
	}
}

func linearTicks(low, high float64, most int) []Tick {
	exponent := int(math.Floor(math.Log10((high - low) / float64(most))))
	step := math.Pow10(exponent)
	switch least := (high - low) / float64(most) / step; {
	case least > 5:
		step, exponent = 10*step, exponent+1
	case least > 2:
		step *= 5
	case least > 1:
		step *= 2
	}
	size := max(-low, high)
	var ticks []Tick
	for k := range most + 2 {
		at := (math.Ceil(low/step-1e-9) + float64(k)) * step
		label := strconv.FormatFloat(at, 'f', max(0, -exponent), 64)
		if at == 0 {
			label = "0"
		} else if size >= 1e7 || size < 1e-3 {
			label = strconv.FormatFloat(at, 'g', int(math.Floor(math.Log10(size)))-exponent+1, 64)
		}
		ticks = append(ticks, Tick{at, strings.ReplaceAll(label, "-", "−")})
	}
	return ticks
}

func logTicks(low, high float64, most int) []Tick {
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	stride, multiples := (last-first+most-1)/most, []float64{1}
	if high < 200*low && 3*math.Log10(high/low) <= float64(most) {
		multiples = []float64{1, 2, 5}
	} else if high < 1000*low && 2*math.Log10(high/low) <= float64(most) {
		multiples = []float64{1, 3}
	}
	superscript := strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵",
		"6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")
	var ticks []Tick
	for e := first; e <= last; e++ {
		if e%stride != 0 {
			continue
		}
		for _, m := range multiples {
			at, label := m*math.Pow10(e), "10"+superscript.Replace(strconv.Itoa(e))
			if first >= -4 && last <= 5 {
				label = strconv.FormatFloat(at, 'f', max(0, -e), 64)
			} else if m != 1 {
				label = strconv.Itoa(int(m)) + "×" + label
			}
			ticks = append(ticks, Tick{at, label})
		}
	}
	return ticks
}

// Around returns an axis that holds all the finite values, and a share of their range to spare at each end.
func Around(label string, spare float64, values ...[]float64) Axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, list := range values {
		for _, v := range list {
			if finite(v) {
				low, high = min(low, v), max(high, v)
			}
		}
	}
	return Axis{Label: label, Min: low - spare*(high-low), Max: high + spare*(high-low)}.Usable()
}
