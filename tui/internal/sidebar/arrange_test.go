package sidebar

import "testing"

func TestAFormulaThatLosesALineBecomesItsSummary(t *testing.T) {
	line := func(text string) row { return row{text: text, weight: useful, summary: "k = a…"} }
	sections := []section{{rows: []row{{text: "kernel", weight: pinned, focused: true}, line("k = a"), line("+ b"), line("+ c")}}}
	dropRow(sections)
	if rows := sections[0].rows; len(rows) != 2 || rows[1].text != "k = a…" {
		t.Errorf("got %v", rows)
	}
}
