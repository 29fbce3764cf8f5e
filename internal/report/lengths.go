package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
)

// addLengths names the features that ard found, the weightiest first.
func (r *Report) addLengths(f *analysis.Fit) {
	// A feature of noise seldom adds more to the log likelihood: twice the gain is about χ² with one degree of freedom.
	const leastGain, mostNamed = 4, 12
	learned := f.Model.Kernel.Learned()
	if learned.Gains == nil {
		return
	}
	order := make([]int, len(learned.Gains))
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(learned.Gains[b], learned.Gains[a]) })
	var fields []*Report
	var found, described []string
	for _, j := range order {
		name, field := f.Data.Train.FeatureName(j), new(Report)
		Set(field, "name", name)
		field.setNumber("length", learned.Lengths[j])
		field.setNumber("likelihood_gain", learned.Gains[j])
		fields = append(fields, field)
		if learned.Gains[j] > leastGain {
			found, described = append(found, name), append(described, fmt.Sprintf("%s (length %s)", name, format.Brief(learned.Lengths[j])))
		}
	}
	Set(r, "lengths", fields)
	setList(r, "features_found", found)
	if len(described) > mostNamed {
		described = append(described[:mostNamed], fmt.Sprintf("and %d more, which --json lists", len(described)-mostNamed))
	}
	r.Say("Features found", "%s", cmp.Or(strings.Join(described, ", "), "none that clearly matters by itself"))
	if rest := len(order) - len(found); rest > 0 && found != nil {
		r.Say("", "the labels are about as likely without any one of the other %d", rest)
	}
}

// suggestLengths offers ard where a search left much of the baseline's error, and several features count alike.
func (r *Report) suggestLengths(t *analysis.Tuning, d *analysis.Data) {
	const poor = 0.3 // the share of the baseline's mistakes, or of its squared error, that is left
	best, k := t.Best.Sought, t.Chosen.Kernel
	left := (1 - best.Value) / (1 - best.Baseline)
	if best.Name.IsError() {
		left = best.Value * best.Value / (best.Baseline * best.Baseline)
	}
	applies := k.Kind() == datasets.KindPoints && d.Train.Dim() > 1 && d.Train.Dim() <= engine.MaxLengths
	if left > poor && applies && !k.HasLengths() && t.Adopted.Machine.Task() != engine.Novelty {
		note := advice.Newf("all %d features count alike here: if only some matter, %s finds them",
			d.Train.Dim(), advice.Setting{Name: "kernel", Value: "ard"})
		r.Notes = append(r.Notes, note)
		r.Say("To try", "%w", note)
	}
}
