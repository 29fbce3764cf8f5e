package analysis

import (
	"context"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Spectrum is the spectrum of an experiment's Gram matrix.
type Spectrum struct {
	*engine.Spectrum
	Kernel    engine.Kernel // with γ worked out
	Dimension engine.Dimension
	// Rescaled says that the scaling alone refutes the kernel, if so.
	Rescaled *advice.Message
	// Rounded says that the few decimals of a precomputed matrix may be all that refutes it, if so.
	Rounded string
}

type gramKey struct {
	source   experiment.Source
	kernel   string
	relative float64
}

// Spectrum analyses a kernel on s's training points. A relative tolerance of zero stands for N·ε.
func (w *Workspace) Spectrum(ctx context.Context, s experiment.Source, kernel string, relative float64) (*Spectrum, error) {
	return Cached(ctx, w, s, gramKey{s, kernel, relative}, func() (*Spectrum, error) {
		k, d, err := w.Resolve(ctx, s, kernel)
		if err != nil {
			return nil, err
		}
		spectrum, err := engine.SpectrumOf(ctx, k, d.Train.Data(), relative)
		if err != nil {
			return nil, err
		}
		out := &Spectrum{Spectrum: spectrum, Kernel: k}
		if out.Dimension, err = w.Dimension(ctx, s, k); err != nil {
			return nil, err
		}
		if spectrum.Verdict == engine.Refuted && spectrum.Asymmetry == nil {
			out.Rescaled = w.scalingNote(ctx, s, kernel, relative, d)
			out.Rounded = roundingNote(k, d.Train.Data(), spectrum.Min())
		}
		return out, sched.Checkpoint(ctx)
	})
}

// Verdict judges a kernel without fitting it, on as many points as a fit would use. It is empty where a value is not finite.
func (w *Workspace) Verdict(ctx context.Context, s experiment.Source, kernel string) engine.Verdict {
	const sample = 400
	k, d, err := w.Resolve(ctx, s, kernel)
	if err != nil {
		return ""
	}
	if _, proved := k.Proof(); proved {
		return engine.Proved
	}
	if d.Train.Len() > sample {
		s = s.Resized(sample)
	}
	spectrum, err := w.Spectrum(ctx, s, kernel, 0)
	if err != nil {
		return ""
	}
	return spectrum.Verdict
}

// Lacking names the N − rank directions that the rank leaves out. They are K's null space only where the
// feature space has no room for more. Otherwise, as for an RBF, their eigenvalues may be just too small to tell from zero.
func (s *Spectrum) Lacking() string {
	if size := s.Dimension.Finite; size != nil && size.IsInt64() && size.Int64() == int64(s.Rank) {
		return "null space"
	}
	return "under tolerance"
}
