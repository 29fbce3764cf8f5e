package tui

import (
	"errors"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"kernellab/engine"
	"kernellab/internal/plain"
	"kernellab/tui/internal/look"
)

// prompt takes a typed value on the last line.
type prompt struct {
	label  string
	input  textinput.Model
	fresh  bool // the old value is still selected, so typing replaces it
	accept func(l *lab, text string) error
}

func (l *lab) ask(label, value string, accept func(*lab, string) error) {
	input := textinput.New()
	input.CharLimit = 600
	input.KeyMap.Paste.SetEnabled(false) // it would read the clipboard of the machine that the lab runs on
	input.SetValue(value)
	input.Focus()
	l.prompt = &prompt{label: label, input: input, fresh: value != "", accept: accept}
}

func (p *prompt) press(l *lab, key tea.KeyPressMsg) {
	switch key.String() {
	case "esc":
		l.prompt = nil
	case "enter":
		l.prompt = nil
		text := strings.TrimSpace(p.input.Value())
		err := p.accept(l, text)
		if err == nil {
			return
		}
		l.prompt, p.fresh = p, false
		l.complain(err)
		if at, ok := errors.AsType[*engine.SpecError](err); ok {
			p.input.SetValue(text)
			p.input.SetCursor(at.Column - 1)
			l.say(look.Bad, "Column "+count(at.Column)+": "+at.Message+".")
		}
	default:
		p.edit(key, key.Text != "" || key.String() == "backspace")
	}
}

func (p *prompt) edit(msg tea.Msg, replaces bool) {
	if p.fresh && replaces {
		p.input.Reset()
	}
	p.fresh = false
	p.input, _ = p.input.Update(msg) // its only command blinks a cursor that draw does not use
}

func (p *prompt) draw(t *look.Theme, w int) string {
	label, hint := " "+t.Paint(look.Accent, p.label+": "), t.Paint(look.Muted, "  enter accepts, esc cancels")
	text, at := []rune(plain.Line(p.input.Value())+" "), p.input.Position()
	room := w - look.Width(label)
	if p.fresh {
		return label + t.Paint(look.Selected, t.Clip(string(text[:len(text)-1]), room)) + hint
	}
	first := 0
	for first < at && look.Width(t.Text(string(text[first:at+1]))) >= room {
		first++
	}
	line := label + string(text[first:at]) + t.Paint(look.Selected, string(text[at])) + string(text[at+1:])
	if look.Width(t.Text(line+hint)) <= w {
		line += hint
	}
	return line
}
