// Package remote draws a lab on a terminal at the other end of a connection.
//
// It stands in for Bubble Tea's renderer, which is made for one program on a machine: that keeps
// a megabyte of cells for each screen, and a timer that runs for half a second after each frame.
// This one keeps only the last frame's text, and sends the cells that differ from it.
package remote

import (
	"image"
	"io"
	"reflect"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

const (
	enterScreen = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + ansi.SetModeBracketedPaste +
		ansi.RequestBackgroundColor
	leaveScreen = mouseOff + ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor
	mouseOn     = ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	mouseOff    = ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr

	// framePeriod is the least time between two frames.
	framePeriod = time.Second / 120
	// keptBytes is the largest buffer that is kept for the next frame.
	keptBytes = 32 << 10
)

// frame is the part of a tea.View that the lab uses.
type frame struct {
	content, title string
	mouse          bool
	size           image.Point
	images         []placed
	// These count requests, since a frame that waits may be replaced by the next.
	repaints, queries int
}

// Screen writes from a goroutine of its own. A slow terminal holds nobody up, and gets only the latest frame.
type Screen struct {
	frames  chan frame // holds one
	last    frame
	writing sync.WaitGroup
	err     error
}

// Open takes over a terminal, and asks for its background colour.
func Open(out io.Writer, profile colorprofile.Profile) *Screen {
	s := &Screen{frames: make(chan frame, 1)}
	s.writing.Go(func() { s.err = s.write(out, profile) })
	return s
}

// Show is for one goroutine, and never waits.
func (s *Screen) Show(v tea.View, size image.Point) {
	next := s.last
	next.content, next.title, next.mouse = v.Content, v.WindowTitle, v.MouseMode != tea.MouseModeNone
	next.size, next.images = size, place(v.Images, size)
	if !reflect.DeepEqual(&next, &s.last) {
		s.send(next)
	}
}

// Repaint draws the last frame again from nothing.
func (s *Screen) Repaint() {
	s.last.repaints++
	s.send(s.last)
}

// AskAboutImages has the terminal send its [Answers].
func (s *Screen) AskAboutImages() {
	s.last.queries++
	s.send(s.last)
}

func (s *Screen) send(next frame) {
	s.last = next
	select {
	case <-s.frames:
	default:
	}
	s.frames <- next
}

// Close writes the last frame and restores the terminal. It returns the first failure to write.
func (s *Screen) Close() error {
	close(s.frames)
	s.writing.Wait()
	return s.err
}

func (s *Screen) write(out io.Writer, profile colorprofile.Profile) error {
	if _, err := io.WriteString(out, enterScreen); err != nil {
		return err
	}
	var (
		d       = differ{profile: profile}
		shown   frame
		buffer  []byte
		written time.Time
	)
	for next := range s.frames {
		if early := framePeriod - time.Since(written); early > 0 {
			time.Sleep(early)
			next = s.latest(next)
		}
		buffer = d.appendFrame(buffer[:0], next)
		if next.queries != shown.queries {
			buffer = append(buffer, imageQuery...)
		}
		if next.mouse && !shown.mouse {
			buffer = append(buffer, mouseOn...)
		} else if shown.mouse && !next.mouse {
			buffer = append(buffer, mouseOff...)
		}
		if next.title != shown.title {
			buffer = append(buffer, ansi.SetWindowTitle(next.title)...)
		}
		shown, written = next, time.Now()
		if _, err := out.Write(buffer); err != nil {
			return err
		}
		if cap(buffer) > keptBytes {
			buffer = nil
		}
	}
	_, err := out.Write(append(appendDeletion(nil, d.images), ansi.SetWindowTitle("")+leaveScreen...))
	return err
}

func (s *Screen) latest(f frame) frame {
	select {
	case newer, open := <-s.frames:
		if open {
			return newer
		}
	default:
	}
	return f
}
