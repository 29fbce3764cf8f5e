package dual

import (
	"fmt"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/tui/internal/pane"
)

func fact(name, label, value string) pane.Fact {
	return pane.Fact{Name: name, Label: label, Value: value}
}

func (d *solver) facts(s view) (facts []pane.Fact) {
	support := 0
	if d.Fit != nil {
		support = len(d.Fit.Rows)
	}
	if len(d.last.Weights) == 2 && d.Data.Train.Y != nil {
		weights := d.Weights
		if weights == nil {
			weights = []float64{0, 0}
		}
		facts = append(facts, fact("w", "w", vector(weights)))
	}
	size := fact("margin", "margin", number(d.Width()))
	if d.Data.Train.Y == nil {
		size = normFact(d.Norm)
	}
	facts = append(facts, fact("b", "b", number(d.Bias)), size,
		fact("support", "support", fmt.Sprintf("%d / %d", support, len(d.Alpha))))
	if row := chosenRow(s); row >= 0 && row < len(d.Alpha) {
		facts = append(facts, fact("alpha", fmt.Sprint("α of row ", row+1), number(d.Alpha[row])))
	}
	if charts := s.Get("charts"); charts == "points" || charts == "alphas" {
		return facts
	}
	return append(facts, fact("primal", "primal", number(d.Primal[d.Step])), fact("dual", "dual", number(d.Dual.Dual[d.Step])),
		fact("gap", "gap", number(d.Gap())))
}

// normFact is the norm of f, without b, in the kernel's space of functions.
func normFact(norm float64) pane.Fact { return fact("norm", "norm ‖f‖", number(norm)) }

func lineFacts(y *analysis.YourLine) []pane.Fact {
	facts := []pane.Fact{fact("mistakes", "wrong side", format.Count(len(y.Yours.Mistakes))),
		fact("margin", "your margin", number(y.Width(y.Yours)))}
	if !y.NoBest {
		facts = append(facts, fact("best-margin", "best margin", number(y.Width(y.Best))))
	}
	return append(facts, fact("cost", "your cost", number(y.Yours.Cost)), fact("best-cost", "least cost", number(y.Best.Cost)))
}
