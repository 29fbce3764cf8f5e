package tui

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"kernellab/models"
)

// withRows returns options on a table in which only size decides the class.
func withRows(t *testing.T, rows int, flags string) (Options, *folder) {
	random, text := rand.New(rand.NewPCG(1, 1)), "id,noise,size,colour,class\n"
	for i := range rows {
		size := random.NormFloat64()
		text += fmt.Sprintf("R%d,%.3f,%.3f,%c,%v\n", i+1, random.NormFloat64(), size+math.Copysign(0.5, size), 'a'+random.IntN(3), size > 0)
	}
	o := options(t, "rows.csv "+flags)
	own := o.Workspace.Folder.(*folder)
	own.files["rows.csv"] = &fstest.MapFile{Data: []byte(text)}
	return o, own
}

func TestThePaneAndTheProbeNameTheColumnThatDecides(t *testing.T) {
	o, _ := withRows(t, 80, "")
	o.Pane = "explain"
	term := start(t, o, 80, 24)
	contains(t, term.press("esc"), "What clearly matters: size.", "→ size")
	if next := term.press("."); strings.Contains(next, "→ size") {
		t.Errorf("the feature stayed:\n%s", next)
	}
	if probed := term.press("1 p ."); !regexp.MustCompile(`line \d+ \(R\d+\)  size -?[\d.]+ [+−]\d`).MatchString(probed) {
		t.Errorf("the probe should lead with the row's ID and its size:\n%s", probed)
	}
}

func TestTheLabSavesAModelOfEveryRow(t *testing.T) {
	o, own := withRows(t, SampleRows+100, "--n 50 --kernel linear")
	contains(t, start(t, o, 80, 24).press("S enter"), "Wrote model.json")
	m, err := models.Read(bytes.NewReader(own.files["model.json"].Data))
	if err != nil || m.Training().Rows != SampleRows+100 {
		t.Fatal(m, err)
	}
}
