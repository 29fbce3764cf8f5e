package course

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
)

const (
	writeMode = "write"
	// mostWritten is the most characters in an answer.
	mostWritten = 4000
	// mostTyped is more, so that a long text can be shortened by its writer.
	mostTyped = 2 * mostWritten
	// editorRows fits the smallest window.
	editorRows = 6
)

// editor is the text that is being written.
type editor struct {
	area    textarea.Model
	changed bool
	version int      // of the answer that it started from
	lines   []string // as last drawn; nil after a change
}

// Writing reports whether the keys go to the editor.
func (p *Player) Writing() bool { return p.host.Mode() == writeMode && p.editor != nil }

func (p *Player) beginWriting() {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.MaxWidth = "", false, 0
	area.KeyMap.Paste.SetEnabled(false) // it would read the clipboard of the machine that the lab runs on
	var styles textarea.Styles
	styles.Focused.Selection = lipgloss.NewStyle().Reverse(true)
	area.SetStyles(styles)
	area.SetHeight(editorRows)
	area.SetWidth(p.host.CardSize().X - frameColumns - editorIndent)
	r := p.record()
	area.SetValue(plain.Lines(cmp.Or(r.Draft, r.Latest().Text)))
	area.Focus()
	p.editor = &editor{area: area, version: len(r.Answers)}
	p.editor.update(nil) // scrolls to the cursor
	p.hintShown = false
	p.host.SetMode(writeMode)
}

func (e *editor) update(msg tea.Msg) {
	e.area, _ = e.area.Update(msg) // its commands blink the cursor and use the clipboard
	e.lines = nil
}

func (e *editor) text() string { return strings.TrimSpace(e.area.Value()) }

func (e *editor) length() int { return utf8.RuneCountInString(e.text()) }

// editorIndent is the width of the bar at the editor's left.
const editorIndent = 2

func (e *editor) draw(t *look.Theme, width int) []string {
	if e.area.Width() != width-editorIndent {
		e.area.SetWidth(width - editorIndent)
		e.update(nil)
	}
	if e.lines == nil {
		e.lines = strings.Split(e.area.View(), "\n")
	}
	lines := make([]string, len(e.lines))
	for i, line := range e.lines {
		lines[i] = t.Paint(look.Accent, "│ ") + t.Text(strings.TrimRight(line, " "))
	}
	return lines
}

// EditorBindings returns the keys that are not the text's own.
func (p *Player) EditorBindings() []keys.Binding {
	newLine := func() error { return p.Paste("\n") }
	bindings := []keys.Binding{
		keys.Try("enter ctrl+s", "save answer", "while you write: save the text as your answer", p.submitText),
		keys.Try("ctrl+j alt+enter shift+enter", "new line", "while you write: a new line", newLine),
		keys.On("esc", "keep draft", "while you write: stop, and keep the text as a draft", p.stopWriting),
	}
	for i := range bindings {
		bindings[i].Mode = writeMode
	}
	return bindings
}

// Type gives a key to the editor.
func (p *Player) Type(key tea.KeyPressMsg) error {
	for _, b := range p.EditorBindings() {
		if slices.Contains(b.Keys, key.String()) {
			return b.Do(0)
		}
	}
	key.Text = plain.Line(key.Text)
	return p.edit(key, key.Text)
}

// Paste gives text to the editor.
func (p *Player) Paste(text string) error {
	return p.edit(tea.PasteMsg{Content: plain.Lines(text)}, text)
}

func (p *Player) edit(msg tea.Msg, added string) error {
	before := p.editor.area.Value()
	if added != "" && utf8.RuneCountInString(before)+utf8.RuneCountInString(added) > mostTyped {
		return fmt.Errorf("that does not fit, so it was left out: an answer has at most %s characters", format.Count(mostWritten))
	}
	p.editor.update(msg)
	if p.editor.area.Value() != before {
		p.editor.changed = true
		p.saver.SaveDraft(p.editRecord(p.draft()))
	}
	return nil
}

// draft returns the change that keeps the editor's text.
func (p *Player) draft() func(*store.Record) {
	text := p.editor.text()
	return func(r *store.Record) {
		r.Draft = text
		if slices.ContainsFunc(r.Answers, func(a store.Answer) bool { return a.Text == text }) {
			r.Draft = ""
		}
	}
}

// stopWriting saves the draft once more, since an answer from another window may have cleared it.
func (p *Player) stopWriting() {
	if p.editor == nil {
		return
	}
	if p.editor.changed {
		p.saver.Save(p.editRecord(p.draft()), nil)
	}
	p.editor = nil
	if p.host.Mode() == writeMode {
		p.host.SetMode("")
	}
}

func (p *Player) submitText() error {
	if err := p.checkAnswerable(); err != nil {
		return err
	}
	answer := store.Answer{Text: p.editor.text(), Seen: !p.sealed() && p.Step().HasModelAnswer()}
	if answer.Text == "" {
		return errors.New("type a sentence or two, or press esc")
	}
	if over := p.editor.length() - mostWritten; over > 0 {
		return fmt.Errorf("the limit is %s characters: remove %s", format.Count(mostWritten), format.Count(over))
	}
	if len(p.record().Answers) != p.editor.version {
		p.host.Say(look.Warn, "Another window has saved an answer meanwhile. Both are kept, and this one is the newest.")
	}
	p.editor = nil
	p.host.SetMode("")
	now := p.now
	p.saving++
	p.save(func(r *store.Record) {
		if latest := r.Latest(); latest.Text != answer.Text || answer.Seen && !latest.Seen {
			r.Add(answer, now)
		}
		r.Draft = ""
	}, func() {
		answer.Seen = !p.sealed()
		p.showMark(answer)
	})
	return nil
}
