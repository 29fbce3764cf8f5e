// Command screenshots redraws the pictures in docs/images from the lab's real screens.
// Run it from the root of the repository.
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
		{name: "boundary", flags: "--gamma 1.5 -C 10"},
		{"process", "--data gap --n 20 --machine gp --gamma 1 --lambda 0.03", tui.Options{Pane: "boundary", Settings: map[string]string{"draws": "posterior"}}},
		{name: "compare", flags: "--data rings --gamma 0.5 -C 10"},
		{name: "rank", flags: "--gamma 0.5"},
		{"spectrum", "--data rings --n 200 --kernel sigmoid", tui.Options{Settings: map[string]string{"overlay": "contrast"}}},
		{name: "gram", flags: "--data iris"},
		{"features", "--kernel poly --degree 3", tui.Options{Settings: map[string]string{"dim": "3"}}},
		{"lift", "--data rings --kernel poly -C 10", tui.Options{Settings: map[string]string{"lift": "radius"}}},
		{name: "tune", flags: "--n 200 --noise 0.3"},
		{name: "cost", flags: "--noise 0.3 --gamma 1"},
		{name: "score", flags: "--noise 0.45"},
		{name: "lesson", options: tui.Options{Lesson: "line.support"}},
	}
}

func main() {
	for _, s := range shots() {
		if names := os.Args[1:]; len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		if err := s.take(filepath.Join("docs", "images")); err != nil {
			log.Fatalf("%s: %v", s.name, err)
		}
	}
}

func (s shot) take(dir string) (err error) {
	o, size := s.options, tui.Size{Width: 120, Height: 36}
	if o.Lesson == "" {
		o.Pane = cmp.Or(o.Pane, s.name)
		if o.Experiment, err = experiment.Default().With(strings.Fields(s.flags)...); err != nil {
			return err
		}
	}
	screen, err := tui.Show(context.Background(), o, size, colorprofile.TrueColor)
	if err != nil {
		return err
	}
	picture, err := paint(screen, size.Width, size.Height)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, s.name+".png"), file.Bytes(), 0o644)
}
