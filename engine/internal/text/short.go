package text

import (
	"math/bits"
	"math/rand/v2"
)

const shortBytes = 8

// shortPieces numbers pieces of one length in characters, whose bytes fit in a word. A look-up
// reads one line of memory, where a map of strings reads four, and long texts have a million different pieces.
type shortPieces struct {
	places []shortPiece // at most half are taken
	taken  int
	factor uint64 // of the hash: random, so that no text can crowd one place. The numbers do not depend on it
}

type shortPiece struct {
	bytes  uint64
	number int32
	taken  bool
}

// number returns the number of a piece, which is next if it is new.
func (s *shortPieces) number(piece string, next int32) int32 {
	var bytes uint64
	for i := range len(piece) {
		bytes = bytes<<8 | uint64(piece[i])
	}
	if 2*s.taken >= len(s.places) {
		s.grow()
	}
	place := s.find(bytes)
	if !place.taken {
		*place = shortPiece{bytes, next, true}
		s.taken++
	}
	return place.number
}

// find returns the place that holds a piece, or else the free one where it belongs.
func (s *shortPieces) find(bytes uint64) *shortPiece {
	size := uint64(len(s.places))
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(bytes, s.factor)
	at, _ := bits.Mul64((high^low)*golden, size)
	for s.places[at].taken && s.places[at].bytes != bytes {
		at = (at + 1) & (size - 1)
	}
	return &s.places[at]
}

func (s *shortPieces) grow() {
	old := s.places
	if old == nil {
		s.factor = rand.Uint64() | 1
	}
	s.places = make([]shortPiece, max(2*len(old), 256))
	for _, piece := range old {
		if piece.taken {
			*s.find(piece.bytes) = piece
		}
	}
}
