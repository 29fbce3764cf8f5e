package tty

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
)

func TestAnyNoColorCounts(t *testing.T) {
	for value, want := range map[string]colorprofile.Profile{"yes": colorprofile.ASCII, "0": colorprofile.ASCII, "": colorprofile.ANSI256} {
		if got := colorprofile.Env(Environ([]string{"TERM=xterm-256color", "NO_COLOR=" + value})); got != want {
			t.Errorf("NO_COLOR=%s gives %v", value, got)
		}
	}
}

func TestNeedsASCII(t *testing.T) {
	for environ, want := range map[string]bool{
		"":                                      false,
		"TERM=vte-256color LANG=C":              false,
		"LANG=en_GB.UTF-8":                      false,
		"LANG=sr_RS.utf8@latin":                 false,
		"LC_CTYPE=UTF-8":                        false,
		"LC_ALL=C.UTF-8 LANG=de_DE.ISO-8859-1":  false,
		"LC_ALL= LANG=de_DE.ISO-8859-15@euro":   true,
		"LC_CTYPE=ja_JP.eucJP LANG=en_US.UTF-8": true,
		"TERM=vt100 LANG=en_US.UTF-8":           true,
		"TERM=vt220":                            true,
	} {
		if NeedsASCII(strings.Fields(environ)) != want {
			t.Errorf("%q: want %v", environ, want)
		}
	}
}

func TestWatchingEndsWithTheTerminal(t *testing.T) {
	ticks, looks := make(chan time.Time, 5), 0
	for range cap(ticks) {
		ticks <- time.Time{}
	}
	watch(t.Context(), ticks, func() bool { looks++; return looks < 3 })
	if looks != 3 {
		t.Errorf("looked %d times", looks)
	}

	f, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := UntilHangUp(context.Background(), f)
	defer stop()
	<-ctx.Done()
	if err := f.Close(); err != nil {
		t.Error(err)
	}
}

func TestWhatTheEnvironmentSays(t *testing.T) {
	type facts struct{ ascii, dumb, light, noImages bool }
	for environ, want := range map[string]facts{
		"TERM=xterm COLORFGBG=15;0":           {},
		"TERM=xterm COLORFGBG=0;15":           {light: true},
		"TERM=rxvt COLORFGBG=0;default;7":     {light: true},
		"TERM=linux LANG=C.UTF-8":             {ascii: true},
		"TERM=dumb":                           {ascii: true, dumb: true},
		"TERM=tmux-256color":                  {noImages: true},
		"TERM=tmux-256color TMUX=/socket,1,0": {},
	} {
		e := strings.Fields(environ)
		if got := (facts{NeedsASCII(e), IsDumb(e), IsLight(e), BarsImages(e)}); got != want {
			t.Errorf("%s: got %+v", environ, got)
		}
	}
}
