package engine

import (
	"errors"
	"math"
	"math/rand/v2"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// ardFamily is the RBF with a length for each feature. A fit finds the lengths, and the parameter stretches them all.
// Until then, and where there is no label to find them by, they are all 1.
func ardFamily() *family {
	const length = 0
	stretch := lengthParam(nil)
	stretch.Help = "Stretches all the lengths, which a fit finds by itself: short for a feature that matters, and long for one that does not."
	stretch.searched = func(searchSpace) []float64 { return []float64{0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10} }
	return &family{
		name:       "ard",
		params:     []ParamSpec{stretch},
		measure:    vec.Dist2,
		bounded:    true,
		hasLengths: true,
		ownMeasure: func(pairs vec.Pairs, out, _, units []float64) { sumWeightedSquares(pairs, out, units) },
		gap: func([]float64) func(float64) float64 {
			return func(difference float64) float64 { return difference * difference }
		},
		finish:     func(values, p []float64) { vec.Exp(values, -stretchedGamma(p[length])) },
		definition: defined("exp(-0.5/length^2*sum(gap^2))"),
		caption: func(p []float64) string {
			return "exp(−" + brief(stretchedGamma(p[length])) + " Σ (xᵢ−zᵢ)²/lengthᵢ²)"
		},
		frequency: func(random *rand.Rand, p, omega []float64) { fillNormal(random, 1/p[length], omega) },
		proof:     func([]float64) string { return "an RBF kernel, after each coordinate is divided by its length" },
	}
}

func stretchedGamma(length float64) float64 { return min(0.5/(length*length), math.MaxFloat64) }

func sumWeightedSquares(p vec.Pairs, out, units []float64) {
	clear(out)
	squares := make([]float64, len(out))
	for d := range p.Dim {
		coordinate(p, d).Measure(vec.Dist2, squares)
		vec.AddScaled(out, squares, unit(units, d)*unit(units, d))
	}
}

// coordinate returns the same pairs, with only one coordinate of each point.
func coordinate(p vec.Pairs, d int) vec.Pairs {
	p.Rows, p.Tiles, p.Dim = p.Rows[d:], p.Tiles[d*vec.Lanes:], 1
	return p
}

// asRBF turns an ard that stands alone into the RBF on other points, for which there are faster ways. It leaves all else as it is.
func asRBF[T datasets.Data](k Kernel, x, z T) (Kernel, T, T) {
	lengths := k.root.learned.Lengths
	if lengths == nil {
		return k, x, z
	}
	scaler := datasets.Scaler{Offset: make([]float64, len(lengths)), Divisor: lengths}
	rbf, errKernel := namedKernel("rbf", stretchedGamma(k.root.params[0]))
	movedX, errX := scaler.TransformData(x, datasets.Limits{})
	movedZ, errZ := scaler.TransformData(z, datasets.Limits{})
	if errors.Join(errKernel, errX, errZ) != nil {
		return k, x, z // the slower way takes any points
	}
	x, _ = movedX.(T)
	z, _ = movedZ.(T)
	return rbf, x, z
}
