package formula

import (
	"fmt"
	"strconv"
	"strings"
)

var numPyNames = map[string]string{
	"pi": "np.pi", "dot": "(X @ Z.T)", "gap": "(X[:, None, :] - Z)", "precomputed": "X",
	"dist": "cdist(X, Z)", "dist2": `cdist(X, Z, "sqeuclidean")`, "l1": `cdist(X, Z, "cityblock")`,
	"lengths": lengthsNumPy, "angle": angleNumPy,
}

// Coordinate reads the like of x1 or z2, and returns its place from zero.
func Coordinate(name string) (index int, ok bool) {
	if !strings.HasPrefix(name, "x") && !strings.HasPrefix(name, "z") {
		return 0, false
	}
	n, err := strconv.Atoi(name[1:])
	return n - 1, err == nil && n >= 1
}

// NumPy returns a Python expression for the matrix of e between the rows of arrays X and Z.
// It uses NumPy as np, and SciPy's cdist. A name that it does not know becomes a call such as kmer(X, Z, 3).
func (e *Expr) NumPy() string {
	fillsMatrix := func(part *Expr) bool {
		_, constant := part.constant()
		_, coordinate := Coordinate(part.Name)
		return !constant && !coordinate && part.Op == "" && Unary(part.Name) == nil && Binary(part.Name) == nil
	}
	if !e.has(fillsMatrix) {
		return e.numPy() + " + np.zeros((len(X), len(Z)))"
	}
	return e.numPy()
}

func (e *Expr) numPy() string {
	var args []string
	for _, arg := range e.Args {
		args = append(args, arg.numPy())
	}
	index, coordinate := Coordinate(e.Name)
	// A constant is worked out here: NumPy would use whole numbers, which overflow and have no negative powers.
	switch value, constant := e.constant(); {
	case e.Units != nil:
		return fmt.Sprintf("(%s * %s)", numPyNames[e.Name], strings.ReplaceAll(fmt.Sprint(e.Units), " ", ", "))
	case numPyNames[e.Name] != "":
		return numPyNames[e.Name]
	case constant && value < 0:
		return fmt.Sprintf("(%v)", value)
	case constant:
		return fmt.Sprint(value)
	case coordinate && e.Name[0] == 'x':
		return fmt.Sprintf("X[:, [%d]]", index)
	case coordinate:
		return fmt.Sprintf("Z[:, %d]", index)
	case e.operation() == "neg":
		return "(-" + args[0] + ")"
	case e.Op != "":
		return "(" + args[0] + " " + strings.Replace(e.Op, "^", "**", 1) + " " + args[1] + ")"
	case e.Name == "sum":
		return "np.sum(" + args[0] + ", axis=2)"
	case Unary(e.Name) != nil:
		return "np." + e.Name + "(" + args[0] + ")"
	case Binary(e.Name) != nil:
		return fmt.Sprintf("np.%simum(%s, %s)", e.Name, args[0], args[1])
	}
	return e.Name + "(" + strings.Join(append([]string{"X", "Z"}, args...), ", ") + ")"
}
