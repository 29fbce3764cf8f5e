package look

import (
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

func TestTheQuickWidthAgreesWithTheFullOne(t *testing.T) {
	theme := New(colorprofile.TrueColor, true, false)
	for r := rune(' '); r < 0x3100; r++ {
		if s := "a" + theme.Paint(Accent, string(r)); Width(s) != ansi.StringWidth(s) {
			t.Errorf("%U is %d wide, not %d", r, ansi.StringWidth(s)-1, Width(s)-1)
		}
	}
}

func TestASCIIKeepsTheMeaning(t *testing.T) {
	theme := New(colorprofile.NoTTY, true, true)
	for text, want := range map[string]string{
		"exp(−γ ‖x−z‖²)": "exp(-gamma |x-z|^2)",
		"√3·x₁²x₂³":      "sqrt3*x1^2x2^3",
		"10⁻¹² ≤ zᵀKz":   "10^-12 <= z'Kz",
		"Adélie 高さ":      "Adelie ??",
	} {
		if got := theme.Text(text); got != want {
			t.Errorf("%s became %s, not %s", text, got, want)
		}
	}
}
