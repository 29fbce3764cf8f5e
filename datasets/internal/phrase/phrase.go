// Package phrase builds the parts of messages. Text from a file comes out short and safe to print.
package phrase

import (
	"fmt"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/internal/base/plain"
)

// Shorten makes text from a file fit into a message.
func Shorten(s string) string {
	const most = 40
	if short := fmt.Sprintf("%.*s", most, s); len(short) < len(s) {
		s = short + "..."
	}
	return plain.Line(s)
}

// Quote is shorten within quotation marks.
func Quote(s string) string { return `"` + Shorten(s) + `"` }

// MaxListed is the length of the longest list.
const MaxListed = 20

// List joins the first few items and counts the rest.
func List(items []string) string {
	shown := make([]string, min(len(items), MaxListed))
	for i := range shown {
		shown[i] = Shorten(items[i])
	}
	return AndMore(shown, len(items))
}

// AndMore joins the items that are shown, and counts the rest of the total.
func AndMore(shown []string, total int) string {
	if total > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), total-len(shown))
	}
	return strings.Join(shown, ", ")
}

// Lines returns "line 3" or "lines 3, 8".
func Lines(lines []int) string {
	shown := make([]string, min(len(lines), MaxListed))
	for i := range shown {
		shown[i] = strconv.Itoa(lines[i])
	}
	if len(lines) == 1 {
		return "line " + shown[0]
	}
	return "lines " + AndMore(shown, len(lines))
}

// Count returns "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Setting names an option, whatever its value.
func Setting(name string) advice.Setting { return advice.Setting{Name: name} }

// Join makes one message of several.
func Join(messages []*advice.Message, separator string) *advice.Message {
	joined := advice.Text("")
	for i, m := range messages {
		if i > 0 {
			m = advice.Newf("%s%s%s", joined, separator, m)
		}
		joined = m
	}
	return joined
}

// Several joins the first few items, which are already safe to print, and counts the rest.
func Several(items []string) string { return AndMore(items[:min(len(items), MaxListed)], len(items)) }

// Names quotes the first few names, as in `"a", "b" and "c"`, and counts the rest.
func Names(names []string) string {
	const most = 6
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, Quote(name))
	}
	if last := len(quoted) - 1; last > 0 && len(names) <= most {
		return strings.Join(quoted[:last], ", ") + " and " + quoted[last]
	}
	return AndMore(quoted, len(names))
}
