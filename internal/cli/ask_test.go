package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// plants has no label's name, and a category that rivals the last column.
func plants(t *testing.T) string {
	table := "plant height,soil,slope\n"
	for i := range 24 {
		table += fmt.Sprintf("%d.%d,%s,%s\n", 5+i*7%11, i, []string{"clay", "loam", "sand"}[i%3], []string{"north", "south"}[i/4%2])
	}
	return fileWith(t, table)
}

func TestAScriptGetsEachChoiceAsAFlag(t *testing.T) {
	file := plants(t)
	for _, command := range []string{"fit", "tune", "show", "mmd"} {
		refuses(t, 2, []string{command, file}, "data.csv: which column", "\n  --label slope ", "\n  --label soil ")
	}
	refuses(t, 2, []string{"fit", file}, "--label 'plant height'")
}

func TestWorkThatNeedsNoLabelDoesNotAsk(t *testing.T) {
	file := plants(t)
	for _, args := range [][]string{{"components"}, {"spectrum"}, {"rank"}, {"fit", "--machine", "oneclass"}} {
		if a := ask(t, append(args, file)...); a.Features != 6 {
			t.Errorf("%v uses %d features", args, a.Features)
		}
	}
	succeed(t, "show", file, "--pane", "gram")
}

func TestAPersonAnswersAtTheKeyboard(t *testing.T) {
	file := plants(t)
	for _, c := range []struct {
		keys   string
		remote bool
		label  string
	}{{"\n", false, "slope"}, {"9\nx\n3\n", false, "soil"}, {"4\x7f3\r", true, "soil"}} {
		s := testSession("")
		s.keyboard, s.remote = strings.NewReader(c.keys), c.remote
		o := s.capture(t, "fit", "--json", "--", file)
		if o.status != 0 || *parse[answer](t, o.stdout).Label != c.label {
			t.Errorf("%q: %+v", c.keys, o)
		}
		mentions(t, o.stderr, " 1  --label slope", "kernellab fit --json --label "+c.label+" -- ")
	}
	s := testSession("")
	s.keyboard = strings.NewReader("")
	if o := s.capture(t, "fit", file); o.status == 0 || o.stdout != "" {
		t.Errorf("without an answer: %+v", o)
	}
}

func TestListsOfRowsCountTheFilesRecords(t *testing.T) {
	table := "id,a,b\nS1,,0\n,,\n"
	for i := range 30 {
		table += fmt.Sprintf("S%d,0.%d,0.%d\n", i+3, 11+i*7%31, 11+i*13%37)
	}
	file, model := fileWith(t, table+"\nS33,9,9\n"), scratch(t, "model.json")
	fit := parse[struct {
		Rows  []int    `json:"outlier_rows"`
		Lines []int    `json:"outlier_lines"`
		IDs   []string `json:"outlier_ids"`
	}](t, succeed(t, "fit", file, "--machine", "oneclass", "--nu", "0.2", "--missing", "drop", "--save", model, "--json").stdout)
	if at := slices.Index(fit.IDs, "S33"); at < 0 || fit.Rows[at] != 33 || fit.Lines[at] != 35 {
		t.Errorf("%+v", fit)
	}
	p := parse[struct {
		Labels []*string
		Lines  []int
		IDs    []string
	}](t, succeed(t, "predict", model, file, "--json").stdout)
	if len(p.Labels) != 33 || p.Labels[1] != nil || *p.Labels[32] != "-1" || p.Lines[32] != 35 || p.IDs[32] != "S33" {
		t.Errorf("%+v", p)
	}
}
