package delimited

import (
	"slices"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/source"
)

type delimiter struct {
	name string
	mark rune
}

// delimiters is in order of preference: a comma may be decimal and a space part of a name.
func delimiters() []delimiter {
	return []delimiter{{"tab", '\t'}, {"semicolon", ';'}, {"comma", ','}, {"pipe", '|'}, {"space", ' '}}
}

// Names lists the delimiters.
func Names() []string {
	var names []string
	for _, d := range delimiters() {
		names = append(names, d.name)
	}
	return names
}

// Name returns the name of a delimiter that is given as itself, such as ";". Other text is unchanged.
func Name(text string) string {
	for _, d := range delimiters() {
		if text == string(d.mark) || (text == `\t` && d.mark == '\t') {
			return d.name
		}
	}
	return text
}

// sample is the first rows of a file, split at one delimiter.
type sample struct {
	delimiter
	rows  []record
	width int   // the commonest number of fields
	err   error // what ended the rows
}

// bestSample splits the head at the delimiter that gives the most even rows and the most numbers.
func bestSample(s *source.Source) sample {
	var best sample
	bestScore := -1.0
	for _, d := range delimiters() {
		if s.Delimiter != "" && s.Delimiter != d.name {
			continue
		}
		candidate := split(s, d)
		// A later delimiter must be clearly better.
		if score := candidate.score(); score > bestScore+0.02 {
			best, bestScore = candidate, score
		}
	}
	return best
}

func split(s *source.Source, d delimiter) sample {
	const sampleRows = 300
	p := sample{delimiter: d}
	reader := newRecords(strings.NewReader(s.Head), d.mark, s.Limits)
	widths := map[int]int{}
	for counted := 0; counted < sampleRows; {
		var row record
		if row, p.err = reader.next(); p.err != nil {
			break
		}
		if d.mark != ' ' && len(p.rows) == 0 && strings.EqualFold(row.fields[0], "sep=") {
			continue // a hint for Excel
		}
		p.rows = append(p.rows, record{row.line, slices.Clone(row.fields)})
		if n := len(row.fields); !isComment(row) {
			counted++
			if widths[n]++; widths[n] >= widths[p.width] {
				p.width = n
			}
		}
	}
	if p.width == 0 && len(p.rows) > 0 { // every row starts with #
		p.width = len(p.rows[len(p.rows)-1].fields)
	}
	return p
}

// isComment reports whether a row may be a comment.
func isComment(row record) bool { return strings.HasPrefix(row.fields[0], "#") }

// IsEven reports whether a decoded source splits into even columns, as lines of free text do not.
// Spaces count only between numbers, or under the header of a model's training file.
func IsEven(s *source.Source) bool {
	p := bestSample(s)
	if len(p.rows) == 0 {
		return true // the table's reader names the fault
	}
	if s.Trained != nil && p.width > 1 {
		if at := newHeadings(p).holding(s.Trained.Names); at >= 0 && len(p.rows[at].fields) > 1 && (p.mark != ' ' || len(p.rows[at].fields) == s.Trained.Width) {
			return true
		}
	}
	even, numbered := 0, 0
	for _, row := range p.rows {
		if len(row.fields) == p.width {
			even++
		}
		if 2*len(slices.DeleteFunc(slices.Clone(row.fields), cell.IsNumber)) <= len(row.fields) {
			numbered++
		}
	}
	if 2*numbered > len(p.rows) {
		return true
	}
	fits := s.Trained == nil || p.width == s.Trained.Width || p.width == s.Trained.Width-1
	return fits && p.width > 1 && p.mark != ' ' && 10*even >= 8*len(p.rows) && (len(p.rows) > 1 || p.mark == '\t')
}

// IsRagged reports whether a decoded source splits best at spaces, and then into rows of many lengths, as sentences do.
func IsRagged(s *source.Source) bool {
	p := bestSample(s)
	rows := slices.DeleteFunc(p.rows, isComment)
	uneven := 0
	for _, row := range rows {
		if len(row.fields) != p.width {
			uneven++
		}
	}
	return p.mark == ' ' && uneven > 1 && 5*uneven > len(rows)
}

func (p sample) score() float64 {
	if p.width == 0 {
		return 0
	}
	even, filled, numbers := 0, 0, 0
	for _, row := range p.rows {
		if len(row.fields) != p.width {
			continue
		}
		even++
		for _, field := range row.fields {
			if field != "" {
				filled++
			}
			if cell.IsNumber(field) {
				numbers++
			}
		}
	}
	numeric := float64(numbers) / float64(filled)
	if p.width == 1 {
		return numeric / 2
	}
	return 2*float64(even)/float64(len(p.rows)) + numeric
}
