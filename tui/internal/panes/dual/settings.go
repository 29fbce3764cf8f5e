package dual

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/tui/internal/pane"
)

const (
	lastStep = "last"
	noPoint  = "none"
	// shiftSteps is how many presses of a key take the line from the middle of the control to its end.
	shiftSteps = 100
	mostRows   = 1_000_000
)

func settings(s view) []pane.Setting {
	shown := chosenView(s)
	solving, line := shown == solverView, movesLine(s)
	return []pane.Setting{
		{Name: "view", Label: "view", Options: []string{solverView, lineView, lossView, bumpsView}, Initial: usualView(s),
			Help: "The solver's steps, a line of your own against the best one, the hinge and the logistic loss, or f as a sum of bumps."},
		{Name: "parts", Label: "charts", Options: []string{"both", onlyLoss, onlyWeights}, Hidden: shown != lossView, Minor: true,
			Help: "The losses, the weights that their slopes give the points, or both."},
		{Name: "step", Label: "step", Options: stepOptions(s), Initial: lastStep, Parse: pane.WholeBetween(0, analysis.MaxTraceSteps),
			Hidden: !solving, Help: "How many steps the solver has taken. Each step changes two α."},
		{Name: "play", Options: []string{"off", "on"}, Hidden: true},
		{Name: "charts", Label: "charts", Options: []string{"all", "points", "alphas", "values"}, Hidden: !solving,
			Help: "What stands beside the points: the bars of α, the primal and dual values, both or neither."},
		{Name: "angle", Label: "angle", Options: multiples(5, -36, 36), Initial: "0", Parse: pane.NumberBetween(-360, 360), Hidden: !line,
			Help: "The line's angle in degrees. At 0 it is horizontal, and at 90 it is vertical."},
		{Name: "shift", Label: "shift", Options: shiftOptions(s), Initial: "0", Parse: pane.NumberBetween(-1e12, 1e12), Hidden: !line,
			Help: "How far the line passes from the middle of the points."},
		{Name: "optimum", Label: "best line", Options: []string{"hidden", "shown"}, Hidden: shown != lineView,
			Help: "The line that a linear SVM finds for the same points and C."},
		{Name: "sum", Options: []string{"shown", "hidden"}, Hidden: true},
		{Name: "strip", Options: []string{"shown", "hidden"}, Hidden: true},
		{Name: "line", Options: []string{"yours", "given"}, Hidden: true},
		{Name: "marked", Options: []string{"all"}, Parse: pane.WholeBetween(1, mostRows), Hidden: true},
		{Name: "point", Options: []string{noPoint}, Parse: pane.WholeBetween(1, mostRows), Hidden: true},
	}
}

// usualView is the losses or the bumps for a machine that has no solver to follow.
func usualView(s view) string {
	switch solution := s.Experiment.Machine.Solution(); {
	case solution.HasSteps:
		return solverView
	case solution.Loss != nil:
		return lossView
	}
	return bumpsView
}

// chosenView knows the default even while the settings are being listed.
func chosenView(s view) string { return cmp.Or(s.Get("view"), usualView(s)) }

// stepOptions lists the steps of the latest trace. The last has a name, which holds for any data.
func stepOptions(s view) []string {
	first, steps := 0, 1
	if s.Result != nil && s.Result.solver != nil {
		first, steps = s.Result.solver.First, s.Result.solver.Steps
	}
	// A long trace would cost a list of thousands at each key, so only the steps near the present one are listed.
	at := min(chosenStep(s), steps)
	var options []string
	for _, step := range []int{first, at - 1, at, at + 1, steps - 1} {
		if step >= first && step < steps {
			options = append(options, strconv.Itoa(step))
		}
	}
	return append(slices.Compact(options), lastStep)
}

// shiftOptions has round steps that suit the spread of the points.
func shiftOptions(s view) []string {
	if !movesLine(s) {
		return []string{"0"}
	}
	unit := 0.1
	if d := s.Data(); d != nil {
		width := 0.0
		for i := range d.Train.Len() {
			p, first := d.Train.Points().Row(i), d.Train.Points().Row(0)
			width = max(width, math.Hypot(p[0]-first[0], p[1]-first[1]))
		}
		if width > 0 && width < 1e12 {
			unit = math.Pow10(int(math.Round(math.Log10(width / 50))))
		}
	}
	return multiples(unit, -shiftSteps, shiftSteps)
}

func multiples(unit float64, first, last int) []string {
	options := make([]string, 0, last-first+1)
	for k := first; k <= last; k++ {
		options = append(options, strconv.FormatFloat(float64(k)*unit, 'g', 6, 64))
	}
	return options
}

// movesLine reports whether the view has a line that the user places.
func movesLine(s view) bool {
	if d := s.Data(); d != nil && d.Train.Points().Dim != 2 {
		return false
	}
	return chosenView(s) == lineView || chosenView(s) == bumpsView
}

func chosenStep(s view) int {
	if step, err := strconv.Atoi(s.Get("step")); err == nil {
		return step
	}
	return analysis.LastStep
}

func chosenLine(s view) analysis.Line {
	return analysis.Line{Angle: s.Number("angle"), Shift: s.Number("shift")}
}

// chosenRow returns the highlighted point's row from 0, or −1.
func chosenRow(s view) int { return int(s.Number("point")) - 1 }

func turn(h handle, degrees int) error {
	return h.Set("angle", format.Exact(math.Remainder(h.View().Number("angle")+float64(degrees), 360)))
}

func shift(h handle, direction int) error {
	s := h.View()
	return h.Set("shift", pane.Setting{Options: shiftOptions(s)}.Next(s.Get("shift"), direction))
}

// nextPoint goes round the support vectors, and through none.
func nextPoint(h handle, direction int) error {
	var rows []int
	switch r := h.Result; {
	case r == nil:
	case r.bumps != nil:
		rows = r.bumps.Fit.Rows
	case r.solver != nil && r.solver.Fit != nil:
		rows = r.solver.Fit.Rows
	}
	options := []string{noPoint}
	for _, row := range slices.Sorted(slices.Values(rows)) {
		options = append(options, strconv.Itoa(row+1))
	}
	return h.Set("point", pane.Cycle(options, h.View().Get("point"), direction))
}
