package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"kernellab/engine"
)

// ScoreName names a score inside a sentence.
func ScoreName(s engine.Score) string {
	switch s {
	case engine.BalancedAccuracy:
		return "balanced accuracy"
	case engine.AUC:
		return "AUC"
	case engine.RMSE:
		return "RMSE"
	case engine.Likelihood:
		return "log marginal likelihood"
	}
	return string(s)
}

// BaselineName names the answer that ignores the features, in a word.
func BaselineName(s engine.Score) string {
	switch s {
	case engine.Accuracy:
		return "majority"
	case engine.RMSE:
		return "mean"
	}
	return "chance"
}

// Score writes a score's value, and a dash for one that is not defined.
func Score(s engine.Score, v float64) string {
	switch {
	case math.IsNaN(v):
		return "–"
	case s == engine.RMSE:
		return Brief(v)
	case s == engine.Likelihood:
		return likelihood(v)
	case s != engine.AUC:
		return Percent(v)
	case v < 1:
		v = min(v, 0.999)
	}
	return fmt.Sprintf("%.3f", v)
}

// Spread writes a score's standard deviation, to follow its value. It is empty for NaN.
func Spread(s engine.Score, spread float64) string {
	switch {
	case math.IsNaN(spread), s == engine.Likelihood:
		return ""
	case s == engine.RMSE:
		short, _ := strconv.ParseFloat(strconv.FormatFloat(spread, 'g', 2, 64), 64) // it was just written
		return " ± " + Brief(short)
	case s == engine.AUC:
		return fmt.Sprintf(" ± %.3f", spread)
	}
	return fmt.Sprintf(" ± %.1f", 100*spread)
}

// likelihood keeps one decimal, since it is differences of about 1 that count.
func likelihood(v float64) string {
	if math.Abs(v) >= 1e5 {
		return Brief(v)
	}
	return strconv.FormatFloat(v, 'f', 1, 64)
}

// R2 writes a share of variance explained, which may be far below zero. It never rounds an error away to 1.
func R2(v float64) string {
	switch {
	case math.IsNaN(v):
		return "–"
	case v <= -10:
		return Brief(v)
	case math.Abs(v) < 0.0005:
		return "0.000"
	}
	return Score(engine.AUC, v)
}

// IsShare reports whether a score runs from 0 to 1.
func IsShare(s engine.Score) bool { return s != engine.RMSE && s != engine.Likelihood }

// Params writes a machine's parameters, such as "C = 10, ε = 0.1".
func Params(m engine.Machine, value func(engine.ParamSpec) float64) string {
	var parts []string
	for _, spec := range m.Params() {
		parts = append(parts, spec.Short+" = "+Brief(value(spec)))
	}
	return strings.Join(parts, ", ")
}
