package tui

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

var round = flag.Uint64("round", 1, "another number gives other random keys")

func key(name string) tea.KeyPressMsg {
	codes := map[string]rune{
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "enter": tea.KeyEnter,
		"esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "end": tea.KeyEnd, "backspace": tea.KeyBackspace,
	}
	if code, ok := codes[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}

func randomEvents(rng *rand.Rand, l *lab) []tea.Msg {
	pick := func(words string) string {
		all := strings.Fields(words)
		return all[rng.IntN(len(all))]
	}
	mouse := tea.Mouse{X: rng.IntN(l.size.X), Y: rng.IntN(l.size.Y), Button: []tea.MouseButton{tea.MouseLeft, tea.MouseRight}[rng.IntN(2)]}
	switch chance := rng.IntN(100); {
	case l.tooSmall() || chance < 1:
		return []tea.Msg{tea.WindowSizeMsg{Width: 60 + rng.IntN(80), Height: 17 + rng.IntN(28)}}
	case chance < 2:
		return []tea.Msg{tea.WindowSizeMsg{Width: []int{0, 1, 70, 65535}[rng.IntN(4)], Height: []int{0, 1, 20, 65535}[rng.IntN(4)]},
			key("x"), tea.WindowSizeMsg{Width: 70, Height: 20}}
	case l.prompt != nil && chance < 60:
		typed := pick("0 1 2 -1 3 1e300 1e-300 nan auto sigma=2 x1*z2 log(dot) 0 (dot-1)^2 exp(-dist)+poly 1/dist poly(degree=90) " +
			"iris one-class.svm overflow.svm hostile.csv texts.csv sparse.svm matrix.svm promoters kmer+words subsequence precomputed " +
			"ridge gp svr oneclass wave exp(-a*dist)+b*matern;a=3,b=1 高さ a.csv text-number.txt sparse-none.txt dense-three.txt nystrom fourier")
		return []tea.Msg{tea.PasteMsg{Content: typed}, key("enter")}
	case (l.prompt != nil || l.sheet != nil || l.finder != nil) && chance < 80:
		return []tea.Msg{key("esc")}
	case chance < 8:
		return []tea.Msg{tea.MouseClickMsg(mouse), tea.MouseMotionMsg{X: mouse.X + rng.IntN(3), Y: mouse.Y}, tea.MouseReleaseMsg(mouse)}
	case chance < 12:
		// The finder reaches the panes that have no digit, and any machine in one step.
		return []tea.Msg{key(":"), tea.PasteMsg{Content: pick(strings.Join(append(PaneNames(), experiment.MachineNames()...), " "))},
			key("enter")}
	case chance < 20:
		return []tea.Msg{key(pick("1 1 2 3 4 5 6 7 8 9 0 tab"))}
	case chance < 60:
		return []tea.Msg{key(pick("up up down left right right H J K L"))}
	}
	return []tea.Msg{key(pick("enter enter : P = esc p p r d d a m c x X + V . , s z v f f u U o w y g ? n n n b i R space end backspace /"))}
}

func TestRandomKeysNeverBreakTheScreen(t *testing.T) {
	sources := []string{"hostile.csv", "one-class.svm", "overflow.svm", "texts.csv", "sparse.svm", "matrix.svm",
		"texts.csv --machine gp", "matrix.svm --machine oneclass", "sparse.svm --machine svr --scale standard"}
	machines := map[string]string{"step": "gp", "gap": "svr", "outliers": "oneclass", "surface": "svr", "co2": "gp", "spirals": "oneclass"}
	for _, name := range experiment.DataNames() {
		sources = append(sources, "--data "+name+" --machine "+cmp.Or(machines[name], experiment.AutoMachine))
	}
	for seed, source := range sources {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			pressRandomKeys(t, withCombinations(withKinds(options(t, source))), seed, 250)
		})
	}
}

// A long run of keys reaches only some combinations, so here each of them starts a short one.
func TestRandomKeysOnEveryPaneMachineAndKindOfData(t *testing.T) {
	targets := map[engine.Task]string{engine.Classification: "two", engine.Regression: "number", engine.Novelty: "none"}
	seed := 0
	for _, kind := range dataKinds() {
		for _, machine := range machineFlags() {
			c, first := combination{kind, targets[experiment.Machine(strings.Fields(machine)[1]).Task()]}, seed
			seed += len(PaneNames())
			t.Run(kind+" "+machine, func(t *testing.T) {
				t.Parallel()
				o := withCombinations(options(t, c.flags()+" "+machine))
				c.checkKind(t, o)
				for i, name := range PaneNames() {
					o.Pane = name
					pressRandomKeys(t, o, first+i, 4)
				}
			})
		}
	}
}

// mostSteps keeps a giant sweep short, and brings in the screens for errors.
const mostSteps = 400

// countedContext ends after mostSteps checkpoints, each of which asks for its error.
type countedContext struct {
	context.Context
	steps int
}

func (c *countedContext) Err() error {
	if c.steps++; c.steps > mostSteps {
		return errors.New("stopped at the limit of steps for one job")
	}
	return c.Context.Err()
}

// pressRandomKeys opens a lab, and checks its frame after each of some random events.
func pressRandomKeys(t *testing.T, o Options, seed, events int) {
	t.Helper()
	rng := rand.New(rand.NewPCG(uint64(seed), *round))
	log := slog.New(slog.NewTextHandler(panicLog{t}, nil))
	o.ASCII, o.Client = seed%4 == 3, engine.NewPool(engine.PoolOptions{Workers: 1, Log: log}).Client()
	l, err := newLab(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	// Each job runs at once and for a counted number of steps, so a seed covers the same things under any load.
	// Only the panes that repeat their work until the clock can time it may take more steps or fewer.
	l.jobs.Launch = func(ctx context.Context, work func(context.Context) error, done func(error)) {
		done(o.Client.Run(&countedContext{Context: ctx}, work))
	}
	l.Update(tea.ColorProfileMsg{Profile: []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256,
		colorprofile.ANSI, colorprofile.ASCII}[seed%5%4]})
	if o.Pane != "" && (l.paneName() != o.Pane || l.exp.Machine.Name() != o.Experiment.Machine.Name()) {
		t.Fatalf("the lab starts on %s with %v, not on %s with %v", l.paneName(), l.exp.Args(), o.Pane, o.Experiment.Args())
	}
	for i := range events {
		if i == 0 || rng.IntN(2) == 0 {
			if err := l.finish(); err != nil {
				t.Fatal(err)
			}
			l.compose()
			checkFrame(t, l)
		}
		for _, event := range randomEvents(rng, l) {
			l.Update(event)
			l.Update(frameMsg{})
			checkFrame(t, l)
		}
	}
	if err := l.close(); err != nil {
		t.Error(err)
	}
	if l.jobs.Collect(); l.jobs.Busy() {
		t.Error("work is still running")
	}
}

func checkFrame(t *testing.T, l *lab) {
	t.Helper()
	fitsExactly(t, l.frame.Content, l.size.X, l.size.Y)
	text := ansi.Strip(l.frame.Content)
	if l.ascii && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) || strings.Contains(text, "%!") {
		t.Fatalf("%v:\n%s", l.exp.Args(), text)
	}
}

func BenchmarkGammaStep(b *testing.B) {
	o := options(b, "--n 200 -C 10")
	l, err := newLab(b.Context(), o)
	if err != nil {
		b.Fatal(err)
	}
	l.Update(tea.WindowSizeMsg{Width: 120, Height: 36})
	for step := 0; b.Loop(); step++ {
		// No value comes twice, so nothing comes from the cache.
		l.exp.Kernel = fmt.Sprintf("rbf(gamma=%v)", 0.5+float64(step%10)/2+float64(step)*1e-9)
		if err := l.finish(); err != nil {
			b.Fatal(err)
		}
		l.compose()
	}
	regions := l.Pane().Draw(l.Scene()).Charts[0].Regions
	b.ReportMetric(float64(regions.W), "grid-w")
	b.ReportMetric(float64(regions.H), "grid-h")
}

// BenchmarkMachineStep is the lab's whole answer to a step of each machine's first parameter.
func BenchmarkMachineStep(b *testing.B) {
	for _, machine := range engine.Machines() {
		b.Run(machine.Name(), func(b *testing.B) {
			flags := "--n 200 --machine " + machine.Name()
			if machine.Task() == engine.Regression {
				flags += " --data gap"
			}
			l, err := newLab(b.Context(), options(b, flags))
			if err != nil {
				b.Fatal(err)
			}
			l.Update(tea.WindowSizeMsg{Width: 120, Height: 36})
			start := l.exp.MainValue()
			for step := 0; b.Loop(); step++ {
				l.exp = l.exp.WithMainValue(start * (0.5 + float64(step%10)/2 + float64(step)*1e-9))
				if err := l.finish(); err != nil {
					b.Fatal(err)
				}
				l.compose()
			}
		})
	}
}

// panicLog fails a test with the stack of any job that panics.
type panicLog struct{ t *testing.T }

func (l panicLog) Write(line []byte) (int, error) {
	l.t.Error(strings.ReplaceAll(string(line), `\n`, "\n"))
	return len(line), nil
}
