package look

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Palette holds nil wherever the terminal's own colour, or none, is to be used.
type Palette struct {
	Roles   [roles]color.Color
	Classes []Shades
	Regions []color.Color // each class's Near and Beyond, as one scale
	// Dither says that Near is a grey, to be speckled with Beyond: the 256 colours have no very dark hues.
	Dither bool
	// Strong is for a heat map that stands alone, and Quiet for one under curves and points.
	Strong, Quiet        Ramps
	Dimmed               []color.Color // the rows of a heat map that are not lit
	Signs                []color.Color // like Quiet.Diverging, in hues that the first two classes do not have
	OnLow, OnHigh        color.Color   // text on the two ends of Strong.Rising
	AccentTint, GreyTint color.Color   // fills that belong to no class
	Plane                color.Color
	Sides                [2]Lit // a surface, on the two sides of a plane
}

// Lit is a surface's colours from dark to fully lit: bare, and seen through a plane.
type Lit struct {
	Bare, Veiled []color.Color
	Point        color.Color // shows on all of them
}

// Ramps are a heat map's colours. Rising runs from low to high, and Diverging from negative to positive.
type Ramps struct {
	Rising, Diverging []color.Color
}

// Shades are one class's colours.
type Shades struct {
	Ink, Faint   color.Color // its points and lines; the same at a distance
	Near, Beyond color.Color // its region inside and past the margin
}

// Class returns the shades of class or curve i.
func (p *Palette) Class(i int) Shades { return p.Classes[i%len(p.Classes)] }

// Region returns the place in Regions of a class's tint, inside or past its margin.
func (p *Palette) Region(class int, beyond bool) int {
	at := 2 * (class % len(p.Classes))
	if beyond {
		at++
	}
	return at
}

// hue is a class's colour after Okabe and Ito, and its shades picked by hand for 256 and 16 colours.
type hue struct {
	onDark, onLight   string
	dark256, light256 [4]uint8
	basic             uint8
}

func hues() []hue {
	return []hue{
		{"#56b4e9", "#0b72b5", [4]uint8{117, 74, 234, 24}, [4]uint8{25, 74, 195, 153}, 6},
		{"#e69f00", "#b86a00", [4]uint8{221, 178, 234, 94}, [4]uint8{130, 179, 230, 223}, 3},
		{"#2fc99a", "#00805c", [4]uint8{121, 72, 234, 22}, [4]uint8{29, 72, 194, 158}, 2},
		{"#e08fc0", "#b0458a", [4]uint8{218, 175, 234, 53}, [4]uint8{126, 175, 225, 218}, 5},
		{"#f0e442", "#7d7500", [4]uint8{229, 144, 234, 58}, [4]uint8{100, 143, 255, 187}, 7},
		{"#7f96ff", "#3848c8", [4]uint8{147, 104, 234, 18}, [4]uint8{56, 104, 189, 147}, 4},
		{"#f0783c", "#c04a10", [4]uint8{216, 173, 234, 52}, [4]uint8{166, 173, 224, 217}, 1},
		{"#b4b4b4", "#5a5a5a", [4]uint8{252, 246, 234, 239}, [4]uint8{240, 246, 254, 251}, 7},
	}
}

// Paper returns the background that the colours are chosen for.
func Paper(dark bool) color.Color {
	return lipgloss.LightDark(dark)(lipgloss.Color("#fafafa"), lipgloss.Color("#16161a"))
}

func newPalette(profile colorprofile.Profile, dark bool) Palette {
	if profile < colorprofile.ANSI {
		return Palette{Classes: []Shades{{}}}
	}
	complete, side := lipgloss.Complete(profile), lipgloss.LightDark(dark)
	pick := func(basic, light256, dark256 uint8, light, onDark string) color.Color {
		indexed, full := side(ansi.IndexedColor(light256), ansi.IndexedColor(dark256)), side(lipgloss.Color(light), lipgloss.Color(onDark))
		return complete(ansi.BasicColor(basic), indexed, full)
	}
	p := Palette{Dither: dark && profile == colorprofile.ANSI256}
	p.Roles[Muted] = pick(8, 242, 246, "#666673", "#8e8e9c")
	if profile == colorprofile.ANSI {
		p.Roles[Muted] = nil // bright black is unreadable in many schemes
	}
	p.Roles[Frame] = pick(8, 249, 239, "#b9b9c4", "#4a4a56")
	p.Roles[Accent] = pick(5, 92, 141, "#6d3fd6", "#a78bfa")
	p.Roles[Selected] = p.Roles[Accent]
	p.Roles[Good] = pick(2, 28, 78, "#0b7d4f", "#3ecf8e")
	p.Roles[Warn] = pick(3, 130, 179, "#9a6200", "#e5b454")
	p.Roles[Bad] = pick(1, 160, 210, "#d01f3c", "#ff6470")

	paper := Paper(dark)
	for _, h := range hues() {
		indexed, ink := h.light256, side(lipgloss.Color(h.onLight), lipgloss.Color(h.onDark))
		if dark {
			indexed = h.dark256
		}
		bright := lipgloss.Color(h.onDark)
		shade := func(i int, full color.Color) color.Color {
			return complete(ansi.BasicColor(h.basic), ansi.IndexedColor(indexed[i]), full)
		}
		p.Classes = append(p.Classes, Shades{
			Ink: shade(0, ink), Faint: shade(1, mix(paper, ink, 0.58)),
			Near: shade(2, mix(paper, bright, 0.11)), Beyond: shade(3, mix(paper, bright, 0.26)),
		})
	}
	for _, shades := range p.Classes {
		p.Regions = append(p.Regions, shades.Near, shades.Beyond)
	}
	p.OnLow, p.OnHigh = ansi.IndexedColor(231), ansi.IndexedColor(16)
	p.AccentTint = pick(5, 189, 60, "#ddd2f7", "#393158")
	p.GreyTint = pick(8, 253, 237, "#e0e0e5", "#33333c")
	p.Strong, p.Quiet = heatRamps(profile == colorprofile.TrueColor, dark)
	p.Dimmed = greyRamp(profile == colorprofile.TrueColor, dark)
	p.Signs = signRamp(profile == colorprofile.TrueColor, dark)
	p.Plane = pick(5, 189, 237, "#e2d9f8", "#2f2949")
	p.Sides = litSides(profile == colorprofile.TrueColor, dark)
	return p
}

// litSides are darker than their points on a dark background, and paler on a light one.
func litSides(trueColour, dark bool) [2]Lit {
	full := func(point, veil string, stops ...string) Lit {
		lit := Lit{Bare: blend(stops...), Point: lipgloss.Color(point)}
		for _, c := range lit.Bare {
			lit.Veiled = append(lit.Veiled, mix(c, lipgloss.Color(veil), 0.25))
		}
		return lit
	}
	switch {
	case trueColour && dark:
		return [2]Lit{
			full("#c4eaff", "#7a62d0", "#10304a", "#174a6e", "#206696", "#3590c8"),
			full("#ffe29a", "#7a62d0", "#33200a", "#63400a", "#94620a", "#c48818"),
		}
	case trueColour:
		return [2]Lit{
			full("#074a78", "#b49cf0", "#4f93c4", "#7db8e0", "#abd6f2", "#cce8fa"),
			full("#6e3c00", "#b49cf0", "#c48a36", "#e2ac58", "#f3cc88", "#fbe2ae"),
		}
	case dark:
		return [2]Lit{
			{indexedRamp(24, 24, 24, 24, 24, 24, 31, 31, 31, 38), indexedRamp(25, 25, 25, 25, 25, 25, 25, 32, 32, 39), ansi.IndexedColor(195)},
			{indexedRamp(94, 94, 94, 94, 94, 136, 136, 136, 178, 178), indexedRamp(95, 95, 95, 95, 95, 137, 137, 137, 179, 179),
				ansi.IndexedColor(230)},
		}
	}
	return [2]Lit{
		{indexedRamp(74, 74, 74, 117, 117, 153, 153), indexedRamp(68, 68, 111, 111, 111, 153, 153), ansi.IndexedColor(18)},
		{indexedRamp(136, 179, 179, 179, 222, 222, 223), indexedRamp(137, 180, 180, 180, 223, 223, 224), ansi.IndexedColor(52)},
	}
}

func heatRamps(trueColour, dark bool) (strong, quiet Ramps) {
	strong.Rising = indexedRamp(53, 54, 61, 25, 31, 30, 36, 35, 41, 77, 113, 149, 185, 226)
	if trueColour {
		strong.Rising = blend("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")
	}
	switch {
	case trueColour && dark:
		strong.Diverging = blend("#8fd3ff", "#2a6fa8", "#1c1c24", "#a8641c", "#ffd27a")
		quiet = Ramps{blend("#24103a", "#27365c", "#175a58", "#3a7038", "#857a18"), blend("#28679a", "#1f3f5c", "#1c1c24", "#563818", "#94601a")}
	case trueColour:
		strong.Diverging = blend("#084b83", "#56a4d9", "#f1f1f1", "#f0a050", "#a63a00")
		quiet = Ramps{blend("#b8a0cc", "#a6b6dc", "#96d0cb", "#b8e6b4", "#fcf4a4"), blend("#7db6e2", "#bcd9ee", "#f4f4f4", "#f7d6ae", "#eeac62")}
	case dark:
		strong.Diverging = indexedRamp(117, 74, 31, 24, 235, 94, 136, 178, 221)
		quiet = Ramps{indexedRamp(53, 60, 24, 23, 29, 64, 100), indexedRamp(25, 24, 237, 235, 237, 94, 130)}
	default:
		strong.Diverging = indexedRamp(25, 32, 74, 153, 255, 223, 215, 166, 130)
		quiet = Ramps{indexedRamp(182, 146, 153, 152, 151, 193, 229), indexedRamp(75, 117, 153, 195, 255, 230, 223, 222, 215)}
	}
	return strong, quiet
}

func signRamp(trueColour, dark bool) []color.Color {
	switch {
	case trueColour && dark:
		return blend("#8a3a6e", "#50283f", "#1c1c24", "#1b4634", "#1f7350")
	case trueColour:
		return blend("#e39ac8", "#f0cde2", "#f4f4f4", "#c2e6d0", "#7cc9a0")
	case dark:
		return indexedRamp(89, 53, 237, 235, 237, 22, 28)
	}
	return indexedRamp(212, 218, 225, 255, 194, 157, 114)
}

func greyRamp(trueColour, dark bool) []color.Color {
	switch {
	case trueColour && dark:
		return blend("#1e1e25", "#666674")
	case trueColour:
		return blend("#eeeef2", "#9c9caa")
	case dark:
		return indexedRamp(234, 236, 238, 240, 242)
	}
	return indexedRamp(255, 253, 251, 249, 247)
}

func mix(from, to color.Color, share float64) color.Color {
	r0, g0, b0, _ := from.RGBA()
	r1, g1, b1, _ := to.RGBA()
	part := func(a, b uint32) uint8 { return uint8((float64(a) + share*(float64(b)-float64(a))) / 257) }
	return color.RGBA{R: part(r0, r1), G: part(g0, g1), B: part(b0, b1), A: 255}
}

func blend(stops ...string) []color.Color {
	const between = 8
	ramp := []color.Color{lipgloss.Color(stops[0])}
	for i := range len(stops) - 1 {
		for step := 1.0; step <= between; step++ {
			ramp = append(ramp, mix(lipgloss.Color(stops[i]), lipgloss.Color(stops[i+1]), step/between))
		}
	}
	return ramp
}

func indexedRamp(indices ...uint8) []color.Color {
	ramp := make([]color.Color, len(indices))
	for i, index := range indices {
		ramp[i] = ansi.IndexedColor(index)
	}
	return ramp
}
