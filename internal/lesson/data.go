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

// beside returns the path of a data file that lies beside a lesson file.
func beside(lessonFile, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return path.Join(path.Dir(filepath.ToSlash(lessonFile)), filepath.ToSlash(name))
}

// Locate looks for a data file as a server does: beside the lesson, then in classDir, the folder of the class's files,
// then in the working directory. It returns the file's path here, and the name under which students open it.
func Locate(folder files.Folder, classDir, lessonFile, name string) (here, served string) {
	clean := path.Clean(filepath.ToSlash(name))
	own := files.CoursePrefix + clean
	if !fs.ValidPath(clean) {
		own = files.CoursePrefix + path.Base(clean) // students are not to see this machine's paths
	}
	exists := func(name string) bool {
		_, err := folder.Stat(name)
		return err == nil
	}
	if beside := beside(lessonFile, name); exists(beside) {
		return beside, own
	}
	for _, prefix := range []string{"", "class/", files.ClassPrefix} {
		rest, found := strings.CutPrefix(clean, prefix)
		if inClass := path.Join(filepath.ToSlash(classDir), rest); found && classDir != "" && exists(inClass) {
			return inClass, files.ClassPrefix + rest
		}
	}
	return name, own
}

// LoadForClass is Load for a class whose files are in classDir. The course's handout names the data as its students do.
func LoadForClass(folder files.Folder, coursePath, classDir string) (*Course, error) {
	names := map[string]string{}
	c, err := LoadWith(folder, coursePath, func(lessonFile, name string) (string, error) {
		here, served := Locate(folder, classDir, lessonFile, name)
		if classDir != "" {
			names[here] = strings.Replace(served, files.ClassPrefix, "class/", 1) // scp and sftp know only this name
		}
		return here, nil
	})
	if err == nil {
		c.servedNames = names
	}
	return c, err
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
			const advice = "put it beside the lesson, or in the folder of the class's files and name that with --files"
			problems = append(problems, file.at.problem("%s is not found: %s", file.name, advice))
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
