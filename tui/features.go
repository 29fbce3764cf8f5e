package tui

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// featuresPane writes a polynomial kernel's map out, and checks it against the kernel.
type featuresPane struct{}

func (featuresPane) name() string { return "features" }

func (featuresPane) settings(scene) []setting {
	return []setting{{
		name: "dim", label: "dimension", options: strings.Fields("data 1 2 3 5 10 20 50 100 200 500 1000"), parse: wholeBetween(1, 1000),
		help: "The current data, or normal points with this many coordinates. Maps are built up to 250,000 terms.",
	}}
}

func (featuresPane) bindings() []binding {
	return []binding{on("z", "all terms", "every term of the map", func(l *lab) {
		if r, ok := l.slot().result.(featuresResult); ok && r.Map != nil {
			terms := r.terms(5000)
			l.sheet = &sheet{title: "The " + plural(r.Map.Len(), "coordinate") + " of φ(x)", lines: func(l *lab, w int) []string { return l.theme.Flow(terms, " ", w) }}
		}
	}).only(func(l *lab) bool {
		r, ok := l.slot().result.(featuresResult)
		return ok && r.Map != nil
	})}
}

type featuresRequest struct {
	source experiment.Source
	kernel string
}

type featuresResult struct {
	answer
	*experiment.Features
}

func (featuresPane) request(s scene) request {
	if dim := int(s.number("dim")); dim > 0 {
		return featuresRequest{experiment.Normal(100, dim, s.exp.Seed), s.exp.Kernel}
	}
	return featuresRequest{s.exp.Source, s.exp.Kernel}
}

func (r featuresRequest) run(ctx context.Context, b *experiment.Bench, _ func(result)) (result, error) {
	f, err := b.Features(ctx, r.source, r.kernel)
	return featuresResult{Features: f}, err
}

func (featuresPane) draw(s scene, latest result) picture {
	r, t, w := latest.(featuresResult), s.theme, s.area.X
	p := picture{title: "Feature map of " + nickname(r.Kernel) + " at D = " + count(r.Dim), table: r.table}
	sizes := dimensionTable(t, w)
	if r.Map == nil {
		p.above, p.note = r.unbuilt(s, &p), "Whatever the size of the map, the kernel costs D products a pair. That is the trick."
		p.charts = []figure.Chart{growthChart()}
		if s.area.Y-len(p.above) >= len(sizes) {
			p.below = sizes
		}
		if s.area.Y-len(p.above)-len(p.below) < 7 && !s.paper {
			p.charts = nil
		}
		return p
	}

	terms, rows := t.Flow(append([]string{"φ(x) ="}, r.terms(200)...), " ", w), min(max(s.area.Y/6, 2), 6)
	if len(terms) > rows {
		more := t.Paint(look.Muted, " … z: all "+count(r.Map.Len()))
		terms = append(terms[:rows-1], t.Clip(terms[rows-1], w-look.Width(more))+more)
	}
	p.above = terms
	p.below = t.Flow([]string{
		s.inline("coordinates", count(r.Map.Len())), s.inline("largest |k − ⟨φ, φ⟩|", brief(r.MaxError)),
		s.inline("time by k", duration(r.KernelTime)), s.inline("by φ", duration(r.MapTime)),
	}, "   ", w)
	if s.area.Y-len(p.above)-len(p.below)-len(sizes) >= 6 {
		p.below = append(p.below, sizes...)
	}
	low, high := slices.Min(r.ByKernel), slices.Max(r.ByKernel)
	axis := figure.Axis{Min: low - 0.04*(high-low), Max: high + 0.04*(high-low)}
	chart := figure.Chart{X: axis, Y: axis, Series: []figure.Series{
		{X: []float64{axis.Min, axis.Max}, Y: []float64{axis.Min, axis.Max}, Ink: figure.Muted, Line: figure.Dotted},
		{X: r.ByKernel, Y: r.ByMap, Mark: figure.Point},
	}}
	chart.X.Label, chart.Y.Label = "k", "φ·φ"
	if s.paper {
		chart.X.Label, chart.Y.Label = "k(x, z)", "⟨φ(x), φ(z)⟩"
	}
	p.charts = []figure.Chart{chart}
	p.note = fmt.Sprintf("On %d × %d pairs, k(x, z) and the inner product of the two %s-long maps differ by at most %s. The map took %s× as long.",
		r.Rows, r.Columns, count(r.Map.Len()), brief(r.MaxError), strconv.FormatFloat(float64(r.MapTime)/float64(r.KernelTime), 'f', 1, 64))
	return p
}

func (r featuresResult) unbuilt(s scene, p *picture) []string {
	t := s.theme
	if r.Dimension.Finite != nil {
		text := fmt.Sprintf("This map has %s coordinates: too many to build, as the limit is 250,000. Lower the degree or the dimension to see it.", grouped(r.Dimension.String()))
		return append(t.Wrap(look.Plain, text, s.area.X), "")
	}
	p.fix = &inapplicable{nickname(r.Kernel) + " is not a polynomial in x·z with non-negative weights, so no map can be written out.", "switch to a quadratic kernel", []string{"--kernel", "poly(degree=2)"}}
	if r.Dimension.Infinite {
		p.fix.reason = nickname(r.Kernel) + " has infinitely many features, so its map cannot be written out."
	}
	return append(t.Wrap(look.Plain, p.fix.reason, s.area.X), t.Paint(look.Accent, "Press f to "+p.fix.offer+"."), "")
}

// terms writes out the first coordinates, with commas between.
func (r featuresResult) terms(most int) []string {
	terms := make([]string, min(r.Map.Len(), most))
	for i := range terms {
		if terms[i] = monomial(r.Map.Term(i)); i < r.Map.Len()-1 {
			terms[i] += ","
		}
	}
	if len(terms) < r.Map.Len() {
		terms = append(terms, "…")
	}
	return terms
}

func monomial(weight float64, factors []int) string {
	small := func(n int, digits string) string {
		return strings.Map(func(r rune) rune { return []rune(digits)[r-'0'] }, strconv.Itoa(n))
	}
	text, square := "", math.Round(weight*weight)
	for len(factors) > 0 {
		power := 1
		for power < len(factors) && factors[power] == factors[0] {
			power++
		}
		if text += "x" + small(factors[0]+1, "₀₁₂₃₄₅₆₇₈₉"); power > 1 {
			text += small(power, "⁰¹²³⁴⁵⁶⁷⁸⁹")
		}
		factors = factors[power:]
	}
	factor := brief(weight)
	if math.Abs(weight*weight/square-1) < 1e-12 && square < 1e6 && weight != math.Round(weight) {
		factor = "√" + exact(square)
	}
	if text == "" || factor != "1" {
		text = strings.TrimSuffix(factor+"·"+text, "·")
	}
	return text
}

func tableDegrees() []int { return []int{2, 3, 5, 8} }

func dimensionTable(t *look.Theme, w int) []string {
	degrees := tableDegrees()
	if w < 76 {
		degrees = degrees[:3]
	}
	rows := [][]string{{"D"}}
	for _, degree := range degrees {
		rows[0] = append(rows[0], fmt.Sprint("size at p = ", degree)[min(len(rows[0])-1, 1)*8:])
	}
	for _, sizes := range experiment.DimensionTable(degrees) {
		row := []string{count(sizes.Dim)}
		for _, size := range sizes.Sizes {
			row = append(row, grouped(size.String()))
		}
		rows = append(rows, row)
	}
	return t.Table(rows, 0, w)
}

func growthChart() figure.Chart {
	chart := figure.Chart{X: figure.Axis{Label: "D", Min: 1.8, Max: 3000, Log: true}, Y: figure.Axis{Label: "size", Min: 1, Max: 1e21, Log: true}}
	table := experiment.DimensionTable(tableDegrees())
	for i, degree := range append([]int{0}, tableDegrees()...) {
		line := figure.Series{Ink: figure.Ink(i), Line: figure.Solid, Mark: figure.Point, EndLabel: fmt.Sprint("p = ", degree)}
		for _, row := range table {
			size := float64(row.Dim)
			if degree == 0 {
				line.EndLabel = "k: D"
			} else {
				size, _ = row.Sizes[i-1].Finite.Float64()
			}
			line.X, line.Y = append(line.X, float64(row.Dim)), append(line.Y, size)
		}
		chart.Series = append(chart.Series, line)
	}
	return chart
}

func (r featuresResult) table() figure.Table {
	if r.Map == nil {
		t := figure.Table{Header: []string{"dimension", "degree", "coordinates"}}
		for _, row := range experiment.DimensionTable(tableDegrees()) {
			for i, degree := range tableDegrees() {
				t.Rows = append(t.Rows, []figure.Cell{figure.Number(row.Dim), figure.Number(degree), figure.Text(row.Sizes[i].String())})
			}
		}
		return t
	}
	t := figure.Table{Header: []string{"x", "z", "kernel", "inner_product_of_maps"}}
	for i, k := range r.ByKernel {
		t.Rows = append(t.Rows, []figure.Cell{figure.Number(i/r.Columns + 1), figure.Number(i%r.Columns + 1), figure.Number(k), figure.Number(r.ByMap[i])})
	}
	return t
}
