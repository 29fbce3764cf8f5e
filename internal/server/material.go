package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kernellab/internal/base/files"
	"kernellab/internal/base/memory"
	"kernellab/internal/lesson"
	"kernellab/internal/server/home"
	"kernellab/internal/server/shared"
	"kernellab/internal/server/state"
)

// material is what the teacher gives the class: a course, the data that it names, and the class's files.
type material struct {
	course     *lesson.Course
	courseData *shared.File
	classFiles *shared.File // nil for none
}

func (m material) bytes() (total int64) {
	for _, root := range []*shared.File{m.courseData, m.classFiles} {
		if root != nil {
			total += root.Total()
		}
	}
	return total
}

func (m material) publish(to *home.Shared) {
	to.Course.Replace(m.courseData)
	if m.classFiles != nil {
		to.Class.Replace(m.classFiles)
	}
}

// lacks reports whether a file that was shared is no longer there.
func (m material) lacks(name string) bool {
	if rest, found := strings.CutPrefix(name, files.ClassPrefix); found {
		return m.classFiles == nil || m.classFiles.Find(rest) == nil
	}
	return m.courseData.Find(strings.TrimPrefix(name, files.CoursePrefix)) == nil
}

// Reload reads the course and the class's files again, and returns what lesson check would say of the
// course, and what the gradebook loses by it. After an error the class keeps what it had. Nobody is disconnected either way.
func (s *Server) Reload(ctx context.Context) (warnings []string, err error) {
	if warnings, err = s.load(ctx, s.config.Lessons); err != nil {
		s.config.Log.Warn("keeping the course and files as last read", "reason", err)
	}
	return warnings, err
}

// loadFirst takes the course that was last served, unless the configuration says which.
func (s *Server) loadFirst(ctx context.Context) error {
	c := &s.config
	served, err := s.dir.Served()
	if err != nil {
		return err
	}
	if c.Lessons != "" || c.BuiltIn || served.Lessons == "" {
		_, err := s.load(ctx, c.Lessons)
		return err
	}
	c.Lessons = served.Lessons
	if _, gone := os.Stat(served.Files); c.Files == "" && gone == nil {
		c.Files = served.Files
	}
	c.Log.Info("keeping the course that was last served", "lessons", c.Lessons, "files", c.Files)
	if _, err := s.load(ctx, served.Text); err != nil {
		return fmt.Errorf("the course that was last served does not load: give --lessons, or --lessons '' for the built-in one\n%w", err)
	}
	return nil
}

// load serves the course whose text is at a path.
func (s *Server) load(ctx context.Context, text string) (warnings []string, err error) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	m, err := readMaterial(s.config, text)
	if err != nil {
		return nil, err
	}
	w, closeWorkspace, err := s.trialWorkspace(m)
	if err != nil {
		return nil, err
	}
	defer closeWorkspace()
	ctx = memory.WithBudget(ctx, s.budget)
	if !m.course.BuiltIn {
		if warnings, err = s.check(ctx, w, m.course); err != nil {
			return nil, err
		}
	}
	if !s.charge(m.bytes() - s.materialBytes) {
		return nil, fmt.Errorf("the class's files and the course's data take %d MiB, which the server's memory has no room for", m.bytes()>>20)
	}
	// The reports mark by the copy, so the class must not get a course that they lack.
	if err := s.dir.SetServed(s.config.Lessons, s.config.Files, m.course.Source); err != nil {
		s.charge(s.materialBytes - m.bytes())
		return nil, err
	}
	s.materialBytes = m.bytes()
	m.publish(&s.shared)
	s.room.WithdrawOffer(m.lacks)
	s.room.SetCourse(m.course)
	for _, warning := range warnings {
		s.config.Log.Warn("the course has a mistake", "problem", warning)
	}
	for _, warning := range s.regrade(ctx, w, m.course) {
		s.config.Log.Warn("the gradebook is affected", "problem", warning)
		warnings = append(warnings, warning)
	}
	s.config.Log.Info("course and files read", "lessons", len(m.course.Lessons), "bytes", m.bytes())
	return warnings, nil
}

func readMaterial(c Config, text string) (m material, err error) {
	m.courseData = shared.NewDir()
	if c.Files != "" {
		if m.classFiles, err = readClassFiles(c); err != nil {
			return m, fmt.Errorf("the class's files: %w", err)
		}
	}
	if text == "" {
		m.course, err = lesson.Builtin()
		return m, err
	}
	// The text may be the server's copy, and the data still lies beside the teacher's own files.
	lessonFile := c.Lessons
	if info, err := os.Stat(c.Lessons); err == nil && info.IsDir() {
		lessonFile = filepath.Join(c.Lessons, "any")
	}
	m.course, err = lesson.LoadWith(files.Local{}, text, func(_, name string) (string, error) { return m.locate(c, lessonFile, name) })
	return m, err
}

// readClassFiles refuses a folder that would give students the server's secrets.
func readClassFiles(c Config) (*shared.File, error) {
	dir, err := os.Stat(c.Files)
	if err != nil {
		return nil, err
	}
	above, err := filepath.EvalSymlinks(c.State)
	if err == nil {
		above, err = filepath.Abs(above)
	}
	if err != nil {
		return nil, err
	}
	for below := ""; above != below; below, above = above, filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && os.SameFile(info, dir) || state.Private(c.Files) {
			return nil, fmt.Errorf("%s holds the server's own state, with its key and the students' work: choose another folder", c.Files)
		}
	}
	return shared.Read(c.Files, c.Limits.SharedBytes, func(path string) bool {
		withheld := state.Private(path) || lesson.IsSource(path)
		if withheld {
			c.Log.Warn("left out of the class's files, since it holds answers or the server's state", "file", path)
		}
		return withheld
	})
}

// locate returns the students' name for a data file, and takes it in unless it is among the class's files.
func (m material) locate(c Config, lessonFile, name string) (string, error) {
	here, served := lesson.Locate(files.Local{}, c.Files, lessonFile, name)
	if strings.HasPrefix(served, files.ClassPrefix) {
		return served, nil
	}
	if state.Private(here) || lesson.IsSource(here) {
		return "", fmt.Errorf("%s holds answers or the server's state, so students cannot have it as data", name)
	}
	own := strings.TrimPrefix(served, files.CoursePrefix)
	for base, n := own, 2; m.courseData.Find(own) != nil; n++ {
		own = fmt.Sprint(n, "/", base)
	}
	err := m.courseData.AddFrom(own, here, c.Limits.Input.Bytes)
	if errors.Is(err, fs.ErrNotExist) {
		const advice = "put it there, or write ~/%[1]s for a file that each student brings"
		err = fmt.Errorf("%[1]s is neither beside the lesson nor among the class's files: "+advice, name)
	}
	return files.CoursePrefix + own, err
}
