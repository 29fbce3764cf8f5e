package datasets

import (
	"errors"
	"math"
	"slices"

	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/source"
	"kernellab/internal/base/plain"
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

	Fill    bool   `json:"fill,omitempty"`    // gaps are kept, for the model's [Scaler] to fill
	NA      string `json:"na,omitempty"`      // the words that mean missing, as in [ReadOptions]
	Numeric bool   `json:"numeric,omitempty"` // the label is a number to predict
	// a LIBSVM file of sparse points or a matrix needs no Fields: every feature up to Width is used
	Kind     Kind   `json:"kind,omitempty"`
	Excluded []int  `json:"excluded,omitempty"` // without Fields: the LIBSVM features left out, from 1 and sorted
	Encoding string `json:"encoding,omitempty"` // the training file's, to offer for further files that are not UTF-8

	ID     Field  `json:"id,omitzero"`      // the column that names the rows
	Dates  string `json:"dates,omitempty"`  // the order of day and month, where the file showed one
	Bounds bool   `json:"bounds,omitempty"` // a value such as ">4" is that number; in older models it is a gap
}

// NewSchema returns the schema of a set that came from no file, as if it had been
// a table of its features followed by a column "class", or "y" for a numeric target.
func NewSchema(s Set) Schema {
	schema := Schema{Format: format.Table, Named: true, Width: len(s.Features), Fields: numericFields(s.Features)}
	switch objects := s.X.(type) {
	case Sparse:
		schema = Schema{Format: format.LIBSVM, Width: objects.Dim, Kind: KindSparse}
	case Matrix:
		schema = Schema{Format: format.LIBSVM, Width: objects.Width(), Kind: KindMatrix}
	case Texts:
		schema.Width, schema.Fields, schema.Kind = 1, []Field{{Name: "text", Position: 1}}, KindTexts
	}
	schema.Numeric = s.Y == nil && s.Target != nil
	switch {
	case s.Y == nil && s.Target == nil:
	case schema.Format == format.LIBSVM:
		schema.Label = Field{Name: "label", Categories: s.Classes}
	case schema.Numeric:
		schema.Width++
		schema.Label = Field{Name: "y", Position: schema.Width}
	default:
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

// Dim returns the number of features, once categories are encoded. For a matrix, it is the number of training objects.
func (s Schema) Dim() int {
	if s.implicitFields() {
		return s.Width - len(s.Excluded)
	}
	dim := 0
	for _, f := range s.Fields {
		dim += f.Dim()
	}
	return dim
}

// implicitFields reports whether s stands for its fields without listing them.
func (s Schema) implicitFields() bool {
	return len(s.Fields) == 0 && s.Format == format.LIBSVM && (s.Kind == KindSparse || s.Kind == KindMatrix)
}

// withFields returns s with its fields listed.
func (s Schema) withFields() Schema {
	if !s.implicitFields() {
		return s
	}
	for j := range s.Width {
		if _, excluded := slices.BinarySearch(s.Excluded, j+1); !excluded {
			s.Fields = append(s.Fields, Field{Name: numberedName(j), Position: j + 1})
		}
	}
	s.Excluded = nil
	return s
}

// Check refuses a schema that no file could have given, as one from a damaged model may be.
func (s Schema) Check() error {
	numbersOnly := s.Format == format.LIBSVM || s.Kind != ""
	misplaced := func(f Field) bool {
		categorical := len(f.Categories) > 0
		return f.Position < 1 || f.Position > s.Width || f.Position == s.Label.Position ||
			(numbersOnly && (categorical || f.Date || f.WasMissing)) || (categorical && (f.Date || f.WasMissing))
	}
	previous := 0
	for _, position := range s.Excluded {
		if position <= previous || position > s.Width || s.Kind != KindSparse || !s.implicitFields() {
			return errDamagedSchema
		}
		previous = position
	}
	switch {
	case s.Format != format.Table && s.Format != format.LIBSVM,
		!slices.Contains([]Kind{"", KindSparse, KindTexts, KindMatrix}, s.Kind),
		s.Dim() < 1, s.Dim() > math.MaxInt32, slices.ContainsFunc(s.Fields, misplaced),
		s.Label.Position < 0, s.Label.Position > s.Width,
		s.Open && (s.Width != s.Dim() || s.Kind == KindTexts),
		s.Open && !s.implicitFields() && s.Width != len(s.Fields),
		s.Kind == KindTexts && (len(s.Fields) != 1 || s.Format != format.Table),
		s.Encoding != source.OtherEncoding(s.Encoding),
		s.Kind != "" && s.Fill:
		return errDamagedSchema
	}
	return nil
}

var errDamagedSchema = errors.New("the model's description of its columns is damaged")

func (s Schema) names() []string {
	names := make([]string, len(s.Fields))
	for k, f := range s.Fields {
		names[k] = plain.Line(f.Name)
	}
	return names
}

// placer returns a function that gives the coordinate of a LIBSVM index, or −1.
// For a table's schema, the indices count the encoded features.
func (s Schema) placer() func(index int) int {
	base, dim := 1, s.Dim()
	if s.ZeroBased {
		base = 0
	}
	if len(s.Excluded) > 0 {
		return func(index int) int {
			position := index + 1 - base
			before, excluded := slices.BinarySearch(s.Excluded, position)
			if excluded || position > s.Width {
				return -1
			}
			return position - 1 - before
		}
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

// Opened returns s with Open set, if it uses all the features of a LIBSVM file in their order.
// An index that the training file lacked is then a coordinate that was zero there, and
// [Rows] may be wider than [Schema.Dim].
func (s Schema) Opened() Schema {
	if s.Format != format.LIBSVM || s.Kind == KindMatrix || s.Dim() != s.Width {
		return s
	}
	for k, f := range s.Fields {
		if f.Position != k+1 {
			return s
		}
	}
	s.Open = true
	return s
}

// Indices returns the LIBSVM index of each feature. A LIBSVM file keeps its own, and a table's are counted from 1.
func (s Schema) Indices() []int {
	indices := make([]int, 0, s.Dim())
	for _, f := range s.Fields {
		if s.Format == format.LIBSVM {
			indices = append(indices, f.Position)
		}
	}
	for position := 1; len(indices) < cap(indices); position++ {
		if _, excluded := slices.BinarySearch(s.Excluded, position); !excluded {
			indices = append(indices, position)
		}
	}
	if s.ZeroBased {
		for j := range indices {
			indices[j]--
		}
	}
	return indices
}
