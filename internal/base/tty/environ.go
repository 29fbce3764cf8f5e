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
	beforeUnicode = regexp.MustCompile(`^vt\d`)
	characterSet  = regexp.MustCompile(`\.([^@]+)`) // of a locale such as de_DE.ISO-8859-15@euro
)

// NeedsASCII reports whether the terminal is of a kind without Unicode, or its locale names a
// character set other than UTF-8. A locale that names none, such as C, says nothing of the terminal.
func NeedsASCII(environ []string) bool {
	if beforeUnicode.MatchString(lookUp(environ, "TERM")) {
		return true
	}
	locale := cmp.Or(lookUp(environ, "LC_ALL"), lookUp(environ, "LC_CTYPE"), lookUp(environ, "LANG"))
	named := characterSet.FindStringSubmatch(locale)
	return named != nil && !strings.EqualFold(strings.ReplaceAll(named[1], "-", ""), "utf8")
}

func lookUp(environ []string, name string) string {
	for _, variable := range slices.Backward(environ) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}
