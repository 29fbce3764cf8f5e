package tui

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/cache"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/pane"
)

// folder is a user's files, in memory.
type folder struct {
	mu    sync.Mutex
	files fstest.MapFS
}

func (f *folder) Open(name string) (io.ReadCloser, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.files.Open(name)
}

func (f *folder) ReadDir(name string) ([]fs.DirEntry, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.files.ReadDir(name)
}

func (f *folder) Stat(name string) (fs.FileInfo, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.files.Stat(name)
}

func (f *folder) CheckWrite(string) error { return nil }

func (f *folder) WriteFile(name string, data []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.files[name] = &fstest.MapFile{Data: data}
	return nil
}

// builtinCourse is shared, as on a server: reading it takes longer than most screens do.
var builtinCourse = sync.OnceValues(lesson.Builtin)

func options(t testing.TB, flags string) Options {
	t.Helper()
	e, err := experiment.Default().With(strings.Fields(flags)...)
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{
		"hidden-axis.csv": {Data: []byte("a,b,c,y\n0,0,1,up\n1,1,1,up\n0,0,-1,down\n1,1,-1,down\n")},
		"hostile.csv":     {Data: []byte("a\x1b[2J,高さ,kind\n1,2,\x1b]0;x\a\n2,1,\x1b]0;x\a\n3,4,=<b>é\n4,3,=<b>é\n5,,=<b>é\n")},
		"one-class.svm":   {Data: []byte("1 1:0\n1 1:1\n1 1:2\n")},
		"overflow.svm":    {Data: []byte("1 1:3e150\n-1 1:-2e150\n1 1:2500\n-1 1:-1000\n")},
		"broken.csv":      {Data: []byte("\xff\x00\x01")},
	}
	course, err := builtinCourse()
	if err != nil {
		t.Fatal(err)
	}
	workspace := &analysis.Workspace{Folder: &folder{files: files}, Cache: cache.New(64 << 20)}
	return Options{Experiment: e, Course: course, Workspace: workspace, State: store.State{Unfolded: true, Invited: true}}
}

func fitsExactly(t *testing.T, frame string, width, height int) {
	t.Helper()
	lines := strings.Split(frame, "\n")
	for i, line := range lines {
		if ansi.StringWidth(line) != width || len(lines) != height {
			t.Fatalf("at %d×%d, line %d of %d is %d wide:\n%s", width, height, i+1, len(lines), ansi.StringWidth(line), ansi.Strip(frame))
		}
	}
}

// pictureOf leaves out the left column, and so whatever only repeats the controls.
func pictureOf(screen string) string {
	var lines []string
	if end := strings.LastIndex(screen, "╯"); end >= 0 {
		screen = screen[:end] // the lines below speak of the controls
	}
	for line := range strings.Lines(screen) {
		lines = append(lines, ansi.Cut(line, 31, 400))
	}
	return strings.Join(lines, "")
}

func TestKeysChangeThePicture(t *testing.T) {
	term := start(t, options(t, "--gamma 1"), 120, 36)
	first := term.press("x")
	second := term.press("right right right right right right")
	contains(t, second, "‹ 10 ›", "exp(−10 ‖x−z‖²)", "width 1/γ 0.1")
	if pictureOf(first) == pictureOf(second) {
		t.Error("the picture did not change")
	}
	if back := term.press("u u u u u u"); back != first {
		t.Errorf("undo gave\n%s\nnot\n%s", back, first)
	}
	contains(t, term.press("U k h"), "‹ poly ›", "degree 2", "dim. 6")
	contains(t, term.press("l"), "‹ rbf ›", "γ 1.5")
	contains(t, term.press("?"), "Everywhere", "draw your own points")
}

func TestEveryPaneFitsExactly(t *testing.T) {
	o := options(t, "--data rings --n 40 --kernel poly")
	term := start(t, o, 80, 24)
	term.lab.values = pane.Values{"rank": {"largest": "100"}, "cost": {"largest": "80"}}
	for _, size := range []Size{{80, 24}, {120, 36}, {200, 60}} {
		term.setSize(size.Width, size.Height)
		for i, want := range []string{"Decision regions", "poly p=3", "ceiling", "null space 34", "Gram matrix",
			"√2·x₁x₂", "Lifted to", "Best:", "slope", "The course"} {
			screen := term.press("1234567890"[i : i+1])
			contains(t, screen, want, "q quit")
			fitsExactly(t, term.frame, size.Width, size.Height)
			if strings.Contains(pictureOf(screen), "… │") && i != 5 {
				t.Errorf("something is cut off:\n%s", screen)
			}
		}
	}
}

func TestTinyWindowsAskForRoom(t *testing.T) {
	term := start(t, options(t, ""), 80, 24)
	contains(t, term.setSize(40, 10), "needs 70×20")
	for _, size := range []Size{{1, 1}, {3, 30}, {90, 2}} {
		term.setSize(size.Width, size.Height)
		term.press("right 3 enter")
		fitsExactly(t, term.frame, size.Width, size.Height)
	}
	contains(t, term.setSize(80, 24), "Decision regions")
}

func TestBadInputLeavesTheExperiment(t *testing.T) {
	term := start(t, options(t, "--gamma 2"), 100, 30)
	before := pictureOf(term.press("x"))
	for _, c := range []struct{ open, typed, says string }{
		{"enter", "-3", "gamma must be above zero"},
		{"enter", "lots", "is not a number"},
		{"up enter", "rbf(gama=1)", "Column 5: rbf has no parameter"},
		{"enter", "x3*z3", "only 2 coordinates"},
		{"o /", "missing.csv", "does not exist"},
		{"o /", "broken.csv", "The experiment is as it was"},
	} {
		term.press(c.open)
		contains(t, term.enter(c.typed), c.says)
		if after := term.press("esc"); pictureOf(after) != before {
			t.Fatalf("after %q:\n%s", c.typed, after)
		}
	}
}

func TestKeysAnswerDuringTheSlowestJob(t *testing.T) {
	term := start(t, options(t, "--gamma 5"), 120, 36)
	term.lab.values = pane.Values{"rank": {"largest": "100000", "dim": "3"}}
	term.send("3")
	term.await("updating")
	term.send(sequence("right"))
	contains(t, term.await("‹ 7 ›"), "updating")
	term.send("?")
	term.await("Everywhere")
	if term.idle {
		t.Error("the job ended, so this showed nothing")
	}
	term.quit()
}

func TestTuneShowsItsAxesBeforeAnyFoldEnds(t *testing.T) {
	o := options(t, "--data spirals --noise 0.5 --n 5000 -C 100000")
	term := start(t, options(t, ""), 120, 36)
	term.lab.exp = o.Experiment
	term.send("8")
	contains(t, term.await("5-fold accuracy"), "updating")
	term.quit()
}

func TestABurstOfKeysEndsOnTheRightPicture(t *testing.T) {
	term := start(t, options(t, "--n 300 --gamma 0.01"), 100, 30)
	for range 18 {
		term.send(sequence("right"))
	}
	if got, want := term.settle(), start(t, options(t, "--n 300 --gamma 10"), 100, 30).press("x"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAPaneOffersTheKeyThatMakesItApply(t *testing.T) {
	for _, c := range []struct{ flags, key, says, then string }{
		{"", "6", "infinitely many features", "features 6"},
		{"--data iris", "7", "iris has 3", "Lifted to"},
		{"--data normal", "1", "no labels", "support vectors"},
		{"one-class.svm", "2", "two classes", "poly p=3"},
	} {
		term := start(t, options(t, c.flags), 120, 36)
		contains(t, term.press(c.key), c.says, "Press f to")
		contains(t, term.press("f"), c.then)
	}
	term := start(t, options(t, "one-class.svm"), 120, 36)
	contains(t, term.press("4"), "rank 3")
	contains(t, term.press("5"), "Gram matrix")
}

func TestProbeEditsAndUndoes(t *testing.T) {
	term := start(t, options(t, "--data xor4 --kernel poly"), 120, 36)
	contains(t, term.press("p ."), "α = 0.125", "bias b +0.00", "f(x) −1.00")
	contains(t, term.press("x"), "/ 3")
	contains(t, term.press("u right right d"), "/ 5", "row 5")
	moved := term.press("enter up up up enter")
	if back := term.press("u"); back == moved || strings.Count(string(term.lab.exp.Edits), ":") != 1 {
		t.Errorf("undo left %q", term.lab.exp.Edits)
	}
	term.press("esc u")
	click := func(button, x, y int) string {
		term.send(fmt.Sprintf("\x1b[<%d;%d;%dM", button, x, y))
		term.settle()
		term.send(fmt.Sprintf("\x1b[<%d;%d;%dm", button, x, y))
		return term.settle()
	}
	contains(t, click(0, 70, 10), "Probe", "/ 4")
	contains(t, click(0, 70, 10), "/ 5")
	contains(t, click(2, 70, 10), "/ 4")
}

func TestTheProbeGoesOnFromADeletedPoint(t *testing.T) {
	term := start(t, options(t, "--n 20 --kernel poly -C 10"), 80, 24)
	contains(t, term.press("p , , , ,"), "α = 0 ")
	for range 3 {
		contains(t, term.press("x ."), "α = 0 ")
	}
	contains(t, term.settle(), "/ 17")
}

func TestSentencesClaimOnlyWhatHolds(t *testing.T) {
	for _, c := range []struct{ flags, pane, says string }{
		{"--gamma 1", "boundary", "does not move"},
		{"", "boundary", "points have no weight"},
		{"--data iris", "spectrum", "points that coincide"},
		{"--n 400", "spectrum", "fall smoothly"},
		{"--kernel poly", "spectrum", "A sudden drop after eigenvalue 6:"},
		{"--gamma 1000", "gram", "nearly the identity"},
		{"--gamma 0.001", "gram", "nearly constant"},
		{"--kernel sigmoid", "boundary", "Not convex"},
	} {
		o := options(t, c.flags)
		o.Pane = c.pane
		screen, err := Show(t.Context(), o, Size{200, 40}, colorprofile.NoTTY)
		if err != nil {
			t.Fatal(err)
		}
		contains(t, screen, c.says)
	}
}

func TestReplayDensityAndAdoption(t *testing.T) {
	term := start(t, options(t, "--n 60"), 120, 36)
	contains(t, term.press("r right right"), "step 3 /", "duality gap")
	contains(t, term.press("end"), "no pair can improve")
	contains(t, term.press("esc v"), "Density of each class")
	contains(t, term.press("2 . . m"), "kernel poly")
	contains(t, term.press("u s"), "▸ 2 rbf γ=")
	contains(t, term.press("8 p"), "Cell", "validated")
	contains(t, term.press("K K H H enter"), "Adopted rbf γ=0.01 with C = 1000", "‹ 0.01 ›")
	contains(t, term.press("5 p down"), "k(x, z) 1 ")
}

func TestTheHiddenAxisIsShown(t *testing.T) {
	contains(t, start(t, options(t, "hidden-axis.csv --scale none"), 120, 36).press("x"), "1.0 c", "b is held fixed", "train 100%")
}

func TestOpenPreviewPasteAndExport(t *testing.T) {
	o := options(t, "")
	term := start(t, o, 120, 36)
	contains(t, term.press("o down enter"), "Preview of hidden-axis.csv", "y label", "4 rows, 3 features")
	contains(t, term.press("up up right right"), "c ignored", "2 features")
	contains(t, term.press("enter"), "data hidden-axis.csv", "train 50.0%")
	term.send("\x1b[200~u\tv\tgroup\r1\t2\tp\r2\t1\tp\r5\t6\tq\r6\t5\tq\r\x1b[201~")
	contains(t, term.settle(), "group label", "4 rows")
	contains(t, term.press("enter"), "saved as pasted-", "train 100%")
	term.press("e")
	contains(t, term.enter("out.csv"), "Wrote out.csv")
	term.press("e")
	contains(t, term.enter("out.csv"), "out.csv exists")
	contains(t, term.press("enter"), "Wrote out.csv")
	contains(t, term.press("y"), "kernellab pasted-", "pd.read_csv(\"pasted-")
	contains(t, term.press("space"), "StandardScaler(), SVC(")
	if written := o.Workspace.Folder.(*folder).files["out.csv"].Data; !bytes.Contains(written, []byte("row,u,v,class,predicted")) {
		t.Errorf("wrote %s", written)
	}
}

func TestAnExportReplacesOnlyItsOwnKind(t *testing.T) {
	o := options(t, "hidden-axis.csv")
	files := o.Workspace.Folder.(*folder).files
	files["notes.png"] = &fstest.MapFile{Data: []byte("my notes")}
	before := maps.Clone(files)
	term := start(t, o, 120, 36)
	term.press("e")
	contains(t, term.enter("./hidden-axis.csv"), "would overwrite the data in use")
	for name, message := range map[string]string{"hostile.csv": "not a table with the same header", "notes.png": "not a picture"} {
		term.press("e")
		contains(t, term.enter(name), message, "Type another name")
		contains(t, term.press("enter"), message)
		term.press("esc")
	}
	if !maps.Equal(files, before) {
		t.Error("a refused export changed a file")
	}
}

func TestThePreviewSetsGroupsAndGaps(t *testing.T) {
	term := start(t, options(t, ""), 120, 36)
	term.send("\x1b[200~site,u,v,class\r7,1,2,NA\r7,,1,NA\r8,5,6,EU\r8,6,5,EU\r9,2,2,NA\r9,7,7,EU\r\x1b[201~")
	contains(t, term.settle(), `Is "NA" in "class" a class`, "6 rows, 3 features and 2 classes", "median")
	contains(t, term.press("down right"), "site group")
	contains(t, term.press("down down right"), "5 rows, 2 features and 2 classes")
	contains(t, term.press("up up up up up right right"), "v ignored", "1 feature")
	contains(t, term.press("enter y"), "--exclude v --group site --missing drop --na ''")
}

func TestAQuestionOpensThePreview(t *testing.T) {
	for keys, want := range map[string]string{"enter y": "--label slope", "right right enter y": "--label soil"} {
		o := options(t, "plants.csv")
		table := "height,soil,slope\n" + strings.Repeat("5.5,clay,north\n6.5,loam,north\n7.5,clay,south\n", 2)
		o.Workspace.Folder.(*folder).files["plants.csv"] = &fstest.MapFile{Data: []byte(table)}
		term := start(t, o, 120, 36)
		contains(t, term.settle(), "Preview of plants.csv", "Which column is to be predicted?", `Enter accepts “predict "slope"`, "height, soil")
		contains(t, term.press(keys), "kernellab plants.csv "+want)
	}
}

func small(pane string) map[string]string {
	if pane == "rank" || pane == "cost" {
		return map[string]string{"largest": "80"}
	}
	return nil
}

func TestEveryPaneExportsAndHasAnASCIIForm(t *testing.T) {
	for _, pane := range PaneNames() {
		o := options(t, "--data rings --n 24 --kernel poly")
		o.Pane, o.Settings, o.ASCII = pane, small(pane), true
		screen, err := Show(t.Context(), o, Size{80, 24}, colorprofile.NoTTY)
		if err != nil || strings.ContainsFunc(screen, func(r rune) bool { return r > unicode.MaxASCII || r == '\x1b' }) ||
			strings.Count(screen, "?") > 1 {
			t.Errorf("%s: %v\n%s", pane, err, screen)
		}
		fitsExactly(t, screen, 80, 24)
		for name, mark := range map[string]string{"f.svg": "<svg", "f.csv": ","} {
			if data, err := Export(t.Context(), o, name); !bytes.Contains(data, []byte(mark)) &&
				(pane != "lessons" || name != "f.svg" || err == nil) {
				t.Errorf("%s as %s: %v", pane, name, err)
			}
		}
	}
}

func TestTextFromAFileStaysText(t *testing.T) {
	for _, pane := range []string{"boundary", "gram", "lift"} {
		o := options(t, "hostile.csv")
		o.Pane = pane
		screen, err := Show(t.Context(), o, Size{100, 30}, colorprofile.NoTTY)
		if err != nil || strings.ContainsAny(screen, "\x1b\a") {
			t.Errorf("%s: %v, %q", pane, err, screen)
		}
		fitsExactly(t, screen, 100, 30)
	}
	svg, _ := Export(t.Context(), options(t, "hostile.csv"), "f.svg")
	csv, _ := Export(t.Context(), options(t, "hostile.csv"), "f.csv")
	if !bytes.Contains(svg, []byte("&lt;b&gt;")) || bytes.Contains(svg, []byte("<b>")) ||
		!bytes.Contains(csv, []byte(",'=<b>")) || bytes.Contains(csv, []byte(",=")) {
		t.Errorf("the exports carry markup or a formula:\n%s", csv)
	}
}

func TestAnyNumberOfPanesCanBeReached(t *testing.T) {
	term := start(t, options(t, ""), 80, 24)
	const more = 30
	for i := range more {
		name := fmt.Sprint("Extra", i)
		term.lab.tabs = append(term.lab.tabs, tab{Pane: pane.New(pane.Definition[pane.None, pane.None, pane.None]{
			Info: pane.Info{Name: name, Title: name},
			Draw: func(pane.View[pane.None, pane.None]) pane.Picture { return pane.Picture{Note: "This is " + name} },
		})})
	}
	term.lab.show(len(term.lab.tabs) - more)
	for i := 1; i < more; i++ {
		tabs, rest, _ := strings.Cut(term.press("tab"), "\n")
		contains(t, tabs, fmt.Sprint("Extra", i))
		contains(t, rest, fmt.Sprint("This is Extra", i))
		fitsExactly(t, term.frame, 80, 24)
	}
}

func TestTheLabOpensOnAProgramsOwnData(t *testing.T) {
	data := datasets.Set{X: datasets.Points{Dim: 2, Values: []float64{1, 0, 2, 1, 3, 5, 4, 6}}, Y: []int{0, 0, 1, 1},
		Classes: []string{"NA", "up\x1b"}}
	screen, err := Show(t.Context(), Options{Data: &data, Flags: []string{"--kernel", "linear"}}, Size{100, 30}, colorprofile.NoTTY)
	if err != nil || strings.Contains(screen, "\x1b") {
		t.Fatal(err, screen)
	}
	contains(t, screen, "your data", "linear", "accuracy", "NA")
	data.Y[0] = 2
	if _, err := Show(t.Context(), Options{Data: &data}, Size{100, 30}, colorprofile.NoTTY); err == nil {
		t.Error("a label outside the classes was accepted")
	}
}

func TestTheFinderGoesAnywhere(t *testing.T) {
	term := start(t, options(t, ""), 80, 24)
	for _, c := range [][2]string{{"spctrm", "Eigenvalues of K"}, {"ring", "data rings"}, {"poly", "degree ‹ 2 ›"},
		{"undo", "kernel rbf"}, {"eigenv", "Eigenvalues of K"}} {
		term.press(":")
		contains(t, term.enter(c[0]), c[1])
	}
	term.press(":")
	contains(t, term.enter("qqq"), "Nothing has these letters")
	contains(t, term.press("esc"), "Eigenvalues of K")
}

func TestTheProjectorLeavesThePictureAndItsSentence(t *testing.T) {
	term := start(t, options(t, "--gamma 1"), 80, 24)
	before, rows := term.press("x"), term.lab.drawn.plots[0].Dy()
	screen := term.press("P right")
	contains(t, screen, "γ ‹ 1.5 ›", "support vectors shape")
	fitsExactly(t, term.frame, 80, 24)
	if strings.Contains(screen, "held out") || strings.Contains(screen, "quit") || term.lab.drawn.plots[0].Dy() <= rows {
		t.Errorf("the picture did not get the room:\n%s", screen)
	}
	if after := term.press("P u"); after != before {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
}

func TestAControlIsFoundByName(t *testing.T) {
	term := start(t, options(t, "--gamma 1"), 100, 30)
	term.press("P up up :")
	term.enter("gamma")
	contains(t, term.press("right"), "γ ‹ 1.5 ›")
}

func TestTheProjectorKeepsAStepsFigures(t *testing.T) {
	term := atStep(t, "13.12")
	before := term.press("right")
	line := regexp.MustCompile(`γ ‹.*\S`).FindString(before)
	if after := term.press("P R right"); line == "" || !strings.Contains(after, line) {
		t.Errorf("%q is missing from\n%s", line, after)
	}
}

func TestTheGlossaryStartsWithTheCardsTerms(t *testing.T) {
	screen := atStep(t, "11.1").press("g")
	first, _, _ := strings.Cut(screen, "The other terms")
	contains(t, first, "On this card", "Gaussian process")
	lacks(t, first, "accuracy")
	lacks(t, first, "The penalty")
}

func TestAnArrowTurnsYourLine(t *testing.T) {
	o := options(t, "--data hand --kernel linear")
	o.Pane = "dual"
	term := start(t, o, 100, 30)
	contains(t, term.press("P v right"), "angle ‹")
}

func TestApproximateStartsFromTheExperimentsFeatures(t *testing.T) {
	o := options(t, "--n 60 --approx fourier --approx-size 20")
	o.Pane = "approximate"
	contains(t, start(t, o, 120, 36).press("x"), "With 20 Fourier")
}
