package tui

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charmbracelet/x/ansi"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/cache"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
	"kernellab/internal/report/python"
)

// tableOfKind returns a small file of a kind of data, with a kind of target.
func tableOfKind(kind, target string) string {
	const rows = 40
	var file strings.Builder
	for i := range rows {
		label := map[string]string{"two": []string{"no", "yes"}[i%2], "three": fmt.Sprint(i % 3),
			"number": fmt.Sprintf("%.2f", math.Sin(float64(i))+float64(i%2))}[target]
		var names, cells []string
		add := func(name string, value any) { names, cells = append(names, name), append(cells, fmt.Sprint(value)) }
		switch kind {
		case "sparse":
			fmt.Fprintf(&file, "%s %d:1 %d:0.5 %d:1\n", strings.NewReplacer("no", "-1", "yes", "1").Replace(label), 1+i%3, 4+i%4, 3000-i)
			continue
		case "dense":
			add("a", float64(i*7%11+i%2*5)+0.5)
			add("b", float64(i*5%13)+0.25)
		case "text":
			add("message", fmt.Sprintf("%s %c%d", []string{"see you at lunch", "a free prize now"}[i%2], 'a'+i%7, i))
		case "matrix":
			for j := range rows {
				add(fmt.Sprint("k", j), math.Exp(-math.Abs(float64(i-j))/9-float64((i+j)%2)))
			}
		}
		if label != "" {
			add("label", label)
		}
		if i == 0 {
			fmt.Fprintln(&file, strings.Join(names, ","))
		}
		fmt.Fprintln(&file, strings.Join(cells, ","))
	}
	return file.String()
}

// A combination is a kind of data with a kind of target.
type combination struct{ kind, target string }

func dataKinds() []string { return []string{"dense", "sparse", "text", "matrix"} }

func combinations() (all []combination) {
	for _, kind := range dataKinds() {
		for _, target := range []string{"two", "three", "number", "none"} {
			all = append(all, combination{kind, target})
		}
	}
	return all
}

func (c combination) file() string { return c.kind + "-" + c.target + ".txt" }

// flags open c's file.
func (c combination) flags() string {
	flags := c.file()
	if c.kind == "matrix" {
		flags += " --kernel precomputed"
	}
	if c.target == "none" && c.kind != "sparse" {
		flags += " --label none"
	}
	return flags
}

// checkKind makes sure that the file of o is read as the kind of data that c names.
func (c combination) checkKind(t *testing.T, o Options) {
	t.Helper()
	d, err := o.Workspace.Data(t.Context(), o.Experiment.Source)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]datasets.Data{"dense": datasets.Points{}, "sparse": datasets.Sparse{}, "text": datasets.Texts{},
		"matrix": datasets.Matrix{}}[c.kind]
	if got := d.Train.Data(); reflect.TypeOf(got) != reflect.TypeOf(want) {
		t.Fatalf("%s is read as %T", c.file(), got)
	}
}

// withCombinations adds the file of each combination to the folder of o.
func withCombinations(o Options) Options {
	for _, c := range combinations() {
		o.Workspace.Folder.(*folder).files[c.file()] = &fstest.MapFile{Data: []byte(tableOfKind(c.kind, c.target))}
	}
	return o
}

// machineFlags lists every machine, and each kind of explicit features.
func machineFlags() (all []string) {
	for _, name := range append(experiment.MachineNames(), "svc --approx nystrom --approx-size 8", "ridge --approx fourier --approx-size 8") {
		all = append(all, "--machine "+name)
	}
	return all
}

func TestEveryCombinationHasAPictureOrOneKeyLeadsToIt(t *testing.T) {
	shared := cache.New(64 << 20) // many offers lead to the same built-in set
	for _, c := range combinations() {
		t.Run(c.file(), func(t *testing.T) {
			t.Parallel()
			o := withCombinations(options(t, c.flags()))
			o.Workspace.Cache = shared
			c.checkKind(t, o)
			l, err := newLab(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			for _, machine := range machineFlags() {
				e, err := o.Experiment.With(strings.Fields(machine)...)
				if err != nil {
					t.Fatal(err)
				}
				for _, v := range views(c) {
					l.state = state{exp: e}
					if err := l.setView(v.pane, v.settings); err != nil {
						t.Fatal(err)
					}
					checkPicture(t, l, v)
				}
				if s := l.Scene(); s.Summary != nil {
					checkTruth(t, l, machine, report.Summary(s.Summary).Text(experiment.Flag), python.Code(l.exp, s.Kernel(), s.Data()))
				}
			}
			if err := l.close(); err != nil {
				t.Error(err)
			}
		})
	}
}

// paneView is a pane, with settings that change what it needs or keep its work small.
type paneView struct {
	pane     string
	settings map[string]string
	// mayLeaveFile is set where the pane may need something that the file does not have.
	mayLeaveFile bool
}

func views(c combination) []paneView {
	all := []paneView{
		{pane: "dual", settings: map[string]string{"view": "bumps"}},
		{pane: "dual", settings: map[string]string{"view": "line"}},
		{pane: "dual", settings: map[string]string{"view": "losses"}},
		{pane: "learning", settings: map[string]string{"view": "refits"}},
		{pane: "learning", settings: map[string]string{"view": "features", "rows": "4"}},
		{pane: "lift", settings: map[string]string{"lift": "radius"}},
		{pane: "rank", settings: map[string]string{"bits": "64", "points": "10", "largest": "20", "beside": "none"}},
	}
	quick := map[string]map[string]string{"rank": {"largest": "20"}, "cost": {"largest": "40"}, "tune": {"folds": "2"},
		"mmd": {"permutations": "9"}}
	for _, name := range PaneNames() {
		classless := c.target == "number" || c.target == "none"
		all = append(all, paneView{name, quick[name], classless && name == "mmd" || c.target == "none" && name == "approximate"})
	}
	return all
}

// checkPicture presses f if the lab offers it, and then wants a picture.
func checkPicture(t *testing.T, l *lab, v paneView) {
	t.Helper()
	from := fmt.Sprint(v.pane, " ", v.settings, l.exp.Args())
	screen := settled(t, l)
	if l.drawn.fix != nil {
		contains(t, screen, "Press f to")
		l.Update(key("f"))
		screen = settled(t, l)
	}
	p := l.Pane().Draw(l.Scene())
	switch err := l.Pane().Status().Err; {
	case err != nil || p.Fix != nil:
		t.Errorf("%s ends with no picture: %v\n%s", from, err, screen)
	case p.Charts == nil && p.Above == nil:
		t.Errorf("%s is empty:\n%s", from, screen)
	case strings.Contains(screen, "NaN") || strings.Contains(screen, "Inf") || strings.Contains(screen, "failed"):
		t.Errorf("%s shows a failure:\n%s", from, screen)
	case l.exp.File == "" && !v.mayLeaveFile:
		t.Errorf("%s leaves the user's file:\n%s", from, screen)
	}
	checkTruth(t, l, from, p.Title, p.Note)
}

// settled returns the screen of a lab without a terminal, once its work is done.
func settled(t *testing.T, l *lab) string {
	t.Helper()
	for busy := true; busy; busy = l.jobs.Busy() {
		if err := l.finish(); err != nil {
			t.Fatal(err)
		}
		l.compose()
	}
	checkFrame(t, l)
	return ansi.Strip(l.frame.Content)
}

func TestAnOfferIsOneStepOfUndo(t *testing.T) {
	term := start(t, withKinds(options(t, "matrix.svm")), 100, 30)
	before := term.press("6")
	contains(t, term.press("f"), "Kernel PCA", "matrix.svm")
	if after := term.press("u"); after != before {
		t.Errorf("undo gave\n%s\nnot\n%s", after, before)
	}
}

func TestCompareOffersToScaleLargeFeatures(t *testing.T) {
	term := startPane(t, "compare", "--data co2 --n 40")
	contains(t, term.press("x"), "failed", "Press f to scale the features")
	lacks(t, term.press("f"), "failed")
}

// checkTruth fails if a text says of the lab's machine what only others are.
func checkTruth(t *testing.T, l *lab, from string, texts ...string) {
	t.Helper()
	own := l.exp.Machine
	var untrue []string
	for _, other := range engine.Machines() {
		theirs, ours := other.Solution(), own.Solution()
		if other != own && !strings.Contains(own.Summary(), other.Summary()) {
			untrue = append(untrue, other.Title(), other.Summary())
		}
		if theirs.Method != ours.Method {
			untrue = append(untrue, theirs.Method)
		}
		if theirs.HasSupport && !ours.HasSupport {
			untrue = append(untrue, "Support vectors", " support vectors.", "Margin width", "The SVM", "The margin")
		}
		if theirs.HasSteps && !ours.HasSteps {
			untrue = append(untrue, "Duality gap")
		}
		if class, _, _ := strings.Cut(theirs.Exact.Code, "{"); class != "" && !strings.Contains(ours.Exact.Code, class) {
			untrue = append(untrue, " "+class[:strings.LastIndex(class, "(")+1])
		}
	}
	for _, claim := range untrue {
		if text := strings.Join(texts, "\n"); strings.Contains(text, claim) {
			t.Errorf("%s says %q of %s:\n%s", from, claim, own, text)
		}
	}
}
