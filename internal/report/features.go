package report

import (
	"fmt"
	"strconv"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// aboutFeatures starts the account of a feature map, with no figures yet.
func aboutFeatures(source experiment.Source, d *analysis.Data, k engine.Kernel, dimension string) *Report {
	r := about(source, d)
	r.addKernel(k)
	Set(r, "dimension", dimension)
	r.setNull("no_map", "max_error", "relative_error", "kernel_seconds", "map_seconds")
	for _, name := range []string{"terms", "dimension_table", "pieces"} {
		setList[string](r, name, nil)
	}
	return r
}

// Approximation is the account of explicit features that stand for k.
func Approximation(e experiment.Experiment, d *analysis.Data, k engine.Kernel, measured analysis.ApproxError) *Report {
	r := aboutFeatures(e.Source, d, k, strconv.Itoa(measured.Size))
	r.setNumber("max_error", measured.Largest)
	r.setNumber("relative_error", measured.Relative)
	Set(r, "approx", e.Approx.Method)
	Set(r, "approx_size", measured.Size)
	Set(r, "error_rows", measured.Rows)
	r.Say("Approximation", "%s", e.Approx.Method.Count(measured.Size))
	r.Say("Relative error", "%.3g, which is ‖K − ΦΦᵀ‖ / ‖K‖ on %s", measured.Relative, format.Plural(measured.Rows, "point"))
	r.Say("Largest error", "%.3g between k(x, z) and ⟨φ(x), φ(z)⟩", measured.Largest)
	return r
}

// Features is the account of a kernel's own feature map.
func Features(source experiment.Source, d *analysis.Data, f *analysis.Features) *Report {
	r := aboutFeatures(source, d, f.Kernel, f.Dimension.String())
	if f.Dim > 0 {
		r.Say("Dimension", "%s, for D = %d", f.Dimension, f.Dim)
	} else {
		r.Say("Dimension", "%s", f.Dimension)
	}
	if f.NoMap == nil {
		r.addMap(d, f)
	} else {
		Set(r, "no_map", f.NoMap.Error())
		r.Say("", "%w", f.NoMap)
	}
	if f.Dimension.Infinite && f.Dim > 0 {
		r.Say("", "%s gives a few features that come close", advice.Setting{Name: "approx", Value: string(engine.Nystrom)})
	}
	r.addPieces(f.Texts)
	if table := r.setDimensions(); f.Dim > 0 {
		r.Table("Coordinates in the map of (x·z + 1)^p, while k takes only D products", table)
	}
	return r
}

func (r *Report) addMap(d *analysis.Data, f *analysis.Features) {
	const shown, listed = 30, 10_000 // a name may be long, and a map has up to 250,000 terms
	r.setNumber("max_error", f.MaxError)
	r.setNumber("relative_error", f.RelativeError)
	r.setNumber("kernel_seconds", f.KernelTime.Seconds())
	r.setNumber("map_seconds", f.MapTime.Seconds())
	r.Say("Largest error", "%.3g between k(x, z) and ⟨φ(x), φ(z)⟩, over %d × %d pairs (%.3g of the largest k)",
		f.MaxError, f.Rows, f.Columns, f.RelativeError)
	r.Say("Time", "%s by the kernel, %s by the map", format.Duration(f.KernelTime), format.Duration(f.MapTime))
	r.Gap()
	r.Print("Coordinates of φ(x)")
	var terms []string
	for i := range min(f.Map.Len(), listed) {
		weight, factors := f.Map.Term(i)
		terms = append(terms, format.NamedMonomial(weight, factors, d.Train.FeatureName))
		if i < shown {
			r.Print(fmt.Sprintf("  %2d  %s", i+1, terms[i]))
		}
	}
	if more := f.Map.Len() - shown; more > 0 {
		r.Print(fmt.Sprintf("  and %d more", more))
	}
	setList(r, "terms", terms)
}

// setDimensions gives the size of a polynomial kernel's map in several input dimensions.
func (r *Report) setDimensions() Table {
	type row struct {
		Dim        int      `json:"dim"`
		Degrees    []int    `json:"degrees"`
		Dimensions []string `json:"dimensions"`
	}
	var rows []row
	degrees, table := []int{2, 3, 5}, Table{Rows: [][]string{{"D"}}}
	for _, degree := range degrees {
		table.Rows[0] = append(table.Rows[0], fmt.Sprint("p = ", degree))
	}
	for _, sizes := range analysis.DimensionTable(degrees) {
		cells := []string{strconv.Itoa(sizes.Dim)}
		for _, size := range sizes.Sizes {
			cells = append(cells, size.String())
		}
		rows, table.Rows = append(rows, row{sizes.Dim, degrees, cells[1:]}), append(table.Rows, cells)
	}
	Set(r, "dimension_table", rows)
	return table
}

// addPieces stands in for the map of texts.
func (r *Report) addPieces(spaces []engine.TextSpace) {
	type counts struct {
		Kernel   string `json:"kernel"`
		Alphabet int    `json:"alphabet"`
		Possible string `json:"possible"`
		Used     int    `json:"used"`
		PerText  Number `json:"per_text"`
	}
	var pieces []counts
	rows := [][]string{{"kernel", "characters", "possible", "occur", "in one text"}}
	for _, s := range spaces {
		name := s.Kernel.String()
		pieces = append(pieces, counts{name, s.Alphabet, s.Dimension().String(), s.Used, Number(s.PerText)})
		if s.Gapped {
			name += ", without gaps"
		}
		rows = append(rows, []string{name, format.Count(s.Alphabet), s.Dimension().Brief(), format.Count(s.Used), fmt.Sprintf("%.1f", s.PerText)})
	}
	if pieces != nil {
		Set(r, "pieces", pieces)
		r.Table("Pieces, each of which is a coordinate of φ(x)", Table{Rows: rows, Left: 1})
	}
}
