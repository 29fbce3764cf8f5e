package format

import (
	"fmt"
	"math"

	"kernellab/engine"
)

// ScoreName names a score inside a sentence.
func ScoreName(s engine.Score) string {
	switch s {
	case engine.BalancedAccuracy:
		return "balanced accuracy"
	case engine.AUC:
		return "AUC"
	}
	return string(s)
}

// BaselineName names the answer that ignores the features, in a word.
func BaselineName(s engine.Score) string {
	if s == engine.Accuracy {
		return "majority"
	}
	return "chance"
}

// Score writes a score's value, and a dash for one that is not defined.
func Score(s engine.Score, v float64) string {
	switch {
	case math.IsNaN(v):
		return "–"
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
	case math.IsNaN(spread):
		return ""
	case s == engine.AUC:
		return fmt.Sprintf(" ± %.3f", spread)
	}
	return fmt.Sprintf(" ± %.1f", 100*spread)
}
