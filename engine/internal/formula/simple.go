package formula

import (
	"strconv"
	"strings"
)

// parseSimple reads the like of "rbf" and "poly(degree=2, coef0=0.5)", and returns nil for anything else.
// A lab reads such a SPEC several times for each key, and the grammar takes a hundred times as long.
func parseSimple(spec string) *Expr {
	name, rest, called := strings.Cut(spec, "(")
	arguments, closed := strings.CutSuffix(rest, ")")
	if !isSimpleName(name) || called != closed {
		return nil
	}
	e := &Expr{Column: 1, Name: name, Called: called}
	if !called {
		return e
	}
	column := len(name) + len("(") + 1
	for argument := range strings.SplitSeq(arguments, ", ") {
		key, text, _ := strings.Cut(argument, "=")
		number, err := strconv.ParseFloat(text, 64)
		if !isSimpleName(key) || err != nil || strings.Trim(text, "0123456789.e+-") != "" || text[0] == '+' || text[0] == '-' {
			return nil
		}
		e.Args = append(e.Args, &Expr{Column: column, Number: number, Key: key})
		column += len(argument) + len(", ")
	}
	return e
}

func isSimpleName(name string) bool {
	return name != "" && name[0] >= 'a' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
