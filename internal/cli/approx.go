package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// approxReport is absent for an exact fit.
type approxReport struct {
	Approx     engine.Method `json:"approx,omitempty"`
	ApproxSize int           `json:"approx_size,omitempty"` // the features that were made
}

// kernelErrorReport is how far a fit's explicit features are from its kernel. It is absent for an exact fit.
type kernelErrorReport struct {
	KernelError *number `json:"approx_error,omitempty"`

	measured analysis.ApproxError
}

// measureApprox also returns the warnings. A fit keeps its report where only the measurement fails.
func (s *session) measureApprox(ctx context.Context, e experiment.Experiment, d *analysis.Data) (r kernelErrorReport, warnings []string, err error) {
	if !e.Approximate() {
		return r, nil, nil
	}
	if r.measured, err = s.workspace.ApproxError(sched.WithProgress(ctx, nil), e); err != nil {
		return kernelErrorReport{new(absent()), r.measured}, []string{"the error in K could not be measured: " + errorText(err)}, ctx.Err()
	}
	r.KernelError = new(number(r.measured.Relative))
	if !r.measured.Large() {
		return r, nil, nil
	}
	return r, []string{r.offBy(e) + ", so the model may be much worse than the exact one: " + moreFeatures(ctx, e, d)}, nil
}

// measureSearch is measureApprox for the best cell. With too few features a search prefers the smoothest kernels,
// whose error is small, so it also looks at the kernel in the middle of the grid.
func (s *session) measureSearch(ctx context.Context, t *analysis.Tuning, d *analysis.Data) (kernelErrorReport, []string, error) {
	best, warnings, err := s.measureApprox(ctx, t.Adopted, d)
	if err != nil || warnings != nil {
		return best, warnings, err
	}
	e := t.Adopted
	e.Kernel = t.Cells[(len(t.Cells)-1)/2][0].Kernel.String()
	middle, _, err := s.measureApprox(ctx, e, d)
	if middle.measured.Large() {
		warnings = []string{fmt.Sprintf("%s for %s, in the middle of the grid, so the search may have missed a better cell: %s", middle.offBy(e), e.Kernel, moreFeatures(ctx, e, d))}
	}
	return best, warnings, err
}

func (r kernelErrorReport) offBy(e experiment.Experiment) string {
	return fmt.Sprintf("with %s K is off by %s", plural(r.measured.Size, e.Approx.Method.Title()+" feature"), r.measured.Percent())
}

// moreFeatures names a larger size only if that fits in memory.
func moreFeatures(ctx context.Context, e experiment.Experiment, d *analysis.Data) string {
	larger := e.Approximation()
	larger.Size = min(4*larger.Size, engine.MaxApproxSize)
	switch {
	case larger.Size == e.Approx.Size:
		return "use --approx none"
	case larger.Size < d.Train.Len() && larger.CheckMemory(ctx, e.Machine, d.Train) == nil:
		return fmt.Sprintf("raise --approx-size, such as to %d, until the score stops improving", larger.Size)
	}
	return "raise --approx-size until the score stops improving"
}

func (r kernelErrorReport) writeKernelError(p *page) {
	if r.KernelError != nil && r.KernelError.known() {
		p.field("Error in K", "%s, which is ‖K − ΦΦᵀ‖ / ‖K‖ on %s", r.measured.Percent(), format.Plural(r.measured.Rows, "point"))
	}
}

// writeApproxFit stands in for the support vectors, of which a fit on explicit features keeps none.
func (r *fitReport) writeApproxFit(p *page) {
	if asked := r.fit.Experiment.Approx.Size; r.ApproxSize < asked {
		p.field("Approximation", "%s; more of the %d would add only rounding", r.fit.Features(), asked)
	} else {
		p.field("Approximation", "%s", r.fit.Features())
	}
	r.writeKernelError(p)
}

// approxFeaturesReport is what features gives with --approx.
type approxFeaturesReport struct {
	*featuresReport
	approxReport
	Rows int `json:"error_rows"`

	kernel engine.Kernel
}

func (s *session) runApproxFeatures(cmd *cobra.Command, e experiment.Experiment) error {
	return s.printAnalysis(cmd, "mapping", e, func(ctx context.Context, e experiment.Experiment) (report, error) {
		k, d, err := s.workspace.Resolve(ctx, e.Source, e.Kernel)
		if err != nil {
			return nil, err
		}
		measured, err := s.workspace.ApproxError(ctx, e)
		if err != nil {
			return nil, err
		}
		return &approxFeaturesReport{
			featuresReport: &featuresReport{
				Kernel: k.String(), choices: newChoices(e.Source, d), Dimension: fmt.Sprint(measured.Size),
				MaxError: number(measured.Largest), RelativeError: number(measured.Relative), KernelSeconds: absent(), MapSeconds: absent(),
				warned: warned{worded(d.Warnings)},
			},
			approxReport: approxReport{e.Approx.Method, measured.Size}, Rows: measured.Rows, kernel: k,
		}, nil
	})
}

func (r *approxFeaturesReport) text() *page {
	p := new(page)
	r.write(p)
	writeKernel(p, r.kernel)
	p.field("Approximation", "%s", plural(r.ApproxSize, r.Approx.Title()+" feature"))
	p.field("Relative error", "%.3g, which is ‖K − ΦΦᵀ‖ / ‖K‖ on %s", r.RelativeError, format.Plural(r.Rows, "point"))
	p.field("Largest error", "%.3g between k(x, z) and ⟨φ(x), φ(z)⟩", r.MaxError)
	return p
}
