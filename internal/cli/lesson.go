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
	"kernellab/internal/lesson/marks"
	"kernellab/internal/report"
	"kernellab/tui"
)

func (s *session) lessonCommand() *cobra.Command {
	cmd := commandGroup(&cobra.Command{
		Use:   "lesson",
		Short: "List, check or print the guided course, or your own",
		Long: `List, check or print a course. PATH is a lesson file or a folder of .lesson files;
without it, these commands work on the course that the lab teaches.

To take a lesson, run kernellab --lesson NAME.`,
		Example: `  kernellab lesson list
  kernellab lesson handout > handout.md
  kernellab lesson source > mine.lesson
  kernellab lesson check mine.lesson`,
	})
	cmd.AddCommand(
		s.courseCommand("list", "List the lessons", s.listLessons),
		s.courseCommand("check", "Find every mistake in a course, and prove that its tasks can be solved", withData(checkCourse)),
		s.courseCommand("handout", "Print the course as Markdown, without answers", withData(s.handout)),
		s.courseCommand("key", "Print the answers and solutions as Markdown", withData(lesson.Key)),
		s.courseCommand("source", "Print the course as one lesson file, to start your own from", courseSource),
	)
	return cmd
}

func (s *session) view() marks.View { return marks.View{Student: s.student, Now: s.now()} }

func (s *session) handout(ctx context.Context, w *analysis.Workspace, c *lesson.Course) (string, error) {
	view := s.view()
	return lesson.Handout(ctx, w, c.For(view.Name), func(l *lesson.Lesson) bool { return view.CheckOpened(l) == nil })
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
func (s *session) courseCommand(name, short string, write courseWriter) *cobra.Command {
	var classFiles, student string
	cmd := &cobra.Command{
		Use: name + " [PATH]", Short: short, Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// The mistakes that check finds quote the answers too.
			if s.remote && s.class == nil && (name == "key" || name == "source" || name == "check" && len(args) == 0) {
				return usagef("on the server, only a teacher may print a course's answers")
			}
			course, err := s.courseAt(args, classFiles)
			if err != nil {
				return err
			}
			course = course.For(strings.ToLower(student))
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
	if name == "key" {
		cmd.Flags().StringVar(&student, "student", "", "give the answers for the `NAME` of one student, in lessons that have @vary")
	}
	return cmd
}

func (s *session) courseAt(args []string, classFiles string) (*lesson.Course, error) {
	folder := s.workspace.Folder
	switch {
	case len(args) > 0 && classFiles != "":
		if _, err := folder.ReadDir(classFiles); err != nil {
			return nil, fmt.Errorf("--files: %w", err)
		}
		return lesson.LoadForClass(folder, args[0], classFiles)
	case len(args) > 0:
		return lesson.Load(folder, args[0])
	case s.course != nil:
		return s.course, nil
	}
	return lesson.Builtin()
}

func (s *session) listLessons(_ context.Context, _ *analysis.Workspace, c *lesson.Course) (string, error) {
	rows := [][]string{{"", "name", "title", "steps", "tasks", "questions"}}
	for i, l := range c.Lessons {
		tasks, questions := countExercises(l)
		row := []string{strconv.Itoa(i + 1), l.ID, l.Title}
		rows = append(rows, append(row, strconv.Itoa(len(l.Steps)), strconv.Itoa(tasks), strconv.Itoa(questions)))
	}
	table := report.Report{Lines: []report.Line{{Table: &report.Table{Rows: rows, Left: 3}}}}
	lines := strings.SplitAfter(table.Text(experiment.Flag), "\n") // one table, so that the parts' columns line up
	for i, l := range c.Lessons {
		if dates := s.view().Dates(l); dates != "" {
			lines[i+1] += "      " + dates + "\n"
		}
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
	counted := format.Counted(tasks, "task") + " and " + format.Counted(questions, "question")
	return "No mistakes in " + format.Counted(len(c.Lessons), "lesson") + ", with " + counted + ".\n" +
		every + " figure computes, and every task starts unsolved, passes with its solution and fails with its near misses.\n" +
		variedLessons(ctx, w, c), ctx.Err()
}

// variedLessons says what was tried of each lesson that varies, and where a friend's number is still of use.
func variedLessons(ctx context.Context, w *analysis.Workspace, c *lesson.Course) string {
	var lines strings.Builder
	for _, l := range c.Lessons {
		if l.Varies {
			fmt.Fprintf(&lines, "Lesson %s was also tried on %d other seeds.\n", l.ID, lesson.TrialSeeds)
		}
		for _, step := range l.Unvaried(ctx, w) {
			fmt.Fprintf(&lines, "Step %s has the same answer on all of them.\n", step.ID)
		}
	}
	return lines.String()
}

// uncheckedSteps has a line for each step that needs a student's own file.
func uncheckedSteps(c *lesson.Course) string {
	var lines strings.Builder
	for _, l := range c.Lessons {
		for _, step := range l.Steps {
			if own := step.OwnFiles(); own != nil {
				fmt.Fprintf(&lines, "Not checked: the figures and goals of step %s of lesson %s, since each student brings %s.\n",
					step.ID, l.ID, strings.Join(own, " and "))
			}
		}
	}
	return lines.String()
}

func courseSource(_ context.Context, _ *analysis.Workspace, c *lesson.Course) (string, error) {
	return c.Source, nil
}
