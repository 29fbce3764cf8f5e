package experiment

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
)

// field is a flag that sets one field of an experiment.
type field struct {
	name, usage string
	applies     func(Source) bool
	value       func(*Experiment) pflag.Value
}

func fields() []field {
	always := func(Source) bool { return true }
	generated := func(s Source) bool { return s.Builtin().Generated }
	table := func(s Source) bool { return !s.Builtin().Generated && s.Data != Blank }
	file := func(s Source) bool { return s.File != "" }
	only := func(name string) func(Source) bool { return func(s Source) bool { return s.Data == name } }
	reading := func(name, usage string, applies func(Source) bool) field {
		return field{name, usage, applies, func(e *Experiment) pflag.Value { return text(e.Read.Field(name)) }}
	}
	return []field{
		{"n", "points to generate (default 120), or rows of a table to sample (default all)",
			always, func(e *Experiment) pflag.Value { return whole(&e.N) }},
		{"held-out", "further points to generate for testing (default 300)",
			generated, func(e *Experiment) pflag.Value { return whole(&e.HeldOut) }},
		{"noise", "standard deviation of a generated set's noise", generated, func(e *Experiment) pflag.Value { return number(&e.Noise) }},
		{"classes", "number of blobs, 2 to 5 (default 3)", only("blobs"), func(e *Experiment) pflag.Value { return whole(&e.Classes) }},
		{"dim", "coordinates of the normal or uniform points (default 2)",
			Source.takesDim, func(e *Experiment) pflag.Value { return whole(&e.Dim) }},
		{"seed", "seed for generating, sampling and folds (default 1)", always, func(e *Experiment) pflag.Value { return seed(&e.Seed) }},
		reading("label", "column to predict: a name, a number from 1, or none", table),
		reading("features", "feature columns, separated by commas", table),
		reading("exclude", "columns to leave out, separated by commas", table),
		reading("keep", "columns to use as features although they look like an ID, the time or a leak", table),
		reading("group", "column whose equal values, such as one patient's, stay within one fold, or none", table),
		reading("time", "column that makes the rows a series in time, or none", table),
		reading("missing", "fill the gaps, or drop the rows that have one (default fill; drop for a built-in set)", table),
		{"na", `words that mean missing, separated by commas, or "" for none (default NA, ?, null, -9999 and the like)`, table,
			func(e *Experiment) pflag.Value { return missingWords(&e.Read.NA) }},
		reading("format", "table or libsvm", file),
		reading("sheet", "sheet of a workbook: a name, or a number from 1", file),
		reading("delimiter", "comma, semicolon, tab, space or pipe", file),
		reading("decimal", "decimal mark: point or comma", file),
		reading("dates", "how to read 01/02/2024: day-first or month-first", file),
		reading("header", "whether the table has a header: yes or no", file),
		reading("encoding", "text encoding, such as windows-1252 (default UTF-8)", file),
		{"edits", "changes to single points, such as add:0,0,a/add:2,1,b, as the lab writes them", always,
			func(e *Experiment) pflag.Value { return text((*string)(&e.Edits)) }},
		{"scale", "auto, none, standard or minmax (default auto)", always, func(e *Experiment) pflag.Value { return text(&e.Scale) }},
	}
}

// AddFlags defines the experiment's flags. WithFlags reads them.
func AddFlags(fs *pflag.FlagSet) {
	fs.String("data", "", "built-in set: "+strings.Join(DataNames(), ", "))
	fs.StringArray("kernel", nil, "kernel `SPEC`, such as 'rbf(gamma=0.5)' or 'exp(-dist)' (default rbf; tfidf or kmer for text)")
	fs.String("machine", "", AutoMachine+", "+strings.Join(MachineNames(), ", ")+" (default auto: svc for classes, ridge for a measurement)")
	for _, spec := range MachineParams() {
		long, short := paramFlag(spec)
		fs.VarP(paramValue(spec), long, short, paramUsage(spec))
	}
	for _, spec := range KernelParams() {
		if shared := fs.Lookup(spec.Name); shared != nil {
			shared.Usage += "; with other machines, " + spec.Summary
			continue
		}
		fs.Var(paramValue(spec), spec.Name, spec.Summary)
	}
	fs.Bool("balanced", false, "weight the classes so that each counts the same")
	fs.String("folds", "", "auto, shuffled or forward (default auto: forward for a series in time, which is scored as a forecast)")
	addApproxFlags(fs)
	fs.String("score", "", fmt.Sprintf("what a model is judged and tuned by, one of %s (default the machine's own; balanced with --balanced)",
		engine.Scores()))
	for _, f := range fields() {
		fs.Var(f.value(new(Experiment)), f.name, f.usage)
	}
}

// WithFlags returns e with the file, if one is named, and the flags that were given.
// Of several kernels it takes the last.
func (e Experiment) WithFlags(fs *pflag.FlagSet, file string) (Experiment, error) {
	before := e
	switch data, _ := fs.GetString("data"); {
	case file != "" && fs.Changed("data"):
		return e, errors.New("give a file or --data, not both")
	case file != "" && file != e.File:
		e = e.WithSource(e.WithFile(file))
	case fs.Changed("data") && data != e.Data:
		e = e.WithSource(e.WithData(data))
		if err := e.Check(); err != nil {
			return e, err
		}
	}
	for _, f := range fields() {
		if !fs.Changed(f.name) {
			continue
		}
		given := fs.Lookup(f.name).Value.String()
		if !f.applies(e.Source) {
			if f.name == "label" && given == "none" {
				continue
			}
			return e, fmt.Errorf("--%s does not apply to %s", f.name, e.Name())
		}
		if err := e.Set(f.name, given); err != nil {
			return e, err
		}
	}
	if e.Data == Blank && e.Classifies() && e.Edits.DrawsCurve() {
		e = e.WithMachine(e.usualMachine())
	}
	if name, _ := fs.GetString("machine"); fs.Changed("machine") {
		var err error
		if e, err = e.withMachineNamed(name); err != nil {
			return e, err
		}
	}
	for _, spec := range MachineParams() {
		if long, _ := paramFlag(spec); fs.Changed(long) && (e.HasParam(spec.Name) || !hasParam(KernelParams(), spec.Name)) {
			if own := slices.IndexFunc(e.Machine.Params(), func(s engine.ParamSpec) bool { return s.Name == spec.Name }); own >= 0 {
				spec = e.Machine.Params()[own] // its default may differ
			}
			e.Params = e.Params.With(spec, givenNumber(fs, long))
		}
	}
	if fs.Changed("balanced") {
		balanced, _ := fs.GetBool("balanced")
		e.Balanced = balanced && e.Classifies()
	}
	if fs.Changed("score") {
		e.Score = parseScore(fs.Lookup("score").Value.String())
	}
	if folds, _ := fs.GetString("folds"); fs.Changed("folds") {
		e.Folding = datasets.Folding(strings.TrimPrefix(folds, "auto"))
	}
	kernels, err := e.Kernels(fs)
	if err != nil {
		return e, err
	}
	if e.Approx, err = e.Approx.withFlags(fs); err != nil {
		return e, err
	}
	e.Kernel = kernels[len(kernels)-1]
	kind, newFile := Kernel(e.Kernel).Kind(), e.File != before.File && fs.Changed("kernel")
	if newFile || e.Kernel != before.Kernel && kind != Kernel(before.Kernel).Kind() {
		e = e.readingFor(kind)
	}
	return e, e.Check()
}

// Set changes the field of a source's flag. Edits name rows, so they go when the rows change.
func (e *Experiment) Set(flag, value string) error {
	all := fields()
	before := e.Source
	err := all[slices.IndexFunc(all, func(f field) bool { return f.name == flag })].value(e).Set(value)
	otherRows := e.N != before.N || e.Seed != before.Seed || e.Classes != before.Classes || e.Dim != before.Dim || e.Read != before.Read
	if otherRows && e.Data != Blank {
		e.Edits = ""
	}
	return err
}

// Kernels returns the canonical SPEC of each --kernel, or of e's own, with the flags of kernels' parameters applied.
// A flag that e's machine has too is the machine's.
func (e Experiment) Kernels(fs *pflag.FlagSet) ([]string, error) {
	specs, _ := fs.GetStringArray("kernel")
	if len(specs) == 0 {
		specs = []string{e.impliedKernel(fs)}
	}
	kernels := make([]engine.Kernel, len(specs))
	for i, spec := range specs {
		var err error
		if kernels[i], err = engine.ParseKernel(spec); err != nil {
			return nil, err
		}
	}
	for _, spec := range KernelParams() {
		if !fs.Changed(spec.Name) || e.HasParam(spec.Name) {
			continue
		}
		switch err := setParam(kernels, spec.Name, givenNumber(fs, spec.Name)); {
		case err != nil && hasParam(MachineParams(), spec.Name):
			return nil, fmt.Errorf("--%s: %w (the machine's %s needs --machine %s)", spec.Name, err, spec.Name, machinesWith(spec.Name))
		case err != nil:
			return nil, fmt.Errorf("--%s: %w", spec.Name, err)
		}
	}
	canonical := make([]string, len(kernels))
	for i, k := range kernels {
		canonical[i] = k.String()
	}
	return canonical, nil
}

func setParam(kernels []engine.Kernel, name string, value float64) (err error) {
	used := false
	for i, k := range kernels {
		for at, p := range k.Params() {
			if p.Name != name {
				continue
			}
			if kernels[i], err = kernels[i].WithParam(at, value); err != nil {
				return err
			}
			used = true
		}
	}
	if !used {
		return fmt.Errorf("%s has no such parameter", kernels[0])
	}
	return nil
}

// With returns e changed by flags and perhaps a file name, as on the command line.
func (e Experiment) With(args ...string) (Experiment, error) {
	fs := pflag.NewFlagSet("experiment", pflag.ContinueOnError)
	fs.SetOutput(io.Discard)
	AddFlags(fs)
	if err := fs.Parse(args); err != nil {
		return e, err
	}
	if fs.NArg() > 1 {
		return e, fmt.Errorf("unexpected %q: an experiment has one file at most", fs.Arg(1))
	}
	return e.WithFlags(fs, fs.Arg(0))
}

// Args is the experiment's text form: Default().With(e.Args()...) gives e again.
func (e Experiment) Args() []string {
	usual := Default()
	args := []string{"--data", e.Data}
	usual.Source = usual.WithData(e.Data)
	if e.File != "" {
		args = []string{e.File}
		if strings.HasPrefix(e.File, "-") && e.File != "-" {
			args[0] = "./" + e.File
		}
	}
	for _, f := range fields() {
		if value := f.value(&e).String(); value != f.value(&usual).String() {
			if f.name == "na" && value == datasets.NoWords {
				value = ""
			}
			args = append(args, "--"+f.name, value)
		}
	}
	args = slices.Concat(args, []string{"--kernel", e.Kernel}, e.machineArgs())
	for _, spec := range e.chosenParams() {
		args = append(args, usualFlag(spec), fmt.Sprint(e.Params.Get(spec)))
	}
	if e.Balanced {
		args = append(args, "--balanced")
	}
	if e.Score != "" {
		args = append(args, "--score", string(e.Score))
	}
	if e.Folding != "" {
		args = append(args, "--folds", string(e.Folding))
	}
	return append(args, e.Approx.Args()...)
}

// ShowArgs is Args for the command show, which also takes a test file or a saved model.
func (e Experiment) ShowArgs() []string {
	switch {
	case e.Model != "" && e.Test == "":
		return []string{"--model", filepath.Base(e.Model)}
	case e.Model != "":
		return []string{"--model", filepath.Base(e.Model), "--test", filepath.Base(e.Test)}
	case e.Test != "":
		return append(e.Args(), "--test", filepath.Base(e.Test))
	}
	return e.Args()
}

var shellSafe = regexp.MustCompile(`^[\w./:,+-]+$`)

// Quote joins words into a line that a POSIX shell splits into the same words.
func Quote(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var (
	windowsSafe = regexp.MustCompile(`^[\w./:\\+-]+$`) // a comma parts words there
	beforeQuote = regexp.MustCompile(`(\\+)("|$)`)
)

// QuoteForWindows is Quote for cmd.exe and PowerShell, which have only double quotes in common.
func QuoteForWindows(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !windowsSafe.MatchString(word) {
			quoted[i] = `"` + strings.ReplaceAll(beforeQuote.ReplaceAllString(word, "$1$1$2"), `"`, `""`) + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// Reading returns the reading flags that were given, for a file that is not the experiment's own.
func Reading(fs *pflag.FlagSet) datasets.ReadOptions {
	var e Experiment
	for _, f := range fields() {
		if fs.Changed(f.name) {
			_ = e.Set(f.name, fs.Lookup(f.name).Value.String()) // it was read once already
		}
	}
	return e.Read
}

// Flag words a setting for the command line.
func Flag(s advice.Setting) string {
	switch {
	case s.Name == "na" && s.Value == datasets.NoWords:
		return `--na ""`
	case s.Value != "" && IsReadingFlag(s.Name): // it may be a name from a file
		return Quote([]string{"--" + s.Name, s.Value})
	}
	return strings.TrimSpace("--" + s.Name + " " + s.Value)
}

// IsReadingFlag reports whether a flag says how a file is read.
func IsReadingFlag(name string) bool { return new(datasets.ReadOptions).Field(name) != nil }
