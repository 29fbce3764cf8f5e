package models

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
)

const (
	formatName    = "kernellab-model"
	formatVersion = 3
)

// fileHeader is the part of a file that every version shares.
type fileHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// document is a model of any version. Its numbers are written with the digits that give the same float64 back.
type document struct {
	fileHeader
	Kernel  string          `json:"kernel"`
	Classes []string        `json:"classes,omitempty"`
	Scaler  datasets.Scaler `json:"scaler"`
	Schema  datasets.Schema `json:"schema"`
	Counts  []int           `json:"counts,omitempty"`
	Bias    []float64       `json:"bias"`
	Coef    [][]float64     `json:"coefficients"`
	support

	// The rest is from version 2.
	Machine     engine.Machine     `json:"machine,omitzero"`
	Params      map[string]float64 `json:"parameters,omitempty"`
	TargetScale float64            `json:"target_scale,omitzero"`
	Probability []curve            `json:"probability,omitempty"`
	Approx      engine.Method      `json:"approx,omitempty"`
	Waves       *waves             `json:"waves,omitempty"`

	// The rest is from version 3.
	Learned   engine.Learned `json:"learned,omitzero"`
	Centre    []float64      `json:"centre,omitempty"`
	Widening  float64        `json:"widening,omitzero"`
	Likeliest bool           `json:"likeliest,omitempty"`
	Training  Training       `json:"training,omitzero"`
	Neurons   *neurons       `json:"neurons,omitempty"`
	Condensed *condensed     `json:"condensed,omitempty"`
}

// condensed is an [engine.Condensed] in a file. Its noise has millions of numbers, so it is
// their bytes, the lowest first, which JSON writes in base 64.
type condensed struct {
	Noise     []byte  `json:"noise"`
	Amplitude float64 `json:"amplitude"`
}

// curve is an [engine.Logistic] in a file.
type curve struct {
	Slope  float64 `json:"slope"`
	Offset float64 `json:"offset"`
}

// Write writes m in kernellab's format.
func (m *Model) Write(w io.Writer) error {
	fitted := m.fitted
	spec, err := fitted.Kernel.MarshalText()
	if err != nil {
		return err
	}
	d := document{
		fileHeader: fileHeader{formatName, formatVersion},
		Kernel:     string(spec), Classes: fitted.Classes, Scaler: m.scaler, Schema: m.schema,
		Counts: fitted.Counts, Bias: fitted.Bias,
		Coef:    split(fitted.Coef, coefficientRows(fitted)),
		Machine: fitted.Machine, TargetScale: fitted.TargetScale, Widening: fitted.Widening, Approx: fitted.Approx,
		Learned: fitted.Kernel.Learned(), Centre: fitted.Centre, Likeliest: fitted.Likeliest, Training: m.training,
		support: newSupport(fitted.Support),
	}
	d.setLayer(fitted)
	if c := fitted.Condensed; c != nil {
		d.Condensed = &condensed{Amplitude: c.Amplitude}
		if d.Condensed.Noise, err = binary.Append(nil, binary.LittleEndian, c.Noise); err != nil {
			return err
		}
	}
	if len(fitted.Params) > 0 {
		d.Params = map[string]float64{}
	}
	for _, p := range fitted.Params {
		d.Params[p.Name] = p.Value
	}
	for _, l := range fitted.Platt {
		d.Probability = append(d.Probability, curve(l))
	}
	if d.Scaler.Scaling == "" {
		d.Scaler.Scaling = datasets.NoScaling
	}
	if err := cmp.Or(d.check(), validate(fitted)); err != nil {
		return fmt.Errorf("the model cannot be saved: %w", err)
	}
	return json.NewEncoder(w).Encode(d)
}

func coefficientRows(m *engine.Model) int {
	if m.Approx != "" {
		return len(m.Bias)
	}
	return max(len(m.Classes)-1, 1)
}

func split(values []float64, n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = values[i*len(values)/n : (i+1)*len(values)/n]
	}
	return rows
}

func decode(data []byte) (*Model, error) {
	var s fileHeader
	switch err := json.Unmarshal(data, &s); {
	case err != nil:
		return nil, damaged(explain(err, len(data)))
	case s.Format != formatName:
		return nil, errNoModel
	case s.Version > formatVersion:
		return nil, fmt.Errorf("the model has format version %d, and this kernellab reads up to %d: use a newer kernellab",
			s.Version, formatVersion)
	case s.Version < 1:
		return nil, damaged(errors.New("it has no version"))
	}
	var d document
	decoder := json.NewDecoder(bytes.NewReader(nullsAsLists(data)))
	decoder.DisallowUnknownFields() // or a garbled name would silently drop its value
	if err := decoder.Decode(&d); err != nil {
		return nil, damaged(explain(err, len(data)))
	}
	if err := d.check(); err != nil {
		return nil, damaged(err)
	}
	k, err := engine.ParseKernel(d.Kernel)
	if err != nil {
		return nil, damaged(err)
	}
	fitted := &engine.Model{
		Centre: d.Centre, Likeliest: d.Likeliest,
		Kernel: k.WithLearned(d.Learned), Classes: d.Classes, Counts: d.Counts, Coef: slices.Concat(d.Coef...), Bias: d.Bias,
		Machine: d.Machine, TargetScale: d.TargetScale, Widening: d.Widening, Approx: d.Approx, Layer: d.layer().model(d.Schema.Dim()),
	}
	fitted.Support = d.data(d.Schema.Dim())
	if c := d.Condensed; c != nil {
		fitted.Condensed = &engine.Condensed{Noise: make([]float64, len(c.Noise)/8), Amplitude: c.Amplitude}
		if _, err := binary.Decode(c.Noise, binary.LittleEndian, fitted.Condensed.Noise); err != nil {
			return nil, damaged(err)
		}
	}
	place := func(name string) int {
		return slices.IndexFunc(d.Machine.Params(), func(spec engine.ParamSpec) bool { return spec.Name == name })
	}
	for _, name := range slices.SortedFunc(maps.Keys(d.Params), func(a, b string) int { return place(a) - place(b) }) {
		fitted.Params = append(fitted.Params, engine.Param{Name: name, Value: d.Params[name]})
	}
	for _, c := range d.Probability {
		fitted.Platt = append(fitted.Platt, engine.Logistic(c))
	}
	return &Model{fitted: fitted, scaler: d.Scaler, schema: d.Schema, training: d.Training}, validate(fitted)
}

// nullsAsLists turns each null into an empty list, which is all that we ever write it for.
// Go's reader would let null stand for a number too, and silently take zero. data is valid JSON.
func nullsAsLists(data []byte) []byte {
	data = bytes.Clone(data)
	for i, quoted := 0, false; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == 'n' && !quoted:
			copy(data[i:], "[  ]") // as long as null, so that errors name the file's own bytes
		}
	}
	return data
}

// explain puts the JSON reader's errors in terms of the file, not of Go's types.
func explain(err error, size int) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if syntax.Offset >= int64(size) {
			return errors.New("it is cut short")
		}
		return fmt.Errorf("byte %d: %w", syntax.Offset, err)
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if kind.Value == "array" {
			kind.Value = "null or list"
		}
		return fmt.Errorf("%.60q cannot hold the %.40s at byte %d", kind.Field, kind.Value, kind.Offset)
	}
	return err
}

// check covers what engine.Model's own validation cannot see.
func (d *document) check() error {
	dim, scaled := d.Schema.Dim(), 0
	if d.Scaler.Scaling != datasets.NoScaling {
		scaled = dim
	}
	notOfLength := func(n int) func([]float64) bool { return func(row []float64) bool { return len(row) != n } }
	switch {
	case dim <= 0 || d.Schema.Open:
		return errors.New("it does not list its columns")
	case d.support.check(d.Schema) != nil:
		return d.support.check(d.Schema)
	case slices.ContainsFunc(d.Coef, notOfLength(d.len())):
		return errors.New("the coefficients do not match the support vectors")
	case !slices.Contains([]datasets.Scaling{datasets.NoScaling, datasets.Standard, datasets.MinMax}, d.Scaler.Scaling):
		return fmt.Errorf("there is no scaling %.40q", d.Scaler.Scaling)
	case len(d.Scaler.Offset) != scaled || len(d.Scaler.Divisor) != scaled || d.Scaler.Check(dim) != nil:
		return errors.New("the scaler does not match the features")
	case slices.ContainsFunc(d.Scaler.Divisor, func(v float64) bool { return v <= 0 }):
		return errors.New("the scaler has a divisor that is not above zero")
	case d.Learned.Units != nil && !slices.Equal(d.Learned.Units, d.Scaler.Divisor):
		return errors.New("the units of the period do not match the scaler")
	case d.Machine.Task() == engine.Classification && !slices.Equal(d.Schema.Label.Categories, d.Classes):
		return errors.New("the classes do not match those of the label column")
	}
	return d.layer().check(dim)
}
