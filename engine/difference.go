package engine

import "math"

// Difference is one score less another, on the same rows.
type Difference struct {
	Value    float64
	Interval Interval
}

// IsClear reports whether the interval leaves out 0.
func (d Difference) IsClear() bool { return d.Interval[0] > 0 || d.Interval[1] < 0 }

// Negated returns the difference the other way round.
func (d Difference) Negated() Difference {
	return Difference{0 - d.Value, Interval{0 - d.Interval[1], 0 - d.Interval[0]}}
}

// Less returns e's score less that of other answers for the same rows, which b divides. e may hold several rounds of
// those rows, one after another. A row that is hard for both cancels out, so the interval is narrower than either score's.
func (e *Evaluation) Less(other *Evaluation, s Score, b Blocks) Difference {
	less := func(a, b float64) float64 {
		if math.Abs(a-b) <= 1e-12*math.Abs(b) { // the same answers, summed in another order
			return 0
		}
		return a - b
	}
	reach := b.Reach(func(rows []int) float64 {
		inRounds := make([]int, 0, e.Len())
		for first := 0; first < e.Len(); first += other.Len() {
			for _, i := range rows {
				inRounds = append(inRounds, first+i)
			}
		}
		return less(e.Select(inRounds).Score(s), other.Select(rows).Score(s))
	})
	value := less(e.Score(s), other.Score(s))
	return Difference{value, Interval{value - reach, value + reach}}
}

// Classes returns how many classes the model has. The rows may have more.
func (e *Evaluation) Classes() int { return e.classes }
