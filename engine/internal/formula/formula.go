// Package formula turns the text of a SPEC into a syntax tree. It gives the names no meaning.
package formula

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// MaxBytes bounds a SPEC, and with it the parser's depth.
const MaxBytes = 512

// Expr is a number, a name with or without arguments, or an operator with its operands.
type Expr struct {
	Column int
	Op     string // one of + - * / ^, where - may have one operand; empty otherwise
	Name   string
	Number float64
	Called bool   // Name is followed by brackets
	Key    string // the name before =, where this is an argument
	Args   []*Expr
}

// Error is a mistake at a place in the SPEC.
type Error struct {
	Column  int // from 1
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Message) }

// Mistake returns an error that points at e.
func (e *Expr) Mistake(message string) error { return &Error{e.Column, message} }

type whole struct {
	Body   *sum        `parser:"@@"`
	Params []*argument `parser:"((';' | ',') @@)*"`
}

type sum struct {
	First *product `parser:"@@"`
	Rest  []struct {
		Pos     lexer.Position
		Op      string   `parser:"@('+' | '-')"`
		Operand *product `parser:"@@"`
	} `parser:"@@*"`
}

type product struct {
	First *factor `parser:"@@"`
	Rest  []struct {
		Pos     lexer.Position
		Op      string  `parser:"@('*' | '/')"`
		Operand *factor `parser:"@@"`
	} `parser:"@@*"`
}

type factor struct {
	Pos      lexer.Position
	Sign     string  `parser:"  @('-' | '+')"`
	Signed   *factor `parser:"  @@"`
	Base     *atom   `parser:"| @@"`
	Exponent *factor `parser:"  ('^' @@)?"`
}

type atom struct {
	Pos    lexer.Position
	Number string      `parser:"  @Number"`
	Group  *sum        `parser:"| '(' @@ ')'"`
	Name   string      `parser:"| @Name"`
	Called bool        `parser:"  (@'('"`
	Args   []*argument `parser:"   (@@ (',' @@)*)? ')')?"`
}

type argument struct {
	Pos   lexer.Position
	Key   string `parser:"@Key?"`
	Value *sum   `parser:"@@"`
}

// The parser is built once and never changes.
var parser = participle.MustBuild[whole](
	participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Number", Pattern: `(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`},
		{Name: "Key", Pattern: `\pL[\pL\d_]*\s*=`},
		{Name: "Name", Pattern: `\pL[\pL\d_]*`},
		{Name: "space", Pattern: `\s+`},
		{Name: "Other", Pattern: `.`},
	})),
	participle.UseLookahead(0),
)

// Parse reads a SPEC: an expression, and the arguments that follow it after a semicolon. Its errors are of type *Error.
func Parse(spec string) (body *Expr, params []*Expr, err error) {
	if len(spec) > MaxBytes {
		return nil, nil, &Error{MaxBytes + 1, fmt.Sprintf("a kernel is limited to %d bytes", MaxBytes)}
	}
	if e := parseSimple(spec); e != nil {
		return e, nil, nil
	}
	// What the lab prints, and Python's power, can be typed back. Each keeps its width in columns.
	spec = strings.NewReplacer("−", "-", "·", "*", "×", "*", "**", "^ ", "\n", " ").Replace(spec)
	tree, err := parser.ParseString("", spec)
	if err == nil {
		return tree.Body.expr(), arguments(tree.Params), nil
	}
	var at participle.Error
	if !errors.As(err, &at) {
		return nil, nil, &Error{1, err.Error()}
	}
	column, rest := at.Position().Column, spec[min(at.Position().Offset, len(spec)):]
	switch next, _ := utf8.DecodeRuneInString(rest); {
	case rest != "":
		return nil, nil, &Error{column, "unexpected " + strconv.QuoteRune(next)}
	case strings.Count(spec, "(") > strings.Count(spec, ")"):
		return nil, nil, &Error{column, "the kernel ends before its closing bracket"}
	}
	return nil, nil, &Error{column, "expected a kernel, a term or a number"}
}

func (s *sum) expr() *Expr {
	e := s.First.expr()
	for _, next := range s.Rest {
		e = &Expr{Column: next.Pos.Column, Op: next.Op, Args: []*Expr{e, next.Operand.expr()}}
	}
	return e
}

func (p *product) expr() *Expr {
	e := p.First.expr()
	for _, next := range p.Rest {
		e = &Expr{Column: next.Pos.Column, Op: next.Op, Args: []*Expr{e, next.Operand.expr()}}
	}
	return e
}

func (f *factor) expr() *Expr {
	switch {
	case f.Sign == "+":
		return f.Signed.expr()
	case f.Sign == "-":
		return &Expr{Column: f.Pos.Column, Op: "-", Args: []*Expr{f.Signed.expr()}}
	case f.Exponent != nil:
		return &Expr{Column: f.Pos.Column, Op: "^", Args: []*Expr{f.Base.expr(), f.Exponent.expr()}}
	}
	return f.Base.expr()
}

func (a *atom) expr() *Expr {
	if a.Group != nil {
		return a.Group.expr()
	}
	e := &Expr{Column: a.Pos.Column, Name: strings.ToLower(a.Name), Called: a.Called}
	if a.Number != "" {
		e.Number, _ = strconv.ParseFloat(a.Number, 64) // too large a number is +Inf, which the caller refuses
	}
	e.Args = arguments(a.Args)
	return e
}

func arguments(args []*argument) (values []*Expr) {
	for _, arg := range args {
		value := arg.Value.expr()
		if arg.Key != "" {
			value.Key, value.Column = strings.ToLower(strings.TrimSpace(strings.TrimSuffix(arg.Key, "="))), arg.Pos.Column
		}
		values = append(values, value)
	}
	return values
}
