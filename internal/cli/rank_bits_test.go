package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestBitsOnTextsSayWhatToDo(t *testing.T) {
	refuses(t, 2, []string{"rank", "--data", "promoters", "--bits", "100"}, "leave out --bits")
}

func TestReferenceRanksInBits(t *testing.T) {
	reference := parse[struct {
		Ranks []struct {
			Data, Kernel string
			Bits, Rank   int
		} `json:"rank_in_bits"`
	}](t, contentOf(t, "../../testdata/reference/machines.json"))
	if len(reference.Ranks) != 8 {
		t.Fatalf("%d ranks", len(reference.Ranks))
	}
	for _, want := range reference.Ranks {
		got := ask(t, "rank", "../../testdata/"+want.Data, "--kernel", want.Kernel,
			"--bits", fmt.Sprint(want.Bits), "--sizes", "200", "--scale", "none")
		if got.Curves[0].Ranks[0] != want.Rank {
			t.Errorf("%+v: got %v", want, got.Curves)
		}
	}
}

func TestRankWith53BitsIsThatOfFloat64(t *testing.T) {
	args := strings.Fields("rank --n 80 --kernel poly --kernel rbf(gamma=0.1) --kernel sigmoid(gamma=0.05)")
	if usual, precise := fmt.Sprint(ask(t, args...).Curves), fmt.Sprint(ask(t, append(args, "--bits", "53")...).Curves); usual != precise {
		t.Errorf("%s, but with 53 bits %s", usual, precise)
	}
}

func TestRankInBitsHasLimits(t *testing.T) {
	mentions(t, succeed(t, "rank", "--bits", "64", "--degree", "3").stdout, "64 bits", "2^−63", "400")
	for flags, want := range map[string]string{
		"--bits 0":                   "from 24 to 256",
		"--bits 257":                 "from 24 to 256",
		"--bits 64 --n 401":          "400 points",
		"--bits 64 --sizes 50,1000":  "400 points",
		"--bits 64 --tolerance 1e-8": "either",
	} {
		refuses(t, 2, strings.Fields("rank "+flags), want)
	}
	refuses(t, 2, []string{"rank", "../../testdata/data/digits.csv.gz", "--bits", "64"}, "--n 400")
}
