package experiment

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/pflag"

	"kernellab/datasets"
	"kernellab/engine"
)

// value is a flag's value whose errors say in words what was expected.
type value[T int | uint64 | float64 | string] struct {
	at       *T
	kind     string
	expected string
	parse    func(string) (T, error)
}

func (v value[T]) String() string { return fmt.Sprint(*v.at) }
func (v value[T]) Type() string   { return v.kind }

func (v value[T]) Set(s string) error {
	parsed, err := v.parse(s)
	if err != nil {
		return fmt.Errorf("%.40q is not %s", s, v.expected)
	}
	*v.at = parsed
	return nil
}

func whole(at *int) pflag.Value { return value[int]{at, "int", "a whole number", strconv.Atoi} }

func seed(at *uint64) pflag.Value {
	return value[uint64]{at, "int", "a whole number from 0 up", func(s string) (uint64, error) { return strconv.ParseUint(s, 10, 64) }}
}

func number(at *float64) pflag.Value { return value[float64]{at, "number", "a number", ParseNumber} }

func text(at *string) pflag.Value {
	return value[string]{at, "string", "", func(s string) (string, error) { return s, nil }}
}

// missingWords tells an empty list from one that was not given.
func missingWords(at *string) pflag.Value {
	return value[string]{at, "string", "", func(s string) (string, error) { return cmp.Or(s, datasets.NoWords), nil }}
}

// ParseNumber reads a finite number.
func ParseNumber(s string) (float64, error) {
	v, err := strconv.ParseFloat(s, 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, fmt.Errorf("%.40q is not a number", s)
	}
	return v, nil
}

func paramValue(spec engine.ParamSpec) pflag.Value {
	if spec.Whole {
		return whole(new(int))
	}
	return number(new(float64))
}

func givenNumber(fs *pflag.FlagSet, flag string) float64 {
	v, _ := strconv.ParseFloat(fs.Lookup(flag).Value.String(), 64) // it was read once already
	return v
}
