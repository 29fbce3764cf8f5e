package spectrum

import (
	"fmt"
	"slices"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

func verdictWord(t *look.Theme, v engine.Verdict) string {
	switch v {
	case engine.Proved:
		return t.Paint(look.Good, "proved")
	case engine.Refuted:
		return t.Paint(look.Bad, "refuted")
	}
	return t.Paint(look.Warn, "no counterexample")
}

func (r *result) notice() string {
	s := r.spectra[0]
	n, rank := len(s.Eigenvalues), s.Rank
	switch {
	case s.Asymmetry != nil:
		return "This is not symmetric, so it is no kernel: " + s.Asymmetry.String() + "."
	case s.Rescaled != nil:
		return "Refuted on the scaled points only. " + wording.Error(s.Rescaled)
	case s.Rounded != "":
		return "Refuted as written. " + s.Rounded
	case s.Verdict == engine.Refuted:
		return fmt.Sprintf("With %s below zero, no feature map exists: some weights v of length 1 give vᵀKv = %s.",
			format.Plural(s.Negative, "eigenvalue"), format.Brief(s.Min()))
	case r.skipped != nil:
		return "An overlay is left out: " + wording.Clause(r.skipped) + "."
	case s.Verdict == engine.Unrefuted && s.Kernel.Name() == "precomputed":
		return "No eigenvalue lies further below zero than rounding in the file can explain. Other objects could still refute this similarity."
	case s.Verdict == engine.Unrefuted:
		return "No eigenvalue is below −tolerance on this sample. That proves nothing: other points could still refute it."
	case rank == n:
		return fmt.Sprintf("All %d eigenvalues are above the tolerance, so K has full rank: these points are independent in the feature space.",
			n)
	case rank == 0:
		return "Every eigenvalue is zero: this kernel sends all these points to the origin."
	case s.Eigenvalues[rank-1] > 1e3*s.Tolerance && s.Dimension.Infinite: // a gap of three digits is no accident of rounding
		return fmt.Sprintf("A sudden drop after eigenvalue %d, though the feature space is infinite: "+
			"points that coincide, or are too alike for this kernel, add no dimension.", rank)
	case s.Eigenvalues[rank-1] > 1e3*s.Tolerance:
		return fmt.Sprintf("A sudden drop after eigenvalue %d: "+
			"the points span that many dimensions of the feature space, and the rest is rounding noise.", rank)
	}
	return fmt.Sprintf("The eigenvalues fall smoothly, and pass under the tolerance after number %d, "+
		"so this rank depends on where that line is drawn.", rank)
}

func (r *result) verdictSheet() pane.Sheet {
	s := r.spectra[0]
	return pane.Sheet{Title: "Is it a kernel?", Lines: func(t *look.Theme, w int) []string {
		lines := append(t.Hang("k = ", look.Strong, s.Kernel.Formula(), w), "", verdictWord(t, s.Verdict), "")
		if rule, proved := s.Kernel.Proof(); proved {
			const so = ". So vᵀKv ≥ 0 for all weights v on every sample, and an eigenvalue just below zero is rounding."
			return append(lines, t.Wrap(look.Plain, "By construction: "+rule+so, w)...)
		}
		if s.Witness == nil || s.Asymmetry != nil || s.Rescaled != nil {
			lines = append(lines, t.Wrap(look.Plain, r.notice(), w)...)
		}
		if s.Witness == nil {
			return lines
		}
		why := fmt.Sprintf("A kernel makes vᵀKv a squared length, ‖Σ vᵢφ(xᵢ)‖², which cannot be negative. "+
			"This v, with one weight for each point, gives vᵀKv = %.6g:", s.Min())
		lines = append(lines, t.Wrap(look.Plain, why, w)...)
		entries := make([]string, len(s.Witness))
		for i, v := range s.Witness {
			entries[i] = fmt.Sprintf("%+.4f", v)
		}
		return slices.Concat(lines, []string{""}, t.Flow(entries, " ", w))
	}}
}
