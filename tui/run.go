package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"kernellab/internal/analysis"
	"kernellab/internal/base/tty"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/remote"
)

// Run opens a lab and returns when the user quits or ctx is done.
// By then the terminal is restored, the work is saved and the jobs have ended.
func Run(ctx context.Context, o Options, t Terminal) error {
	if tty.IsDumb(t.Environ) {
		return errors.New("the lab needs a terminal that can move its cursor, and TERM is dumb: kernellab show prints a pane as plain text")
	}
	l, err := newLab(ctx, o)
	if err != nil {
		return err
	}
	l.suit(t)
	err = play(ctx, l, t)
	return errors.Join(err, l.close())
}

// suit takes in what the terminal's environment says. Its own answers come later, and count for more.
func (l *lab) suit(t Terminal) {
	l.remote, l.sharp.barred = t.Remote, tty.BarsImages(t.Environ)
	if !l.themeGiven && tty.IsLight(t.Environ) {
		l.dark = false
		l.restyle()
	}
}

func play(ctx context.Context, model tea.Model, t Terminal) (err error) {
	size := clamp(t.Width, t.Height)
	t.Environ = tty.Environ(t.Environ)
	options := []tea.ProgramOption{
		tea.WithOutput(t.Out), tea.WithEnvironment(t.Environ), tea.WithoutSignalHandler(),
		tea.WithFPS(120), tea.WithWindowSize(size.X, size.Y),
		tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
			if window, ok := msg.(tea.WindowSizeMsg); ok {
				size := clamp(window.Width, window.Height)
				return tea.WindowSizeMsg{Width: size.X, Height: size.Y}
			}
			return msg
		}),
	}
	if t.In != nil {
		options = append(options, tea.WithInput(t.In))
	}
	if t.Remote {
		profile := max(colorprofile.Env(t.Environ), colorprofile.ASCII)
		out := &lockedWriter{to: t.Out}
		screen := remote.Open(out, profile)
		defer func() { err = cmp.Or(err, screen.Close()) }()
		model = &remoteModel{Model: model, screen: screen, size: size}
		// The program's frames now only time what it writes itself, such as text for the clipboard.
		options = append(options, tea.WithColorProfile(profile), tea.WithOutput(out), tea.WithoutRenderer(), tea.WithFPS(2))
	}
	program := tea.NewProgram(model, options...)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		// Quitting, unlike a cancelled program, draws a last frame and restores the terminal in order.
		defer program.Send(tea.QuitMsg{})
		for {
			select {
			case <-ctx.Done():
				return
			case resized, open := <-t.Resize:
				if !open {
					return
				}
				size := clamp(resized.Width, resized.Height)
				program.Send(tea.WindowSizeMsg{Width: size.X, Height: size.Y})
			}
		}
	}()
	_, err = program.Run()
	return err
}

// Show returns the screen of a lab once its work is done, in the colours of a profile.
func Show(ctx context.Context, o Options, size Size, profile colorprofile.Profile) (string, error) {
	if size.Width < minWidth || size.Height < minHeight || size.Width > maxWidth || size.Height > maxHeight {
		return "", fmt.Errorf("the size must be from %dx%d to %dx%d", minWidth, minHeight, maxWidth, maxHeight)
	}
	l, err := newLab(ctx, o)
	if err != nil {
		return "", err
	}
	l.size, l.profile = image.Pt(size.Width, size.Height), profile
	l.restyle()
	if err = l.finish(); err == nil {
		l.fitPicture()
		err = l.finish()
	}
	l.notice = notice{} // no key would ever clear it
	l.invited = true
	err = cmp.Or(err, l.setView(l.paneName(), o.Settings)) // some can be checked only against the data
	if _, explained := errors.AsType[*pane.Inapplicable](l.Pane().Status().Err); err == nil && !explained {
		err = l.Pane().Status().Err
	}
	l.compose()
	return l.frame.Content, errors.Join(err, l.close())
}

// Export returns a pane's figure as PNG, SVG or PDF, or its numbers as CSV, by the extension of name.
func Export(ctx context.Context, o Options, name string) (data []byte, err error) {
	if err := figure.CheckName(name); err != nil {
		return nil, err
	}
	l, err := newLab(ctx, o)
	if err != nil {
		return nil, err
	}
	var known analysis.Summary // a pane chooses its picture by the data, so a figure needs that as the screen does
	err = l.runJob(func(ctx context.Context) (err error) {
		if known.Experiment, err = l.workspace.Settle(ctx, l.exp); err != nil {
			return err
		}
		// If this fails, the pane says why, or has no need of the data.
		if k, d, err := l.workspace.Resolve(ctx, known.Experiment.Source, known.Experiment.Kernel); err == nil {
			known.Kernel, known.Data = k, d.For(known.Experiment.Machine)
		}
		return ctx.Err()
	})
	if err == nil {
		l.exp = known.Experiment
		if known.Data != nil {
			l.summary.Result = &known
		}
		encode := l.encoder(name, o.Bare)
		err = l.runJob(func(ctx context.Context) (err error) {
			data, err = encode(ctx, l.workspace)
			return err
		})
	}
	return data, errors.Join(err, l.close())
}

// runJob waits for a job, in a lab that has no terminal.
func (l *lab) runJob(job func(context.Context) error) (err error) {
	l.jobs.Once(job, func(failed error) { err = failed })
	l.jobs.Wait()
	l.jobs.Collect()
	return err
}
