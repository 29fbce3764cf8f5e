package main

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"slices"
	"time"
)

// animation is a GIF in the making. To keep it small, a frame holds only the pixels that changed.
type animation struct {
	gif  gif.GIF
	last *image.RGBA
}

func (a *animation) add(picture *image.RGBA, shown time.Duration) {
	bounds := picture.Bounds()
	changed := map[color.RGBA][]image.Point{}
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if c := picture.RGBAAt(x, y); a.last == nil || c != a.last.RGBAAt(x, y) {
				changed[c] = append(changed[c], image.Pt(x, y).Sub(bounds.Min))
			}
		}
	}
	palette := commonest(changed)
	frame := image.NewPaletted(bounds.Sub(bounds.Min), append(color.Palette{color.Transparent}, palette...))
	for c, pixels := range changed {
		index := uint8(1 + palette.Index(c))
		for _, p := range pixels {
			frame.SetColorIndex(p.X, p.Y, index)
		}
	}
	a.gif.Image = append(a.gif.Image, frame)
	a.gif.Delay = append(a.gif.Delay, int(shown/(10*time.Millisecond)))
	a.gif.Disposal = append(a.gif.Disposal, gif.DisposalNone)
	a.last = picture
}

// commonest returns the most used colours, as many as a GIF's palette holds beside the transparent one.
func commonest(pixels map[color.RGBA][]image.Point) (palette color.Palette) {
	colours := slices.SortedFunc(maps.Keys(pixels), func(a, b color.RGBA) int {
		// Ties are broken by value, so that equal pictures give equal files.
		return cmp.Or(cmp.Compare(len(pixels[b]), len(pixels[a])), cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	for _, c := range colours[:min(len(colours), 255)] {
		palette = append(palette, c)
	}
	return palette
}

func (a *animation) encode() ([]byte, error) {
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &a.gif)
	return file.Bytes(), err
}
