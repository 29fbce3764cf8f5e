package tui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/plain"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/overlay"
	"kernellab/tui/internal/panes/class"
)

// encoder returns a job that computes the pane afresh at the resolution of paper, for a file of that name.
func (l *lab) encoder(name string) func(context.Context, *analysis.Workspace) ([]byte, error) {
	s := l.Scene()
	s.Paper, s.Area, s.Theme, s.Mode = true, image.Pt(246, 91), look.New(colorprofile.NoTTY, false, false), ""
	draw, e := l.Pane().Afresh(s), l.exp
	if e.File != "" {
		e.File = e.Name() // a report need not say where the file was
	}
	return func(ctx context.Context, w *analysis.Workspace) ([]byte, error) {
		p, err := draw(ctx, w)
		if err != nil {
			return nil, err
		}
		f := figure.Figure{Title: p.Title, Charts: p.Charts, Caption: p.Note + "\n" + plain.Line("kernellab "+experiment.Quote(e.Args()))}
		switch numbers := strings.HasSuffix(strings.ToLower(name), ".csv"); {
		case numbers && p.Table != nil:
			f.Table = p.Table()
		case p.Fix != nil && p.Charts == nil:
			return nil, p.Fix
		case numbers || p.Charts == nil:
			return nil, fmt.Errorf("the %s pane has nothing to export in this form", s.Pane)
		}
		return f.Encode(name)
	}
}

func (l *lab) askExport() {
	l.Ask("export to (.png, .svg, .csv)", l.Pane().About().Name+".png", func(name string) error { return l.export(name, false) })
}

func (l *lab) export(name string, replace bool) error {
	if err := figure.CheckName(name); err != nil {
		return err
	}
	l.Say(look.Muted, "Writing "+name+"…")
	encode, refused := l.encoder(name), false
	return l.write(func(ctx context.Context, w *analysis.Workspace) error {
		f, err := w.Open(ctx, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if refused = err == nil && f.Close() == nil && !replace; refused {
			return nil
		}
		data, err := encode(ctx, w)
		if err != nil {
			return err
		}
		return w.WriteFile(ctx, name, data)
	}, func() {
		if refused {
			l.confirmExport(name)
		} else {
			l.Say(look.Good, "Wrote "+name+".")
		}
	})
}

func (l *lab) confirmExport(existing string) {
	l.Say(look.Warn, existing+" exists. Press enter to replace it, or type another name.")
	l.Ask("export to", existing, func(name string) error { return l.export(name, name == existing) })
}

// commandLine returns the words that open the lab as it is now.
func (l *lab) commandLine() []string {
	args, p := append([]string{"kernellab"}, l.exp.Args()...), l.tabs[l.at]
	if l.at > 0 && l.paneName() != class.Name {
		args = append(args, "--pane", l.paneName())
	}
	for _, d := range p.Settings(l.Scene()) {
		if value, ok := l.values[l.paneName()][d.Name]; ok {
			args = append(args, "--set", d.Name+"="+value)
		}
	}
	return args
}

func (l *lab) showCommand() {
	line := plain.Line(experiment.Quote(l.commandLine()))
	l.command = tea.SetClipboard(line)
	l.Open(overlay.Command(line, l.Scene, func(python string) {
		l.Say(look.Good, "The Python is copied, if your terminal allows that.")
		l.command = tea.SetClipboard(python)
	}))
}
