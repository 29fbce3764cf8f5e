package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/report"
	"kernellab/tui"
)

// lessonCommand works on taught unless a path is given. Nil stands for the built-in course.
func (s *session) lessonCommand(taught *lesson.Course) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lesson",
		Short: "List, check or print the guided course, or your own",
		Long: `List, check or print a course. PATH is a lesson file or a folder of .lesson files;
without it, these commands work on the course that the lab teaches.

To take a lesson, run kernellab --lesson NAME.`,
		Example: `  kernellab lesson list
  kernellab lesson handout > handout.md
  kernellab lesson source > mine.lesson
  kernellab lesson check mine.lesson`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("there is no lesson command %q: choose from list, check, handout, key, source", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		s.courseCommand(taught, "list", "List the lessons", listLessons),
		s.courseCommand(taught, "check", "Find every mistake in a course, and prove that its tasks can be solved", withData(checkCourse)),
		s.courseCommand(taught, "handout", "Print the course as Markdown, without answers", withData(lesson.Handout)),
		s.courseCommand(taught, "key", "Print the answers and solutions as Markdown", withData(lesson.Key)),
		s.courseCommand(taught, "source", "Print the course as one lesson file, to start your own from", courseSource),
	)
	return cmd
}

type courseWriter func(context.Context, *analysis.Workspace, *lesson.Course) (string, error)

// withData names a missing file once, where write would fail at each step that uses it.
func withData(write courseWriter) courseWriter {
	return func(ctx context.Context, w *analysis.Workspace, c *lesson.Course) (string, error) {
		if err := c.FindData(ctx, w); err != nil {
			return "", err
		}
		return write(ctx, w, c)
	}
}

// courseCommand is a subcommand that prints what write makes of a course.
func (s *session) courseCommand(taught *lesson.Course, name, short string, write courseWriter) *cobra.Command {
	var classFiles string
	cmd := &cobra.Command{
		Use: name + " [PATH]", Short: short, Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			course, err := s.courseAt(args, taught, classFiles)
			if err != nil {
				return err
			}
			var text string
			err = s.compute(cmd.Context(), "computing", func(ctx context.Context) (err error) {
				text, err = write(ctx, s.workspace, course)
				return err
			})
			if err == nil {
				_, err = io.WriteString(s.stdout, text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&classFiles, "files", "", "`DIR` of the class's files, as for serve")
	return cmd
}

func (s *session) courseAt(args []string, taught *lesson.Course, classFiles string) (*lesson.Course, error) {
	folder := s.workspace.Folder
	switch {
	case len(args) > 0 && classFiles != "":
		if _, err := folder.ReadDir(classFiles); err != nil {
			return nil, fmt.Errorf("--files: %w", err)
		}
		return lesson.LoadForClass(folder, args[0], classFiles)
	case len(args) > 0:
		return lesson.Load(folder, args[0])
	case taught != nil:
		return taught, nil
	}
	return lesson.Builtin()
}

func listLessons(_ context.Context, _ *analysis.Workspace, c *lesson.Course) (string, error) {
	rows := [][]string{{"", "name", "title", "steps", "tasks", "questions"}}
	for i, l := range c.Lessons {
		tasks, questions := countExercises(l)
		rows = append(rows, []string{strconv.Itoa(i + 1), l.ID, l.Title, strconv.Itoa(len(l.Steps)), strconv.Itoa(tasks), strconv.Itoa(questions)})
	}
	table := report.Report{Lines: []report.Line{{Table: &report.Table{Rows: rows, Left: 3}}}}
	lines := strings.SplitAfter(table.Text(experiment.Flag), "\n") // one table, so that the parts' columns line up
	for i, l := range c.Lessons {
		if l.Part != "" {
			lines[i+1] = "\n" + plain.Line(l.Part) + "\n" + lines[i+1]
		}
	}
	return strings.Join(lines, ""), nil
}

func countExercises(lessons ...*lesson.Lesson) (tasks, questions int) {
	for _, l := range lessons {
		for _, step := range l.Steps {
			switch step.Kind {
			case lesson.Task:
				tasks++
			case lesson.Choice, lesson.Number, lesson.Written:
				questions++
			}
		}
	}
	return tasks, questions
}

func checkCourse(ctx context.Context, w *analysis.Workspace, c *lesson.Course) (string, error) {
	var mistakes []error
	for _, problem := range c.Verify(ctx, w, tui.CheckView) {
		mistakes = append(mistakes, problem)
	}
	if err := errors.Join(append(mistakes, ctx.Err())...); err != nil {
		return "", err
	}
	tasks, questions := countExercises(c.Lessons...)
	every := "Every"
	if unchecked := uncheckedSteps(c); unchecked != "" {
		every = unchecked + "In the other steps, every"
	}
	return fmt.Sprintf("No mistakes in %s, with %s and %s.\n%s figure computes, and every task starts unsolved, passes with its solution and fails with its near misses.\n",
		format.Counted(len(c.Lessons), "lesson"), format.Counted(tasks, "task"), format.Counted(questions, "question"), every), nil
}

// uncheckedSteps has a line for each step that needs a student's own file.
func uncheckedSteps(c *lesson.Course) string {
	var lines strings.Builder
	for _, l := range c.Lessons {
		for _, step := range l.Steps {
			if own := step.OwnFiles(); own != nil {
				fmt.Fprintf(&lines, "Not checked: the figures and goals of step %s of lesson %s, since each student brings %s.\n", step.ID, l.ID, strings.Join(own, " and "))
			}
		}
	}
	return lines.String()
}

func courseSource(_ context.Context, _ *analysis.Workspace, c *lesson.Course) (string, error) {
	return c.Source, nil
}
