package engine

import (
	"fmt"
	"strings"

	"kernellab/engine/internal/vec"
)

// NumPy returns a Python expression for the matrix of k between the rows of arrays X and Z.
// These must hold floats. It uses NumPy as np, and SciPy's cdist. Resolve k first. A Go function gives "".
// A kernel on text is a call such as kmer(X, Z, 3), which the caller defines, and a precomputed matrix is X itself.
func (k Kernel) NumPy() string {
	if !k.hasSpec() {
		return ""
	}
	if k.root.find(familyTerm) == nil && k.root.find(measureTerm) == nil {
		return k.root.numPy() + " + np.zeros((len(X), len(Z)))"
	}
	return k.root.numPy()
}

func (t *term) numPy() string {
	measures := map[vec.Measure]string{vec.Dot: "(X @ Z.T)", vec.Dist2: `cdist(X, Z, "sqeuclidean")`, vec.L1: `cdist(X, Z, "cityblock")`}
	args := make([]string, len(t.args))
	for i, arg := range t.args {
		args[i] = arg.numPy()
	}
	// A constant is worked out here: NumPy would use whole numbers, which overflow and have no negative powers.
	switch value, constant := t.constant(); {
	case t.is("pi"):
		return "np.pi"
	case constant && value < 0:
		return "(" + exact(value) + ")"
	case constant:
		return exact(value)
	case t.kind == familyTerm:
		return t.family.numPy(measures[t.family.measure], t.params)
	case t.kind == measureTerm:
		return map[string]string{"dot": measures[vec.Dot], "dist": "cdist(X, Z)", "dist2": measures[vec.Dist2], "l1": measures[vec.L1]}[t.name]
	case t.is("x"):
		return fmt.Sprintf("X[:, [%d]]", t.index)
	case t.is("z"):
		return fmt.Sprintf("Z[:, %d]", t.index)
	case t.is("min") || t.is("max"):
		return fmt.Sprintf("np.%simum(%s, %s)", t.name, args[0], args[1])
	case t.kind == functionTerm:
		return fmt.Sprintf("np.%s(%s)", t.name, args[0])
	case t.is("neg"):
		return "(-" + args[0] + ")"
	}
	return "(" + args[0] + " " + strings.Replace(t.name, "^", "**", 1) + " " + args[1] + ")"
}
