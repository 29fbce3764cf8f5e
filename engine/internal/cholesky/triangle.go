package cholesky

import "kernellab/engine/internal/vec"

// Triangle is a lower triangular L, arranged for solving one tile after another. Goroutines may share it.
type Triangle struct {
	n        int
	left     [][]float64 // for each panel, −L before the diagonal block, in the order in which it is read
	diagonal []step
}

// NewTriangle takes the rows of L, each as far as the diagonal.
func NewTriangle(rows [][]float64) *Triangle {
	t := &Triangle{n: len(rows)}
	for first := 0; first < t.n; first += lanes {
		own := rows[first:min(first+lanes, t.n)]
		left := make([]float64, 0, first*len(own))
		for j := 0; j < first; j += depth {
			for _, row := range own {
				left = appendNegated(left, row[j:min(j+depth, first)])
			}
		}
		s := step{rows: make([]float64, lanes*lanes), stride: lanes}
		for c, row := range own {
			appendNegated(s.rows[c*lanes:][:0], row[first:])
			s.inverse[c] = 1 / row[first+c]
		}
		t.left, t.diagonal = append(t.left, left), append(t.diagonal, s)
	}
	return t
}

func appendNegated(dst, values []float64) []float64 {
	for _, v := range values {
		dst = append(dst, -v)
	}
	return dst
}

// Solve replaces a tile B, which has a row for each of L's, by L⁻¹B.
func (t *Triangle) Solve(tile []float64) {
	for at, left := range t.left {
		first := at * lanes
		count, block := min(lanes, t.n-first), tile[first*lanes:]
		for j := 0; j < first; j += depth {
			end := min(j+depth, first)
			vec.Down(left[j*count:end*count], tile[j*lanes:end*lanes]).Measure(vec.AddDot, block)
		}
		t.diagonal[at].substitute(block, count)
	}
}
