// Package look is the lab's colours, glyphs and boxes, for each kind of terminal.
package look

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Role is what a piece of text is for.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Strong
	Muted
	Frame
	Accent
	Selected
	Good
	Warn
	Bad
	roles
)

// Theme is immutable.
type Theme struct {
	ASCII bool
	// Tints says that the terminal can fill a region with a quiet colour. Without, regions are characters.
	Tints   bool
	Sharp   bool // images cover the charts
	Palette Palette

	open, shut [roles]string
	toASCII    *strings.Replacer
}

// New returns the theme for a terminal.
func New(profile colorprofile.Profile, dark, ascii bool) *Theme {
	t := &Theme{ASCII: ascii, Tints: profile >= colorprofile.ANSI256 && !ascii, Palette: newPalette(profile, dark)}
	if ascii {
		t.toASCII = asciiSpelling()
	}
	if profile <= colorprofile.NoTTY {
		return t
	}
	for role := range roles {
		style := lipgloss.NewStyle().Bold(role == Strong || role == Selected || role == Accent && profile < colorprofile.ANSI)
		if c := t.Palette.Roles[role]; c != nil {
			style = style.Foreground(c)
		}
		// Rendering is slow and a frame has hundreds of pieces, so each style is rendered once.
		t.open[role], t.shut[role], _ = strings.Cut(style.Reverse(role == Selected).Render("|"), "|")
	}
	return t
}

// Styled reports whether the theme writes any escape sequences.
func (t *Theme) Styled() bool { return t.open[Strong] != "" }

// Paint returns s in a role's style.
func (t *Theme) Paint(role Role, s string) string {
	if s == "" {
		return ""
	}
	return t.open[role] + t.Text(s) + t.shut[role]
}

// Tint returns s in a colour of the palette.
func (t *Theme) Tint(c color.Color, s string) string {
	if c == nil {
		return t.Text(s)
	}
	return ansi.Style{}.ForegroundColor(c).Styled(t.Text(s))
}
