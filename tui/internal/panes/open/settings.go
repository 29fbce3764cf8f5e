package open

import (
	"cmp"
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
	group := choice("group", "", "Rows with the same value here, such as one patient's, stay within one fold. It is no feature.")
	group.Options = []string{noGroup}
	missing := choice("missing", "", "Drop the rows that lack a value, or fill each gap with the median or a category of its own.")
	missing.Options = []string{datasets.MissingDrop, datasets.MissingFill}
	na := choice("na", onlyBlanks, "What means missing: NA, ? and the like, or only blanks. = types a list, such as -999,unknown.")
	label.Parse, encoding.Parse, group.Parse, na.Parse = pane.AnyText, pane.AnyText, pane.AnyText, pane.AnyText
	var columns []pane.Setting
	if s.Result != nil && s.Result.preview != nil {
		r := s.Result.preview
		for _, c := range r.columns[:min(len(r.columns), 100)] {
			label.Options = append(label.Options, c.Name)
			group.Options = append(group.Options, c.Name)
			columns = append(columns, pane.Setting{Name: "column " + c.Name, Label: c.Name, Options: []string{"auto", "use", "leave out"}, Help: "Whether this column is a feature."})
		}
	}
	label.Options = append(label.Options, "none")
	return append([]pane.Setting{
		label, group, missing, na, choice("header", "yes no", "Whether the first row holds the names of the columns."),
		choice("delimiter", "comma semicolon tab space pipe", "What parts the columns."), choice("decimal", "point comma", "The decimal mark."),
		encoding, choice("format", "table libsvm", "A delimited table, or LIBSVM's index:value lines."),
		choice("content", textContent+" "+matrixContent, "Text makes one column of text the only feature. Matrix reads a square table of kernel values."),
		{Name: "features", Initial: "auto", Parse: pane.AnyText, Hidden: true},
		{Name: "exclude", Initial: "auto", Parse: pane.AnyText, Hidden: true},
	}, columns...)
}

func readFields(o *datasets.ReadOptions) map[string]*string {
	return map[string]*string{
		"label": &o.Label, "features": &o.Features, "header": &o.Header, "delimiter": &o.Delimiter,
		"decimal": &o.Decimal, "encoding": &o.Encoding, "format": &o.Format,
		"exclude": &o.Exclude, "group": &o.Group, "missing": &o.Missing, "na": &o.NA,
	}
}

const (
	noGroup    = "none"
	onlyBlanks = "blanks"

	textContent   = "text"
	matrixContent = "matrix"
)

// unset returns the value of a setting that stands for an empty reading option.
func unset(name string) string {
	return cmp.Or(map[string]string{"group": noGroup, "missing": datasets.MissingDrop}[name], "auto")
}

// optionOf turns a setting's value into the reading option's.
func optionOf(name, value string) string {
	switch {
	case value == unset(name):
		return ""
	case name == "na" && (value == onlyBlanks || value == ""):
		return datasets.NoWords
	}
	return value
}

// settingOf is the reverse of optionOf.
func settingOf(name, option string) string {
	if name == "na" && option == datasets.NoWords {
		return onlyBlanks
	}
	return cmp.Or(option, unset(name))
}
