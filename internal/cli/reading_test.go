package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAdviceOnReadingCanBeFollowed(t *testing.T) {
	refuses(t, 2, []string{"fit", awkward + "na-class.csv"}, "--na ''")
	if a := ask(t, "fit", awkward+"na-class.csv", "--na", ""); !slices.Equal(a.Classes, []string{"AS", "EU", "NA"}) {
		t.Errorf("with no words for missing, the classes are %v", a.Classes)
	}
	mentions(t, ask(t, "fit", awkward+"label-copy.csv").warnings(), "--exclude today")
	if a := ask(t, "fit", awkward+"label-copy.csv", "--exclude", "today"); a.Features != 2 || strings.Contains(a.warnings(), "today") {
		t.Errorf("without the leak: %d features, and %s", a.Features, a.warnings())
	}
	refuses(t, 1, []string{"fit", awkward + "label-copy.csv", "--features=-today"}, "--exclude today")
}

func TestTheClassNAIsNotARowWithoutAPrediction(t *testing.T) {
	model := scratch(t, "model.json")
	succeed(t, "fit", awkward+"na-class.csv", "--na", "", "--missing", "drop", "--save", model)
	if got := succeed(t, "predict", model, fileWith(t, "height,width\n0,0\n,1\n")).stdout; got != "NA\n\n" {
		t.Errorf("predict printed %q", got)
	}
}

func TestGroupsKeepAScoreHonest(t *testing.T) {
	// Each speaker has one place and one class, and neighbours differ: only a speaker's own rows give the class away.
	table := "speaker,pitch,class\n"
	for i := range 60 {
		table += fmt.Sprintf("s%d,%d.%02d,%d\n", i/6, i/6, i%6, i/6%2)
	}
	args := []string{"fit", fileWith(t, table), "--gamma", "30"}
	if leaky := *ask(t, append(args, "--group", "none")...).CV; leaky != 1 {
		t.Errorf("without groups the score is %v", leaky)
	}
	if honest := *ask(t, args...).CV; honest > 0.5 {
		t.Errorf("with groups the score is %v", honest)
	}
}
