package cli

import (
	"context"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

// experiment returns base as changed by cmd's flags and optional FILE. It takes in standard
// input if that is the FILE or one of the other files, and so may replace s.workspace.
func (s *session) experiment(
	cmd *cobra.Command, args []string, base experiment.Experiment, others ...string,
) (experiment.Experiment, error) {
	file := ""
	if len(args) > 0 {
		file = args[0]
		if file == "" {
			return base, usagef("the file's name is empty")
		}
	}
	e, err := base.WithFlags(cmd.Flags(), file)
	if err != nil {
		return e, usageError{err}
	}
	e.Test, _ = cmd.Flags().GetString("test")
	if e.Test == "" && cmd.Flags().Changed("test") {
		return e, usagef("--test needs the name of a file")
	}
	s.kernelGiven = cmd.Flags().Changed("kernel") || e.Kernel != base.Kernel
	if task := cmd.Annotations[labelTask]; task != "" && e.File != "" && !cmd.Flags().Changed("machine") {
		e.Read.Task = task
	}
	s.collectSoonerFor(e.File)
	return e, s.takeStdin(cmd.Context(), append([]string{file, e.Test}, others...)...)
}

// collectSoonerFor keeps the garbage of a large file, such as the copies that folds make, from doubling the memory.
// Numbers hold no pointers, so collecting them more often costs next to nothing.
func (s *session) collectSoonerFor(file string) {
	const large, percent = 16 << 20, 25
	if !s.ownsProcess {
		return
	}
	if info, err := os.Stat(file); err == nil && info.Size() > large {
		debug.SetGCPercent(percent)
	}
}

// suitKernel gives e the usual kernel for its file, unless the command line chose one, which must then suit the data. It belongs in a job.
func (s *session) suitKernel(ctx context.Context, e *experiment.Experiment) error {
	suited, err := s.workspace.SuitKernel(ctx, *e)
	if err == nil && s.kernelGiven && suited.Kernel != e.Kernel {
		_, _, err = s.workspace.Resolve(ctx, e.Source, e.Kernel)
	}
	if err == nil { // a job that lacks memory is run again, from the same experiment
		*e = suited
	}
	return err
}

// addUnfittedFlags defines the experiment's flags for a command that fits nothing. It still
// takes the solver's, so that one experiment's flags serve every command.
func addUnfittedFlags(cmd *cobra.Command) {
	experiment.AddFlags(cmd.Flags())
	for _, name := range strings.Fields("cost lambda amplitude epsilon folds balanced score held-out approx approx-size") {
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.Flags().Lookup("machine").Usage = "with a regression machine, a file's numeric target is left out of the points"
	cmd.Flags().Lookup("nu").Usage = "the Matérn kernel's smoothness"
	cmd.Annotations = map[string]string{labelTask: datasets.TaskNone}
}

// labelTask is the annotation of a command that fits nothing. It says what the command does with a label, unless --machine does.
const labelTask = "task"

// namesData reports whether the command line has a FILE or --data.
func namesData(cmd *cobra.Command, args []string) bool {
	return len(args) > 0 || cmd.Flags().Changed("data")
}

// oneKernelExperiment is experiment for a command that would ignore all but the last --kernel.
func (s *session) oneKernelExperiment(
	cmd *cobra.Command, args []string, base experiment.Experiment, others ...string,
) (experiment.Experiment, error) {
	e, err := s.experiment(cmd, args, base, others...)
	if specs, _ := cmd.Flags().GetStringArray("kernel"); err == nil && len(specs) > 1 {
		s.advise(advice.Newf("%s takes one kernel, and uses the last of the %d given", cmd.Name(), len(specs)))
	}
	return e, err
}

// printAnalysis is runReport with a kernel that suits e's data.
func (s *session) printAnalysis(
	cmd *cobra.Command, doing string, e experiment.Experiment, analyse func(context.Context, experiment.Experiment) (*report.Report, error),
) error {
	return s.runReport(cmd, doing, []string{e.File, e.Test}, func(ctx context.Context) (*report.Report, error) {
		if err := s.suitKernel(ctx, &e); err != nil {
			return nil, err
		}
		return analyse(ctx, e)
	})
}

// rowFlags lists the flags by which a file is read for a saved model.
func rowFlags() []string {
	return []string{"label", "missing", "na", "format", "sheet", "delimiter", "decimal", "dates", "header", "encoding"}
}

// addSomeFlags defines some of the experiment's flags.
func addSomeFlags(cmd *cobra.Command, names ...string) {
	all := pflag.NewFlagSet("experiment", pflag.ContinueOnError)
	experiment.AddFlags(all)
	for _, name := range names {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
}
