package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// choices is the part of a report that says which points were used, and how.
type choices struct {
	Data        string           `json:"data"`
	N           int              `json:"n"`
	Features    int              `json:"features"`
	DroppedRows int              `json:"dropped_rows"`
	Label       *string          `json:"label"`
	Scaling     datasets.Scaling `json:"scaling"`
	Notes       list[string]     `json:"notes"`

	source experiment.Source
	set    datasets.Set
}

func newChoices(source experiment.Source, d *analysis.Data) choices {
	c := choices{
		Data: source.Name(), N: d.Train.Len(), Features: analysis.FeatureCount(d.Train), DroppedRows: d.Dropped,
		Scaling: d.Scaling, Notes: worded(d.Notes), source: source, set: d.Train,
	}
	switch {
	case d.Train.Y != nil || d.Train.Target != nil:
		c.Label = new(d.Schema.Label.Name)
	case source.File != "" && (d.HasClasses || d.HasNumbers):
		c.Notes = append(slices.Clone(c.Notes), fmt.Sprintf("the label %q is ignored: --label none makes it a feature", d.Schema.Label.Name))
	case source.File != "":
		c.Notes = append(slices.Clone(c.Notes), "no column is used as a label")
	}
	return c
}

// explainLabel corrects the reader's note where the label was chosen for the machine, and not by the user.
func (c *choices) explainLabel(flags *pflag.FlagSet, m engine.Machine) {
	if flags.Lookup("label").Value.String() != "" {
		return
	}
	for i, note := range c.Notes {
		if start, ok := strings.CutSuffix(note, "chosen with --label"); ok {
			c.Notes[i] = fmt.Sprintf("%sthe likeliest number for %s to predict (--label changes that)", start, m)
		}
	}
}

func (c choices) write(p *page) {
	size := plural(c.N, "row") + ", " + plural(c.Features, "feature")
	if !c.set.IsDense() {
		size = plural(c.N, "row") + " of " + analysis.Describe(c.set)
	}
	if c.DroppedRows > 0 {
		size += fmt.Sprintf(" (%s dropped)", plural(c.DroppedRows, "row"))
	}
	if b := c.source.Builtin(); b.Noise > 0 {
		size += fmt.Sprintf(", noise %g", c.source.Noise)
	}
	if c.source.Builtin().Generated {
		size += fmt.Sprintf(", seed %d", c.source.Seed)
	}
	p.field("Data", "%s: %s", c.Data, size)
	for _, note := range c.Notes {
		p.field("", "%s", note)
	}
	if experiment.KindOf(c.set.X) != experiment.Points {
		return // there is nothing to scale
	}
	if c.source.Scale == "auto" {
		p.field("Scaling", "%s (chosen by --scale auto)", c.Scaling)
	} else {
		p.field("Scaling", "%s", c.Scaling)
	}
}

// writeKernel shows a kernel whose γ is worked out.
func writeKernel(p *page, k engine.Kernel) {
	p.field("Kernel", "%s", k)
	p.field("", "k(x, z) = %s", k.Formula())
	var others []string
	for _, c := range k.Conversions() {
		others = append(others, fmt.Sprintf("%s %.4g", c.Name, c.Value))
	}
	if others != nil {
		p.field("", "%s %.4g is %s", k.Params()[0].Name, k.Params()[0].Value, strings.Join(others, ", or "))
	}
}

// verdictText says what a verdict means for k.
func verdictText(k engine.Kernel, v engine.Verdict) string {
	if k.Name() == "precomputed" {
		return matrixVerdict(v)
	}
	switch rule, _ := k.Proof(); v {
	case engine.Proved:
		return "proved valid: " + rule
	case engine.Refuted:
		return "refuted: not a valid kernel"
	}
	return "unrefuted: no counterexample on this sample, which proves nothing"
}

func matrixVerdict(v engine.Verdict) string {
	if v == engine.Refuted {
		return "refuted: this matrix is not positive semidefinite, so no kernel gives it"
	}
	return "unrefuted: no negative eigenvalue beyond rounding, which proves nothing about other objects"
}
