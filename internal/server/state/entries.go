package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"kernellab/internal/lesson/marks"
)

const entriesVersion = 1

type entriesFile struct {
	Version int `json:"version"`
	marks.Entries
}

func (a Account) entriesPath() string { return filepath.Join(string(a), "entries.json") }

// Entries returns what the teacher has entered for the student.
func (a Account) Entries() (marks.Entries, error) {
	data, err := os.ReadFile(a.entriesPath())
	if errors.Is(err, fs.ErrNotExist) {
		return marks.Entries{}, nil
	}
	var file entriesFile
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if file.Version > entriesVersion {
		err = fmt.Errorf("it is in format %d and this kernellab reads format %d: upgrade it", file.Version, entriesVersion)
	}
	if err != nil {
		return marks.Entries{}, fmt.Errorf("%s: %w", a.entriesPath(), err)
	}
	return file.Entries, nil
}

// Change is a teacher's new entry for one step, or with no step an extension.
type Change struct {
	Student, Lesson, Step string
	Entry                 marks.Entry
	Due                   time.Time
}

// Enter stores changes, and returns the students whom they are for. It writes nothing unless it can read all their entries.
func (d *Dir) Enter(changes []Change) (students []string, err error) {
	changed := map[string]marks.Entries{}
	for _, c := range changes {
		entries, read := changed[c.Student]
		if !read {
			if entries, err = d.Student(c.Student).Entries(); err != nil {
				return nil, err
			}
			students = append(students, c.Student)
		}
		if c.Step == "" {
			due := map[string]time.Time{}
			maps.Copy(due, entries.Due)
			due[c.Lesson], entries.Due = c.Due, due
		} else {
			entries.Steps.Edit(c.Lesson, c.Step, func(e *marks.Entry) { *e = c.Entry })
		}
		changed[c.Student] = entries
	}
	for i, name := range students {
		data, err := json.MarshalIndent(entriesFile{entriesVersion, changed[name]}, "", "  ")
		if err == nil {
			err = writePrivate(d.Student(name).entriesPath(), append(data, '\n'))
		}
		if err != nil {
			return students[:i], err
		}
	}
	return students, nil
}
