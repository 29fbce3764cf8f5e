// Package overlay is what covers a part of the lab until it is closed: the prompt, and sheets of text.
package overlay

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/tui/internal/look"
)

const (
	// maxAccepted is the most characters that enter takes.
	maxAccepted = 600
	// maxTyped is more, so that a long text can be shortened by its writer.
	maxTyped = 4000
)

// Prompt takes a typed value on the last line.
type Prompt struct {
	label  string
	input  textinput.Model
	fresh  bool // the old value is still selected, so typing replaces it
	accept func(text string) error
}

// NewPrompt offers value for editing. accept gets the line at each enter.
func NewPrompt(label, value string, accept func(string) error) *Prompt {
	input := textinput.New()
	input.CharLimit = maxTyped
	input.KeyMap.Paste.SetEnabled(false) // it would read the clipboard of the machine that the lab runs on
	input.SetValue(value)
	input.Focus()
	return &Prompt{label: label, input: input, fresh: value != "", accept: accept}
}

// Press handles a key, and reports whether the prompt is over. An error is the reason why it is not.
func (p *Prompt) Press(key tea.KeyPressMsg) (closed bool, err error) {
	switch key.String() {
	case "esc":
		return true, nil
	case "enter":
		text := strings.TrimSpace(p.input.Value())
		if over := p.length() - maxAccepted; over > 0 {
			return false, fmt.Errorf("the limit is %d characters: remove %s", maxAccepted, format.Count(over))
		}
		err = p.accept(text)
		p.fresh = false
		if at, ok := errors.AsType[*engine.SpecError](err); ok {
			p.input.SetValue(text)
			p.input.SetCursor(at.Column - 1)
			err = fmt.Errorf("column %s: %s", format.Count(at.Column), at.Message)
		}
		return err == nil, err
	}
	p.edit(key, key.Text != "" || key.String() == "backspace")
	return false, nil
}

// Paste types pasted text.
func (p *Prompt) Paste(msg tea.PasteMsg) { p.edit(msg, true) }

func (p *Prompt) edit(msg tea.Msg, replaces bool) {
	if p.fresh && replaces {
		p.input.Reset()
	}
	p.fresh = false
	p.input, _ = p.input.Update(msg) // its only command blinks a cursor that Draw does not use
}

func (p *Prompt) length() int { return utf8.RuneCountInString(strings.TrimSpace(p.input.Value())) }

func (p *Prompt) drawLabel(t *look.Theme) string {
	if n := p.length(); n > maxAccepted {
		return t.Paint(look.Bad, fmt.Sprintf("%s (%d/%d): ", p.label, n, maxAccepted))
	}
	return t.Paint(look.Accent, p.label+": ")
}

// Draw returns the line.
func (p *Prompt) Draw(t *look.Theme, w int) string {
	label, hint := " "+p.drawLabel(t), t.Paint(look.Muted, "  enter accepts, esc cancels")
	text, at := []rune(plain.Line(p.input.Value())+" "), p.input.Position()
	room := w - look.Width(label)
	if p.fresh {
		return label + t.Paint(look.Selected, t.Clip(string(text[:len(text)-1]), room)) + hint
	}
	first := max(at-max(room, 0), 0)
	for first < at && look.Width(t.Text(string(text[first:at+1]))) >= room {
		first++
	}
	line := label + string(text[first:at]) + t.Paint(look.Selected, string(text[at])) + string(text[at+1:])
	if look.Width(t.Text(line+hint)) <= w {
		line += hint
	}
	return line
}
