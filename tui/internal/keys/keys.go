// Package keys describes key bindings. One table of them feeds dispatch, the footer, help and the docs.
package keys

import (
	"cmp"
	"image"
	"slices"
	"strings"
)

// Binding is some keys and their action.
type Binding struct {
	Keys  []string
	Shown string // the keys as the user reads them; default the first
	Short string // for the footer; empty leaves it out
	Minor bool   // a folded screen's footer leaves it out
	Help  string
	Mode  string      // it works only in this mode; empty outside any mode
	When  func() bool // nil for always
	// Do gets the place in Keys of the key that was pressed. Its error is shown to the user.
	Do func(key int) error
}

// Label returns the keys as the user reads them.
func (b Binding) Label() string { return cmp.Or(b.Shown, b.Keys[0]) }

// Only returns b, working only while when holds.
func (b Binding) Only(when func() bool) Binding {
	b.When = when
	return b
}

// Quietly returns b as a minor binding.
func (b Binding) Quietly() Binding {
	b.Minor = true
	return b
}

// On binds keys, separated by spaces, to an action that cannot fail.
func On(keys, short, help string, action func()) Binding {
	return Try(keys, short, help, func() error { action(); return nil })
}

// Try is On for an action that may fail.
func Try(keys, short, help string, action func() error) Binding {
	return Binding{Keys: strings.Fields(keys), Short: short, Help: help, Do: func(int) error { return action() }}
}

// Pair binds keys that alternate between the directions −1 and +1.
func Pair(keys, shown, short, help string, action func(direction int)) Binding {
	return TryPair(keys, shown, short, help, func(direction int) error { action(direction); return nil })
}

// TryPair is Pair for an action that may fail.
func TryPair(keys, shown, short, help string, action func(direction int) error) Binding {
	return Binding{Keys: strings.Fields(keys), Shown: shown, Short: short, Help: help, Do: func(key int) error {
		return action([...]int{-1, +1}[key%2])
	}}
}

// Arrows binds the four arrows and hjkl. Y grows downwards.
func Arrows(short, help string, move func(by image.Point) error) Binding {
	const withShift = 5
	plain, shifted := strings.Fields("left right up down h l k j"), strings.Fields("shift+left shift+right shift+up shift+down H L K J")
	directions := [...]image.Point{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}}
	return Binding{
		Keys: slices.Concat(plain, shifted), Shown: "←↑↓→", Short: short, Help: help + "; with shift, five steps at a time",
		Do: func(key int) error {
			by := directions[key%len(directions)]
			if key >= len(plain) {
				by = by.Mul(withShift)
			}
			return move(by)
		},
	}
}

// InMode returns bindings that work while a mode is on, and one by which esc or key calls leave.
func InMode(mode, key string, leave func(), bindings ...Binding) []Binding {
	bindings = append(bindings, On("esc "+key, "done", "back to the controls", leave))
	for i := range bindings {
		bindings[i].Mode = mode
	}
	return bindings
}

// Works reports whether the binding works now. Finding out may take time, so it is asked last.
func (b Binding) Works() bool { return b.When == nil || b.When() }

// Press runs the first binding that has the key, and works.
func Press(bindings []Binding, key string) error {
	for _, b := range bindings {
		if at := slices.Index(b.Keys, key); at >= 0 && b.Works() {
			return b.Do(at)
		}
	}
	return nil
}
