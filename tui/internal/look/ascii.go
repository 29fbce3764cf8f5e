package look

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var raised = regexp.MustCompile(`[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+`)

func asciiSpelling() *strings.Replacer {
	// Longer spellings come first. An underscore stands for a space.
	pairs := strings.Fields(`
		‖₁ |_1  _·_ ,_  ←↑↓→ arrows  ↑↓ up/dn  ←→ lt/rt
		γ gamma  α alpha  φ phi  λ lambda  σ sigma  ε eps  ν nu  μ u  µ u  Σ sum  π pi  ∞ inf  ½ (1/2)  √ sqrt
		‖ |  · *  × x  − -  – -  — -  ± +-  ≤ <=  ≥ >=  ∝ ~  ≈ ~  ≠ !=  ⟨ <  ⟩ >  ‹ <  › >  ᵀ '  … ...  ° _deg
		→ ->  ← <-  ↑ ^  ↓ v  ✓ ok  ✗ X  ★ *  • *  ● O  ○ o  ▸ >  ▾ v  ’ '  ‘ '  “ "  ” "
		─ -  ━ =  │ |  ╭ +  ╮ +  ╰ +  ╯ +  ├ +  ┤ +  █ #  ▁ .  ▂ .  ▃ :  ▄ :  ▅ |  ▆ |  ▇ #`)
	for i, s := range pairs {
		if s != "|_1" {
			pairs[i] = strings.ReplaceAll(s, "_", " ")
		}
	}
	return strings.NewReplacer(pairs...)
}

// Text returns s as the terminal can show it. In ASCII that may change its width, so lay text out afterwards.
func (t *Theme) Text(s string) string {
	beyond := func(r rune) bool { return r > unicode.MaxASCII }
	if !t.ASCII || !strings.ContainsFunc(s, beyond) {
		return s
	}
	s = raised.ReplaceAllString(s, "^$0")
	// Decomposing turns small digits and letters into plain ones, and parts accents from their letters.
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case beyond(r):
			return '?'
		}
		return r
	}, t.toASCII.Replace(norm.NFKD.String(t.toASCII.Replace(s))))
}
