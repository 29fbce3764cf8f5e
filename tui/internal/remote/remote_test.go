package remote

import (
	"bytes"
	"image"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

func randomLine(random *rand.Rand, width int) string {
	styles := []string{"", "", "\x1b[m", "\x1b[1m", "\x1b[22m", "\x1b[7;38;5;141m", "\x1b[27m", "\x1b[48;2;1;20;255m",
		"\x1b[31;104m", "\x1b[39m", "\x1b[49m", "\x1b[0;4m"}
	glyphs := []string{"a", "a", "a", " ", " ", "⣿", "é", "γ"}
	if random.IntN(5) == 0 {
		styles, glyphs = append(styles, "\x1b[4:3m"), append(glyphs, "漢")
	}
	var line strings.Builder
	for range random.IntN(width + 4) {
		line.WriteString(styles[random.IntN(len(styles))] + glyphs[random.IntN(len(glyphs))])
	}
	return line.String() + "\x1b[m"
}

func TestChangesLeadToTheSameScreenAsWholeFrames(t *testing.T) {
	random, size := rand.New(rand.NewPCG(1, 2)), image.Pt(12, 4)
	changed, lines := vt.NewEmulator(size.X, size.Y), make([]string, size.Y)
	_, _ = changed.WriteString(ansi.ResetModeAutoWrap)
	d := differ{profile: colorprofile.TrueColor}
	for range 300 {
		y := random.IntN(size.Y)
		if lines[y] = strings.Replace(lines[y], "a", "b", 2); random.IntN(2) == 0 {
			lines[y] = randomLine(random, size.X)
		}
		_, _ = changed.Write(d.appendFrame(nil, frame{content: strings.Join(lines, "\n"), size: size}))
		whole := vt.NewEmulator(size.X, size.Y)
		for y, line := range lines {
			_, _ = whole.WriteString(ansi.CursorPosition(1, y+1) + ansi.Truncate(line, size.X, ""))
		}
		if got, want := changed.Render(), whole.Render(); got != want {
			t.Fatalf("after %q the screen is\n%q, want\n%q", lines[y], got, want)
		}
	}
}

func TestOnlyChangedCellsAreSent(t *testing.T) {
	d := differ{profile: colorprofile.TrueColor}
	size := image.Pt(20, 2)
	d.appendFrame(nil, frame{content: "same\n\x1b[31mred\x1b[m and plain 1", size: size})
	if got := string(d.appendFrame(nil,
		frame{content: "same\n\x1b[31mrod\x1b[m and plain 2", size: size})); got != "\x1b[2;2H\x1b[31mo\x1b[2;15H\x1b[39m2" {
		t.Errorf("sent %q", got)
	}
}

func TestASlowTerminalGetsTheLatestFrameInItsOwnColours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal, out := io.Pipe()
		s := Open(out, colorprofile.ASCII)
		for _, text := range []string{"first", "second", "\x1b[1;38;5;9mthird\x1b[m"} {
			s.Show(tea.NewView(text), image.Pt(10, 1))
		}
		go func() { _ = out.CloseWithError(s.Close()) }()
		got, err := io.ReadAll(terminal)
		if err != nil || !bytes.Contains(got, []byte("1mthird")) || bytes.Contains(got, []byte("second")) ||
			!bytes.HasSuffix(got, []byte(leaveScreen)) {
			t.Errorf("the terminal got %q (%v)", got, err)
		}
	})
}

func TestAnImageIsSentOnceAndItsTextComesBack(t *testing.T) {
	size := image.Pt(12, 2)
	for protocol, start := range map[tea.ImageProtocol]string{
		tea.ImageProtocolKitty: "\x1b_G", tea.ImageProtocolITerm2: "\x1b]1337;File=", tea.ImageProtocolSixel: "\x1bP",
	} {
		img, err := Encode(image.NewRGBA(image.Rect(0, 0, 40, 20)), image.Pt(4, 1), protocol)
		if err != nil {
			t.Fatal(err)
		}
		d, images := differ{profile: colorprofile.ANSI256}, place([]tea.Image{{Image: img, X: 2, Width: 4, Height: 1}}, size)
		send := func(text string, images []placed) string {
			return string(d.appendFrame(nil, frame{content: text, size: size, images: images}))
		}
		if got := send("a plot 1", images); !strings.Contains(got, "\x1b[1;3H"+start) || strings.Contains(got, "plot") {
			t.Errorf("%v: the first frame is %q", protocol, got)
		}
		if got := send("a PLOT 2", images); got != "\x1b[1;8H2" {
			t.Errorf("%v: a change beside the image sent %q", protocol, got)
		}
		got := send("a PLOT 2", nil)
		if !strings.Contains(got, "PLOT") || strings.Contains(got, deleteImages) != (protocol == tea.ImageProtocolKitty) {
			t.Errorf("%v: without the image, sent %q", protocol, got)
		}
	}
}
