package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kernellab/internal/base/files"
	"kernellab/internal/base/format"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server"
	"kernellab/internal/server/gradebook"
	"kernellab/internal/server/state"
)

// openBook reads the class's work, and the course as it was last served or that of --lessons.
func (s *session) openBook(cmd *cobra.Command) (b gradebook.Book, err error) {
	dir, err := s.openClass(cmd)
	if err != nil {
		return b, err
	}
	if b.Class, err = dir.Work(); err != nil {
		return b, err
	}
	path, _ := cmd.Flags().GetString("lessons")
	folder, given := s.workspace.Folder, cmd.Flags().Changed("lessons")
	if !given {
		served, err := dir.Served()
		if err != nil {
			return b, err
		}
		folder, path = files.Local{}, served.Text
	}
	if path == "" {
		b.Course, err = lesson.Builtin()
	} else {
		b.Course, err = lesson.Load(folder, path)
	}
	if err != nil {
		return b, fmt.Errorf("the course to mark cannot be read: mend it, or name another with --lessons\n%w", err)
	}
	if !given {
		return b, nil // the server has brought the verdicts up to date
	}
	return b, s.compute(cmd.Context(), "marking", func(ctx context.Context) error {
		for i, work := range b.Class {
			var change func(*store.State)
			change, _ = work.Rejudge(ctx, s.workspace, b.Course)
			if change != nil { // the book warns of what failed
				change(&b.Class[i].State)
			}
		}
		return ctx.Err()
	})
}

func findLesson(c *lesson.Course, name string) (*lesson.Lesson, error) {
	if l := c.Find(name); l != nil {
		return l, nil
	}
	var ids []string
	for _, l := range c.Lessons {
		ids = append(ids, l.ID)
	}
	return nil, fmt.Errorf("the course has no lesson %q: choose from %s", name, strings.Join(ids, ", "))
}

func addEncodingFlag(cmd *cobra.Command) {
	cmd.Flags().String("encoding", "", "the file's text encoding, such as windows-1252 (default UTF-8)")
}

// readUpload gives use the file that a flag names.
func (s *session) readUpload(cmd *cobra.Command, flag string, use func(gradebook.Upload) error) error {
	name, _ := cmd.Flags().GetString(flag)
	if err := s.takeStdin(cmd.Context(), name); err != nil {
		return err
	}
	f, err := s.workspace.Folder.Open(name)
	if err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
	}
	encoding, _ := cmd.Flags().GetString("encoding")
	if err := errors.Join(use(gradebook.Upload{Reader: f, Encoding: encoding}), f.Close()); err != nil {
		return fmt.Errorf("--%s %s: %w", flag, name, err)
	}
	return nil
}

func (s *session) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Print the gradebook as CSV",
		Long: `Print the gradebook as CSV, one student a row. The server may be running.

With --roster, print your own export from Canvas or Moodle, with a column of points for
each lesson. Students are found by their login, number or email address. Everyone who
is on only one side is named on standard error, and gets no points in the roster.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return s.writeGradebook(cmd) },
	}
	cmd.Flags().String("lessons", "", "`DIR` or file of the course to mark (default the one last served)")
	cmd.Flags().Bool("by-step", false, "one row for each student and step, with tries, hints, the answers and the time")
	cmd.Flags().String("roster", "", "a CSV `FILE` of your students, to be printed with their points")
	addEncodingFlag(cmd)
	return cmd
}

func (s *session) writeGradebook(cmd *cobra.Command) error {
	byStep, _ := cmd.Flags().GetBool("by-step")
	roster := cmd.Flags().Changed("roster")
	if byStep && roster {
		return usagef("--roster has a row for each student, so it does not go with --by-step")
	}
	b, err := s.openBook(cmd)
	if err != nil {
		return err
	}
	s.warn(b.Warnings())
	switch {
	case byStep:
		return b.WriteByStep(s.stdout)
	case !roster:
		return b.Write(s.stdout)
	}
	return s.readUpload(cmd, "roster", func(u gradebook.Upload) error {
		warnings, err := b.WriteRoster(s.stdout, u, s.now())
		s.warn(warnings)
		return err
	})
}

func (s *session) marksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "marks [LESSON]",
		Short: "Print a lesson's written answers for marking, or import your marks",
		Long: `Print a lesson's written answers as CSV. Fill in the columns points and feedback in a
spreadsheet, save it as CSV, and give it to --import. A file with a mistake changes nothing.

A row for any other step overrides that step's points. An empty cell changes nothing,
and the word none as the points takes your entry back.`,
		Example: `  kernellab class marks week1 > week1.csv
  kernellab class marks --import week1.csv`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.marks(cmd, strings.Join(args, "")) },
	}
	cmd.Flags().String("import", "", "the marked `FILE`")
	cmd.Flags().Bool("all", false, "also list the steps that mark themselves, and those without an answer")
	addEncodingFlag(cmd)
	return cmd
}

func (s *session) marks(cmd *cobra.Command, lessonName string) error {
	importing := cmd.Flags().Changed("import")
	if lessonName == "" && !importing {
		return usagef("name a lesson to mark, or give --import FILE")
	}
	b, err := s.openBook(cmd)
	if err != nil {
		return err
	}
	if importing {
		return s.importMarks(cmd, b, lessonName)
	}
	l, err := findLesson(b.Course, lessonName)
	if err != nil {
		return err
	}
	s.warn(b.Warnings())
	all, _ := cmd.Flags().GetBool("all")
	return b.WriteSheet(s.stdout, l, all)
}

func (s *session) importMarks(cmd *cobra.Command, b gradebook.Book, lessonName string) error {
	var changes []state.Change
	err := s.readUpload(cmd, "import", func(u gradebook.Upload) (err error) {
		changes, err = b.ReadSheet(u, lessonName)
		return err
	})
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	done := "Imported " + format.Counted(len(changes), "mark") + "."
	if slices.ContainsFunc(changes, func(c state.Change) bool { return b.Course.Find(c.Lesson).Graded }) {
		done += " A student sees those of a graded lesson once it is due."
	}
	if err := s.administer(cmd, server.Request{Action: server.Enter, Changes: changes}, done); err != nil {
		return err
	}
	if b, err = s.openBook(cmd); err == nil {
		s.warn(b.Warnings())
	}
	return err
}

func (s *session) extendCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "extend NAME LESSON DATE",
		Short: "Give one student longer for a lesson",
		Long: `Give one student longer for a lesson. DATE is in the zone of the lesson's @due, unless
another follows it. A second extension replaces the first.`,
		Example: `  kernellab class extend student1 week1 "2027-02-03 23:59"`,
		Args:    arguments(3, 5), // a date without quotes has up to three words
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.extend(cmd, args[0], args[1], strings.Join(args[2:], " "))
		},
	}
}

func (s *session) extend(cmd *cobra.Command, given, lessonName, date string) error {
	b, err := s.openBook(cmd)
	if err != nil {
		return err
	}
	name, err := state.Name(given)
	if err != nil {
		return err
	}
	l, err := findLesson(b.Course, lessonName)
	if err != nil {
		return err
	}
	if l.Due.IsZero() {
		return fmt.Errorf("the lesson %s has no @due, so there is nothing to extend", l.ID)
	}
	due, err := lesson.ParseDate(date, l.Due.Location())
	if err != nil {
		return usageError{err}
	}
	done := fmt.Sprintf("%s has until %s for %s.", name, lesson.FormatDate(due), l.ID)
	if !due.After(l.Due) {
		done = fmt.Sprintf("That is no later than the class's date, so %s has until %s for %s.", name, lesson.FormatDate(l.Due), l.ID)
	}
	if at := slices.IndexFunc(b.Class, func(w state.Work) bool { return w.Name == name }); at >= 0 {
		done += standingAnswers(b.Class[at].Student, l)
	}
	change := state.Change{Student: name, Lesson: l.ID, Due: due}
	return s.administer(cmd, server.Request{Action: server.Enter, Changes: []state.Change{change}}, done)
}

// standingAnswers names the graded answers that an extension does not reopen.
func standingAnswers(student marks.Student, l *lesson.Lesson) string {
	var seen []string
	for _, step := range l.Steps {
		if l.Graded && step.Kind != lesson.Task && student.Mark(step).Seen {
			seen = append(seen, step.ID)
		}
	}
	if seen == nil {
		return ""
	}
	return "\nThese answers stand, since the student has seen their outcome: " + strings.Join(seen, ", ") + "."
}
