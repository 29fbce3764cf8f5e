package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
)

func (s *session) lessonCommand() *cobra.Command {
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
		s.courseCommand("list", "List the lessons", listLessons),
		s.courseCommand("check", "Find every mistake in a course, and prove that its tasks can be solved", checkCourse),
		s.courseCommand("handout", "Print the course as Markdown, without answers", (*lesson.Course).Handout),
		s.courseCommand("key", "Print the answers and solutions as Markdown", (*lesson.Course).Key),
		s.courseCommand("source", "Print the course as one lesson file, to start your own from", courseSource),
	)
	return cmd
}

// courseCommand is a subcommand that prints what write makes of a course.
func (s *session) courseCommand(name, short string, write func(*lesson.Course, context.Context, *experiment.Bench) (string, error)) *cobra.Command {
	return &cobra.Command{
		Use: name + " [PATH]", Short: short, Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			course, err := s.courseAt(args)
			if err != nil {
				return err
			}
			var text string
			err = s.compute(cmd.Context(), "computing", func(ctx context.Context) (err error) {
				text, err = write(course, ctx, s.bench)
				return err
			})
			if err == nil {
				_, err = io.WriteString(s.stdout, text)
			}
			return err
		},
	}
}

// courseAt returns the course at the path given, else the session's own.
func (s *session) courseAt(args []string) (*lesson.Course, error) {
	switch {
	case len(args) > 0:
		return lesson.Load(s.bench.Folder, args[0])
	case s.course != nil:
		return s.course, nil
	}
	return lesson.Builtin()
}
