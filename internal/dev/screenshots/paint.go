package main

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"unicode/utf8"

	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const cellWidth, cellHeight, baseline, border = 10, 20, 15, 10

// paint shows a screen as a dark terminal would.
func paint(screen string, columns, rows int) (*image.RGBA, error) {
	typeface, err := opentype.Parse(dejavusansmono.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 16.6, DPI: 72})
	if err != nil {
		return nil, err
	}
	terminal := vt.NewEmulator(columns, rows)
	if _, err := terminal.WriteString(strings.ReplaceAll(screen, "\n", "\r\n")); err != nil {
		return nil, err
	}
	var ink, paper color.Color = color.RGBA{R: 220, G: 220, B: 224, A: 255}, color.RGBA{R: 22, G: 22, B: 26, A: 255}
	picture := image.NewRGBA(image.Rect(-border, -border, columns*cellWidth+border, rows*cellHeight+border))
	fill := func(r image.Rectangle, c color.Color) {
		draw.Draw(picture, r, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(picture.Bounds(), paper)
	for at := range columns * rows {
		cell, corner := terminal.CellAt(at%columns, at/columns), image.Pt(at%columns*cellWidth, at/columns*cellHeight)
		fg, bg := cmp.Or(cell.Style.Fg, ink), cmp.Or(cell.Style.Bg, paper)
		if cell.Style.Attrs&uv.AttrReverse != 0 {
			fg, bg = bg, fg
		}
		fill(image.Rect(0, 0, cellWidth, cellHeight).Add(corner), bg)
		r, _ := utf8.DecodeRuneInString(cell.Content)
		shapes := blocks(r)
		for _, shape := range shapes {
			fill(shape.Add(corner), fg)
		}
		if shapes == nil {
			(&font.Drawer{Dst: picture, Src: image.NewUniform(fg), Face: face, Dot: fixed.P(corner.X, corner.Y+baseline)}).DrawString(cell.Content)
		}
	}
	return picture, nil
}

// blocks returns the shapes of the characters that terminals draw themselves, and not from the font.
func blocks(r rune) (shapes []image.Rectangle) {
	switch {
	case r == '▀':
		return []image.Rectangle{image.Rect(0, 0, cellWidth, cellHeight/2)}
	case r >= '▁' && r <= '█': // from one to eight eighths of the cell's height
		return []image.Rectangle{image.Rect(0, cellHeight*int('█'-r)/8, cellWidth, cellHeight)}
	case r>>8 != 0x28:
		return nil
	}
	// Braille numbers its dots down the left, down the right, then along the bottom.
	for bit, dot := range []image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if r>>bit&1 == 1 {
			shapes = append(shapes, image.Rect(1, 1, 4, 4).Add(dot.Mul(cellWidth/2)))
		}
	}
	return shapes
}
