package state

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kernellab/internal/store"
)

// Place is one person's folder.
type Place string

// Work is the folder of the person's store.
func (p Place) Work() string { return filepath.Join(string(p), "work") }

// Files is the only part that the person's own paths reach.
func (p Place) Files() string { return filepath.Join(string(p), "files") }

// Exists reports whether the person has ever joined. In doubt it says yes, which keeps the name taken.
func (p Place) Exists() bool {
	_, err := os.Lstat(string(p))
	return !errors.Is(err, fs.ErrNotExist)
}

// Student returns the place of a student, whose name has passed Name.
func (d *Dir) Student(name string) Place { return Place(d.join(studentsDir, name)) }

// Teacher returns the place of a teacher, whose name has passed Name.
func (d *Dir) Teacher(name string) Place { return Place(d.join(staffDir, name)) }

// Scratch returns a new place that outlives no restart.
func (d *Dir) Scratch() Place { return Place(d.join(scratchDir, rand.Text())) }

// Students lists the students who have joined, sorted.
func (d *Dir) Students() ([]string, error) {
	entries, err := os.ReadDir(d.join(studentsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if name, _ := Name(e.Name()); e.IsDir() && name == e.Name() {
			names = append(names, name)
		}
	}
	return names, nil
}

// Work is what one student has saved, or why it cannot be read.
type Work struct {
	Name  string
	State store.State
	Err   error
}

// Work reads every student's saved work, sorted by name.
func (d *Dir) Work() ([]Work, error) {
	names, err := d.Students()
	all := make([]Work, len(names))
	for i, name := range names {
		all[i].Name = name
		all[i].State, all[i].Err = store.Peek(d.Student(name).Work())
	}
	return all, err
}

// Known returns the name of a student who has joined, as Name spells it.
func (d *Dir) Known(given string) (string, error) {
	name, err := Name(given)
	if err == nil && !d.Student(name).Exists() {
		err = fmt.Errorf("no student named %s has joined the class in %s", name, d.path)
	}
	return name, err
}

// Remove deletes a student's password, progress and files, in one step as others see it.
func (d *Dir) Remove(name string) error {
	leaving := string(d.Scratch())
	if err := os.Rename(string(d.Student(name)), leaving); err != nil {
		return err
	}
	return os.RemoveAll(leaving)
}
