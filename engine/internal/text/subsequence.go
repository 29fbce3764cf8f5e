package text

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Matcher sums the products of two texts' weights over all subsequences, without listing them. It is the dynamic
// programme of Lodhi and others, "Text classification using string kernels", JMLR 2 (2002). Their weights are
// decay^Length times ours, which normalising cancels. It belongs to one goroutine.
type Matcher struct {
	Features
	// open[l][b] sums the common subsequences of l characters in the part of s that has been read and
	// in t[:b], each weighted by the gaps so far, up to the end of both.
	open [][]float64
	same []float64 // 1 where t has the present character of s
}

// NewMatcher returns a matcher for features with gaps.
func NewMatcher(f Features) *Matcher { return &Matcher{Features: f, open: make([][]float64, f.Length)} }

// Product takes time in proportion to Length × len(s) × len(t). Its rounding is the same for (t, s).
func (m *Matcher) Product(s, t []rune) (sum float64) {
	if slices.Compare(s, t) > 0 {
		s, t = t, s
	}
	m.same = slices.Grow(m.same[:0], len(t))[:len(t)]
	for l := range m.open {
		m.open[l] = slices.Grow(m.open[l][:0], len(t)+1)[:len(t)+1]
		clear(m.open[l])
	}
	floats.AddConst(1, m.open[0]) // the empty subsequence is everywhere
	for _, c := range s {
		for b, other := range t {
			same := 0
			if other == c {
				same = 1
			}
			m.same[b] = float64(same)
		}
		sum += floats.Dot(m.same, m.open[m.Length-1][:len(t)])
		for l := m.Length - 1; l > 0; l-- {
			extend(m.open[l][1:], m.open[l-1], m.same, m.Decay)
		}
	}
	return sum
}

// extend reads one more character of s: the longer subsequences skip it, and the shorter ones take it where t has it.
func extend(longer, shorter, same []float64, decay float64) {
	longer, shorter = longer[:len(same)], shorter[:len(same)]
	taken := 0.0
	for b, matches := range same {
		taken = decay*taken + matches*shorter[b]
		longer[b] = decay*longer[b] + taken
	}
}

func (f Features) gappedWeight(s, piece []rune) (sum float64) {
	open := make([]float64, len(piece)) // for each beginning of the piece, by its length
	open[0] = 1
	for _, c := range s {
		if c == piece[len(piece)-1] {
			sum += open[len(piece)-1]
		}
		for l := len(piece) - 1; l > 0; l-- {
			open[l] *= f.Decay
			if c == piece[l-1] {
				open[l] += open[l-1]
			}
		}
	}
	return sum
}

// List returns the weight of every subsequence over a sorted alphabet in each text. That is
// len(alphabet)^Length values a text, so it beats a [Matcher] only on a small alphabet, such as DNA's.
func (f Features) List(ctx context.Context, texts []string, alphabet []rune) (datasets.Sparse, error) {
	// open[l] has a weight for each subsequence of l characters. Its last character counts most in its number.
	open := [][]float64{{1}}
	for l := range f.Length {
		open = append(open, make([]float64, len(open[l])*len(alphabet)))
	}
	weights := datasets.Sparse{Dim: len(open[f.Length]), Starts: make([]int, 1, len(texts)+1)}
	for _, s := range texts {
		if err := sched.Checkpoint(ctx); err != nil {
			return datasets.Sparse{}, err
		}
		for _, level := range open[1:] {
			clear(level)
		}
		for _, c := range Fold(s) {
			letter, _ := slices.BinarySearch(alphabet, c)
			for l := f.Length; l > 0; l-- {
				if l < f.Length {
					floats.Scale(f.Decay, open[l])
				}
				shorter := open[l-1]
				floats.Add(open[l][letter*len(shorter):][:len(shorter)], shorter)
			}
		}
		for j, weight := range open[f.Length] {
			if weight != 0 {
				weights.Indices = append(weights.Indices, int32(j))
				weights.Values = append(weights.Values, weight)
			}
		}
		weights.Starts = append(weights.Starts, len(weights.Values))
	}
	return weights, nil
}
