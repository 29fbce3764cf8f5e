package tui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
)

func TestBitsRaiseOnlyTheRankOfTheRBF(t *testing.T) {
	for bits, want := range map[string]string{"24": "Raise the bits", "128": "N = 60"} {
		o := options(t, "--data rings --gamma 0.5")
		o.Pane, o.Settings = "rank", map[string]string{"bits": bits, "largest": "60"}
		screen, err := Show(t.Context(), o, Size{200, 30}, colorprofile.NoTTY)
		if err != nil {
			t.Fatal(err)
		}
		contains(t, screen, want, "60 normal points", "poly p=3 stays at its ceiling of 10")
		if strings.Contains(screen, "rings") {
			t.Errorf("the left column names data that is not drawn:\n%s", screen)
		}
	}
}
