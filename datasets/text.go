package datasets

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"kernellab/advice"
	"kernellab/internal/plain"
)

// trim removes the white space and invisible padding around a field.
func trim(s string) string {
	visible := func(b byte) bool { return b > ' ' && b < utf8.RuneSelf }
	if s == "" || (visible(s[0]) && visible(s[len(s)-1])) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\ufeff'
	})
}

// clean returns a printable copy of s with its accents in one form.
func clean(s string) string { return strings.Clone(plain.Line(norm.NFC.String(s))) }

// fold reduces s to what stays the same however a name is typed: "Sepal.Length" is "sepal length".
func fold(s string) string {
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

// finder looks names up as they are spelled, else by their folded form where only one has it.
type finder struct{ exact, folded map[string]int }

func newFinder(names []string) finder {
	f := finder{make(map[string]int, len(names)), make(map[string]int, len(names))}
	for j, name := range names {
		f.exact[name] = j
		key := fold(name)
		if _, taken := f.folded[key]; taken {
			j = -1
		}
		f.folded[key] = j
	}
	return f
}

// find returns the index of name, or −1.
func (f finder) find(name string) int {
	if j, ok := f.exact[name]; ok {
		return j
	}
	if j, ok := f.folded[fold(name)]; ok && !isNumber(name) { // folding would make −1 of 1
		return j
	}
	return -1
}

// shorten makes text from a file fit into a message.
func shorten(s string) string {
	const most = 40
	if short := fmt.Sprintf("%.*s", most, s); len(short) < len(s) {
		s = short + "..."
	}
	return plain.Line(s)
}

func quote(s string) string { return `"` + shorten(s) + `"` }

const maxListed = 20

// list joins the first few items and counts the rest.
func list(items []string) string {
	shown := make([]string, min(len(items), maxListed))
	for i := range shown {
		shown[i] = shorten(items[i])
	}
	return andMore(shown, len(items))
}

func andMore(shown []string, total int) string {
	if total > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), total-len(shown))
	}
	return strings.Join(shown, ", ")
}

// lineList returns "line 3" or "lines 3, 8".
func lineList(lines []int) string {
	shown := make([]string, min(len(lines), maxListed))
	for i := range shown {
		shown[i] = strconv.Itoa(lines[i])
	}
	if len(lines) == 1 {
		return "line " + shown[0]
	}
	return "lines " + andMore(shown, len(lines))
}

// count returns "1 row" or "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// setting names an option, whatever its value.
func setting(name string) advice.Setting { return advice.Setting{Name: name} }

// join makes one message of several.
func join(messages []*advice.Message, separator string) *advice.Message {
	joined := advice.Text("")
	for i, m := range messages {
		if i > 0 {
			m = advice.Newf("%s%s%s", joined, separator, m)
		}
		joined = m
	}
	return joined
}
