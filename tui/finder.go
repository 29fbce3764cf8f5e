package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/overlay"
	"kernellab/tui/internal/pane"
)

func (l *lab) openFinder() {
	var entries []overlay.Entry
	add := func(kind, name, detail, key string, do func() error) {
		entries = append(entries, overlay.Entry{Kind: kind, Name: name, Detail: detail, Key: key, Do: do})
	}
	for _, t := range l.tabs {
		info := t.About()
		add("pane", info.Title, info.Summary, t.key, func() error { return l.setView(info.Name, nil) })
	}
	add("page", "draw", "your own points on a blank page", "d", func() error { l.course.Close(); l.openPage(); return nil })
	for _, set := range experiment.Builtins() {
		add("data", set.Name, set.Summary, "", func() error { return l.sidebar.SetData(set.Name) })
	}
	for _, name := range engine.KernelNames(l.Scene().Kind()) {
		add("kernel", name, experiment.Kernel(name).Formula(), "", func() error { return pane.SetKernel(l, name) })
	}
	for _, name := range experiment.MachineNames() {
		add("machine", name, experiment.Machine(name).Summary(), "", func() error { return l.sidebar.SetMachine(name) })
	}
	for _, c := range l.sidebar.Controls() {
		add("control", c.Title, c.Help, "", func() error {
			l.sidebar.Focus, l.unfolded = c.Name, l.unfolded || !c.Main
			return nil
		})
	}
	for i, open := range l.course.Course().Lessons {
		add("lesson", fmt.Sprint(i+1, " ", open.Title), "", "", func() error { return l.course.OpenLesson(open) })
	}
	for _, b := range l.activeBindings() {
		// A binding with a direction has no single action.
		if b.Shown == "" && b.Help != "" && b.Keys[0] != finderKey && b.Works() {
			name, detail := b.Short, b.Help
			if name == "" || name == detail {
				name, detail = detail, ""
			}
			add("action", name, detail, b.Label(), func() error { return b.Do(0) })
		}
	}
	l.finder = overlay.NewFinder(entries)
}

const finderKey = ":"

func (l *lab) pressInFinder(key tea.KeyPressMsg) {
	closed, action := l.finder.Press(key)
	if closed {
		l.finder = nil
	}
	if action != nil {
		l.showError(action())
	}
}
