package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"kernellab/internal/base/files"
	"kernellab/internal/lesson"
	"kernellab/internal/server/gradebook"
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
	if rest, found := strings.CutPrefix(name, home.ClassPrefix); found {
		return m.classFiles == nil || m.classFiles.Find(rest) == nil
	}
	return m.courseData.Find(strings.TrimPrefix(name, home.CoursePrefix)) == nil
}

// Reload reads the course and the class's files again, and returns what lesson check would say of the
// course, and what the gradebook loses by it. After an error the class keeps what it had. Nobody is disconnected either way.
func (s *Server) Reload(ctx context.Context) (warnings []string, err error) {
	if warnings, err = s.load(ctx); err != nil {
		s.config.Log.Warn("keeping the course and files as last read", "reason", err)
	}
	return warnings, err
}

func (s *Server) load(ctx context.Context) (warnings []string, err error) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	m, err := readMaterial(s.config)
	if err != nil {
		return nil, err
	}
	if s.config.Lessons != "" {
		if warnings, err = s.check(ctx, m); err != nil {
			return nil, err
		}
	}
	if !s.charge(m.bytes() - s.materialBytes) {
		return nil, fmt.Errorf("the class's files and the course's data take %d MiB, which the server's memory has no room for", m.bytes()>>20)
	}
	s.materialBytes = m.bytes()
	m.publish(&s.shared)
	s.room.WithdrawOffer(m.lacks)
	s.room.SetCourse(m.course)
	for _, warning := range warnings {
		s.config.Log.Warn("the course has a mistake", "problem", warning)
	}
	for _, warning := range s.keepForGradebook(m.course) {
		s.config.Log.Warn("the gradebook is affected", "problem", warning)
		warnings = append(warnings, warning)
	}
	s.config.Log.Info("course and files read", "lessons", len(m.course.Lessons), "bytes", m.bytes())
	return warnings, nil
}

// keepForGradebook copies the course, so that a report does not depend on lesson files that are being edited.
func (s *Server) keepForGradebook(course *lesson.Course) (warnings []string) {
	if !course.BuiltIn {
		if err := s.dir.SetCourse(course.Source); err != nil {
			warnings = append(warnings, "class report needs --lessons, since the course could not be copied: "+err.Error())
		}
	}
	class, err := s.dir.Work()
	if err != nil {
		return append(warnings, "the students' work could not be read: "+err.Error())
	}
	return append(warnings, gradebook.Warnings(course, class)...)
}

func readMaterial(c Config) (m material, err error) {
	m.courseData = shared.NewDir()
	if c.Files != "" {
		if m.classFiles, err = readClassFiles(c); err != nil {
			return m, fmt.Errorf("the class's files: %w", err)
		}
	}
	if c.Lessons == "" {
		m.course, err = lesson.Builtin()
		return m, err
	}
	m.course, err = lesson.LoadWith(files.Local{}, c.Lessons, func(lessonFile, name string) (string, error) {
		return m.locate(lessonFile, name, c.Limits.Input.Bytes)
	})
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

// locate looks beside the lesson, then among the class's files, then where lesson check would: in the working directory.
func (m material) locate(lessonFile, name string, maxBytes int64) (string, error) {
	clean := path.Clean(filepath.ToSlash(name))
	source := lesson.Beside(lessonFile, name)
	if _, err := os.Stat(source); err != nil {
		for _, rest := range lesson.ClassNames(name) {
			if m.classFiles != nil && m.classFiles.Find(rest) != nil {
				return home.ClassPrefix + rest, nil
			}
		}
		source = name
	}
	if !fs.ValidPath(clean) { // students are not to see this machine's paths
		clean = path.Base(clean)
	}
	for base, n := clean, 2; m.courseData.Find(clean) != nil; n++ {
		clean = fmt.Sprint(n, "/", base)
	}
	err := m.courseData.AddFrom(clean, source, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is neither beside the lesson nor among the class's files: put it there, or write ~/%[1]s for a file that each student brings", name)
	}
	return home.CoursePrefix + clean, err
}
