package sidebar

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"kernellab/tui/internal/look"
)

func TestALongListScrollsOnlyWhenTheCursorWouldLeaveIt(t *testing.T) {
	first, theme := 0, look.New(colorprofile.NoTTY, true, true)
	var places []int
	for _, cursor := range []int{0, 3, 4, 5, 4, 2, 1, 0} {
		c := column{controls: []section{{title: "T"}},
			figures: section{title: "F", rows: []row{{text: "light"}, {text: "heavy", weight: needed}}}}
		for i := range 9 {
			c.controls[0].rows = append(c.controls[0].rows, row{text: fmt.Sprint("c", i), focused: i == cursor})
		}
		lines := c.draw(theme, image.Pt(12, 8), &first)
		places = append(places, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, fmt.Sprint("c", cursor)) }))
		if len(lines) != 8 || !strings.Contains(lines[6], "heavy") {
			t.Fatalf("got\n%s", strings.Join(lines, "\n"))
		}
	}
	if want := []int{1, 4, 4, 4, 3, 1, 1, 1}; !slices.Equal(places, want) {
		t.Errorf("the cursor was in the rows %v, want %v", places, want)
	}
}
