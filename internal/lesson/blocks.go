package lesson

import "strings"

// block is a heading, a keyword, a list item or a paragraph, with the lines that continue it.
type block struct {
	at    place
	lines []line
}

type line struct {
	at   place
	text string
}

func (b block) head() string { return b.lines[0].text }

// without returns b less the first n bytes of its first line.
func (b block) without(n int) block {
	first := line{b.at, strings.TrimSpace(b.head()[n:])}
	return block{b.at, append([]line{first}, b.lines[1:]...)}
}

func (b block) String() string {
	words := make([]string, len(b.lines))
	for i, l := range b.lines {
		words[i] = l.text
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// lineAt returns the place of a byte of b.String().
func (b block) lineAt(offset int) place {
	for _, l := range b.lines {
		if l.text == "" {
			continue
		}
		offset -= len(l.text) + 1
		if offset < 0 {
			return l.at
		}
	}
	return b.at
}

func isMarked(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "@") || strings.HasPrefix(text, "- ")
}

// blocks cuts a file up. A paragraph runs to a blank or marked line; a keyword or a list item
// goes on over indented lines.
func blocks(file, text string) []block {
	var all []block
	open := false
	for i, raw := range strings.Split(text, "\n") {
		l := line{place{file, i + 1}, strings.TrimSpace(raw)}
		switch {
		case strings.HasPrefix(l.text, "//"):
		case l.text == "":
			open = false
		case open && continues(all[len(all)-1], raw):
			last := &all[len(all)-1]
			last.lines = append(last.lines, l)
		default:
			all, open = append(all, block{l.at, []line{l}}), l.text[0] != '#'
		}
	}
	return all
}

func continues(b block, raw string) bool {
	text := strings.TrimSpace(raw)
	if text[0] == '@' || choiceMark.MatchString(text) {
		return false
	}
	return raw[0] == ' ' || !isMarked(b.head()) && !isMarked(text)
}
