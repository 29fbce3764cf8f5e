package lesson

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kernellab/internal/analysis"
)

// placeholder is a figure of an experiment, after the changes that its own flags make.
type placeholder struct {
	figure
	at       place
	argument string
	flags    []string
	file     string // the data file among the flags, as located
	yours    bool   // it is measured on the learner's solution
}

// parsePlaceholder reads the like of "{rank --n 800}".
func parsePlaceholder(at place, token string) (*placeholder, error) {
	text, yours := strings.CutPrefix(strings.TrimSpace(token[1:len(token)-1]), "your ")
	name, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	all := figures()
	i := slices.IndexFunc(all, func(f figure) bool { return f.name == name })
	if i < 0 {
		var names []string
		for _, f := range all {
			names = append(names, f.name)
		}
		return nil, at.problem("there is no figure %.40q: choose from %s", name, strings.Join(names, ", "))
	}
	p := &placeholder{figure: all[i], at: at, yours: yours}
	if p.takesName {
		p.argument, rest, _ = strings.Cut(strings.TrimSpace(rest), " ")
		if p.argument == "" {
			return nil, at.problem("write {%s NAME}", name)
		}
		p.label = p.argument
	}
	var err error
	if p.flags, err = words(rest); err == nil {
		var fs *pflag.FlagSet
		fs, _, err = p.parseFlags()
		p.file = fs.Arg(0)
	}
	if err != nil {
		return nil, at.problem("{%s}: %v", name, err)
	}
	return p, nil
}

func (p *placeholder) parseFlags() (fs *pflag.FlagSet, tolerance float64, err error) {
	fs = setupFlags()
	fs.Float64Var(&tolerance, "tolerance", 0, "")
	switch err = fs.Parse(p.flags); {
	case err != nil:
	case fs.NArg() > 1:
		err = p.at.problem("unexpected %.40q: put quotes round a kernel that has spaces", fs.Arg(1))
	case !(tolerance >= 0 && tolerance < 1):
		err = p.at.problem("--tolerance is relative to the largest eigenvalue, so it must be between 0 and 1")
	}
	return fs, tolerance, err
}

func (p *placeholder) read(ctx context.Context, w *analysis.Workspace, on Setup) (reading, error) {
	fs, tolerance, err := p.parseFlags()
	if err == nil {
		on, err = on.withFlags(fs, p.file)
	}
	if err == nil {
		on.Experiment, err = w.Settle(ctx, on.Experiment)
	}
	if err != nil {
		return reading{}, err
	}
	measured := subject{workspace: w, Experiment: on.Experiment, settings: on.Settings, tolerance: tolerance, argument: p.argument}
	return p.measure(ctx, measured)
}
