package engine

import (
	"fmt"
	"strings"

	"kernellab/datasets"
	"kernellab/engine/internal/text"
)

// The kernels on text ignore letter case, and are divided by √(k(x, x)·k(z, z)).
// A text without any piece has k = 0 with every text.

// MaxSubsequenceText is the length, in characters, of the longest text that the kernel subsequence takes.
const MaxSubsequenceText = 1000

// textFamily takes what the kernel counts in a text, for its proof, and how it is written.
func textFamily(name, counts string, features func([]float64) text.Features, caption func([]float64) string, params ...ParamSpec) *family {
	f := &family{
		name: name, compares: datasets.KindTexts, params: params, features: features, caption: caption,
		bounded: true,
		finish:  func(_, _ []float64) {},
		proof:   func([]float64) string { return "the inner product of " + counts + ", each scaled to length 1" },
	}
	f.definition = defined(name + "(" + strings.Join(f.paramNames(), ", ") + ")")
	return f
}

func kmerFamily() *family {
	return textFamily("kmer", "two lists of counts",
		func(p []float64) text.Features { return text.Features{Length: int(p[0])} },
		func(p []float64) string { return fmt.Sprintf("cos(runs of %g in x, z)", p[0]) },
		pieceLengthParam(100, 12, 8))
}

func wordsFamily() *family {
	return textFamily("words", "two lists of word counts",
		func([]float64) text.Features { return text.Features{} },
		func([]float64) string { return "cos(words in x, z)" })
}

func subsequenceFamily() *family {
	const length, decay = 0, 1
	steps := []float64{0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}
	return textFamily("subsequence", "two lists of weighted subsequences",
		func(p []float64) text.Features { return text.Features{Length: int(p[length]), Decay: p[decay]} },
		func(p []float64) string {
			return fmt.Sprintf("cos(subsequences of %g in x, z; decay %s)", p[length], brief(p[decay]))
		},
		pieceLengthParam(10, 10, 6),
		ParamSpec{
			Name: "decay", Symbol: "decay", Short: "decay", Summary: "the weight of a gap in a subsequence",
			Help:    "Each skipped character multiplies a piece's weight by this. Near 0 only unbroken runs count; at 1 gaps are free.",
			Default: 0.5, Log: true, Max: 1, Steps: steps, Usual: steps,
			searched: func(searchSpace) []float64 { return steps },
		})
}

// pieceLengthParam takes the highest k that is valid, that the keys reach, and that a grid tries.
func pieceLengthParam(valid float64, stepped, searched int) ParamSpec {
	var steps []float64
	for k := range stepped {
		steps = append(steps, float64(k+1))
	}
	return ParamSpec{
		Name: "k", Symbol: "k", Short: "k", Summary: "the characters in a piece of text",
		Help:    "The length of the pieces that are compared. All texts share the short pieces, and almost none share the long ones.",
		Default: 3, Whole: true, Min: 1, Max: valid, Steps: steps, Usual: steps,
		searched: func(searchSpace) []float64 { return steps[:searched] },
	}
}

func tfidfFamily() *family {
	f := textFamily("tfidf", "two lists of weighted word counts",
		func([]float64) text.Features { return text.Features{} },
		defined("cos(words in x, z; rare ones weigh more)"))
	f.weighsWords = true
	return f
}
