package cell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"kernellab/internal/base/plain"
)

// Trim removes the white space and invisible padding around a field.
func Trim(s string) string {
	visible := func(b byte) bool { return b > ' ' && b < utf8.RuneSelf }
	if s == "" || (visible(s[0]) && visible(s[len(s)-1])) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == 0x1a || r == '\u200b' || r == '\ufeff'
	})
}

// Clean returns a printable copy of s with its accents in one form.
func Clean(s string) string {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return strings.Clone(plain.Line(norm.NFC.String(s)))
		}
	}
	return strings.Clone(s)
}

// Fold reduces s to what stays the same however a name is typed: "Sepal.Length" is "sepal length".
func Fold(s string) string {
	folded := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _.-", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(s))
	if folded == "" {
		return s
	}
	return folded
}

// Finder looks names up as they are spelled, else by their folded form where only one has it.
type Finder struct{ Exact, folded map[string]int }

// NewFinder indexes the names.
func NewFinder(names []string) Finder {
	f := Finder{make(map[string]int, len(names)), make(map[string]int, len(names))}
	for j, name := range names {
		f.Exact[name] = j
		key := Fold(name)
		if _, taken := f.folded[key]; taken {
			j = -1
		}
		f.folded[key] = j
	}
	return f
}

// Find returns the index of name, or −1.
func (f Finder) Find(name string) int {
	if j, ok := f.Exact[name]; ok {
		return j
	}
	if j, ok := f.folded[Fold(name)]; ok && !IsNumber(name) { // folding would make −1 of 1
		return j
	}
	return -1
}
