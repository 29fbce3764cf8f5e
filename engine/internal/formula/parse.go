package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// MaxBytes bounds a SPEC, and with it the parser's depth.
const MaxBytes = 512

// Error is a mistake at a place in the SPEC.
type Error struct {
	Column  int // from 1
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Message) }

// Mistake returns an error that points at e.
func (e *Expr) Mistake(message string) error { return &Error{e.Column, message} }

// What the lab prints, and Python's power, can be typed back. Each keeps its width in columns.
var spellings = strings.NewReplacer("−", "-", "·", "*", "×", "*", "**", "^ ")

// Parse reads a SPEC: an expression, and the arguments that follow it after a semicolon. Its errors are of type *Error.
// A lab reads its kernel several times for each key, which a parser library would make a hundred times as slow.
func Parse(spec string) (body *Expr, params []*Expr, err error) {
	if len(spec) > MaxBytes {
		return nil, nil, &Error{MaxBytes + 1, fmt.Sprintf("a kernel is limited to %d bytes", MaxBytes)}
	}
	p := parser{text: []rune(spellings.Replace(spec))}
	body = p.sum()
	for p.take(";,") != "" {
		params = append(params, p.argument())
	}
	if p.column() <= len(p.text) {
		p.fail()
	}
	if p.err != nil {
		return nil, nil, p.err
	}
	return body, params, nil
}

// parser descends through the grammar, a method for each level. After its first mistake it takes nothing more.
type parser struct {
	text []rune
	at   int
	err  *Error
}

// column skips blanks, and returns the place of what follows, from 1.
func (p *parser) column() int {
	p.run(unicode.IsSpace)
	return p.at + 1
}

// run takes characters for as long as they belong.
func (p *parser) run(belongs func(rune) bool) string {
	start := p.at
	for p.err == nil && p.at < len(p.text) && belongs(p.text[p.at]) {
		p.at++
	}
	return string(p.text[start:p.at])
}

// next takes the very next character if it is among the choices.
func (p *parser) next(choices string) string {
	if p.err != nil || p.at == len(p.text) || !strings.ContainsRune(choices, p.text[p.at]) {
		return ""
	}
	p.at++
	return string(p.text[p.at-1])
}

// take is next after any blanks.
func (p *parser) take(choices string) string {
	p.column()
	return p.next(choices)
}

func (p *parser) fail() {
	switch column, text := p.column(), string(p.text); {
	case p.err != nil:
	case p.at < len(p.text):
		p.err = &Error{column, "unexpected " + strconv.QuoteRune(p.text[p.at])}
	case strings.Count(text, "(") > strings.Count(text, ")"):
		p.err = &Error{column, "the kernel ends before its closing bracket"}
	default:
		p.err = &Error{column, "expected a kernel, a term or a number"}
	}
}

func (p *parser) sum() *Expr { return p.chain("+-", p.product) }

func (p *parser) product() *Expr { return p.chain("*/", p.factor) }

// chain reads operands that are joined from the left.
func (p *parser) chain(operators string, operand func() *Expr) *Expr {
	e := operand()
	for {
		column, op := p.column(), p.take(operators)
		if op == "" {
			return e
		}
		e = &Expr{Column: column, Op: op, Args: []*Expr{e, operand()}}
	}
}

func (p *parser) factor() *Expr {
	column := p.column()
	switch p.take("+-") {
	case "+":
		return p.factor()
	case "-":
		return &Expr{Column: column, Op: "-", Args: []*Expr{p.factor()}}
	}
	base := p.atom()
	if p.take("^") == "" {
		return base
	}
	return &Expr{Column: column, Op: "^", Args: []*Expr{base, p.factor()}}
}

func (p *parser) atom() *Expr {
	e := &Expr{Column: p.column()}
	if p.take("(") != "" {
		defer p.closeBracket()
		return p.sum()
	}
	e.Name = p.name()
	if e.Name == "" {
		e.Number = p.number()
		return e
	}
	e.Called = p.take("(") != ""
	if !e.Called || p.take(")") != "" {
		return e
	}
	for more := true; more; more = p.take(",") != "" {
		e.Args = append(e.Args, p.argument())
	}
	p.closeBracket()
	return e
}

func (p *parser) closeBracket() {
	if p.take(")") == "" {
		p.fail()
	}
}

func (p *parser) argument() *Expr {
	column, key := p.column(), p.name()
	if key == "" || p.take("=") == "" {
		p.at = column - 1
		return p.sum()
	}
	value := p.sum()
	value.Key, value.Column = key, column
	return value
}

func (p *parser) name() string {
	first := p.run(unicode.IsLetter)
	if first == "" {
		return ""
	}
	return strings.ToLower(first + p.run(func(r rune) bool { return unicode.IsLetter(r) || isDigit(r) || r == '_' }))
}

func (p *parser) number() float64 {
	start := p.at
	p.run(isDigit)
	p.next(".")
	p.run(isDigit)
	if !slices.ContainsFunc(p.text[start:p.at], isDigit) {
		p.at = start
		p.fail()
		return 0
	}
	if end := p.at; p.next("eE") != "" {
		p.next("+-")
		if p.run(isDigit) == "" {
			p.at = end
		}
	}
	v, _ := strconv.ParseFloat(string(p.text[start:p.at]), 64) // too large a number is +Inf, which the caller refuses
	return v
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
