package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

// experiment returns base as changed by cmd's flags and optional FILE. It takes in standard
// input if that is the FILE or one of the other files, and so may replace s.workspace.
func (s *session) experiment(cmd *cobra.Command, args []string, base experiment.Experiment, otherFiles ...string) (experiment.Experiment, error) {
	file := ""
	if len(args) > 0 {
		if file = args[0]; file == "" {
			return base, usagef("the file's name is empty")
		}
	}
	e, err := base.WithFlags(cmd.Flags(), file)
	if err != nil {
		return e, usageError{err}
	}
	s.kernelGiven = cmd.Flags().Changed("kernel") || e.Kernel != base.Kernel
	if task := cmd.Annotations[labelTask]; task != "" && e.File != "" && !cmd.Flags().Changed("machine") {
		e.Read.Task = task
	}
	return e, s.takeStdin(cmd.Context(), append([]string{file}, otherFiles...)...)
}

// suitKernel gives e the usual kernel for its file, unless the command line chose one, which must then suit the data. It belongs in a job.
func (s *session) suitKernel(ctx context.Context, e *experiment.Experiment) error {
	suited, err := s.workspace.SuitKernel(ctx, *e)
	if err == nil && s.kernelGiven && suited.Kernel != e.Kernel {
		_, _, err = s.workspace.Resolve(ctx, e.Source, e.Kernel)
	}
	*e = suited
	return err
}

// printAnalysis makes a report in a job, with a kernel that suits e's data, and prints it.
func (s *session) printAnalysis(cmd *cobra.Command, doing string, e experiment.Experiment, analyse func(context.Context, experiment.Experiment) (*report.Report, error)) error {
	var r *report.Report
	err := s.compute(cmd.Context(), doing, func(ctx context.Context) (err error) {
		if err = s.suitKernel(ctx, &e); err == nil {
			r, err = analyse(ctx, e)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.print(cmd, r)
}

// readRows reads a file into a model's features. It belongs in a job.
func (s *session) readRows(ctx context.Context, name string, schema datasets.Schema, o datasets.ReadOptions) (*datasets.Rows, error) {
	f, err := s.workspace.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	o.Limits = s.workspace.Limits
	rows, err := schema.ReadContext(ctx, f, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileTitle(name), err)
	}
	return rows, nil
}

func fileTitle(name string) string { return experiment.Source{File: name}.Name() }

// addUnfittedFlags defines the experiment's flags for a command that fits nothing. It still
// takes the solver's, so that one experiment's flags serve every command.
func addUnfittedFlags(cmd *cobra.Command) {
	experiment.AddFlags(cmd.Flags())
	for _, name := range []string{"cost", "lambda", "amplitude", "epsilon", "folds", "balanced", "score", "held-out", "approx", "approx-size"} {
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
func (s *session) oneKernelExperiment(cmd *cobra.Command, args []string, base experiment.Experiment, otherFiles ...string) (experiment.Experiment, error) {
	e, err := s.experiment(cmd, args, base, otherFiles...)
	if specs, _ := cmd.Flags().GetStringArray("kernel"); err == nil && len(specs) > 1 {
		s.advise(advice.Newf("%s takes one kernel, and uses the last of the %d given", cmd.Name(), len(specs)))
	}
	return e, err
}
