// Command screenshots redraws the pictures in docs/images from the lab's real screens.
// Run it from the root of the repository. Arguments such as "lift" or "tour" choose some of them.
package main

import (
	"bytes"
	"cmp"
	"context"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"kernellab/internal/experiment"
	"kernellab/tui"
)

type shot struct {
	name, flags string
	options     tui.Options
}

func shots() []shot {
	return []shot{
		{name: "linked", flags: "--n 160 --gamma 1.5 -C 10"},
		{name: "boundary", flags: "--gamma 1.5 -C 10"},
		{"process", "--data gap --n 20 --machine gp --gamma 1 --lambda 0.03",
			tui.Options{Pane: "boundary", Settings: map[string]string{"draws": "posterior"}}},
		{name: "compare", flags: "--data rings --gamma 0.5 -C 10"},
		{name: "rank", flags: "--gamma 0.5"},
		{"spectrum", "--data rings --n 200 --kernel sigmoid", tui.Options{Settings: map[string]string{"overlay": "contrast"}}},
		{name: "gram", flags: "--data iris"},
		{name: "features", flags: "--kernel poly --degree 3"},
		{"lift", "--data rings --kernel poly -C 10", tui.Options{Settings: map[string]string{"lift": "radius"}}},
		{name: "tune", flags: "--n 200 --noise 0.3"},
		{name: "cost", flags: "--noise 0.3 --gamma 1"},
		{name: "score", flags: "--noise 0.45"},
		{name: "dual", flags: "--data separable --n 12 --kernel linear"},
		{name: "components", flags: "--data rings --gamma 0.5"},
		{name: "mmd", flags: "--data rings"},
		{name: "approximate", flags: "--n 1000 --gamma 2"},
		{"texts", "--data promoters --kernel kmer(k=4)", tui.Options{Pane: "gram", Settings: map[string]string{"pair": "1,5"}}},
		{name: "lesson", options: tui.Options{Lesson: "line.support"}},
	}
}

func main() {
	write("tour.gif", recordTour)
	write("roc.png", exportROC)
	for _, s := range shots() {
		write(s.name+".png", s.take)
	}
}

// write draws a picture into its file, unless the command line names only others.
func write(name string, draw func() ([]byte, error)) {
	if wanted := os.Args[1:]; len(wanted) > 0 && !slices.Contains(wanted, strings.TrimSuffix(name, filepath.Ext(name))) {
		return
	}
	file, err := draw()
	if err == nil {
		err = os.WriteFile(filepath.Join("docs", "images", name), file, 0o644)
	}
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
}

func (s shot) take() (_ []byte, err error) {
	o, size := s.options, tui.Size{Width: 120, Height: 36}
	if o.Lesson == "" {
		o.Pane, o.State.Unfolded = cmp.Or(o.Pane, s.name), s.name != "boundary" // that one is the first screen
		if o.Experiment, err = experiment.Default().With(strings.Fields(s.flags)...); err != nil {
			return nil, err
		}
	}
	screen, err := tui.Show(context.Background(), o, size, colorprofile.TrueColor)
	if err != nil {
		return nil, err
	}
	picture, err := paint(screen, size.Width, size.Height)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture)
	return file.Bytes(), err
}

// exportROC draws the figure of docs/scores.md.
func exportROC() ([]byte, error) {
	table, err := filepath.Abs(filepath.Join("testdata", "reference", "rare.csv")) // a caption then has only its name
	if err != nil {
		return nil, err
	}
	e, err := experiment.Default().With(table, "--balanced", "--gamma", "0.1", "-C", "0.1")
	if err != nil {
		return nil, err
	}
	return tui.Export(context.Background(), tui.Options{Experiment: e, Pane: "score"}, "roc.png")
}
