package tui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/plain"
	"kernellab/tui/internal/look"
)

// encode computes a pane afresh at the resolution of paper.
func encode(ctx context.Context, b *experiment.Bench, p pane, s scene, name string) ([]byte, error) {
	s.paper, s.area, s.theme, s.mode = true, image.Pt(246, 91), look.New(colorprofile.NoTTY, false, false), ""
	var r result
	if request := p.request(s); request != nil {
		var err error
		if r, err = request.run(ctx, b, func(result) {}); err != nil {
			return nil, err
		}
	}
	drawing := p.draw(s, r)
	if s.exp.File != "" {
		s.exp.File = s.exp.Name() // a report need not say where the file was
	}
	f := figure.Figure{
		Title: drawing.title, Charts: drawing.charts,
		Caption: drawing.note + "\n" + plain.Line("kernellab "+experiment.Quote(s.exp.Args())),
	}
	switch numbers := strings.HasSuffix(strings.ToLower(name), ".csv"); {
	case numbers && drawing.table != nil:
		f.Table = drawing.table()
	case drawing.fix != nil && drawing.charts == nil:
		return nil, drawing.fix
	case numbers || drawing.charts == nil:
		return nil, fmt.Errorf("the %s pane has nothing to export in this form", p.name())
	}
	return f.Encode(name)
}

func (l *lab) askExport() {
	l.ask("export to (.png, .svg, .csv)", l.pane().name()+".png", func(l *lab, name string) error { return l.export(name, false) })
}

func (l *lab) export(name string, replace bool) error {
	if err := figure.CheckName(name); err != nil {
		return err
	}
	p, s := l.pane(), l.scene()
	l.say(look.Muted, "Writing "+name+"…")
	return l.send(func(ctx context.Context, b *experiment.Bench) (func(*lab), error) {
		if f, err := b.Open(ctx, name); err == nil && f.Close() == nil && !replace {
			return func(l *lab) { l.confirmExport(name) }, nil
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		data, err := encode(ctx, b, p, s, name)
		if err == nil {
			err = write(ctx, b.Folder, name, data)
		}
		return func(l *lab) { l.say(look.Good, "Wrote "+name+".") }, err
	})
}

func (l *lab) confirmExport(existing string) {
	l.say(look.Warn, existing+" exists. Press enter to replace it, or type another name.")
	l.ask("export to", existing, func(l *lab, name string) error { return l.export(name, name == existing) })
}
