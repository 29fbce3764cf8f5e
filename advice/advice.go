// Package advice holds messages that name a setting, such as the label column or the scaling,
// without saying how it is set. Each front end words the settings in its own way: as flags, as
// controls, or as fields of a Go struct.
package advice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Setting is a choice that the user can make. Value is empty where any value is meant.
type Setting struct{ Name, Value string }

// String is the wording for Go programs, such as `option scale=standard`.
func (s Setting) String() string {
	if s.Value == "" {
		return "option " + s.Name
	}
	return "option " + s.Name + "=" + s.Value
}

// Style words a setting for one front end.
type Style func(Setting) string

// Message is a sentence with settings in it. It serves as an error too.
type Message struct {
	format string
	args   []any // as for fmt
}

// Newf is like [fmt.Errorf], but keeps each [Setting] and error among the arguments to be worded later.
func Newf(format string, args ...any) *Message { return &Message{format, args} }

// Text returns a message that names no setting.
func Text(text string) *Message { return Newf("%s", text) }

// Error returns the message with its settings worded by [Setting.String].
func (m *Message) Error() string { return m.say(Setting.String) }

// Unwrap returns the errors among the arguments.
func (m *Message) Unwrap() (causes []error) {
	for _, arg := range m.args {
		if cause, ok := arg.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}

func (m *Message) say(style Style) string {
	args := slices.Clone(m.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Setting:
			args[i] = style(arg)
		case error:
			args[i] = errors.New(Say(arg, style))
		}
	}
	return fmt.Errorf(m.format, args...).Error()
}

// Say returns err's text with every setting in it worded by style, however err was wrapped.
func Say(err error, style Style) string {
	var causes []error
	switch err := err.(type) { //nolint:errorlint // each level of wrapping is handled in turn
	case *Message:
		return err.say(style)
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	}
	// Another wrapper has already joined its own words to those of its causes.
	said, rest := "", err.Error()
	for _, cause := range causes {
		if cause == nil {
			continue
		}
		if before, after, found := strings.Cut(rest, cause.Error()); found {
			said, rest = said+before+Say(cause, style), after
		}
	}
	return said + rest
}

// SayAll is [Say] for a list.
func SayAll(messages []*Message, style Style) []string {
	var lines []string
	for _, m := range messages {
		lines = append(lines, m.say(style))
	}
	return lines
}
