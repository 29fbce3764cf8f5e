package delimited

import (
	"bytes"
	"fmt"
	"strings"
)

// unescape rewrites a line in which quotes are escaped as \", as R's write.table does, to CSV's "".
// A line that is valid as it stands, such as one with "C:\data\", is left alone.
func unescape(line []byte, mark rune) []byte {
	if !bytes.Contains(line, []byte(`\"`)) || isValid(line, mark) {
		return line
	}
	if doubled := bytes.ReplaceAll(line, []byte(`\"`), []byte(`""`)); isValid(doubled, mark) {
		return doubled
	}
	return line
}

func isValid(line []byte, mark rune) bool {
	_, err := newParser(bytes.NewReader(line), mark).Read()
	return err == nil
}

// readLeniently reads a line with a stray quote, such as 5'11". Allowing those everywhere would let
// one open quote swallow the rest of the file unnoticed.
func readLeniently(raw []byte, mark rune) ([]string, error) {
	line := strings.TrimRight(string(raw), " \n")
	lenient := newParser(strings.NewReader(strings.ReplaceAll(line, `" `+string(mark), `"`+string(mark))), mark)
	lenient.LazyQuotes = true
	return lenient.Read()
}

func openQuote(raw []byte, line int) error {
	if bytes.Contains(raw, []byte(`\"`)) {
		return fmt.Errorf(`line %d: a field of several lines has a quote written as \": write it as "" (in R, with write.csv or qmethod = "double")`, line)
	}
	return fmt.Errorf("line %d: a quote is opened and never properly closed", line)
}

// literalRows splits lines at their tabs, with quotes as ordinary characters, if each then has so
// many fields. Tab-separated text is often written that way, and a sentence may start with a quote.
func literalRows(raw []byte, line, width int) []record {
	var rows []record
	for text := range strings.SplitSeq(strings.Trim(string(raw), "\n"), "\n") {
		fields := strings.Split(text, "\t")
		if text != "" && len(fields) != width {
			return nil
		}
		rows = append(rows, record{line + len(rows), fields})
	}
	return rows
}
