package sidebar

import (
	"cmp"
	"strconv"
	"strings"

	"kernellab/internal/experiment"
	"kernellab/tui/internal/pane"
)

// manyPoints is the number above which ridge is refused, and the SVC no longer follows a key.
const manyPoints = 10_000

// approxControls appear once explicit features are in use, or worth a thought.
func (b *Sidebar) approxControls(s pane.Scene) []control {
	e, d := s.Experiment, s.Data()
	if !e.Machine.Approximates() || !e.Approximate() && (d == nil || d.Train.Len() <= manyPoints) {
		return nil
	}
	method := control{name: "approx", main: true, label: "approx", value: cmp.Or(string(e.Approx.Method), experiment.Exact),
		help: "A linear fit on a few explicit features takes the kernel's place. On many points it is much faster."}
	method.step = func(direction int) error {
		options := append([]string{experiment.Exact}, experiment.MethodsFor(s.Typed)...)
		return pane.ChangeBy(b.host, "--approx", pane.Cycle(options, method.value, direction))
	}
	if !e.Approximate() {
		return []control{method}
	}
	size := control{name: "approx-size", main: true, label: "features", value: strconv.Itoa(e.Approx.Size),
		help: "More features come closer to the kernel, and take longer."}
	size.step = func(direction int) error {
		next := size.value
		for text := range strings.FieldsSeq("1 2 3 5 10 20 30 50 100 200 300 500 1000") {
			step, _ := strconv.Atoi(text)
			if direction < 0 && step < e.Approx.Size || direction > 0 && step > e.Approx.Size && next == size.value {
				next = text
			}
		}
		return pane.ChangeBy(b.host, "--approx-size", next)
	}
	return []control{method, size}
}
