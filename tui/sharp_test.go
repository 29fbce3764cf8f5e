package tui

import (
	"bytes"
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

// drawingImages returns a lab whose terminal has said that it draws images, and a way to give it a message and wait for its work.
func drawingImages(t *testing.T, o Options) (*lab, func(tea.Msg)) {
	t.Helper()
	l, err := newLab(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.close() })
	send := func(msg tea.Msg) {
		l.sharp.moved = time.Time{} // each key comes alone
		for l.Update(msg); l.jobs.Busy(); l.Update(jobsMsg{}) {
			<-l.jobs.Ready()
		}
	}
	send(tea.ImageSupportMsg{Protocol: tea.ImageProtocolKitty, CellWidth: 6, CellHeight: 12})
	return l, send
}

func TestOneKeyLaysAnImageExactlyOverTheChart(t *testing.T) {
	l, send := drawingImages(t, options(t, "--gamma 1"))
	if l.frame.Images != nil {
		t.Fatal("the lab did not open with cells")
	}
	send(key("V"))
	first := l.frame.Images[0]
	if area := image.Rect(first.X, first.Y, first.X+first.Width, first.Y+first.Height); area != l.drawn.plots[0] {
		t.Errorf("the image covers %v, and the chart %v", area, l.drawn.plots)
	}
	if send(key("down")); l.frame.Images[0].Image != first.Image {
		t.Error("the same chart was drawn again")
	}
	if send(key("right")); l.frame.Images[0].Image == first.Image {
		t.Error("the image did not follow the key")
	}
	if send(key("?")); l.frame.Images != nil {
		t.Error("the image covers the help")
	}
}

func TestAHeldKeyFallsBackToCellsUntilItRests(t *testing.T) {
	o := options(t, "--gamma 1")
	o.Sharp = true
	l, send := drawingImages(t, o)
	l.sharp.held, l.exp.Kernel = true, "rbf(gamma=5)"
	if send(tea.WindowSizeMsg{Width: 80, Height: 24}); l.frame.Images != nil {
		t.Error("an image was drawn for a held key")
	}
	if send(releasedMsg{}); l.frame.Images == nil {
		t.Error("no image came when the key rested")
	}
}

func TestEveryPaneWithAChartHasASharpForm(t *testing.T) {
	for _, name := range PaneNames() {
		o := options(t, "--data rings --n 24 --kernel poly")
		o.Pane, o.Settings, o.Sharp = name, small(name), true
		if l, _ := drawingImages(t, o); l.frame.Images == nil && len(l.drawn.plots) > 0 && name != "tune" { // its cells hold numbers
			t.Errorf("%s has no image: %v", name, l.sharp.slot.Err)
		}
	}
}

func TestOverSSHTheTerminalIsAskedOnlyOnRequest(t *testing.T) {
	term := start(t, options(t, ""), 80, 24)
	if term.lab.sharp.support.Protocol != tea.ImageProtocolAuto {
		t.Error("the terminal was asked at the start")
	}
	term.send("V")
	term.await("This terminal shows no images")
}

func TestCtrlLRepairsTheScreenOverSSH(t *testing.T) {
	term := start(t, options(t, ""), 80, 24)
	before := term.press("enter")
	_, _ = term.emulator.Write([]byte("\x1b[5;5HA message from the system"))
	term.send("\x0c")
	if after := term.settle(); after != before {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
}

func TestTheThemeComesFromTheFlagThenTheTerminalThenTheEnvironment(t *testing.T) {
	for _, c := range []struct {
		flag   string
		answer color.Color
		dark   bool
	}{{"", nil, false}, {"", color.Black, true}, {"dark", color.White, true}, {"light", color.Black, false}} {
		o := options(t, "--n 10")
		o.Theme = c.flag
		l, send := drawingImages(t, o)
		l.suit(Terminal{Environ: []string{"COLORFGBG=0;15"}})
		if c.answer != nil {
			send(tea.BackgroundColorMsg{Color: c.answer})
		}
		if l.dark != c.dark {
			t.Errorf("%+v: dark is %v", c, l.dark)
		}
	}
}

func TestADumbTerminalGetsOnlyAMessage(t *testing.T) {
	var out bytes.Buffer
	err := Run(t.Context(), options(t, ""), Terminal{Out: &out, Environ: []string{"TERM=dumb"}})
	if err == nil || !strings.Contains(err.Error(), "kernellab show") || out.Len() > 0 {
		t.Errorf("wrote %q, with the error %v", out.String(), err)
	}
}

// BenchmarkSharpPicture is the job that draws the first screen's image at 120×36, and for a server encodes it too.
func BenchmarkSharpPicture(b *testing.B) {
	l, err := newLab(b.Context(), options(b, ""))
	if err != nil {
		b.Fatal(err)
	}
	l.size, l.sharp.support = image.Pt(120, 36), tea.ImageSupportMsg{CellWidth: 10, CellHeight: 20}
	if err := l.finish(); err != nil {
		b.Fatal(err)
	}
	l.compose()
	for _, protocol := range []tea.ImageProtocol{tea.ImageProtocolAuto, tea.ImageProtocolKitty, tea.ImageProtocolSixel} {
		b.Run(protocol.String(), func(b *testing.B) {
			for b.Loop() {
				if _, err := (sharpJob{parts: l.drawn.charts, screen: l.screenForImages(), protocol: protocol}).run(b.Context(), nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
