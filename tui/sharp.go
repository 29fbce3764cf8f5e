package tui

import (
	"cmp"
	"context"
	"encoding/gob"
	"hash/maphash"
	"image"
	"image/color"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"kernellab/internal/base/sched"
	"kernellab/internal/figure"
	"kernellab/tui/internal/jobs"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
	"kernellab/tui/internal/remote"
)

const (
	// heldGap is longer than the time between the repeats of a key, and shorter than that between two presses.
	heldGap = 120 * time.Millisecond
	// mostPixels is a chart that fills a 4K screen. A larger one stays in cells, whatever size a client claims for them.
	mostPixels = 3840 * 2160
)

// sharp lays images over the insides of the charts. The cells under them are always drawn, and show whenever
// there is no image. Axes and legends stay text, so the layout and the mouse are the same either way.
type sharp struct {
	wanted  bool
	barred  bool                // the environment says that images cannot get through
	support tea.ImageSupportMsg // zero until the terminal has answered
	slot    jobs.Slot[sharpKey, sharpImages]
	seed    maphash.Seed

	moved time.Time // of the last key, move of the mouse or step of an animation
	held  bool      // those come too quickly for images
}

// sharpKey stands for the charts, which cannot be compared.
type sharpKey struct {
	digest uint64
	cell   image.Point
	theme  *look.Theme
}

type sharpImages struct {
	pane   string
	areas  []image.Rectangle // of all the charts
	images []tea.Image
}

// releasedMsg says that heldGap has passed since a move.
type releasedMsg struct{ moved time.Time }

func (s *sharp) works() bool {
	return s.support.Protocol > tea.ImageProtocolHalfBlocks && s.support.CellWidth > 0 && s.support.CellHeight > 0
}

func (l *lab) mayDrawImages() bool {
	return !l.sharp.barred && !l.ascii && l.profile >= colorprofile.ANSI
}

func (l *lab) isSharp() bool { return l.sharp.wanted && l.sharp.works() && l.mayDrawImages() }

// working reports whether a job runs that a frame should wait for. No frame waits for an image.
func (l *lab) working() bool { return l.jobs.Active() > 1 || l.jobs.Busy() && !l.sharp.slot.Running }

// askAboutImages asks a server's student only on request, since an image takes many times the work and the bytes of cells.
func (l *lab) askAboutImages() tea.Cmd {
	if l.mayDrawImages() && (l.sharp.wanted || !l.remote) {
		return tea.RequestImageSupport
	}
	l.settlePictures()
	return nil
}

func (l *lab) sharpBinding() keys.Binding {
	short := ""
	if l.sharp.works() {
		short = map[bool]string{false: "sharp", true: "cells"}[l.sharp.wanted]
	}
	return keys.On("V", short, "sharp pictures in real pixels, where the terminal draws images; or cells again", func() {
		l.sharp.wanted = !l.sharp.wanted
		if l.sharp.support.Protocol == tea.ImageProtocolAuto {
			l.command = l.askAboutImages()
		} else {
			l.settlePictures()
		}
	})
}

// settlePictures follows a change of what is wanted or possible.
func (l *lab) settlePictures() {
	if l.sharp.wanted && !l.isSharp() {
		l.sharp.wanted = false
		l.Say(look.Warn, "This terminal shows no images, so the pictures stay in cells. e exports a sharp one.")
	}
	l.restyle()
}

// noteMove returns a command that ends the fall back to cells, if moves come quickly enough to start it.
func (s *sharp) noteMove() tea.Cmd {
	if !s.wanted {
		return nil
	}
	now := time.Now()
	s.held, s.moved = now.Sub(s.moved) < heldGap, now
	if !s.held {
		return nil
	}
	return tea.Tick(heldGap, func(time.Time) tea.Msg { return releasedMsg{now} })
}

// layImages puts the images into the frame that was just composed.
func (l *lab) layImages() {
	l.frame.Images, l.drawn.charts = l.images(l.drawn.charts), nil // the charts would keep results alive
	if l.frame.Images == nil || l.remote {
		return
	}
	// A sixel image can end a few pixels short, and Bubble Tea would show the colour of the cells there.
	lines := strings.Split(l.frame.Content, "\n")
	for _, im := range l.frame.Images {
		last := &lines[im.Y+im.Height-1]
		*last = ansi.Truncate(*last, im.X, "") + ansi.ResetStyle + look.Spaces(im.Width) + ansi.TruncateLeft(*last, im.X+im.Width, "")
	}
	l.frame.SetContent(strings.Join(lines, "\n"))
}

// images asks for the images of the charts that were just drawn, and returns those that can be shown now.
// Until the new ones come the last ones stay, if they have the same places, so that one key does not flash the cells.
func (l *lab) images(parts []plot.Part) []tea.Image {
	s := &l.sharp
	if !l.isSharp() || len(parts) == 0 {
		s.slot.Stop()
		s.slot.Result = nil
		return nil
	}
	job := sharpJob{parts: parts, pane: l.Pane().About().Name, screen: l.screenForImages()}
	if l.remote {
		job.protocol = s.support.Protocol
	}
	digest := new(maphash.Hash)
	digest.SetSeed(s.seed)
	_ = gob.NewEncoder(digest).Encode(parts) // charts are plain values, and a hash takes anything
	switch key := (sharpKey{digest.Sum64(), job.screen.Cell, l.theme}); {
	case !s.held:
		s.slot.Want(l.jobs, key, job.run)
	case !s.slot.Wants(key):
		s.slot.Stop()
		s.slot.Result = nil
	}
	if last := s.slot.Result; last != nil && last.pane == job.pane && slices.Equal(last.areas, job.areas()) {
		return last.images
	}
	return nil
}

func (l *lab) screenForImages() figure.Screen {
	cell := image.Pt(min(l.sharp.support.CellWidth, 1000), min(max(l.sharp.support.CellHeight, 4), 1000))
	return figure.Screen{Cell: cell, Dark: l.dark, Background: cmp.Or(l.background, look.Paper(l.dark))}
}

type sharpJob struct {
	parts    []plot.Part
	pane     string
	screen   figure.Screen
	protocol tea.ImageProtocol // in which to encode the images; zero leaves that to Bubble Tea
}

func (j sharpJob) areas() (areas []image.Rectangle) {
	for _, part := range j.parts {
		areas = append(areas, part.Area)
	}
	return areas
}

func (j sharpJob) run(ctx context.Context, _ func(*sharpImages)) (*sharpImages, error) {
	out := &sharpImages{pane: j.pane, areas: j.areas()}
	for _, part := range j.parts {
		cells := part.Area.Size()
		if part.Numbered || part.Area.Empty() || cells.X*j.screen.Cell.X*cells.Y*j.screen.Cell.Y > mostPixels {
			continue
		}
		img, err := j.draw(ctx, part.Chart, cells)
		if err != nil {
			return nil, err
		}
		if at := part.Area.Min; img != nil {
			out.images = append(out.images, tea.Image{Image: img, X: at.X, Y: at.Y, Width: cells.X, Height: cells.Y, Fit: tea.FitStretch})
		}
	}
	return out, nil
}

func (j sharpJob) draw(ctx context.Context, chart figure.Chart, cells image.Point) (image.Image, error) {
	release, err := sched.ReserveIfBudgeted(ctx, j.screen.Bytes(chart, cells), "the sharp picture")
	if err != nil {
		return nil, err
	}
	defer release()
	if chart.Heat != nil {
		j.screen.Heat = plot.Ramp(look.New(colorprofile.TrueColor, j.screen.Dark, false), chart.Heat)
	}
	j.screen.Yield = func() { _ = sched.Checkpoint(ctx) } // its error comes again below
	img, err := j.screen.Inside(chart, cells)
	if err = cmp.Or(err, sched.Checkpoint(ctx)); err != nil || img == nil {
		return nil, err
	}
	if j.protocol == tea.ImageProtocolAuto {
		return img, nil
	}
	return remote.Encode(yielding{img, j.screen.Yield}, cells, j.protocol)
}

// yielding is an image whose reader gives way to other users' jobs at each row.
type yielding struct {
	*image.RGBA
	yield func()
}

// At implements image.Image.
func (y yielding) At(column, row int) color.Color {
	if column == 0 {
		y.yield()
	}
	return y.RGBA.At(column, row)
}
