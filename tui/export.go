package tui

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/overlay"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/panes/class"
)

// encoder returns a job that computes the pane afresh at the resolution of paper, for a file of that name.
// A bare figure has no title and no caption.
func (l *lab) encoder(name string, bare bool) encoder {
	s := l.Scene()
	s.Paper, s.Area, s.Theme, s.Mode = true, image.Pt(246, 91), look.New(colorprofile.NoTTY, false, false), ""
	draw, command := l.Pane().RenderJob(s), l.figureCommand(name)
	scope, aboutScores := l.Pane().Scope(s), l.Pane().About().Scores
	return func(ctx context.Context, w *analysis.Workspace) ([]byte, error) {
		p, err := draw(ctx, w)
		if err != nil {
			return nil, err
		}
		// A figure of a model must agree with the command fit. Where all the rows pass a limit, the caption names the sample.
		if (p.Scored || aboutScores) && sampleNote(ctx, w, s.Experiment.Source) != "" {
			if whole, err := draw(ctx, w.WithEveryRow()); err == nil && whole.Fix == nil {
				p, w = whole, w.WithEveryRow()
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f := figure.Figure{Charts: p.Charts}
		switch numbers := figure.IsTable(name); {
		case numbers && p.Table != nil:
			f.Table = p.Table()
		case p.Fix != nil && p.Charts == nil:
			return nil, p.Fix
		case numbers || p.Charts == nil:
			return nil, fmt.Errorf("the %s pane has nothing to export in this form", s.Pane)
		case !bare:
			note, err := caption(ctx, w, s.Experiment, p)
			if err != nil {
				return nil, err
			}
			if !scope.NoData && !scope.OwnSizes {
				note = strings.TrimSpace(note + " " + sampleNote(ctx, w, s.Experiment.Source))
			}
			f.Title, f.Caption = p.Title, note+"\n"+command
		}
		return report.Encode(ctx, f, name)
	}
}

// caption returns a picture's note, after the score of its model on points that the model did not see.
func caption(ctx context.Context, w *analysis.Workspace, e experiment.Experiment, p pane.Picture) (string, error) {
	if !p.Scored {
		return p.Note, nil
	}
	score, err := w.Score(ctx, e)
	if err != nil {
		return p.Note, ctx.Err() // data too small to score still has a figure
	}
	return report.Caption(e.Machine, score) + " " + p.Note, nil
}

// sampleNote is empty unless the points are only some of a table's rows.
func sampleNote(ctx context.Context, w *analysis.Workspace, s experiment.Source) string {
	d, err := w.Data(ctx, s)
	if err != nil || d.Sampled == 0 {
		return ""
	}
	return fmt.Sprintf("Made from a sample of %s of the %s rows.", format.Count(d.Sampled), format.Count(d.Total))
}

// figureCommand returns the command that draws the pane's figure again, in the format of a file of that name.
func (l *lab) figureCommand(name string) string {
	e := l.exp
	if filepath.IsAbs(e.File) {
		e.File = filepath.Base(e.File) // a report need not say where the file was
	}
	if e.Edits.Len() > 20 {
		e.Edits = "…" // a drawing's would fill the page
	}
	out := l.paneName() + strings.ToLower(filepath.Ext(name))
	args := slices.Concat([]string{"kernellab", "show"}, e.ShowArgs(), []string{"--pane", l.paneName()}, l.settingArgs())
	return plain.Line(experiment.Quote(append(args, "--out", out)))
}

func (l *lab) askExport(bare bool) {
	usual := l.Pane().About().Name + ".png"
	if l.exp.Data == experiment.Blank && l.at == 0 {
		usual = "drawing.csv"
	}
	l.askToSave("export to (.png, .svg, .pdf, .csv)", usual, func(name string) (files.Kind, encoder, error) {
		return files.Export(name), l.encoder(name, bare), figure.CheckName(name)
	})
}

// commandLine returns the words that open the lab as it is now.
func (l *lab) commandLine() []string {
	args := append([]string{"kernellab"}, l.exp.Args()...)
	if l.at > 0 && l.paneName() != class.Name {
		args = append(args, "--pane", l.paneName())
	}
	return append(args, l.settingArgs()...)
}

// settingArgs returns the flags for those of the pane's settings that were given.
func (l *lab) settingArgs() (args []string) {
	for _, d := range l.tabs[l.at].Settings(l.Scene()) {
		if value, ok := l.values[l.paneName()][d.Name]; ok {
			args = append(args, "--set", d.Name+"="+value)
		}
	}
	return args
}

func (l *lab) showCommand() {
	quote := experiment.Quote
	if runtime.GOOS == "windows" && !l.remote {
		quote = experiment.QuoteForWindows
	}
	line := plain.Line(quote(l.commandLine()))
	l.command = tea.SetClipboard(line)
	l.Open(overlay.Command(line, l.Scene, func(python string) {
		l.Say(look.Good, "The Python is copied, if your terminal allows that.")
		l.command = tea.SetClipboard(python)
	}))
}

// askToSaveModel saves the model of the present settings, fitted to every row even where the lab shows a sample.
func (l *lab) askToSaveModel() {
	asked := l.exp
	l.askToSave("save the model as", "model.json", func(string) (files.Kind, encoder, error) {
		return files.Model(), func(ctx context.Context, w *analysis.Workspace) ([]byte, error) {
			return w.WithEveryRow().ModelFile(ctx, asked)
		}, nil
	})
}
