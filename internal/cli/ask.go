package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
)

// questionIn returns the question that err is, or nil.
func questionIn(err error) *advice.Question {
	q, _ := errors.AsType[*advice.Question](err)
	return q
}

// sayQuestion prints a question with each choice as the flags to add, and with numbers to type if the user can answer here.
func (s *session) sayQuestion(err error, q *advice.Question, numbered bool) {
	about := strings.TrimSuffix(errorText(err), errorText(q)) // the file's name
	text := "kernellab: " + plain.Line(about+errorText(q.Text))
	if !numbered {
		text += " Add one of these:"
	}
	flags, widest := make([]string, len(q.Choices)), 0
	for k, choice := range q.Choices {
		flags[k] = plain.Line(experiment.Quote(choiceArgs(choice)))
		widest = max(widest, len([]rune(flags[k])))
	}
	for k, choice := range q.Choices {
		text += "\n  "
		if numbered {
			text += fmt.Sprintf("%2d  ", k+1)
		}
		text += fmt.Sprintf("%-*s  # %s", widest, flags[k], plain.Line(choice.Meaning))
	}
	s.say(text)
}

func choiceArgs(choice advice.Choice) (args []string) {
	for _, setting := range choice.Settings {
		if setting.Name == "na" && setting.Value == datasets.NoWords {
			setting.Value = ""
		}
		args = append(args, "--"+setting.Name, setting.Value)
	}
	return args
}

// canAsk reports whether a person is at the keyboard, and the command's files can be read again.
func (s *session) canAsk(args []string) bool {
	isStream := func(arg string) bool { return arg == stdinName || strings.HasPrefix(arg, "/dev/") }
	return s.keyboard != nil && !slices.ContainsFunc(args, isStream)
}

// ask offers the choices, and returns the command line with the one that the user took.
func (s *session) ask(ctx context.Context, err error, q *advice.Question, args []string) ([]string, error) {
	s.sayQuestion(err, q, true)
	for {
		_, _ = fmt.Fprint(s.stderr, "Type a number, or press Enter for 1: ")
		line, err := s.readLine(ctx)
		if err != nil {
			s.say("")
			return nil, err
		}
		number, _ := strconv.Atoi(line)
		if line == "" {
			number = 1
		}
		if number < 1 || number > len(q.Choices) {
			continue
		}
		end := slices.Index(append(slices.Clone(args), "--"), "--") // no flag may follow it
		args = slices.Concat(args[:end], choiceArgs(q.Choices[number-1]), args[end:])
		s.say("kernellab " + plain.Line(experiment.Quote(args)))
		return args, nil
	}
}

// readLine waits for a line from the keyboard, or for ctx to end.
func (s *session) readLine(ctx context.Context) (string, error) {
	type typed struct {
		line string
		err  error
	}
	done := make(chan typed, 1)
	go func() { // a read cannot be cancelled, only left behind
		line, err := s.readKeys()
		done <- typed{strings.TrimSpace(line), err}
	}()
	select {
	case t := <-done:
		return t.line, t.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// readKeys reads up to Enter. A server gets raw keys, so there it echoes and erases them too.
func (s *session) readKeys() (line string, err error) {
	const ctrlC, ctrlD, backspace, erase, longest = 3, 4, 8, 127, 20
	echo := func(text string) {
		if s.remote {
			_, _ = io.WriteString(s.stderr, text)
		}
	}
	for key := make([]byte, 1); ; {
		switch _, err := io.ReadFull(s.keyboard, key); {
		case err != nil, key[0] == ctrlC, key[0] == ctrlD:
			return "", context.Canceled
		case key[0] == '\n', key[0] == '\r' && s.remote:
			echo("\n")
			return line, nil
		case (key[0] == backspace || key[0] == erase) && line != "":
			line = line[:len(line)-1]
			echo("\b \b")
		case key[0] >= ' ' && key[0] < erase && len(line) < longest:
			line += string(key)
			echo(string(key))
		}
	}
}
