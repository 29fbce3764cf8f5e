package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/tty"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/tui"
)

// addLabFlags defines the flags that the lab and show share.
func addLabFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	experiment.AddFlags(flags)
	flags.String("pane", "", "the pane `NAME`: "+strings.Join(tui.PaneNames(), ", "))
	flags.StringArray("set", nil, "one of the pane's own controls, as `NAME=VALUE`")
	flags.String("lesson", "", "open a lesson by its `NAME` or number, one step (2.3), or a lesson file or folder")
	flags.Bool("ascii", false, "draw with ASCII characters only (default on a terminal without UTF-8)")
	flags.String("theme", "", "colours for a `dark|light` background (default: ask the terminal, or read COLORFGBG)")
	flags.String("pictures", "cells", "draw the lab's charts as `cells|sharp`; sharp needs a terminal that shows images")
}

func (s *session) runLab(cmd *cobra.Command, args []string) error {
	if s.terminal == nil {
		if _, err := experiment.Default().WithFlags(cmd.Flags(), strings.Join(args, "")); err != nil {
			return usageError{err}
		}
		if s.remote {
			return errors.New("the lab needs a terminal: connect with ssh -t, or use fit, rank, spectrum or show")
		}
		return errors.New("the lab needs a terminal: without one, use fit, rank, spectrum or show (see kernellab --help)")
	}
	if s.remote && slices.Contains(args, stdinName) {
		return usagef("the lab takes its keys from standard input: copy the file with scp, or paste it into the lab")
	}
	o := tui.Options{Store: s.store, Dir: s.dir, Seat: s.seat}
	if s.store != nil {
		var err error
		if o.State, o.Notice, err = s.store.Load(); err != nil {
			o.Store, o.Notice = nil, "Nothing will be saved: "+err.Error()
		}
	}
	// A line that names its data is a whole experiment, and shows everyone the same picture.
	base := experiment.Default()
	if namesData(cmd, args) || cmd.Flags().Changed("lesson") {
		o.State.Pane, o.State.Lesson = "", ""
	} else {
		base = s.resume(cmd.Context(), &o)
	}
	if cmd.Flags().Changed("pane") || changesExperiment(cmd.Flags()) {
		o.State.Lesson = "" // its card would speak of another picture
	}
	if err := s.labOptions(cmd, args, base, &o); err != nil {
		return err
	}
	cmd.ResetCommands() // their flags are a quarter of what a lab on a server would hold
	ctx := cmd.Context()
	if own, ok := s.terminal.Out.(*os.File); ok {
		var stop context.CancelFunc
		ctx, stop = tty.UntilHangUp(ctx, own)
		defer stop()
	}
	return tui.Run(ctx, o, *s.terminal)
}

// resume returns the saved experiment, or says why it cannot be had.
func (s *session) resume(ctx context.Context, o *tui.Options) experiment.Experiment {
	if slices.Contains(tui.PaneNames(), o.State.Pane) {
		o.Pane = o.State.Pane
	}
	e, err := experiment.Default().With(o.State.Experiment...)
	if err == nil && e.File != "" {
		err = s.reload(ctx, e)
	}
	if err != nil {
		o.Notice = cmp.Or(o.Notice, "Your last experiment could not be resumed: "+errorText(err))
		return experiment.Default()
	}
	return e
}

// reload is load for a file of an earlier run. Reading a pipe or a terminal again would wait for ever.
func (s *session) reload(ctx context.Context, e experiment.Experiment) error {
	if info, err := s.workspace.Folder.Stat(e.File); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%q is not a regular file", e.File)
	}
	if _, err := s.load(ctx, new(e)); questionIn(err) == nil { // the lab asks in its preview
		return err
	}
	return nil
}

// load reads an experiment's file as the lab will, so that a bad one is an error and not a screen, and suits the kernel to it.
// The data stays within the job: held while the session waits for memory, it would be charged to nobody.
func (s *session) load(ctx context.Context, e *experiment.Experiment) (warnings []*advice.Message, err error) {
	s.workspace.Sample = tui.SampleRows
	err = s.compute(ctx, "reading", func(ctx context.Context) error {
		d, err := s.workspace.Data(ctx, e.Source)
		if err != nil {
			return err
		}
		if err := s.suitKernel(ctx, e); err != nil {
			return err
		}
		warnings = slices.Clone(d.For(e.Machine).Warnings)
		if d.Total > d.Raw.Len() && e.Edits == "" {
			warnings = append(warnings, d.Notes[len(d.Notes)-1])
		}
		return nil
	})
	return warnings, err
}

// checkData loads e's file. For show it also prints the warnings, which the lab has on its screen.
func (s *session) checkData(cmd *cobra.Command, e *experiment.Experiment) error {
	warnings, err := s.load(cmd.Context(), e)
	pane, _ := cmd.Flags().GetString("pane")
	if questionIn(err) != nil && cmd.HasParent() && slices.Contains([]string{"rank", "spectrum", "gram", "components"}, pane) {
		e.Read.Task = datasets.TaskNone // these need no label
		warnings, err = s.load(cmd.Context(), e)
	}
	if err == nil && cmd.HasParent() {
		s.advise(warnings...)
	}
	return err
}

// labOptions fills in what the command line says.
func (s *session) labOptions(cmd *cobra.Command, args []string, base experiment.Experiment, o *tui.Options) (err error) {
	flags := cmd.Flags()
	o.Experiment = base
	if !flags.Changed("model") { // a saved model has had its flags already
		if o.Experiment, err = s.oneKernelExperiment(cmd, args, base); err != nil {
			return err
		}
	}
	err = s.checkData(cmd, &o.Experiment)
	asksInPreview := questionIn(err) != nil && !cmd.HasParent()
	if err != nil && !asksInPreview && !errors.Is(err, analysis.ErrBlank) {
		return err
	}
	o.Workspace, o.Client, o.Course = s.workspace, s.client, s.course
	o.Student, o.Clock = s.student, s.clock
	o.ASCII, _ = flags.GetBool("ascii")
	if s.terminal != nil && !flags.Changed("ascii") {
		o.ASCII = tty.NeedsASCII(s.terminal.Environ)
	}
	o.Theme, _ = flags.GetString("theme")
	pictures, _ := flags.GetString("pictures")
	o.Sharp = pictures == "sharp"
	if flags.Changed("theme") && o.Theme != "dark" && o.Theme != "light" {
		return usagef("--theme takes dark or light, not %.40q", o.Theme)
	}
	if !o.Sharp && pictures != "cells" {
		return usagef("--pictures takes cells or sharp, not %.40q", pictures)
	}
	if flags.Changed("pane") {
		o.Pane, _ = flags.GetString("pane")
	}
	settings, _ := flags.GetStringArray("set")
	o.Settings = map[string]string{}
	for _, setting := range settings {
		name, value, found := strings.Cut(setting, "=")
		if !found {
			return usagef("--set takes NAME=VALUE, not %q", setting)
		}
		o.Settings[name] = value
	}
	if !flags.Changed("lesson") {
		return nil
	}
	if len(args) == 0 && !changesExperiment(flags) {
		o.Experiment = experiment.Experiment{} // the lesson's own
	}
	name, _ := flags.GetString("lesson")
	return s.chooseLesson(name, o)
}

func changesExperiment(flags *pflag.FlagSet) (changes bool) {
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	experiment.AddFlags(own)
	own.VisitAll(func(f *pflag.Flag) { changes = changes || flags.Changed(f.Name) })
	return changes
}

func (s *session) chooseLesson(name string, o *tui.Options) (err error) {
	if o.Course, err = s.courseAt(nil, ""); err != nil {
		return err
	}
	if found, _ := o.Course.FindStep(name); found != nil {
		o.Lesson = name
		return nil
	}
	taught := o.Course
	if o.Course, err = lesson.Load(s.workspace.Folder, name); errors.Is(err, fs.ErrNotExist) {
		lessonName, _, _ := strings.Cut(name, ".")
		if l := taught.Find(lessonName); l != nil {
			return fmt.Errorf("there is no step or lesson file %q: the steps of lesson %s go from 1 to %d", name, lessonName, len(l.Steps))
		}
		return fmt.Errorf("there is no lesson or lesson file %q: kernellab lesson list names the lessons", name)
	} else if err != nil {
		return err
	}
	if s.remote {
		// A student's own file could copy the course's names, and so write marks into the gradebook.
		o.Store, o.Seat, o.State, o.Student = nil, nil, store.State{}, marks.Student{}
		o.Notice = "Progress in a lesson file of your own is not kept on the server."
	}
	o.Lesson = firstUnfinished(o.Course, o.State).ID
	return nil
}

func firstUnfinished(c *lesson.Course, state store.State) *lesson.Lesson {
	learner := marks.Student{State: state}
	return c.Lessons[max(slices.IndexFunc(c.Lessons, func(l *lesson.Lesson) bool { return !learner.Finished(l) }), 0)]
}
