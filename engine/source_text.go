package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/text"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/plain"
	"kernellab/internal/base/sched"
)

// textObjects is the kind of data whose objects are texts or sequences.
type textObjects struct{ datasets.Texts }

func (t textObjects) dim() int { return 0 }

func (t textObjects) check() error { return nil }

func (t textObjects) moments() (mean, variance float64) { return 0, 0 }

func (t textObjects) describe(i int) string {
	const shown = 20
	if characters := []rune(plain.Line(t.Texts[i])); len(characters) > shown {
		return fmt.Sprintf("%q", string(characters[:shown])+"…")
	}
	return fmt.Sprintf("%q", plain.Line(t.Texts[i]))
}

func (t textObjects) index(one objects) int {
	if wanted, ok := one.(textObjects); ok {
		return slices.Index(t.Texts, wanted.Texts[0])
	}
	return -1
}

func (t textObjects) gram(ctx context.Context, k Kernel, z objects) (gramSource, error) {
	other, ok := z.(textObjects)
	if !ok {
		return nil, fmt.Errorf("texts cannot be compared with %s", z.Kind().Compared())
	}
	sides := textSides{texts: t.Texts, split: t.Len()}
	if !slices.Equal(t.Texts, other.Texts) {
		sides.texts, sides.first = slices.Concat(t.Texts, other.Texts), t.Len()
	}
	var held int64
	source, err := newLeafSource(k, t, other, sides.texts.Bytes()/max(len(sides.texts), 1), func(term *term) (leaf, error) {
		bytes, build, err := sides.plan(ctx, term.features())
		if err != nil {
			return nil, err
		}
		held += bytes
		release, err := sched.Reserve(ctx, held, "comparing the texts")
		if err != nil {
			return nil, err
		}
		defer release()
		return build()
	})
	if err != nil {
		return nil, err
	}
	source.traits.bytes = held
	return source, nil
}

// textSides is the texts of both sides in one list: the rows up to split, and the columns from first on.
type textSides struct {
	texts        datasets.Texts
	split, first int
}

const (
	// pieceBytes is the memory for one piece of a text: its count and its place in an index.
	pieceBytes = 24
	// listedPieces is the number of possible subsequences up to which listing them is faster than matching each pair of texts.
	listedPieces = 4096
)

// plan returns the memory that the leaf of some features takes, and a way to make it.
func (s textSides) plan(ctx context.Context, f text.Features) (bytes int64, build func() (leaf, error), err error) {
	if !f.Gapped() {
		bytes = pieceBytes * int64(s.texts.Bytes())
		if f.Length == 0 {
			bytes /= 2 // a word and the space after it
		}
		return bytes, func() (leaf, error) {
			counts, err := text.NewCounter(f).Count(ctx, s.texts)
			if err == nil && s.worthTabulating(counts) {
				return s.tabulated(ctx, counts)
			}
			return s.cosines(counts, err)
		}, nil
	}
	if err := checkLengths(s.texts); err != nil {
		return 0, nil, err
	}
	alphabet, err := text.Alphabet(ctx, s.texts)
	if err != nil {
		return 0, nil, err
	}
	if pieces := math.Pow(float64(len(alphabet)), float64(f.Length)); pieces <= listedPieces {
		return pieceBytes * int64(pieces) * int64(len(s.texts)), func() (leaf, error) { return s.cosines(f.List(ctx, s.texts, alphabet)) }, nil
	}
	return 8*int64(s.split)*int64(len(s.texts)-s.first) + 4*int64(s.texts.Bytes()), func() (leaf, error) { return s.matches(ctx, f) }, nil
}

func checkLengths(texts []string) error {
	for _, s := range texts {
		if length := utf8.RuneCountInString(s); length > MaxSubsequenceText {
			return advice.Newf("%w, and one has %d: use %s", errLongText(), length, advice.Setting{Name: "kernel", Value: "kmer"})
		}
	}
	return nil
}

func errLongText() error {
	return unsuitableError(fmt.Sprintf("subsequence takes texts of up to %d characters", MaxSubsequenceText))
}

// cosineLeaf is x·z / (‖x‖‖z‖), where both sides are rows of one list.
type cosineLeaf struct {
	products *productLeaf
	scales   [2][]float64
}

func (s textSides) cosines(weights datasets.Sparse, err error) (leaf, error) {
	if err != nil {
		return nil, err
	}
	points := [2]datasets.Sparse{weights, weights}
	points[rowSide].Starts, points[columnSide].Starts = weights.Starts[:s.split+1], weights.Starts[s.first:]
	scales := eachRow(points, func(_ []int32, values []float64) float64 { return text.InverseLength(floats.Dot(values, values)) })
	return &cosineLeaf{newProductLeaf(points), scales}, nil
}

// worthTabulating reports whether the texts are few, long and so alike that a piece is in a good share of them.
// The whole matrix, and a tile with every piece, then take less memory than the counts do.
func (s textSides) worthTabulating(counts datasets.Sparse) bool {
	sharing := max(vec.Lanes, len(s.texts)/16)
	return len(counts.Values) > max(s.split*(len(s.texts)-s.first), sharing*counts.Dim)
}

// tabulated works out every cosine at once, a tile of columns at a time.
func (s textSides) tabulated(ctx context.Context, counts datasets.Sparse) (leaf, error) {
	rows, columns := vec.SparseProducts(counts.Dim, counts.Starts, counts.Indices, counts.Values), len(s.texts)-s.first
	scales, tiles := make([]float64, len(s.texts)), make([][]float64, vec.Pad(columns)/vec.Lanes)
	for i := range scales {
		_, values := counts.Row(i)
		scales[i] = text.InverseLength(floats.Dot(values, values))
	}
	square := s.first == 0
	err := sched.Parallel(ctx, len(tiles), func(ctx context.Context, t int) error {
		first, tile := t*vec.Lanes, make([]float64, counts.Dim*vec.Lanes)
		for lane := range min(vec.Lanes, columns-first) {
			indices, values := counts.Row(s.first + first + lane)
			for k, j := range indices {
				tile[int(j)*vec.Lanes+lane] = values[k]
			}
		}
		count := s.split
		if square {
			count = min(count, first+vec.Lanes)
		}
		tiles[t] = make([]float64, count*vec.Lanes)
		for i := range count {
			if err := sched.Checkpoint(ctx); err != nil {
				return err
			}
			rows.Dot(i, tile, tileOf(tiles[t], i))
		}
		return nil
	})
	return pairLeaf(func(i, j int) float64 {
		if square && i > j {
			i, j = j, i
		}
		return tiles[j/vec.Lanes][i*vec.Lanes+j%vec.Lanes] * (scales[i] * scales[s.first+j])
	}), err
}

func (l *cosineLeaf) at(i, j int) float64 {
	return l.products.at(i, j) * (l.scales[rowSide][i] * l.scales[columnSide][j])
}

func (l *cosineLeaf) scanner(s side, members []int) scanner {
	products, scales := l.products.scanner(s, members), gather(l.scales[s], members)
	return func(other, from int, out []float64) {
		products(other, from, out)
		own := l.scales[s.other()][other]
		for k, scale := range scales[from:][:len(out)] {
			out[k] *= scale * own
		}
	}
}

// matches works out every value at once. Each is too slow to compute twice, or to compute where a job cannot give way.
func (s textSides) matches(ctx context.Context, f text.Features) (leaf, error) {
	characters, scales := make([][]rune, len(s.texts)), make([]float64, len(s.texts))
	err := sched.Parallel(ctx, len(s.texts), func(_ context.Context, i int) error {
		characters[i] = []rune(text.Fold(s.texts[i]))
		scales[i] = text.InverseLength(text.NewMatcher(f).Product(characters[i], characters[i]))
		return nil
	})
	if err != nil {
		return nil, err
	}
	columns, square := len(s.texts)-s.first, s.first == 0
	values := make([]float64, s.split*columns)
	var done atomic.Int64
	err = sched.Parallel(ctx, s.split, func(own context.Context, i int) error {
		matcher, count := text.NewMatcher(f), columns
		if square {
			count = i + 1
		}
		for j := range count {
			if err := sched.Checkpoint(own); err != nil {
				return err
			}
			values[i*columns+j] = matcher.Product(characters[i], characters[s.first+j]) * (scales[i] * scales[s.first+j])
			if square {
				values[j*columns+i] = values[i*columns+j]
			}
		}
		share := ratio(int(done.Add(1)), s.split)
		if square {
			share *= share
		}
		sched.Report(ctx, share)
		return nil
	})
	return pairLeaf(func(i, j int) float64 { return values[i*columns+j] }), err
}
