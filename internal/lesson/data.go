package lesson

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
)

// Locator returns the name under which a lab opens a data file that a lesson file names.
type Locator func(lessonFile, name string) (string, error)

// Beside returns the path of a data file that lies beside a lesson file.
func Beside(lessonFile, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return path.Join(path.Dir(filepath.ToSlash(lessonFile)), filepath.ToSlash(name))
}

// besideFirst leaves a file that is not beside its lesson to the learner's folder.
func besideFirst(folder files.Folder) Locator {
	return func(lessonFile, name string) (string, error) {
		beside := Beside(lessonFile, name)
		if f, err := folder.Open(beside); err == nil {
			return beside, f.Close()
		}
		return name, nil
	}
}

// LoadForClass looks for data where a server does: beside the lesson, then in dir, the folder of the class's files.
// The course's handout names the data as students on that server do.
func LoadForClass(folder files.Folder, coursePath, dir string) (*Course, error) {
	served := map[string]string{}
	c, err := LoadWith(folder, coursePath, func(lessonFile, name string) (string, error) {
		type place struct{ here, served string }
		own := path.Clean(filepath.ToSlash(name))
		if !fs.ValidPath(own) {
			own = path.Base(own)
		}
		places := []place{{Beside(lessonFile, name), "~course/" + own}}
		for _, inClass := range ClassNames(name) {
			places = append(places, place{path.Join(filepath.ToSlash(dir), inClass), "class/" + inClass})
		}
		for _, p := range append(places, place{name, "~course/" + own}) {
			if f, err := folder.Open(p.here); err == nil {
				served[p.here] = p.served
				return p.here, f.Close()
			}
		}
		return name, nil
	})
	if err == nil {
		c.servedNames = served
	}
	return c, err
}

// ClassNames returns the names among a class's files that a lesson may mean by name, the likeliest first.
func ClassNames(name string) (names []string) {
	for _, prefix := range []string{"", "class/", "~class/"} {
		if rest, found := strings.CutPrefix(path.Clean(filepath.ToSlash(name)), prefix); found {
			names = append(names, rest)
		}
	}
	return names
}

// OwnFiles returns the files that the learner must bring to the step.
func (s *Step) OwnFiles() []string { return s.ownFiles }

// LearnersOwn reports whether a lesson means a file of the learner's, by a name that starts with ~/.
func LearnersOwn(name string) bool { return strings.HasPrefix(name, "~/") }

// dataFile is a file that a course names, and where it first does so.
type dataFile struct {
	name string
	at   place
}

// FindData reports each data file that does not exist, once. A learner's own files are left out.
func (c *Course) FindData(ctx context.Context, w *analysis.Workspace) error {
	var problems []error
	for _, file := range c.dataFiles {
		if f, err := w.Open(ctx, file.name); err == nil {
			_ = f.Close() // nothing was written
		} else if errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, file.at.problem("%s is not found: put it beside the lesson, or in the folder of the class's files and name that with --files", file.name))
		}
	}
	return errors.Join(problems...)
}

// locateData renames the data files of every step and figure. It asks once for each, and reports where a failure is first named.
func (c *Course) locateData(locate Locator) error {
	var problems []error
	located := map[string]string{} // a course's files share one directory
	rename := func(s *Step, at place, name *string) {
		if LearnersOwn(*name) && !slices.Contains(s.ownFiles, *name) {
			s.ownFiles = append(s.ownFiles, *name)
		}
		if *name == "" || *name == "-" || LearnersOwn(*name) {
			return
		}
		if _, asked := located[*name]; !asked {
			found, err := locate(at.file, *name)
			if err != nil {
				problems = append(problems, at.problem("%v", err))
			}
			located[*name] = found
			c.dataFiles = append(c.dataFiles, dataFile{found, at})
		}
		*name = located[*name]
	}
	for _, l := range c.Lessons {
		for _, s := range l.Steps {
			rename(s, s.setAt, &s.Experiment.File)
			for _, later := range s.laterSetups() {
				rename(s, later.at, &later.Experiment.File)
			}
			for _, p := range s.placeholders() {
				rename(s, p.at, &p.file)
			}
		}
	}
	return errors.Join(problems...)
}

func (s *Step) placeholders() (all []*placeholder) {
	templates := slices.Concat(s.text, s.hints, []template{s.prediction, s.after, s.answer, s.right, s.wrong})
	for _, c := range s.choices {
		templates = append(templates, c.text, c.reason)
	}
	for _, mistake := range s.mistakes {
		templates = append(templates, mistake.value, mistake.reason)
	}
	for _, t := range templates {
		for _, part := range t.parts {
			if part.figure != nil {
				all = append(all, part.figure)
			}
		}
	}
	for _, g := range s.goals {
		all = append(all, g.figure)
	}
	return all
}
