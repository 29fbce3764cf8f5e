package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set for a release with -ldflags "-X kernellab/internal/cli.version=…".
var version string

func (s *session) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "kernellab [FILE]",
		Short: "A terminal lab for the kernel trick",
		Long: `A terminal lab for the kernel trick.

Without a command, kernellab opens the lab on a built-in set or on FILE: a table
(CSV, TSV, Excel or ARFF) or a LIBSVM file, gzipped or not. A FILE of - is
standard input.`,
		Example: `  kernellab
  kernellab penguins.csv
  kernellab --data rings --kernel 'poly(degree=2)' -C 10
  kernellab fit --data iris`,
		Version:                    buildVersion(),
		Args:                       s.fileOrMistypedCommand,
		PersistentPreRunE:          checkFileFlags,
		RunE:                       s.runLab,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		CompletionOptions:          cobra.CompletionOptions{DisableDefaultCmd: s.remote},
	}
	addLabFlags(root)
	root.SetUsageFunc(printUsage)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usagef("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(
		s.fitCommand(),
		s.predictCommand(),
		s.explainCommand(),
		s.rankCommand(),
		s.spectrumCommand(),
		s.featuresCommand(),
		s.componentsCommand(),
		s.mmdCommand(),
		s.tuneCommand(),
		s.showCommand(),
		s.lessonCommand(),
	)
	if !s.remote {
		root.AddCommand(s.serveCommand(), s.classCommand())
		completeFlags(root)
	} else if s.class != nil {
		root.AddCommand(s.classCommand())
	}
	return root
}

func buildVersion() string {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(version, built, "unknown")
}

// fileOrMistypedCommand keeps "kernellab fti" from being reported as a missing file.
func (s *session) fileOrMistypedCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == stdinName {
		return nil
	}
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		if _, err := s.workspace.Folder.Stat(args[0]); errors.Is(err, fs.ErrNotExist) {
			return usagef("there is no command or file %q: did you mean %s?", args[0], similar[0])
		}
	}
	if len(args) > 1 {
		return usagef("there is no command %q, and the lab opens only one file (see %s --help)", args[0], cmd.CommandPath())
	}
	return nil
}

// arguments accepts from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("an argument is missing: the form is %s", cmd.UseLine())
		case len(args) > most:
			return usagef("unexpected argument %q: the form is %s", args[most], cmd.UseLine())
		}
		return nil
	}
}
