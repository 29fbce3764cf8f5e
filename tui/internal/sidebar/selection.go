package sidebar

import (
	"fmt"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/tui/internal/pane"
)

// Selection names the controls and facts to show. Nil shows them all.
type Selection []string

// Words of a selection that are neither a control nor a fact.
const (
	nothing    = "none"
	everyParam = "parameters" // of the kernel, whichever that is
	panesFacts = "facts"
	// Note keeps the pane's own sentence beside a lesson's card.
	Note = "note"
)

func factNames() []string {
	return strings.Fields("formula verdict width train held_out majority support bounded r2 effective_dimension log_marginal_likelihood")
}

// Empty reports whether nothing is left for the sidebar to show.
func (only Selection) Empty() bool {
	return only != nil && !slices.ContainsFunc(only, func(name string) bool { return name != nothing && name != Note })
}

func (only Selection) has(name string) bool {
	name = strings.TrimRight(strings.TrimPrefix(name, "."), "'")
	if only == nil || slices.Contains(only, name) {
		return true
	}
	return slices.Contains(only, everyParam) && hasParam(engine.KernelParams(), name)
}

func hasParam(specs []engine.ParamSpec, name string) bool {
	return slices.ContainsFunc(specs, func(p engine.ParamSpec) bool { return p.Name == name })
}

// CheckSelection reports a name, among some separated by commas, that neither the pane nor the sidebar knows.
func CheckSelection(text string, p pane.Pane, s pane.Scene) error {
	known := slices.Concat(factNames(), p.About().Facts, []string{nothing, everyParam, panesFacts, Note})
	for _, d := range p.Settings(s) {
		known = append(known, d.Name)
	}
	for name := range strings.SplitSeq(text, ",") {
		if !IsControl(name) && !slices.Contains(known, name) {
			return fmt.Errorf("there is no control or figure %.40q to show: name a control, or one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
