package open

import (
	"strings"

	"kernellab/datasets"
	"kernellab/tui/internal/pane"
)

func settings(s view) []pane.Setting {
	if s.State.file == "" {
		return nil
	}
	choice := func(name, options, help string) pane.Setting {
		return pane.Setting{Name: name, Label: name, Options: strings.Fields("auto " + options), Help: help}
	}
	label, encoding := choice("label", "", "The column of classes."), choice("encoding", "windows-1252 utf-16le shift_jis", "The text encoding, unless it is UTF-8 or has a byte-order mark. = types another.")
	label.Parse, encoding.Parse = pane.AnyText, pane.AnyText
	var columns []pane.Setting
	if s.Result != nil && s.Result.preview != nil {
		r := s.Result.preview
		for _, c := range r.columns[:min(len(r.columns), 100)] {
			label.Options = append(label.Options, c.Name)
			columns = append(columns, pane.Setting{Name: "column " + c.Name, Label: c.Name, Options: []string{"auto", "use", "leave out"}, Help: "Whether this column is a feature."})
		}
	}
	label.Options = append(label.Options, "none")
	return append([]pane.Setting{
		label, choice("header", "yes no", "Whether the first row holds the names of the columns."),
		choice("delimiter", "comma semicolon tab space pipe", "What parts the columns."), choice("decimal", "point comma", "The decimal mark."),
		encoding, choice("format", "table libsvm", "A delimited table, or LIBSVM's index:value lines."),
		{Name: "features", Initial: "auto", Parse: pane.AnyText, Hidden: true},
	}, columns...)
}

func readFields(o *datasets.ReadOptions) map[string]*string {
	return map[string]*string{
		"label": &o.Label, "features": &o.Features, "header": &o.Header, "delimiter": &o.Delimiter,
		"decimal": &o.Decimal, "encoding": &o.Encoding, "format": &o.Format,
	}
}
