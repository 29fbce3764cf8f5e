// Package experiment holds the one value that every pane, command and lesson works from,
// and its text form as command-line flags.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/plain"
)

// Source says which points an experiment uses. Fields that do not apply to its kind of data are zero.
type Source struct {
	Data string // a built-in set; empty for a file
	File string
	Read datasets.ReadOptions
	// Revision rises when the lab opens a file anew, so that old results are not reused. It is no flag.
	Revision int
	// Test is a file of labelled rows that take the place of folds and held-out points.
	// Model is a saved model that takes the place of a fit, and has seen none of the rows. Only commands set these.
	Test, Model string

	N       int // points to generate, or rows to sample, where zero means all
	HeldOut int
	Noise   float64
	Classes int
	Dim     int
	Seed    uint64
	Edits   Edits
	Scale   string // "auto", or a datasets.Scaling
}

// Experiment is a source, a kernel and a machine. It is comparable, and so a key to its results.
type Experiment struct {
	Source
	Kernel   string // a canonical SPEC
	Machine  engine.Machine
	Params   Params
	Balanced bool
	Approx   Approx
	// OnlyClasses says that the SVC was asked for on a file, so that a measurement is refused and not left to ridge.
	OnlyClasses bool
	Folding     datasets.Folding // empty leaves it to the data
	Score       engine.Score     // empty for the default, which Sought gives
}

// Default returns the experiment that no flags give.
func Default() Experiment {
	return Experiment{Source: Source{Seed: 1, Scale: "auto"}.WithData("moons"), Kernel: "rbf"}
}

// builtins is looked into many times for each key, and never changes.
var builtins = append(datasets.AllBuiltins(), blankPage())

// Builtins lists the built-in sets.
func Builtins() []datasets.Builtin { return slices.Clone(builtins) }

// Builtin returns the built-in set that s uses, or the zero value for a file.
func (s Source) Builtin() datasets.Builtin {
	for _, b := range builtins {
		if b.Name == s.Data {
			if s.Data == Blank && s.Edits != "" {
				b.Numeric, b.Labelled = s.Edits.DrawsCurve(), !s.Edits.DrawsCurve()
			}
			return b
		}
	}
	return datasets.Builtin{}
}

// Name is the built-in set or the file's own name, fit to print.
func (s Source) Name() string {
	if s.File == "-" {
		return "standard input"
	}
	return cmp.Or(s.Data, plain.Line(filepath.Base(s.File)))
}

// WithData switches to a built-in set. The size carries over from one generated set to another.
func (s Source) WithData(name string) Source {
	next := Source{Data: name, Seed: s.Seed, Scale: s.Scale}
	if b := next.Builtin(); b.Generated {
		next.N, next.HeldOut, next.Noise = 120, 300, b.Noise
		if s.Builtin().Generated {
			next.N, next.HeldOut = s.N, s.HeldOut
		}
	}
	if name == "blobs" {
		next.Classes = 3
	}
	if next.takesDim() {
		next.Dim = 2
	}
	return next
}

func (s Source) takesDim() bool { return s.Data == "normal" || s.Data == "uniform" }

// WithFile switches to a file, with every choice left to the reader.
func (s Source) WithFile(name string) Source {
	return Source{File: name, Seed: s.Seed, Scale: s.Scale}
}

// DataNames lists the names of the built-in sets.
func DataNames() []string {
	var names []string
	for _, b := range builtins {
		names = append(names, b.Name)
	}
	return names
}

// Scales lists the values of Source.Scale.
func Scales() []string {
	return []string{"auto", string(datasets.NoScaling), string(datasets.Standard), string(datasets.MinMax)}
}

const (
	maxPoints = 1_000_000
	maxDim    = 1000
	maxNoise  = 100
)

// Check reports the first value that is out of range.
func (e Experiment) Check() error {
	b := e.Builtin()
	switch {
	case b.Name == "" && e.File == "":
		return fmt.Errorf("there is no built-in set %q: choose from %s", e.Data, strings.Join(DataNames(), ", "))
	case !slices.Contains(Scales(), e.Scale):
		return fmt.Errorf("there is no scaling %q: choose from %s", e.Scale, strings.Join(Scales(), ", "))
	case e.N > maxPoints || e.N < 2 && (b.Generated || e.N != 0):
		return fmt.Errorf("the number of points must be from 2 to %d, not %d", maxPoints, e.N)
	case e.HeldOut < 0 || e.HeldOut > maxPoints:
		return fmt.Errorf("the number of held-out points must be from 0 to %d, not %d", maxPoints, e.HeldOut)
	case !(e.Noise >= 0 && e.Noise <= maxNoise):
		return fmt.Errorf("the noise must be from 0 to %d, not %g", maxNoise, e.Noise)
	case e.Data == "blobs" && (e.Classes < 2 || e.Classes > 5):
		return fmt.Errorf("blobs come in 2 to 5 classes, not %d", e.Classes)
	case e.takesDim() && (e.Dim < 1 || e.Dim > maxDim):
		return fmt.Errorf("the dimension must be from 1 to %d, not %d", maxDim, e.Dim)
	}
	if !slices.Contains([]datasets.Folding{"", datasets.Shuffled, datasets.Forward}, e.Folding) {
		return fmt.Errorf("there are no folds %.40q: choose from auto, %s, %s", e.Folding, datasets.Shuffled, datasets.Forward)
	}
	for _, spec := range e.Machine.Params() {
		if value := e.Params.Get(spec); !(spec.Auto && math.IsNaN(value)) && spec.Check(value) != nil {
			return spec.Check(value)
		}
	}
	_, kernelErr := engine.ParseKernel(e.Kernel)
	_, editsErr := e.Edits.parse()
	return errors.Join(kernelErr, editsErr, e.checkScore(), e.checkApprox())
}

// Resized returns s with n training points and nothing else: no held-out points and no edits.
func (s Source) Resized(n int) Source {
	s.N, s.HeldOut = n, 0
	if s.Data != Blank { // a drawing has no other points
		s.Edits = ""
	}
	return s
}

// Normal returns the source of standard-normal points.
func Normal(n, dim int, seed uint64) Source {
	return Source{Data: "normal", N: n, Dim: dim, Seed: seed, Scale: "auto"}
}

// Kernel parses a SPEC that has been checked already, as an experiment's has.
func Kernel(spec string) engine.Kernel {
	k, _ := engine.ParseKernel(spec)
	return k
}
