package tui

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"kernellab/internal/experiment"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/keys"
)

func TestTheFirstScreenIsQuietUntilItIsUnfolded(t *testing.T) {
	term := newcomer(t, "")
	screen := term.settle()
	contains(t, screen, "data moons", "kernel rbf", "C 1", "accuracy 95.0%", "A larger γ", "+ more")
	for _, word := range []string{"svc", "proved", "seed", "margin"} {
		lacks(t, screen, word)
	}
	if rows := slices.IndexFunc(strings.Split(screen, "\n"), func(line string) bool { return strings.Contains(line, "accuracy") }); rows > 10 {
		t.Errorf("the controls and the score take %d rows", rows)
	}
	contains(t, term.press("+"), "machine svc", "seed 1", "support 36 / 120", "A larger γ makes an rbf narrower")
	if after := term.press("up up + down"); !strings.Contains(after, "C ") || strings.Contains(after, "scale ") {
		t.Errorf("folding left\n%s", after)
	}
}

func TestTheInvitationStaysUntilItIsTakenOrDismissed(t *testing.T) {
	for _, ending := range []string{"esc", "0 1"} {
		term := newcomer(t, "")
		contains(t, term.press("right down 5 1"), "Press 0 for the course")
		lacks(t, term.press(ending), "Press 0")
	}
}

func TestTabsAreNames(t *testing.T) {
	term := newcomer(t, "--n 20")
	bare := regexp.MustCompile(`\d( +\d| +:|$)`)
	for _, key := range []string{"1", "7", "0"} {
		tabs, _, _ := strings.Cut(term.press(key), "\n")
		if contains(t, tabs, "Linked", "0 Lessons", ": more", term.lab.Pane().About().Title); bare.MatchString(tabs) {
			t.Errorf("a tab is only a digit: %s", tabs)
		}
	}
}

func TestRowsDoNotShiftUnderTheCursor(t *testing.T) {
	cursorRow := func(screen string) int { return strings.Count(screen[:strings.Index(screen, "‹")], "\n") }
	for _, size := range []Size{{70, 20}, {80, 24}, {120, 36}} {
		for _, control := range []string{"data", "kernel", "machine"} {
			o := options(t, "--n 20")
			o.Settings = map[string]string{focusSetting: control}
			term := start(t, o, size.Width, size.Height)
			want := cursorRow(term.settle())
			for range 4 {
				// Other data has other controls above the machine's.
				if screen := term.press("right"); cursorRow(screen) != want && (control != "machine" || term.lab.exp.Data == "moons") {
					t.Errorf("%s left row %d:\n%s", control, want, screen)
				}
			}
		}
	}
}

func TestResetReturnsToTheFirstScreen(t *testing.T) {
	term := newcomer(t, "")
	first := term.press("esc")
	changed := term.press("right down right 5")
	term.press("R")
	if after := term.press("esc"); after != first {
		t.Errorf("got\n%s\nwant\n%s", after, first)
	}
	if term.press("u"); term.lab.paneName() != "gram" || term.lab.exp == experiment.Default() {
		t.Errorf("undo did not return to\n%s", changed)
	}
}

// shownOf returns all that a pane draws, and the figures beside it.
func shownOf(t *testing.T, l *lab) string {
	t.Helper()
	if err := l.finish(); err != nil {
		t.Fatal(err)
	}
	p := l.Pane().Draw(l.Scene())
	var charts bytes.Buffer
	if err := gob.NewEncoder(&charts).Encode(p.Charts); err != nil {
		t.Fatal(err)
	}
	l.compose()
	_, figures, _ := strings.Cut(ansi.Strip(l.frame.Content), "─ Results")
	var column []string
	for line := range strings.Lines(figures) {
		column = append(column, ansi.Cut(line, 0, 30))
	}
	return fmt.Sprint(charts.String(), p.Above, p.Below, p.Legend, p.Note, column[:max(len(column)-2, 0)])
}

func TestEveryControlThatIsShownMovesThePicture(t *testing.T) {
	for _, flags := range []string{"--n 45", "--data wave --n 30 --machine gp"} {
		for _, name := range slices.DeleteFunc(PaneNames(), func(name string) bool { return name == "lessons" }) {
			t.Run(name+" "+flags, func(t *testing.T) {
				o := options(t, flags)
				o.Pane, o.Settings = name, small(name)
				l, err := newLab(t.Context(), o)
				if err != nil {
					t.Fatal(err)
				}
				defer func() { _ = l.close() }()
				l.size = image.Pt(120, 40)
				shownOf(t, l)
				before, first := shownOf(t, l), l.state
				if l.Pane().Status().Err != nil {
					return // it offers another experiment
				}
				for _, c := range l.sidebar.Controls() {
					moves := func(key string) bool {
						l.state, l.sidebar.Focus = first, c.Name
						shownOf(t, l)
						for range 3 { // a first step may only name what auto had chosen
							if l.showError(keys.Press(l.activeBindings(), key)); shownOf(t, l) != before {
								return true
							}
						}
						return false
					}
					if !moves("right") && !moves("left") {
						t.Errorf("%s changes nothing", c.Name)
					}
				}
			})
		}
	}
}

func TestCompareDrivesItsRBF(t *testing.T) {
	contains(t, start(t, options(t, "--gamma 2"), 120, 36).press("2 right"), "▸ 4 rbf γ=3")
}

func TestLiftAndFeaturesLeadToACaseThatShowsTheTrick(t *testing.T) {
	term := newcomer(t, "")
	contains(t, term.press("7"), "Press f")
	contains(t, term.press("f"), "alone separates")
	contains(t, term.press("6 "+find("gamma")+" enter"), "φ(x) = exp(")
	contains(t, term.enter("2"), "exp(−2‖x‖²) × (1, 2·x₁, 2·x₂, √8·x₁², 4·x₁x₂,")
}

func TestTheLabRemembersThatItWasUnfoldedAndTheInvitationDismissed(t *testing.T) {
	o := options(t, "")
	o.Store, o.State = store.Open(t.TempDir()), store.State{}
	term := start(t, o, 80, 24)
	term.press("+ esc")
	term.quit()
	var err error
	if o.State, _, err = o.Store.Load(); err != nil {
		t.Fatal(err)
	}
	screen := start(t, o, 80, 24).settle()
	contains(t, screen, "seed 1")
	lacks(t, screen, "Press 0")
}

func TestACardThatChoosesNoFiguresHasTheMainOnes(t *testing.T) {
	o := options(t, "")
	o.State, o.Lesson = store.State{}, "1"
	o.Course = courseOf(t, "@format 2\n\n# one: One\n\n## explain a: A\nCount the support vectors.\n\n## recall end: End\n- Done.\n")
	contains(t, start(t, o, 80, 24).settle(), "train 95.8%", "held out 95.0%", "support 36 / 120")
}
