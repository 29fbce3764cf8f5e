// Package tty reads what a terminal can show from its environment, and notices when it has gone.
package tty

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Environ returns environ with NO_COLOR in the form that colorprofile reads. Any value but the empty one counts.
func Environ(environ []string) []string {
	if lookUp(environ, "NO_COLOR") == "" {
		return environ
	}
	return append(slices.Clip(environ), "NO_COLOR=1")
}

var (
	// The Linux console reads UTF-8, but its fonts have no braille and few signs.
	fewGlyphs       = regexp.MustCompile(`^(vt\d|linux|dumb)`)
	lightBackground = regexp.MustCompile(`;(7|9|1[0-5])$`) // COLORFGBG ends in the background's number among the 16 colours
	multiplexed     = regexp.MustCompile(`^(tmux|screen)`)
	characterSet    = regexp.MustCompile(`\.([^@]+)`) // of a locale such as de_DE.ISO-8859-15@euro
)

// NeedsASCII reports whether the terminal is of a kind without Unicode, or its locale names a
// character set other than UTF-8. A locale that names none, such as C, says nothing of the terminal.
func NeedsASCII(environ []string) bool {
	if fewGlyphs.MatchString(lookUp(environ, "TERM")) {
		return true
	}
	locale := cmp.Or(lookUp(environ, "LC_ALL"), lookUp(environ, "LC_CTYPE"), lookUp(environ, "LANG"))
	named := characterSet.FindStringSubmatch(locale)
	return named != nil && !strings.EqualFold(strings.ReplaceAll(named[1], "-", ""), "utf8")
}

// IsDumb reports whether the terminal only prints lines.
func IsDumb(environ []string) bool { return lookUp(environ, "TERM") == "dumb" }

// IsLight reports whether the environment names a light background.
func IsLight(environ []string) bool { return lightBackground.MatchString(lookUp(environ, "COLORFGBG")) }

// BarsImages reports whether even to ask about images would do harm. Bubble Tea knows tmux only by $TMUX,
// which SSH does not pass on, and Apple's Terminal prints kitty's question as text.
func BarsImages(environ []string) bool {
	unseen := multiplexed.MatchString(lookUp(environ, "TERM")) && lookUp(environ, "TMUX") == ""
	return unseen || lookUp(environ, "TERM_PROGRAM") == "Apple_Terminal"
}

func lookUp(environ []string, name string) string {
	for _, variable := range slices.Backward(environ) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}
