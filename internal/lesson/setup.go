package lesson

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/anmitsu/go-shlex"
	"github.com/spf13/pflag"

	"kernellab/internal/experiment"
)

// Setup is a state of the lab. Its settings are replaced, never changed.
type Setup struct {
	Experiment experiment.Experiment
	Pane       string
	Settings   map[string]string // the pane's own, "focus" and "show"
}

// These are given like a pane's settings.
const (
	focusSetting = "focus" // the control under the cursor
	showSetting  = "show"  // the controls and figures that are shown, with commas between
)

// Command returns the command line that opens the lab in this state.
func (s Setup) Command() string {
	args := slices.Concat([]string{"kernellab"}, s.Experiment.Args(), []string{"--pane", s.Pane})
	for _, name := range slices.Sorted(maps.Keys(s.Settings)) {
		if name != focusSetting && name != showSetting {
			args = append(args, "--set", name+"="+s.Settings[name])
		}
	}
	return experiment.Quote(args)
}

// setupFlags returns the flags that change a setup, which are those of the command line.
func setupFlags() *pflag.FlagSet {
	fs := pflag.NewFlagSet("", pflag.ContinueOnError)
	fs.SetOutput(io.Discard)
	experiment.AddFlags(fs)
	fs.String("pane", "", "")
	fs.StringArray("set", nil, "")
	return fs
}

// with returns s with flags applied, or s itself if they are wrong, so that one mistake is one problem.
func (s Setup) with(flags string) (Setup, error) {
	args, err := words(flags)
	if err != nil {
		return s, err
	}
	fs := setupFlags()
	if err := fs.Parse(args); err != nil {
		return s, err
	}
	if fs.NArg() > 1 {
		return s, fmt.Errorf("unexpected %q: an experiment has one file at most", fs.Arg(1))
	}
	return s.withFlags(fs, fs.Arg(0))
}

func (s Setup) withFlags(fs *pflag.FlagSet, file string) (_ Setup, err error) {
	next := s
	if next.Experiment, err = s.Experiment.WithFlags(fs, file); err != nil {
		return s, err
	}
	if name, _ := fs.GetString("pane"); name != "" && name != s.Pane {
		next.Pane, next.Settings = name, nil
	}
	settings, _ := fs.GetStringArray("set")
	if next, err = next.withSettings(settings); err != nil {
		return s, err
	}
	return next, nil
}

// withSettings returns s with some words of the form name=value applied.
func (s Setup) withSettings(given []string) (Setup, error) {
	settings := map[string]string{}
	maps.Copy(settings, s.Settings)
	s.Settings = settings
	for _, setting := range given {
		name, value, _ := strings.Cut(setting, "=")
		if name == "" || value == "" {
			return s, fmt.Errorf("write a pane's setting as name=value, not %.40q", setting)
		}
		settings[name] = value
	}
	return s, nil
}

func words(text string) ([]string, error) {
	all, err := shlex.Split(text, true)
	if err != nil {
		return nil, fmt.Errorf("a quote or backslash is left open in %.40q", text)
	}
	return all, nil
}

// placedSetup is a setup, and the line that states it.
type placedSetup struct {
	*Setup
	at place
}

// laterSetups lists the setups that build on the step's own.
func (s *Step) laterSetups() []placedSetup {
	all := slices.Clone(s.rejects)
	if s.Kind == Task {
		all = append(all, placedSetup{&s.Solution, s.solutionAt})
	}
	if s.Reveal != nil {
		all = append(all, placedSetup{s.Reveal, s.revealAt})
	}
	return all
}
