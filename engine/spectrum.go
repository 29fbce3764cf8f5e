package engine

import (
	"context"
	"errors"
	"fmt"
	"math"

	"kernellab/datasets"
	"kernellab/engine/internal/eigen"
	"kernellab/internal/base/sched"
)

// Verdict is what is known about whether a function is a valid kernel.
type Verdict string

// The verdicts.
const (
	Proved    Verdict = "proved"    // by its construction
	Refuted   Verdict = "refuted"   // asymmetric, or an eigenvalue too negative to be rounding
	Unrefuted Verdict = "unrefuted" // no counterexample on this sample, which proves nothing
)

// Spectrum is the eigenvalues of a Gram matrix, and what they say about its kernel.
// For an asymmetric matrix they are those of (K + Kᵀ)/2, which has the same vᵀKv.
type Spectrum struct {
	Eigenvalues []float64 // descending, one for each point
	// Computed counts the eigenvalues that were worked out. The rest are known to lie
	// between zero and a small fraction of the tolerance, and are given as zero.
	Computed  int
	Tolerance float64
	Rank      int // eigenvalues whose magnitude is above the tolerance
	// Margin is how far below zero rounding alone could push an eigenvalue. It is wider than the usual
	// tolerance, and wider still for a formula that loses digits. Only an eigenvalue below −Margin refutes.
	Margin    float64
	Negative  int // eigenvalues below −Tolerance, if one of them is below −Margin
	Verdict   Verdict
	Asymmetry *Asymmetry
	Witness   []float64 // a unit v with vᵀKv < 0, where an eigenvalue refutes the kernel
}

// Min returns the smallest eigenvalue, or zero if there is none.
func (s *Spectrum) Min() float64 {
	if len(s.Eigenvalues) == 0 {
		return 0
	}
	return s.Eigenvalues[len(s.Eigenvalues)-1]
}

// PSD reports whether this Gram matrix is symmetric and positive semidefinite, within rounding.
func (s *Spectrum) PSD() bool { return s.Asymmetry == nil && s.Negative == 0 }

const (
	epsilon = 0x1p-52
	// marginFactor is how many times NumPy's tolerance an eigenvalue must lie below zero to refute a kernel.
	marginFactor = 100
	// denseLimit bounds the points of a full eigenvalue problem, which takes about a minute there.
	denseLimit = 8000
	// denseSpectrum is the size up to which a spectrum is computed in full, rounding noise and all.
	denseSpectrum = 2000
)

// SpectrumOf analyses k's Gram matrix on x. The tolerance is relative·max|λ|;
// a relative of zero stands for N·ε, NumPy's rule.
//
// Above 2,000 points a proved kernel's matrix is never formed, and N may be in the hundreds
// of thousands as long as the rank is low. Other kernels are limited to 8,000 points.
// Of a precomputed matrix, the digits that its values were written with count as rounding.
func SpectrumOf(ctx context.Context, k Kernel, x datasets.Data, relative float64) (*Spectrum, error) {
	return analyse(ctx, k, x, relative, denseSpectrum)
}

// RankOf returns the Rank of [SpectrumOf], by the fastest way.
func RankOf(ctx context.Context, k Kernel, x datasets.Data, relative float64) (int, error) {
	s, err := analyse(ctx, k, x, relative, 100)
	if err != nil {
		return 0, err
	}
	return s.Rank, nil
}

// analyse factorises a proved kernel's matrix if it has more than wholeUpTo rows.
func analyse(ctx context.Context, k Kernel, x datasets.Data, relative float64, wholeUpTo int) (s *Spectrum, err error) {
	k, source, err := newGramSource(ctx, k, x)
	if err != nil {
		return nil, err
	}
	if !(relative >= 0 && relative < 1) {
		return nil, fmt.Errorf("the relative tolerance must be from 0 to below 1, not %g", relative)
	}
	if relative == 0 {
		relative = float64(x.Len()) * epsilon
	}
	release, err := sched.ReserveIfBudgeted(ctx, copyBytes(x), "the spectrum") // to read whole rows, a source lays its points out again
	if err != nil {
		return nil, err
	}
	defer release()
	_, proved := k.Proof()
	if proved && x.Len() > wholeUpTo {
		s, err = factoredSpectrum(ctx, k, source, relative, k.Dimension(unlabelled(x).Dim()).Infinite)
	}
	if s == nil && (err == nil || errors.Is(err, errHighRank)) {
		s, err = fullSpectrum(ctx, k, source, relative)
	}
	return s, locate(err, unlabelled(x), nil)
}

func fullSpectrum(ctx context.Context, k Kernel, source gramSource, relative float64) (*Spectrum, error) {
	n := source.shape().rows
	if n > denseLimit {
		return nil, fmt.Errorf("%s is not a proved kernel, so its whole Gram matrix is needed, and the limit for that is %d points, not %d",
			k, denseLimit, n)
	}
	release, err := sched.Reserve(ctx, eigen.Bytes(n)+source.shape().bytes, "the Gram matrix")
	if err != nil {
		return nil, err
	}
	defer release()
	gram, asymmetry, err := lowerGram(ctx, source)
	if err != nil {
		return nil, err
	}
	reduced, err := eigen.Reduce(ctx, gram)
	if err != nil {
		return nil, err
	}
	_, proved := k.Proof()
	s := provedSpectrum(reduced.Values, n, relative)
	if s.Negative > 0 || !proved {
		s.widenMargin(float64(n) * roundingError(source))
	}
	if proved {
		return s, nil
	}
	s.Verdict, s.Asymmetry = Unrefuted, asymmetry
	if !s.PSD() {
		s.Verdict = Refuted
	}
	if s.Negative > 0 {
		s.Witness = reduced.Lowest()
	}
	return s, nil
}

// provedSpectrum fills in a proved kernel's spectrum from the leading eigenvalues of n.
func provedSpectrum(values []float64, n int, relative float64) *Spectrum {
	s := &Spectrum{Eigenvalues: make([]float64, n), Computed: len(values), Verdict: Proved}
	for i, v := range values {
		if len(values) < n {
			v = max(v, 0) // so that the zeros after them keep the order
		}
		s.Eigenvalues[i], s.Tolerance = v, max(s.Tolerance, relative*math.Abs(v))
	}
	for _, v := range s.Eigenvalues {
		if math.Abs(v) > s.Tolerance {
			s.Rank++
		}
		if v < -s.Tolerance {
			s.Negative++
		}
	}
	s.Margin = s.Tolerance
	s.widenMargin(marginFactor * float64(n) * epsilon * max(s.Eigenvalues[0], -s.Min()))
	return s
}

func (s *Spectrum) widenMargin(margin float64) {
	s.Margin = max(s.Margin, margin)
	if s.Min() >= -s.Margin {
		s.Negative = 0
	}
}
