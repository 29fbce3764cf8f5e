package overlay

import (
	"fmt"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/tui/internal/look"
)

// machineLines is empty for the SVC, whose figures are the solver's.
func machineLines(s *analysis.Summary) (lines []string) {
	e := s.Experiment
	if e.Classifies() {
		return nil
	}
	lines = append(lines, e.Machine.Summary()+", with "+format.Params(e.Machine, e.Params.Get))
	for _, f := range s.Facts {
		lines = append(lines, fmt.Sprintf("%s %.6g", f.Label, f.Value))
	}
	return lines
}

func r2Line(s *analysis.Score) string {
	return fmt.Sprintf("R² %s, against %s for the mean", format.R2(s.R2()), format.R2(s.BaselineR2()))
}

func errorLines(t *look.Theme, s *analysis.Score, w int) []string {
	const most = 20
	rows, residuals := [][]string{{"largest errors", "true", "predicted", "residual"}}, s.Residuals()
	for _, i := range s.LargestErrors()[:min(len(residuals), most)] {
		truth, predicted := fmt.Sprintf("%.5g", s.Evaluation.Target[i]), fmt.Sprintf("%.5g", s.Evaluation.Decision[i])
		rows = append(rows, []string{analysis.RowName(s.Set, i), truth, predicted, format.Brief(residuals[i])})
	}
	return t.Table(rows, 1, w)
}

func noveltyLines(s *analysis.Score) []string {
	lines := []string{format.Percent(s.OutlierShare()) + " of the unseen points are outliers"}
	if background := analysis.Background(s.Set.X); background != "" {
		lines = append(lines, fmt.Sprintf("against as many %s: balanced accuracy %s, AUC %s", background, s.Of(engine.BalancedAccuracy), s.Of(engine.AUC)))
	}
	return lines
}

func outlierLines(t *look.Theme, train *analysis.Score, w int) []string {
	rows := [][]string{{"training outliers", "f"}}
	for _, i := range train.Outliers() {
		rows = append(rows, []string{analysis.RowName(train.Set, i), format.Brief(train.Evaluation.Decision[i])})
	}
	return t.Table(rows, 1, w)
}
