package datasets

import (
	"encoding/binary"
	"math/rand/v2"
)

// purpose keeps apart the random streams that share one seed.
type purpose byte

const (
	forTraining purpose = iota
	forHeldOut
	forFolds
	forSample
)

// stream returns a generator unrelated to that of any other seed or purpose, however close.
func stream(seed uint64, p purpose) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	key[8] = byte(p)
	return rand.New(rand.NewChaCha8(key))
}
