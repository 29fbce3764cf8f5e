package server

import (
	"strings"
	"testing"
)

func TestKeysAreCountedAcrossPieces(t *testing.T) {
	for input, want := range map[string]int{
		"abc":                         3,
		"\x1b[C\x1b[1;5D\x1b[<0;9;9M": 3,
		"\x1b\x1b\x1b":                3,
		"a\x1b[200~" + strings.Repeat("1,2\n", 99) + "\x1b[201~bc": 4,
		"\x1b[" + strings.Repeat("1", longestControl+11):           11,
	} {
		for cut := range len(input) {
			k := newKeyLimiter(1 << 20)
			if got := k.count([]byte(input[:cut])) + k.count([]byte(input[cut:])); got != want {
				t.Fatalf("%.30q cut at %d has %d keys, want %d", input, cut, got, want)
			}
		}
	}
}
