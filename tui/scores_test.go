package tui

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charmbracelet/colorprofile"
)

func rareOptions(t *testing.T, pane, flags string) Options {
	data, err := os.ReadFile("../testdata/reference/rare.csv")
	if err != nil {
		t.Fatal(err)
	}
	o := options(t, "rare.csv "+flags)
	o.Pane, o.Workspace.Folder.(*folder).files["rare.csv"] = pane, &fstest.MapFile{Data: data}
	return o
}

func shown(t *testing.T, o Options) string {
	t.Helper()
	screen, err := Show(t.Context(), o, Size{240, 40}, colorprofile.NoTTY)
	if err != nil {
		t.Fatal(err)
	}
	return trimmed(screen)
}

func TestTheScorePaneStartsAtTheModelsOwnCounts(t *testing.T) {
	o := rareOptions(t, "score", "--balanced")
	score, err := o.Workspace.Score(t.Context(), o.Experiment)
	if err != nil {
		t.Fatal(err)
	}
	m, names := score.Confusion(), score.Set.Classes
	contains(t, shown(t, o), fmt.Sprintf("%s %d %d ", names[1], m[1][1], m[1][0]),
		fmt.Sprintf("%s %d %d ", names[0], m[0][1], m[0][0]), "5-fold CV", "chance 50.0%")
	o.Settings = map[string]string{"positive": names[0]}
	contains(t, shown(t, o), fmt.Sprintf("f ≤ 0 finds %d of", m[0][0]), fmt.Sprintf("%s %d %d ", names[1], m[1][0], m[1][1]))

	o.Settings = nil
	data, err := Export(t.Context(), o, "roc.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil || len(rows) != 401 || rows[400][8] != "1" || rows[400][9] != "1" {
		t.Errorf("%d rows: %v", len(rows), err)
	}
}

func TestArrowsMoveTheThreshold(t *testing.T) {
	term := start(t, options(t, "--noise 0.4"), 80, 24)
	first := term.press("down down 9")
	for !strings.Contains(first, "ROC") {
		first = term.press("tab")
	}
	contains(t, first, "f > 0 finds", "held out")
	moved := term.press("right right")
	contains(t, moved, "f > 0.2 finds", "‹ 0.2 ›")
	fitsExactly(t, term.frame, 80, 24)
	if pictureOf(moved) == pictureOf(first) {
		t.Error("the picture did not change")
	}
	contains(t, term.press("y"), "--pane score", "threshold=0.2")
	contains(t, term.press("esc m x"), "f > 0 finds")
	contains(t, term.press("1"), "C ‹ 1 ›")
}

func TestTheScorePaneTakesAnyPairOfClasses(t *testing.T) {
	o := options(t, "--data iris")
	o.Pane = "score"
	contains(t, shown(t, o), "virginica against versicolor", "over all 3 pairs")
	o.Settings = map[string]string{"positive": "setosa", "negative": "virginica"}
	contains(t, shown(t, o), "setosa against virginica", "AUC 1.000", "finds 50 of 50")
	o.Settings["positive"] = "rose"
	if _, err := Export(t.Context(), o, "roc.svg"); err == nil || !strings.Contains(err.Error(), `no class "rose"`) {
		t.Error(err)
	}
}

func TestTuneBlamesOnlyWhatIsAtFault(t *testing.T) {
	screen := shown(t, rareOptions(t, "tune", "--kernel linear --balanced --score accuracy"))
	contains(t, screen, "no better than the majority baseline 89.8%", "try score “balanced”")
	if strings.Contains(screen, "underfit") {
		t.Error(screen)
	}
	contains(t, shown(t, rareOptions(t, "tune", "--n 200 --balanced")), "balanced accuracy by γ", "overfits")
	o := options(t, "--n 80")
	o.Pane = "tune"
	contains(t, shown(t, o), "underfits")
}
