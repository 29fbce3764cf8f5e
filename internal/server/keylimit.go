package server

import (
	"context"
	"fmt"

	"golang.org/x/time/rate"
)

const (
	// keysPerSecond is well above a held key or a dragged mouse. Each key costs a repaint, which the pool does not share out.
	keysPerSecond = 150
	escape        = 0x1b
	// longestControl is the most that the parameters of a key or mouse report take.
	longestControl = 24
)

// keyLimiter bounds what a terminal sends: keys by their rate, and pasted text, which the lab holds whole, by its total.
type keyLimiter struct {
	keys         *rate.Limiter
	limit, sent  int64
	pasted       int64 // bytes of the paste that is arriving
	largestPaste int64

	escaped, inControl, pasting bool
	parameters                  []byte
}

func newKeyLimiter(limit int64) *keyLimiter {
	return &keyLimiter{keys: rate.NewLimiter(keysPerSecond, inputPiece), limit: limit}
}

// wait returns when a piece of input may go on to the lab.
func (k *keyLimiter) wait(ctx context.Context, piece []byte) error {
	k.sent += int64(len(piece))
	if k.sent > k.limit {
		mebibytes := float64(k.limit) / (1 << 20)
		return closeReason(fmt.Sprintf("one lab takes at most %.4g MiB of typed and pasted text: send large files with scp", mebibytes))
	}
	return k.keys.WaitN(ctx, k.count(piece))
}

// heldBytes is the memory that pasted text may take in the lab: a table stays there, and one that is arriving is copied.
func (k *keyLimiter) heldBytes() int64 { return k.largestPaste + 2*k.pasted }

// count returns the keys in a piece. A control sequence is one key, and so is a bracketed paste.
func (k *keyLimiter) count(piece []byte) (keys int) {
	for _, b := range piece {
		switch {
		case k.escaped && b == '[':
			k.inControl, k.parameters = true, k.parameters[:0]
		case k.inControl && b >= 0x20 && b < 0x40 && len(k.parameters) < longestControl:
			k.parameters = append(k.parameters, b)
		case k.inControl && b != escape:
			k.inControl = false
			if p := string(k.parameters); b == '~' && (p == "200" || p == "201") {
				k.pasting = p == "200"
			}
		default:
			k.inControl = false
			if !k.pasting {
				keys++
			}
		}
		k.escaped = b == escape
		if k.pasting {
			k.pasted++
			k.largestPaste = max(k.largestPaste, k.pasted)
		} else {
			k.pasted = 0
		}
	}
	return keys
}
