package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
)

// usageError is a mistake in the command line itself, which exits with status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// fail tells the user of err and returns the exit status.
func (s *session) fail(err error) int {
	if q := questionIn(err); q != nil {
		s.sayQuestion(err, q, false)
		return 2
	}
	message := plain.Lines(errorText(err))
	if errors.Is(err, context.Canceled) {
		message = "interrupted"
	}
	if spec, ok := errors.AsType[*engine.SpecError](err); ok {
		message += "\n" + caret(spec)
	}
	s.say("kernellab: " + message)
	if _, ok := errors.AsType[usageError](err); ok {
		return 2
	}
	return 1
}

// caret shows the part of a SPEC around its mistake, and points at it.
func caret(e *engine.SpecError) string {
	const reach = 70
	spec := []rune(plain.Line(e.Spec))
	at := min(max(e.Column-1, 0), len(spec))
	before, after := string(spec[max(at-reach, 0):at]), string(spec[at:min(at+reach, len(spec))])
	return "  " + before + after + "\n  " + strings.Repeat(" ", ansi.StringWidth(before)) + "^"
}

// say writes a line to stderr. If that fails, there is nowhere left to report it.
func (s *session) say(line string) { _, _ = fmt.Fprintln(s.stderr, line) }

func (s *session) warn(warnings []string) {
	for _, w := range warnings {
		s.say("warning: " + plain.Line(w))
	}
}

// advise warns with the flags for the messages' settings.
func (s *session) advise(warnings ...*advice.Message) {
	s.warn(advice.SayAll(warnings, experiment.Flag))
}
