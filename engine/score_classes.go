package engine

import (
	"gonum.org/v1/gonum/stat"

	"kernellab/internal/base/format"
)

// The scores of machines that answer with a class.
const (
	Accuracy         Score = "accuracy" // the share of rows that are right
	BalancedAccuracy Score = "balanced" // the mean of that share over the classes
	AUC              Score = "auc"      // the area under the ROC curve; with more classes, the mean over pairs
)

func hasClasses(m *machine) bool { return m.task != Regression }

func accuracyScore() score {
	return score{
		name: Accuracy, title: "accuracy", field: "accuracy", baseline: "majority", style: format.Share, suits: hasClasses,
		help: "Accuracy is the share of rows that are right.",
		of:   func(e *Evaluation) float64 { return e.Accuracy(e.Y) },
	}
}

func balancedScore() score {
	return score{
		name: BalancedAccuracy, title: "balanced accuracy", field: "balanced_accuracy", baseline: "chance",
		style: format.Share, byClass: true, suits: hasClasses,
		help: "Balanced accuracy is the mean of the classes' recalls.",
		of: func(e *Evaluation) float64 {
			var recalls []float64
			for _, rows := range e.rowsByClass() {
				right := 0
				for _, i := range rows {
					right += boolToInt(e.Class[i] == e.Y[i])
				}
				if len(rows) > 0 {
					recalls = append(recalls, ratio(right, len(rows)))
				}
			}
			return stat.Mean(recalls, nil)
		},
	}
}

func aucScore() score {
	return score{
		name: AUC, title: "AUC", field: "auc", baseline: "chance", style: format.Area, byClass: true, suits: hasClasses,
		help: "AUC is the chance that f puts two rows of different classes in the right order.",
		of: func(e *Evaluation) float64 {
			var areas []float64
			rows := e.rowsByClass()
			for _, pair := range classPairs(e.classes) {
				if a, b := pair[0], pair[1]; len(rows[a]) > 0 && len(rows[b]) > 0 {
					areas = append(areas, NewCurve(e.pair(rows, a, b)).Area())
				}
			}
			return stat.Mean(areas, nil)
		},
	}
}
