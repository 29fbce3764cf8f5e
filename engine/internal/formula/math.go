package formula

import (
	"math"
	"slices"
	"strings"
)

// Math writes a named kernel's definition as a book would, with its numbers written by number.
// A part that has a symbol of its own follows the formula, as in "exp(−r), r = …".
func (e *Expr) Math(number func(float64) string) string {
	w := mathWriter{number: number}
	text := w.write(e)
	for i := 0; i < len(w.named); i++ { // writing one part may name another
		part := *w.named[i]
		part.Symbol = ""
		text += ", " + w.named[i].Symbol + " = " + w.write(&part)
	}
	if e.has(func(part *Expr) bool { return part.Name == "angle" }) {
		text += angleText
	}
	return text
}

type mathWriter struct {
	number func(float64) string
	named  []*Expr
}

var mathNames = map[string]string{
	"pi": "π", "dot": "x·z", "dist": "‖x−z‖", "dist2": "‖x−z‖²", "l1": "‖x−z‖₁", "gap": "(x−z)",
	"lengths": "‖u‖‖v‖", "angle": "θ",
}

func (w *mathWriter) write(e *Expr) string {
	switch v, constant := e.constant(); {
	case mathNames[e.Name] != "":
		return mathNames[e.Name]
	case constant && !math.IsNaN(v):
		return sign(v) + w.number(math.Abs(v))
	case e.isNumber():
		return e.Symbol
	case e.Symbol != "":
		if !slices.Contains(w.named, e) {
			w.named = append(w.named, e)
		}
		return e.Symbol
	case e.Name == "sum":
		return "Σ " + w.write(e.Args[0])
	case e.Op == "":
		return e.Name + w.arguments(e)
	}
	return w.operation(e)
}

func sign(v float64) string {
	if v < 0 {
		return "−"
	}
	return ""
}

func (w *mathWriter) arguments(e *Expr) string {
	if !e.Called {
		return ""
	}
	var args []string
	for _, arg := range e.Args {
		args = append(args, w.write(arg))
	}
	return "(" + strings.Join(args, ", ") + ")"
}

func (w *mathWriter) operand(e *Expr, binding int) string {
	_, constant := e.constant()
	if !constant && e.Symbol == "" && Binding(e.operation()) < binding {
		return "(" + w.write(e) + ")"
	}
	return w.write(e)
}

func (w *mathWriter) operation(e *Expr) string {
	binding := Binding(e.operation())
	if len(e.Args) == 1 {
		return "−" + w.operand(e.Args[0], binding)
	}
	a, b := e.Args[0], e.Args[1]
	_, scaled := a.constant()
	switch square := b.isNumber() && b.Symbol == "" && b.Number == 2; {
	case e.Op == "^" && square && a.Called:
		return a.Name + "²" + w.arguments(a)
	case e.Op == "^" && square:
		return w.operand(a, binding+1) + "²"
	case e.Op == "^":
		return w.operand(a, binding+1) + "^" + w.operand(b, binding)
	}
	switch left, right := w.operand(a, binding), w.operand(b, binding+1); {
	case e.Op == "/":
		return left + "/" + right
	case e.Op == "*" && !scaled:
		return left + "·" + right
	case e.Op == "*" && (left == "1" || left == "−1" || left == "π"):
		return strings.TrimSuffix(left, "1") + right
	case e.Op == "*":
		return left + " " + right
	case right == "0":
		return left
	case e.Op == "-":
		return left + " − " + right
	default:
		return strings.Replace(left+" + "+right, "+ −", "− ", 1)
	}
}
