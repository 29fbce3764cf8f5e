package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/big"
	"slices"

	"kernellab/datasets"
	"kernellab/engine/internal/text"
	"kernellab/internal/base/sched"
)

// Piece is a word, or a run of characters, that a kernel on text counts.
type Piece = text.Piece

// Span is the characters (not bytes) of a text from From up to, but without, To.
type Span = text.Span

var errNoTextKernel = errors.New("only a kernel on text has pieces")

func (k Kernel) textFeatures() (features []text.Features) {
	for _, t := range k.root.find(familyTerm) {
		if t.family.compares == datasets.KindTexts {
			features = append(features, t.features())
		}
	}
	return features
}

// plainSum returns the sum of k's named kernels.
func (k Kernel) plainSum() Kernel {
	terms := k.root.find(familyTerm)
	sum := terms[0]
	for _, t := range terms[1:] {
		sum = &term{kind: operatorTerm, name: "+", args: []*term{sum, t}}
	}
	return Kernel{sum}
}

// sharedPieces shares Σ coef[i]·k(others[i], x) among the pieces of x, the largest in size first.
func (k Kernel) sharedPieces(ctx context.Context, x string, others datasets.Texts, coef []float64) ([]Piece, error) {
	features := k.textFeatures()
	if features == nil {
		return nil, errNoTextKernel
	}
	values, err := CrossOf(ctx, k, others, datasets.Texts{x})
	if err != nil {
		return nil, err
	}
	totals := values
	if k.Name() == "" {
		if totals, err = CrossOf(ctx, k.plainSum(), others, datasets.Texts{x}); err != nil {
			return nil, err
		}
	}
	own, found := text.NewCuts(features, x), map[string]Piece{}
	for i, z := range others {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		if coef[i] != 0 && totals.At(i, 0) != 0 {
			text.AddShares(found, own, text.NewCuts(features, z), coef[i]*values.At(i, 0), totals.At(i, 0))
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Piece) int {
		return cmp.Or(cmp.Compare(significant(math.Abs(b.Value), 12), significant(math.Abs(a.Value), 12)), cmp.Compare(a.Text, b.Text))
	}), nil
}

// SharedPieces returns the pieces that two texts share, the most important first. For kmer, words and
// their sums, the values add up to k(x, z). For subsequence, the pieces that x holds only with gaps are
// left out. For any other formula, k(x, z) is shared in proportion to the parts of its named kernels.
func (k Kernel) SharedPieces(ctx context.Context, x, z string) ([]Piece, error) {
	return k.sharedPieces(ctx, x, datasets.Texts{z}, []float64{1})
}

// DecidingPieces returns the pieces of x with their parts of Σ coefᵢ·k(xᵢ, x), which is f less the bias, the largest
// in size first. coef has a value for each support vector, as from [Model.Pair]. See [Kernel.SharedPieces].
func (m *Model) DecidingPieces(ctx context.Context, x string, coef []float64) ([]Piece, error) {
	support, ok := m.Support.(datasets.Texts)
	if !ok || len(coef) != len(support) {
		return nil, errors.New("pieces need a model of texts, and a coefficient for each support vector")
	}
	pieces, err := m.Kernel.sharedPieces(ctx, x, support, coef)
	for i := range pieces {
		pieces[i].Spans[1] = nil
	}
	return pieces, err
}

// TextSpace is the size of the feature space of one named kernel on some texts.
type TextSpace struct {
	Kernel   Kernel
	Alphabet int      // the different characters of the texts
	Possible *big.Int // the pieces over that alphabet; nil for words, which have no end
	Gapped   bool     // the pieces may have gaps, and the two counts below leave those out
	Used     int      // the different pieces that occur
	PerText  float64  // the mean number of different pieces in one text
}

// Dimension returns the number of possible pieces.
func (s TextSpace) Dimension() Dimension {
	return Dimension{Finite: s.Possible, Infinite: s.Possible == nil}
}

// TextSpaces counts the coordinates of each named kernel in k, from left to right.
func (k Kernel) TextSpaces(ctx context.Context, texts datasets.Texts) ([]TextSpace, error) {
	if _, err := k.accepts(texts); err != nil {
		return nil, err
	}
	release, err := sched.Reserve(ctx, pieceBytes*int64(texts.Bytes()), "counting the pieces")
	if err != nil {
		return nil, err
	}
	defer release()
	alphabet, err := text.Alphabet(ctx, texts)
	if err != nil {
		return nil, err
	}
	var spaces []TextSpace
	for _, t := range k.root.find(familyTerm) {
		f := t.features()
		counts, err := text.NewCounter(f).Count(ctx, texts)
		if err != nil {
			return nil, err
		}
		space := TextSpace{Kernel: Kernel{t}, Alphabet: len(alphabet), Gapped: f.Gapped(),
			Used: counts.Dim, PerText: ratio(len(counts.Values), len(texts))}
		if f.Length > 0 {
			space.Possible = new(big.Int).Exp(big.NewInt(int64(len(alphabet))), big.NewInt(int64(f.Length)), nil)
		}
		spaces = append(spaces, space)
	}
	return spaces, nil
}

// PiecesOf returns the different pieces of a text that k's first kernel on text counts, in lower case and sorted.
func (k Kernel) PiecesOf(s string) (pieces []string) {
	if features := k.textFeatures(); features != nil {
		for piece := range features[0].Runs(text.Fold(s)) {
			pieces = append(pieces, piece)
		}
	}
	slices.Sort(pieces)
	return slices.Compact(pieces)
}
