package tui

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"kernellab/engine"
)

func exact(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// brief writes v to three digits, and in full up to a million.
func brief(v float64) string {
	if size := math.Abs(v); size >= 999.5 && size < 1e6 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(v+0, 'g', 3, 64))
}

// signed writes v with its sign, to two decimals where that says enough.
func signed(v float64) string {
	text := brief(math.Abs(v))
	if size := math.Abs(v); size < 100 && (size >= 0.005 || size == 0) {
		text = strconv.FormatFloat(size, 'f', 2, 64)
	}
	if v < 0 {
		return "−" + text
	}
	return "+" + text
}

func percent(share float64) string {
	if share < 1 {
		share = min(share, 0.999) // 100% means no mistakes
	}
	return strings.Replace(fmt.Sprintf("%.1f%%", 100*share), "100.0", "100", 1)
}

func count(n int) string { return grouped(strconv.Itoa(n)) }

// grouped puts commas into a string of digits.
func grouped(digits string) string {
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

func dimension(d engine.Dimension) string {
	switch digits := d.String(); {
	case d.Infinite:
		return "∞"
	case d.Finite == nil:
		return "?"
	case len(digits) > 16:
		return fmt.Sprintf("%s.%se%d", digits[:1], digits[1:3], len(digits)-1)
	default:
		return grouped(digits)
	}
}

func duration(d time.Duration) string { return scaled(float64(d), "ns", "µs", "ms", "s") }

func memoryFor(points int) string {
	return scaled(8*float64(points)*float64(points), "B", "kB", "MB", "GB", "TB")
}

func scaled(v float64, units ...string) string {
	for ; v >= 999.5 && len(units) > 1; units = units[1:] {
		v /= 1000
	}
	return brief(v) + " " + units[0]
}

// sentence ends text with a stop, and starts it with a capital unless it starts with a name from the mathematics or a file.
func sentence(text string) string {
	// Advice that was written for the command line names the lab's controls instead.
	text = strings.NewReplacer(
		"try --scale standard", "set scale to standard", " (--scale standard)", "", " or --scale standard", " or standard scaling",
		"--balanced weights the classes", "set weights, below C, to balanced", "column with --label", "column: o opens the file's choices",
		"chosen with --label", "your choice", "with --n", "under points",
	).Replace(text)
	first, _, _ := strings.Cut(text, " ")
	r, size := utf8.DecodeRuneInString(text)
	if !slices.Contains(engine.KernelNames(), first) && r < unicode.MaxASCII && !strings.ContainsAny(first, "(._/:*^") && symbol(first) == first {
		text = string(unicode.ToUpper(r)) + text[size:]
	}
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

func title(p pane) string { return strings.ToUpper(p.name()[:1]) + p.name()[1:] }

func symbol(param string) string {
	return strings.NewReplacer("gamma", "γ", "coef0", "c₀").Replace(param)
}

// nickname is a kernel in a few columns, such as "rbf γ=0.5".
func nickname(k engine.Kernel) string {
	if k.Name() == "" {
		return k.String()
	}
	name := k.Name()
	for i, p := range k.Params() {
		if p.Value == 0 && p.Name == "gamma" || i > 0 && !strings.Contains(k.String(), p.Name) {
			continue
		}
		name += " " + strings.Replace(symbol(p.Name), "degree", "p", 1) + "=" + brief(p.Value)
	}
	return name
}

// kernelOf parses a SPEC that has been checked already.
func kernelOf(spec string) engine.Kernel {
	k, _ := engine.ParseKernel(spec)
	return k
}

// feature writes x1 as x₁.
func feature(name string) string {
	if len(name) == 2 && name[0] == 'x' && unicode.IsDigit(rune(name[1])) {
		return "x" + string('₀'+rune(name[1]-'0'))
	}
	return name
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
