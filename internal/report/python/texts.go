package python

import (
	"strings"

	"kernellab/engine"
)

const pythonCosine = `def fold(t):
    return "".join(c.upper().lower() if len(c.upper()) == 1 else c for c in t)

def split(t, emoji=False):
    word = ""
    for c in t + " ":
        kind = unicodedata.category(c)
        if kind[0] in "LN" or word and kind[0] == "M":
            word += c
            continue
        if word:
            yield word
        word = ""
        if emoji and kind == "So":
            yield c

def cosine(X, Z, pieces):
    rows = DictVectorizer().fit_transform([pieces(fold(t)) for t in [*X, *Z]])
    return cosine_similarity(rows[:len(X)], rows[len(X):])`

// pythonTextKernels defines the calls that a kernel's NumPy form makes.
func pythonTextKernels() []struct{ name, code string } {
	return []struct{ name, code string }{
		{"kmer", `def kmer(X, Z, k):
    return cosine(X, Z, lambda t: Counter(t[i:i+k] for i in range(len(t) - k + 1)))`},
		{"words", `def words(X, Z):
    return cosine(X, Z, lambda t: Counter(split(t)))`},
		{"tfidf", `def tfidf(X, Z):
    having = Counter(w for t in TRAINING for w in set(split(fold(t), emoji=True)))
    def weights(t):
        counts = Counter(split(t, emoji=True))
        return {w: (1 + np.log(n)) * (1 + np.log((1 + len(TRAINING)) / (1 + having[w]))) for w, n in counts.items()}
    return cosine(X, Z, weights)

TRAINING = list(X)`},
		{"subsequence", `def subsequence(X, Z, k, decay):
    def pieces(t):
        found = [Counter({"": 1.0})] + [Counter() for _ in range(k)]
        for c in t:
            for n in range(k, 0, -1):
                if n < k:
                    found[n] = Counter({u: w * decay for u, w in found[n].items()})
                found[n].update({u + c: w for u, w in found[n - 1].items()})
        return found[k]
    return cosine(X, Z, pieces)`},
	}
}

func (s *script) defineTextKernels(k engine.Kernel) {
	s.addImports("import unicodedata", "from collections import Counter")
	s.use("feature_extraction.DictVectorizer", "metrics.pairwise.cosine_similarity")
	s.define(pythonCosine)
	for _, definition := range pythonTextKernels() {
		if strings.Contains(k.NumPy(), definition.name+"(") {
			s.define(definition.code)
		}
	}
}
