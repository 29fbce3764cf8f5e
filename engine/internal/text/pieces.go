package text

import "math"

// Piece is a word, or a run of characters, that a kernel on text counts.
type Piece struct {
	Text  string  // in lower case
	Value float64 // its part of a kernel value or a decision value
	// Spans has its places in a text, and in the second text if there are two.
	Spans [2][]Span
}

// Cut is a text with the weights of its pieces, for one named kernel.
type Cut struct {
	spans  map[string][]Span // of the pieces without gaps
	weight func(piece string) float64
	scale  float64
}

// NewCuts cuts a text once for each of the named kernels.
func NewCuts(features []Features, s string) []Cut {
	s = Fold(s)
	cuts := make([]Cut, len(features))
	for i, f := range features {
		cuts[i] = Cut{spans: map[string][]Span{}, weight: f.Weigher(s), scale: InverseLength(f.Square(s))}
		for piece, at := range f.Runs(s) {
			cuts[i].spans[piece] = append(cuts[i].spans[piece], at)
		}
	}
	return cuts
}

// AddShares shares value among the pieces that are unbroken in x, by their parts of the named kernels' values with z.
func AddShares(pieces map[string]Piece, x, z []Cut, value, total float64) {
	for i, own := range x {
		for name, spans := range own.spans {
			part := own.weight(name) * z[i].weight(name) * own.scale * z[i].scale
			if part == 0 {
				continue
			}
			pieces[name] = Piece{name, pieces[name].Value + value*part/total, [2][]Span{spans, z[i].spans[name]}}
		}
	}
}

// InverseLength is zero for a text without pieces, whose kernel values are then all zero.
func InverseLength(square float64) float64 {
	if square == 0 {
		return 0
	}
	return 1 / math.Sqrt(square)
}
