package cli

import (
	"encoding/json"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"
)

// report is a command's result. Its exported fields are the JSON form.
type report interface {
	text() *page
	warnings() []string
}

func addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "print the result as one JSON object")
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json")
	return wanted
}

// print writes r to stdout in the form that cmd asks for, then its warnings to stderr, where they are seen last.
func (s *session) print(cmd *cobra.Command, r report) error {
	defer s.warn(r.warnings())
	if !wantsJSON(cmd) {
		_, err := io.WriteString(s.stdout, r.text().String())
		return err
	}
	encoder := json.NewEncoder(s.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// warned is the part of every report that says what looks wrong.
type warned struct {
	Warnings list[string] `json:"warnings"`
}

// warnings puts the advice to predict a number last, where it is seen, since it answers the others.
func (w warned) warnings() []string {
	var others, hints []string
	for _, warning := range w.Warnings {
		if strings.Contains(warning, "--machine ridge") {
			hints = append(hints, warning)
		} else {
			others = append(others, warning)
		}
	}
	return append(others, hints...)
}

// number is a figure that is null in JSON where it is absent or not finite.
type number float64

func absent() number { return number(math.NaN()) }

func (n number) known() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

func (n number) MarshalJSON() ([]byte, error) {
	if !n.known() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func numbers(values []float64) list[number] {
	converted := make(list[number], len(values))
	for i, v := range values {
		converted[i] = number(v)
	}
	return converted
}

// list is a slice that is never null in JSON.
type list[T any] []T

func (l list[T]) MarshalJSON() ([]byte, error) {
	if l == nil {
		return []byte("[]"), nil
	}
	return json.Marshal([]T(l))
}
