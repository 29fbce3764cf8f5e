package open

import (
	"cmp"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/tui/internal/pane"
)

const (
	auto       = "auto"
	onlyBlanks = "blanks"

	textContent   = "text"
	matrixContent = "matrix"

	// The settings for single columns are named by this prefix.
	columnPrefix  = "column "
	use, leaveOut = "use", "leave out"
)

func settings(s view) []pane.Setting {
	if s.State.file == "" {
		return nil
	}
	shown := new(filePreview)
	if s.Result != nil && s.Result.preview != nil {
		shown = s.Result.preview
	}
	var names []string
	var columns []pane.Setting
	for _, c := range shown.columns[:min(len(shown.columns), 100)] {
		if c.Option != "" {
			names = append(names, c.Name)
			columns = append(columns, pane.Setting{
				Name: columnPrefix + c.Option, Label: c.Name, Options: []string{auto, use,
					leaveOut}, Help: "Whether this column is a feature.",
			})
		}
	}
	choice := func(name, options, help string) pane.Setting {
		return pane.Setting{Name: name, Label: name, Options: append([]string{auto}, strings.Fields(options)...), Help: help}
	}
	typed := func(name string, options []string, help string) pane.Setting {
		return pane.Setting{Name: name, Label: name, Options: append([]string{auto}, options...), Parse: pane.AnyText, Help: help}
	}
	names = append(names, "none")
	sheet := typed("sheet", shown.sheets, "The sheet of the workbook. = types a name.")
	sheet.Hidden = len(shown.sheets) < 2
	all := []pane.Setting{
		typed("label", names, "The column to predict."),
		typed("group", names, "Rows with the same value here, such as one patient's, stay within one fold. It is no feature."),
		typed("time", names, "The column that makes the rows a series, which is scored as a forecast."),
		{Name: "missing", Label: "missing", Options: []string{datasets.MissingFill, datasets.MissingDrop},
			Help: "Fill each gap with the median or a category of its own, or drop the rows that lack a value."},
		typed("na", []string{onlyBlanks}, "What means missing: NA, ? and the like, or only blanks. = types a list, such as -999,unknown."),
		sheet,
		choice("header", "yes no", "Whether the first row holds the names of the columns."),
		choice("delimiter", "comma semicolon tab space pipe", "What parts the columns."),
		choice("decimal", "point comma", "The decimal mark."),
		choice("dates", "day-first month-first", "How to read a date such as 01/02/2024."),
		typed("encoding", strings.Fields("windows-1252 utf-16le shift_jis"),
			"The text encoding, unless it is UTF-8 or has a byte-order mark. = types another."),
		choice("format", "table libsvm", "A delimited table, or LIBSVM's index:value lines."),
		choice("content", textContent+" "+matrixContent,
			"Text makes one column of text the only feature. Matrix reads a square table of kernel values."),
	}
	for _, name := range []string{"features", "exclude", "keep"} {
		all = append(all, pane.Setting{Name: name, Initial: auto, Parse: pane.AnyText, Hidden: true})
	}
	return slices.Concat(all, columns)
}

// readOptions lists the settings that are reading options of the same name.
func readOptions() []string {
	return strings.Fields("label features exclude keep group time missing na sheet header delimiter decimal dates encoding format")
}

// unset returns the value of a setting that stands for an empty reading option.
func unset(name string) string {
	if name == "missing" {
		return datasets.MissingFill
	}
	return auto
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
