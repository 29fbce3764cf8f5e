package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/format"
)

// approxReport is absent for an exact fit.
type approxReport struct {
	Approx     engine.Method `json:"approx,omitempty"`
	ApproxSize int           `json:"approx_size,omitempty"` // the features that were made
}

// writeApproxFit stands in for the support vectors, of which a fit on explicit features keeps none.
func (r *fitReport) writeApproxFit(p *page) {
	if asked := r.fit.Experiment.Approx.Size; r.ApproxSize < asked {
		p.field("Approximation", "%s; more of the %d would add only rounding", r.fit.Features(), asked)
	} else {
		p.field("Approximation", "%s", r.fit.Features())
	}
}

// offerApprox warns before a fit that may take minutes, while there is still time to choose another way.
func (s *session) offerApprox(ctx context.Context, e experiment.Experiment) error {
	var slow bool
	err := s.compute(ctx, "reading", func(ctx context.Context) error {
		e := e
		k, d, err := s.prepare(ctx, &e, false)
		slow = err == nil && analysis.WorthApproximating(e, k, d)
		return err
	})
	if slow {
		s.say("an exact fit on so many points may take minutes; --approx nystrom is much faster")
	}
	return err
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
