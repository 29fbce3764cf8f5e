package dual

import (
	"strconv"
	"time"

	"kernellab/internal/analysis"
)

const tickPeriod = 100 * time.Millisecond

type state struct {
	waited int // the ticks for which the present step has been shown
}

// tick plays slowly at first, where each step changes much, and then ever faster.
func tick(h handle) error {
	step := min(chosenStep(h.View()), traceLength(h))
	if step == traceLength(h) {
		return h.Adjust("play", "off")
	}
	h.State.waited++
	if h.State.waited < 10/(1+step/2) {
		return nil
	}
	h.State.waited = 0
	return h.Adjust("step", stepAfter(h, 1+step/25))
}

// traceLength returns the number of steps, or the most that there can be while that is not known.
func traceLength(h handle) int {
	if r := h.Result; r != nil && r.solver != nil && r.exp == h.Scene().Experiment {
		return r.solver.Steps
	}
	return analysis.LastStep
}

// stepAfter returns the value of the setting step, some steps from the present one.
func stepAfter(h handle, steps int) string {
	first, last := 0, traceLength(h)
	if r := h.Result; r != nil && r.solver != nil {
		first = r.solver.First
	}
	if step := max(min(chosenStep(h.View()), last)+steps, first); step < last {
		return strconv.Itoa(step)
	}
	return lastStep
}

func stepBy(h handle, steps int) error {
	if err := h.Set("step", stepAfter(h, steps)); err != nil {
		return err
	}
	return h.Adjust("play", "off")
}

// togglePlay starts again from step 0 if the last is shown.
func togglePlay(h handle) error {
	if err := h.Cycle("play", 1); err != nil || !playing(h.View()) || stepAfter(h, 0) != lastStep {
		return err
	}
	return h.Adjust("step", "0")
}

func playing(s view) bool { return s.Get("play") == "on" && s.Get("view") == solverView }
