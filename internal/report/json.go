package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"kernellab/advice"
)

// field is a member of the JSON form.
type field struct {
	name   string // empty for a struct whose own fields are the members
	encode func() ([]byte, error)
}

// Set gives a field of the JSON form its value, or a new one. An empty name takes all the fields of a struct.
func Set[T any](r *Report, name string, value T) {
	f := field{name, func() ([]byte, error) { return marshal(value) }}
	if at := slices.IndexFunc(r.fields, func(old field) bool { return old.name == name }); at >= 0 {
		r.fields[at] = f
		return
	}
	r.fields = append(r.fields, f)
}

// setList is Set for a list, which is never null.
func setList[T any](r *Report, name string, list []T) {
	if list == nil {
		list = []T{}
	}
	Set(r, name, list)
}

func (r *Report) setNumber(name string, value float64) { Set(r, name, Number(value)) }

// setNull lists fields that do not apply, since a script may read them all.
func (r *Report) setNull(names ...string) {
	for _, name := range names {
		r.setNumber(name, math.NaN())
	}
}

// Number is null in JSON where it is not finite.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func numbers(values []float64) []Number {
	converted := make([]Number, len(values))
	for i, v := range values {
		converted[i] = Number(v)
	}
	return converted
}

// orNull is nil for the zero value.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

func marshal[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// MarshalJSON writes the fields alone, for a report that stands inside another.
func (r *Report) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, f := range r.fields {
		value, err := f.encode()
		if err != nil {
			return nil, err
		}
		if f.name == "" {
			members = append(members, value[1:len(value)-1])
		} else {
			members = append(members, fmt.Appendf(nil, "%q:%s", f.name, value))
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// JSON writes the fields, with the notes and the warnings in a front end's words.
func (r *Report) JSON(style advice.Style) ([]byte, error) {
	if slices.ContainsFunc(r.fields, func(f field) bool { return f.name == "notes" }) {
		setList(r, "notes", advice.SayAll(r.Notes, style))
	}
	setList(r, "warnings", advice.SayAll(r.Warnings, style))
	compact, err := r.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = json.Indent(&text, compact, "", "  ")
	return append(text.Bytes(), '\n'), err
}
