package tui

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"kernellab/tui/internal/keys"
)

func showLift(t *testing.T, flags string, settings map[string]string, size Size) string {
	t.Helper()
	o := options(t, flags)
	o.Pane, o.Settings = "lift", settings
	screen, err := Show(t.Context(), o, size, colorprofile.NoTTY)
	if err != nil {
		t.Fatal(err)
	}
	fitsExactly(t, screen, size.Width, size.Height)
	return strings.Join(strings.Fields(screen), " ")
}

func TestLiftChoosesASurfaceForTheDataAndDescribesIt(t *testing.T) {
	for data, want := range map[string]string{"rings": "shape bowl", "xor": "shape saddle", "cancer --n 60": "variance"} {
		screen := showLift(t, "--data "+data, nil, Size{120, 36})
		contains(t, screen, want)
		if shown := strings.Contains(screen, "kernel rbf"); shown != (want == "variance") {
			t.Errorf("%s: the kernel's control is shown: %v", data, shown)
		}
	}
}

func TestLiftNamesMarkedPoints(t *testing.T) {
	contains(t, showLift(t, "--data rings", map[string]string{"lift": "squares", "mark": "x:1,2;z:3,-1;7"}, Size{80, 24}),
		"x = (1, 2)", "z = (3, −1)", "row 7")
	for _, bad := range []string{"0", "1,b", "1,2,3", "1e300,1", strings.Repeat("1;", 13)} {
		o := options(t, "")
		o.Pane, o.Settings = "lift", map[string]string{"mark": bad}
		if _, err := Show(t.Context(), o, Size{80, 24}, colorprofile.NoTTY); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestThePageRisesFromFlatToLifted(t *testing.T) {
	o := options(t, "--data rings")
	o.Pane = "lift"
	l, err := newLab(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := l.close(); err != nil {
			t.Error(err)
		}
	})
	frame := func() string {
		if err := l.finish(); err != nil {
			t.Fatal(err)
		}
		l.compose()
		return pictureOf(l.frame.Content)
	}
	l.size = image.Pt(100, 30)
	lifted := frame()
	if err := keys.Press(l.Pane().Bindings(l), "r"); err != nil {
		t.Fatal(err)
	}
	contains(t, l.Pane().Draw(l.Scene()).Title, "flat page")
	frames := map[string]bool{}
	for range 100 {
		frames[frame()] = true
		if err := l.Pane().Tick(l); err != nil {
			t.Fatal(err)
		}
	}
	if len(frames) < 20 || frame() != lifted || l.Pane().Period(l.Scene()) != 0 {
		t.Errorf("%d frames, and then\n%s", len(frames), frame())
	}
}
