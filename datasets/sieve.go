package datasets

import (
	"fmt"
	"strings"

	"kernellab/advice"
)

// sieve sets rows aside and keeps an account of why. A row counts under its first fault only.
type sieve struct {
	lines    []int
	out      []bool
	verb     string // what happens to such rows
	warnings []*advice.Message
}

func newSieve(lines []int, verb string) *sieve {
	return &sieve{lines: lines, out: make([]bool, len(lines)), verb: verb}
}

func (s *sieve) remove(rows []int, fault string) {
	var lines []int
	for _, i := range rows {
		if !s.out[i] {
			s.out[i], lines = true, append(lines, s.lines[i])
		}
	}
	if lines != nil {
		s.warnings = append(s.warnings, advice.Newf("%s %s %s: %s", s.verb, count(len(lines), "row"), fault, lineList(lines)))
	}
}

// removeMisfits removes the rows of a grid that are no data rows at all.
func (s *sieve) removeMisfits(g *grid) {
	s.remove(g.misfits, fmt.Sprintf("with more than %s", count(g.width, "field")))
	if g.total >= 0 {
		s.remove([]int{g.total}, "of totals")
	}
}

// removeMissing removes the rows that lack a value in any of the columns.
func (s *sieve) removeMissing(columns []*column) {
	var names []string
	var lacking []bool
	for _, c := range columns {
		if c.tally[missing] == 0 {
			continue
		}
		if lacking == nil {
			lacking = make([]bool, len(s.lines))
		}
		guilty := false
		for i, f := range c.forms {
			if f == missing && !s.out[i] {
				lacking[i], guilty = true, true
			}
		}
		if guilty {
			names = append(names, c.name)
		}
	}
	s.remove(where(len(lacking), func(i int) bool { return lacking[i] }), "with a missing value (in "+list(names)+")")
}

// removeStrays removes the rows that have a word in a column of numbers.
func (s *sieve) removeStrays(c *column) {
	if c.tally[word] > 0 {
		s.removeValues(c, "with no number", func(i int) bool { return c.forms[i] == word })
	}
}

func (s *sieve) removeValues(c *column, fault string, bad func(i int) bool) {
	rows := where(len(s.lines), func(i int) bool { return !s.out[i] && bad(i) })
	var examples []string
	seen := map[level]bool{}
	for _, i := range rows {
		if !seen[c.level(i)] && len(examples) < maxExamples {
			seen[c.level(i)], examples = true, append(examples, quote(c.text(i)))
		}
	}
	s.remove(rows, fmt.Sprintf("%s in %s (%s)", fault, quote(c.name), strings.Join(examples, ", ")))
}

// warnShort names the rows that were kept although they end early, since their values may have slipped.
func (s *sieve) warnShort(g *grid) {
	var lines []int
	for _, i := range g.short {
		if !s.out[i] {
			lines = append(lines, s.lines[i])
		}
	}
	if lines != nil && len(g.columns) == g.width {
		s.warnings = append(s.warnings, advice.Newf("fewer than %s, so the last are taken as blank: %s", count(g.width, "field"), lineList(lines)))
	}
}

func (s *sieve) kept() []int { return where(len(s.lines), func(i int) bool { return !s.out[i] }) }

// nothingLeft is the error for a file that has lost every row.
func (s *sieve) nothingLeft() error {
	return advice.Newf("no row is left: %s; %s chooses the columns to use", join(s.warnings[:min(len(s.warnings), 3)], "; "), setting("features"))
}

// where returns the numbers below n that pass a test.
func where(n int, test func(int) bool) []int {
	var found []int
	for i := range n {
		if test(i) {
			found = append(found, i)
		}
	}
	return found
}
