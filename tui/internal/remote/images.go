package remote

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/iterm2"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"
)

const (
	// imageQuery asks for the terminal's name, its cell's and its window's size in pixels, and its abilities.
	// Every terminal answers the last question, and answers come in order, so that one ends the wait.
	imageQuery = ansi.RequestNameVersion + "\x1b[16t\x1b[14t" + ansi.RequestPrimaryDeviceAttributes
	// deleteImages is for kitty, whose images stay when the text under them changes.
	deleteImages = "\x1b_Ga=d,d=A,q=2\x1b\\"
)

// Answers collects what a terminal says about images. Bubble Tea asks only through its own renderer.
type Answers struct {
	name         string
	cell, window image.Point
}

// Hear takes in any message, and reports how a terminal of so many cells draws images once it has answered in full.
func (a *Answers) Hear(msg tea.Msg, cells image.Point) (support tea.ImageSupportMsg, complete bool) {
	switch msg := msg.(type) {
	case tea.TerminalVersionMsg:
		a.name = strings.ToLower(msg.Name)
	case uv.CellSizeEvent:
		a.cell = image.Pt(msg.Width, msg.Height)
	case uv.PixelSizeEvent:
		a.window = image.Pt(msg.Width, msg.Height)
	case uv.PrimaryDeviceAttributesEvent:
		const hasSixel = 4
		named := func(names ...string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(a.name, name) })
		}
		support.CellWidth, support.CellHeight = cmp.Or(a.cell.X, a.window.X/cells.X, 10), cmp.Or(a.cell.Y, a.window.Y/cells.Y, 20)
		switch {
		case named("kitty", "ghostty"):
			support.Protocol = tea.ImageProtocolKitty
		case named("iterm", "wezterm", "mintty"):
			support.Protocol = tea.ImageProtocolITerm2
		case slices.Contains(msg, hasSixel) && !named("tmux"): // tmux says so whatever the terminal around it can do
			support.Protocol = tea.ImageProtocolSixel
		default:
			support.Protocol = tea.ImageProtocolHalfBlocks
		}
		return support, true
	}
	return support, false
}

// encoded is an image as the bytes that draw it at the cursor. It keeps none of its pixels.
type encoded struct {
	image.Rectangle
	sequence string
	kitty    bool
}

// Encode returns an image in the only form that a Screen shows. That takes a while, so it is work for a job.
func Encode(img image.Image, cells image.Point, protocol tea.ImageProtocol) (image.Image, error) {
	var out bytes.Buffer
	var err error
	result := &encoded{Rectangle: img.Bounds(), kitty: protocol == tea.ImageProtocolKitty}
	switch protocol {
	case tea.ImageProtocolKitty:
		err = kitty.EncodeGraphics(&out, img, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, Chunk: true, Quiet: 2,
			Columns: cells.X, Rows: cells.Y, DoNotMoveCursor: true,
		})
		result.sequence = out.String()
	case tea.ImageProtocolITerm2:
		err = png.Encode(&out, img)
		result.sequence = ansi.ITerm2(iterm2.File{
			Width: iterm2.Cells(cells.X), Height: iterm2.Cells(cells.Y), Inline: true, IgnoreAspectRatio: true, DoNotMoveCursor: true,
			Size: int64(out.Len()), Content: base64.StdEncoding.AppendEncode(nil, out.Bytes()),
		})
	default:
		err = new(sixel.Encoder).Encode(&out, img)
		result.sequence = ansi.SixelGraphics(0, 1, 0, out.Bytes())
	}
	return result, err
}

// placed is an image on the screen.
type placed struct {
	*encoded
	area image.Rectangle
}

func place(images []tea.Image, size image.Point) (all []placed) {
	for _, im := range images {
		// A sixel image in the last row would scroll the screen.
		if e, ok := im.Image.(*encoded); ok && im.Y+im.Height < size.Y {
			all = append(all, placed{e, image.Rect(im.X, im.Y, im.X+im.Width, im.Y+im.Height)})
		}
	}
	return all
}

// covered stands for a cell under an image. It differs from any text, so text is written again when the image goes.
const covered = -1

func cover(cells []cell, y int, images []placed) {
	for _, im := range images {
		for x := im.area.Min.X; x < min(im.area.Max.X, len(cells)) && y >= im.area.Min.Y && y < im.area.Max.Y; x++ {
			cells[x] = cell{glyph: covered}
		}
	}
}

func appendDeletion(out []byte, images []placed) []byte {
	if len(images) > 0 && images[0].kitty {
		return append(out, deleteImages...)
	}
	return out
}
