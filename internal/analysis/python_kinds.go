package analysis

import (
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

const pythonCosine = `def cosine(X, Z, pieces):
    rows = DictVectorizer().fit_transform([pieces(t.lower()) for t in [*X, *Z]])
    return cosine_similarity(rows[:len(X)], rows[len(X):])`

// pythonTextKernels defines the calls that a kernel's NumPy form makes.
func pythonTextKernels() []struct{ name, code string } {
	return []struct{ name, code string }{
		{"kmer", `def kmer(X, Z, k):
    return cosine(X, Z, lambda t: Counter(t[i:i+k] for i in range(len(t) - k + 1)))`},
		{"words", `def words(X, Z):
    return cosine(X, Z, lambda t: Counter(re.findall(r"[^\W_]+", t)))`},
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

// onMatrix returns a machine that is fitted to the whole Gram matrix. X is then a list of texts, or the given matrix.
func (s *script) onMatrix(e experiment.Experiment, k engine.Kernel, kind experiment.Kind) (machine string) {
	s.imports = append(s.imports, "import numpy as np")
	if kind == experiment.Texts {
		s.imports = append(s.imports, "import re", "from collections import Counter",
			"from sklearn.feature_extraction import DictVectorizer", "from sklearn.metrics.pairwise import cosine_similarity")
		s.definitions = append(s.definitions, pythonCosine)
		for _, definition := range pythonTextKernels() {
			if strings.Contains(k.NumPy(), definition.name+"(") {
				s.definitions = append(s.definitions, definition.code)
			}
		}
		s.definitions = append(s.definitions, "# X is a list of texts. To predict others, pass kernel(others, X).\ndef kernel(X, Z):\n    return "+k.NumPy(), "K = kernel(X, X)")
	} else {
		s.definitions = append(s.definitions, "# X is the square matrix, as a NumPy array without serial numbers or names.\nK = "+k.NumPy())
	}
	if e.Machine.HasDual() {
		machine = s.svm(e, k)
	} else {
		machine = s.ridge(e, k)
	}
	if e.Machine.HasStd() {
		s.definitions = append(s.definitions, "# This ridge regression is the Gaussian process's mean.")
	}
	s.fitted = strings.Replace(s.fitted, "X", "K", 1)
	return machine
}
