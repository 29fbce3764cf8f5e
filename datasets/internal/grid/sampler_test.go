package grid

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernellab/datasets/internal/cell"
)

func TestASampleOfLongTextsKeepsFewInAnyOrder(t *testing.T) {
	const rows, wanted = 1500, 100
	padding := strings.Repeat("x", 100_000)
	kept := func(number func(i int) int) (numbers []int) {
		c := Column{sampler: sampler{wanted: wanted}}
		for i := range rows {
			c.Add(cell.Cell{Form: cell.Word, Text: fmt.Sprint(number(i), padding)})
		}
		for _, i := range Where(rows, func(i int) bool { return !c.IsForgotten(i) }) {
			if numbers = append(numbers, number(i)); c.Text(i) != fmt.Sprint(number(i), padding) {
				t.Fatalf("row %d has lost its text", i)
			}
		}
		if c.Distinct() != rows {
			t.Errorf("%d texts can be told apart", c.Distinct())
		}
		return slices.Sorted(slices.Values(numbers))
	}
	forward, backward := kept(func(i int) int { return i }), kept(func(i int) int { return rows - 1 - i })
	if len(forward) < wanted || len(forward)*len(padding) > textBudget || !slices.Equal(forward, backward) {
		t.Errorf("kept %d texts, and %d in reverse", len(forward), len(backward))
	}
}
