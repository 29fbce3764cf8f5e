package datasets

import (
	"errors"
	"slices"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/internal/plain"
)

// Schema says how the columns of a training file became features, so that other files can be read alike.
type Schema struct {
	Format    string  `json:"format"`               // "table" or "libsvm"
	Named     bool    `json:"named,omitempty"`      // the file had a header
	Width     int     `json:"width"`                // its columns, or its LIBSVM features
	Label     Field   `json:"label,omitzero"`       // with the classes as its categories
	Fields    []Field `json:"fields"`               // in the order of the features
	Decimal   string  `json:"decimal,omitempty"`    // its decimal mark, where it showed one
	ZeroBased bool    `json:"zero_based,omitempty"` // its LIBSVM indices started at 0
	Open      bool    `json:"open,omitempty"`       // LIBSVM indices past Width become further features
}

// Field is a column of a training file.
type Field struct {
	Name       string   `json:"name"`
	Position   int      `json:"position,omitempty"`   // from 1
	Categories []string `json:"categories,omitempty"` // each one a feature; none for a number
}

// NewSchema returns the schema of a set that came from no file, as if it had been
// a table of its features followed by a column "class".
func NewSchema(s Set) Schema {
	schema := Schema{Format: format.Table, Named: true, Width: len(s.Features), Fields: numericFields(s.Features)}
	if s.Y != nil {
		schema.Width++
		schema.Label = Field{Name: "class", Position: schema.Width, Categories: s.Classes}
	}
	return schema
}

// LIBSVMSchema returns the schema of an svm-train model whose highest index is dim. Such a model
// does not know how many features its data had, so [Rows].X may be wider than dim.
func LIBSVMSchema(dim int) Schema {
	return Schema{Format: format.LIBSVM, Width: dim, Label: Field{Name: "label"}, Fields: numericFields(numberedNames(dim)), Open: true}
}

func numericFields(names []string) []Field {
	fields := make([]Field, len(names))
	for j, name := range names {
		fields[j] = Field{Name: name, Position: j + 1}
	}
	return fields
}

// Dim returns the number of features, once categories are encoded.
func (s Schema) Dim() int {
	dim := 0
	for _, f := range s.Fields {
		dim += max(len(f.Categories), 1)
	}
	return dim
}

// check refuses a schema that no file could have given, as one from a damaged model may be.
func (s Schema) check() error {
	misplaced := func(f Field) bool {
		return f.Position < 1 || f.Position > s.Width || f.Position == s.Label.Position ||
			(s.Format == format.LIBSVM && len(f.Categories) > 0)
	}
	if (s.Format != format.Table && s.Format != format.LIBSVM) || len(s.Fields) == 0 || slices.ContainsFunc(s.Fields, misplaced) ||
		s.Label.Position < 0 || s.Label.Position > s.Width || (s.Open && s.Width != len(s.Fields)) {
		return errors.New("the model's description of its columns is damaged")
	}
	return nil
}

func (s Schema) names() []string {
	names := make([]string, len(s.Fields))
	for k, f := range s.Fields {
		names[k] = plain.Line(f.Name)
	}
	return names
}

func (s Schema) features() []string {
	var names []string
	for _, f := range s.Fields {
		if len(f.Categories) == 0 {
			names = append(names, f.Name)
		}
		for _, category := range f.Categories {
			names = append(names, f.Name+"="+category)
		}
	}
	return names
}

// coder returns a function that gives the index among f's categories of a row of c, or −1.
func (f Field) coder(c *grid.Column) func(i int) int {
	categories, codes := cell.NewFinder(f.Categories), map[grid.Level]int{}
	return func(i int) int {
		code, ok := codes[c.Level(i)]
		if !ok {
			code = categories.Find(c.Text(i))
			codes[c.Level(i)] = code
		}
		return code
	}
}

// points encodes the given rows of the columns, one for each field. Every cell must fit its field.
func (s Schema) points(columns []*grid.Column, rows []int) Points {
	coders := make([]func(int) int, len(s.Fields))
	for k, f := range s.Fields {
		if len(f.Categories) > 0 {
			coders[k] = f.coder(columns[k])
		}
	}
	p := Points{Dim: s.Dim(), Values: make([]float64, len(rows)*s.Dim())}
	out := p.Values
	for _, i := range rows {
		for k, c := range columns {
			if coders[k] == nil {
				out[0], out = c.Values[i], out[1:]
			} else {
				out[coders[k](i)], out = 1, out[len(s.Fields[k].Categories):]
			}
		}
	}
	return p
}

// placer returns a function that gives the coordinate of a LIBSVM index, or −1.
// For a table's schema, the indices count the encoded features.
func (s Schema) placer() func(index int) int {
	base, dim := 1, s.Dim()
	if s.ZeroBased {
		base = 0
	}
	places := map[int]int{}
	for k, f := range s.Fields {
		if s.Format == format.LIBSVM && (f.Position != k+1 || dim != s.Width) {
			places[f.Position] = k + 1
		}
	}
	inOrder := s.Format == format.Table || dim == s.Width
	return func(index int) int {
		position := index + 1 - base
		if k, moved := places[position]; moved {
			return k - 1
		}
		if inOrder && (position <= dim || s.Open) {
			return position - 1
		}
		return -1
	}
}
