package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// LineScore is how well a line parts two classes.
type LineScore struct {
	Line
	Normal   Ray   // from the line into the side that it gives to the later class
	Mistakes []int // the rows on the wrong side, or on the line
	Nearest  int   // the row nearest to the line
	// Empty is the width of the widest empty strip with the line along its middle. It is zero if there is a mistake.
	Empty float64
	// Cost is ½‖w‖² + C·Σ hinge, at the length of w that makes it least. Norm is that length.
	Cost, Norm float64
}

// YourLine is a line that the user chose, and the linear SVM's line for the same points and C.
type YourLine struct {
	Data        *Data
	Yours, Best LineScore
	// Soft says that the SVM lets points into its margin, so that cost counts and the empty strip does not.
	Soft bool
	// NoBest says that the SVM's w is zero. Best then has only its cost.
	NoBest bool
}

// Width is a line's margin: its empty strip, or 2/‖w‖ where the margin is soft.
func (y *YourLine) Width(s LineScore) float64 {
	if y.Soft {
		return 2 / s.Norm
	}
	return s.Empty
}

// YourLine scores a line on e's points, which need two features and two classes. e's kernel does not matter.
func (w *Workspace) YourLine(ctx context.Context, e experiment.Experiment, line Line) (*YourLine, error) {
	best, err := w.bestLine(ctx, e)
	if err != nil {
		return nil, err
	}
	d, margin, penalty := best.Data, best.Margin(), penalties(best)
	y := &YourLine{Data: d, Yours: scoreLine(d, penalty, line), Soft: best.Bounded > 0}
	const flat = 1e-4 // of f, which is ±1 on the margins
	y.NoBest = floats.Max(best.Train.Decision)-floats.Min(best.Train.Decision) < flat
	if y.NoBest {
		y.Best.Cost = -best.Objective
		return y, nil
	}
	y.Best = scoreLine(d, penalty, LineOf(margin, d.Train.Points()))
	return y, nil
}

// bestLine fits more closely than usual, so that no line that a user finds is better.
func (w *Workspace) bestLine(ctx context.Context, e experiment.Experiment) (*Fit, error) {
	type key experiment.Experiment
	e.Kernel, e.Machine = "linear", engine.UsualMachine(engine.Classification)
	return Cached(ctx, w, e.Source, key(e), func() (*Fit, error) {
		_, d, err := w.labelled(ctx, e)
		if err != nil {
			return nil, err
		}
		if dim, classes := d.Train.Points().Dim, len(d.Train.Classes); dim != 2 || classes != 2 {
			return nil, fmt.Errorf("a line needs two features and two classes, and %s has %d and %d", e.Name(), dim, classes)
		}
		o := e.Options()
		o.Tolerance = 1e-7
		return w.FitWith(ctx, e, o)
	})
}

// penalties returns the C of each training point.
func penalties(f *Fit) []float64 {
	train, counts := f.Data.Train, f.Data.Train.Counts()
	penalty := slices.Repeat([]float64{f.Experiment.MainValue()}, train.Len())
	for i, class := range train.Y {
		if f.Experiment.Balanced {
			penalty[i] *= float64(train.Len()) / float64(2*counts[class])
		}
	}
	return penalty
}

// scoreLine gives the classes the sides on which they cost less.
func scoreLine(d *Data, penalty []float64, line Line) LineScore {
	left := line.Ray(d.Train.Points()).Left()
	one, other := scoreSide(d, penalty, left), scoreSide(d, penalty, left.Left().Left())
	if other.Cost < one.Cost || other.Cost == one.Cost && len(other.Mistakes) < len(one.Mistakes) {
		one = other
	}
	one.Line = line
	return one
}

func scoreSide(d *Data, penalty []float64, normal Ray) LineScore {
	const onLine = 1e-12 // rounding must not take a point off the line
	s, distance := LineScore{Normal: normal}, make([]float64, d.Train.Len())
	for i, class := range d.Train.Y {
		distance[i] = float64(2*class-1) * normal.Along(d.Train.Points().Row(i))
		if math.Abs(distance[i]) < onLine*floats.Norm(d.Train.Points().Row(i), 2) {
			distance[i] = 0
		}
		if distance[i] <= 0 {
			s.Mistakes = append(s.Mistakes, i)
		}
		if math.Abs(distance[i]) < math.Abs(distance[s.Nearest]) {
			s.Nearest = i
		}
	}
	s.Empty = 2 * max(floats.Min(distance), 0)
	s.Norm = bestNorm(distance, penalty)
	s.Cost = s.Norm * s.Norm / 2
	for i, v := range distance {
		s.Cost += penalty[i] * max(1-s.Norm*v, 0)
	}
	return s
}

// bestNorm minimises ½s² + Σ penaltyᵢ·max(0, 1 − s·distanceᵢ) over s ≥ 0. The slope is s less the
// sum of penaltyᵢ·distanceᵢ over the points with a loss, and as s grows the farthest lose theirs first.
func bestNorm(distance, penalty []float64) float64 {
	sorted, rows := slices.Clone(distance), make([]int, len(distance))
	floats.Argsort(sorted, rows)
	sums := make([]float64, len(rows)+1)
	for k, row := range rows {
		sums[k+1] = sums[k] + penalty[row]*sorted[k]
	}
	least := 0.0
	for k := len(rows); k > 0 && sorted[k-1] > 0; k-- {
		next := 1 / sorted[k-1]
		if sums[k] <= next {
			return max(sums[k], least)
		}
		least = next
	}
	return least
}
