package cli

import (
	"fmt"

	"kernellab/engine"
	"kernellab/internal/base/format"
)

// pieceCounts is the size of the feature space of one named kernel on text.
type pieceCounts struct {
	Kernel   string `json:"kernel"`
	Alphabet int    `json:"alphabet"`
	Possible string `json:"possible"`
	Used     int    `json:"used"`
	PerText  number `json:"per_text"`

	gapped bool
}

func newPieceCounts(s engine.TextSpace) pieceCounts {
	return pieceCounts{s.Kernel.String(), s.Alphabet, s.Dimension().String(), s.Used, number(s.PerText), s.Gapped}
}

// writePieces stands in for the map of objects that have no coordinates.
func (r *featuresReport) writePieces(p *page) {
	p.field("Dimension", "%s", r.Dimension)
	p.field("", "%s", *r.NoMap)
	if r.Pieces == nil {
		return
	}
	rows := [][]string{{"kernel", "characters", "possible", "occur", "in one text"}}
	for i, c := range r.Pieces {
		name, space := c.Kernel, r.features.Texts[i]
		if c.gapped {
			name += ", without gaps"
		}
		possible := format.Dimension(space.Dimension())
		rows = append(rows, []string{name, format.Count(c.Alphabet), possible, format.Count(c.Used), fmt.Sprintf("%.1f", c.PerText)})
	}
	p.heading("Pieces, each of which is a coordinate of φ(x)")
	p.table(1, rows)
}
