package figure

import (
	"math"
	"math/rand/v2"
)

const formulaSigns = "γ α φ ‖ − ² ₁ ⟨ ⟩ √ ε λ ∞ ≥ ≤ · × … ⁻⁴ ᵀ ᵢ Σ σ →"

func regionsOf(w, h int, x, y Axis, classify func(x, y float64) (class uint8, beyond bool)) *Regions {
	r := &Regions{W: w, H: h}
	for i := range w * h {
		class, beyond := classify(x.Min+(x.Max-x.Min)*(float64(i%w)+0.5)/float64(w), y.Max-(y.Max-y.Min)*(float64(i/w)+0.5)/float64(h))
		r.Class, r.Beyond = append(r.Class, class), append(r.Beyond, beyond)
	}
	return r
}

func ringsChart() Chart {
	c := Chart{Title: "rbf(γ = 0.5)", X: Axis{Label: "x₁", Min: -5, Max: 5}, Y: Axis{Label: "x₂", Min: -4, Max: 4}, Equal: true}
	c.Regions = regionsOf(150, 120, c.X, c.Y, func(x, y float64) (uint8, bool) {
		f := (math.Hypot(x, y) - 2) / 0.6
		if f > 0 {
			return 1, f >= 1
		}
		return 0, f <= -1
	})
	random := rand.New(rand.NewPCG(1, 2))
	for class, name := range []string{"inner", "outer"} {
		s := Series{Name: name, Ink: Ink(class), Mark: Point}
		for range 60 {
			r, angle := float64(1+2*class)+0.2*random.NormFloat64(), 2*math.Pi*random.Float64()
			s.X, s.Y = append(s.X, r*math.Cos(angle)), append(s.Y, r*math.Sin(angle))
		}
		c.Series = append(c.Series, s)
	}
	c.Series = append(c.Series,
		Series{Name: "support vector", X: []float64{1.4, 0}, Y: []float64{0, -1.4}, Mark: Support},
		Series{Name: "mistake", X: []float64{2.2}, Y: []float64{0.5}, Ink: Bad, Mark: Mistake})
	return c
}

func sectorsChart() Chart {
	c := Chart{Title: "Five classes", X: Axis{Label: "first", Min: -3, Max: 3}, Y: Axis{Label: "second", Min: -2, Max: 2}, Equal: true}
	c.Regions = regionsOf(120, 80, c.X, c.Y, func(x, y float64) (uint8, bool) {
		sector := 2.5 * (1 + math.Atan2(y, x)/math.Pi)
		return uint8(sector), (0.5-math.Abs(math.Mod(sector, 1)-0.5))*math.Hypot(x, y) > 0.2
	})
	for k := range 9 {
		c.Series = append(c.Series, Series{Name: "class " + string(rune('a'+k)), X: []float64{float64(k)/2 - 2},
			Y: []float64{1}, Ink: Ink(k), Mark: Point})
	}
	return c
}

func spectrumChart() Chart {
	c := Chart{Title: "Eigenvalues", X: Axis{Label: "index", Min: 0, Max: 60}, Y: Axis{Label: "|λ|", Min: 1e-16, Max: 1e3, Log: true}}
	for k, name := range []string{"γ = 0.1", "γ = 0.11", "γ = 0.5", "γ = 1", "γ = 5"} {
		s := Series{Name: "rbf, " + name, EndLabel: name, Ink: Ink(k), Line: Solid, Mark: Point}
		for i := 0.0; i <= 60; i += 3 {
			s.X, s.Y = append(s.X, i), append(s.Y, 100*math.Exp(-i*[]float64{0.62, 0.61, 0.4, 0.3, 0.1}[k]))
		}
		c.Series = append(c.Series, s)
	}
	c.Series = append(c.Series,
		Series{Name: "tolerance N·ε·λ₁", X: []float64{-10, 100}, Y: []float64{1e-12, 1e-12}, Ink: Muted, Line: Dotted},
		Series{Name: "negative", X: []float64{10, 20}, Y: []float64{1e-14, 1e-15}, Ink: Bad, Mark: Down})
	return c
}

func heatChart(low float64) Chart {
	h := &Heat{W: 12, H: 12, Min: low, Max: 1, Label: "k(x, z) = ⟨φ(x), φ(z)⟩"}
	for i := range h.W * h.H {
		h.Values = append(h.Values, low+(1-low)*math.Exp(-math.Pow(float64(i%12-i/12), 2)/12))
	}
	h.Values[5] = math.NaN()
	return Chart{
		Title: "Gram matrix", X: Axis{Label: "γ", Min: 0.001, Max: 100, Log: true}, Y: Axis{Label: "C", Min: 0.1, Max: 10, Log: true}, Heat: h,
		Series: []Series{
			{Name: "best", X: []float64{0.5}, Y: []float64{2}, Ink: Plain, Mark: Star},
			{Name: "current", X: []float64{0.01}, Y: []float64{0.3}, Ink: Accent, Mark: Cursor},
		},
	}
}

func sampleFigure(charts ...Chart) Figure {
	return Figure{
		Title: "Two rings under k(x, z) = exp(−γ‖x − z‖²)",
		Caption: "kernellab --data rings --kernel 'rbf(gamma=0.5)' -C 10\nThe boundary is curved in the input space and flat in " +
			"the feature space, where the support vectors alone hold it in place. " + formulaSigns,
		Charts: charts,
	}
}
