package state

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
)

// Account is one person's folder.
type Account string

// Work is the folder of the person's store.
func (a Account) Work() string { return filepath.Join(string(a), "work") }

// Files is the only part that the person's own paths reach.
func (a Account) Files() string { return filepath.Join(string(a), "files") }

// Exists reports whether the person has ever joined. In doubt it says yes, which keeps the name taken.
func (a Account) Exists() bool {
	_, err := os.Lstat(string(a))
	return !errors.Is(err, fs.ErrNotExist)
}

// Student returns the account of a student, whose name has passed Name.
func (d *Dir) Student(name string) Account { return Account(d.join(studentsDir, name)) }

// Teacher returns the account of a teacher, whose name has passed Name.
func (d *Dir) Teacher(name string) Account { return Account(d.join(staffDir, name)) }

// Scratch returns a new folder that the next start removes.
func (d *Dir) Scratch() Account { return Account(d.join(scratchDir, rand.Text())) }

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
	marks.Student
	Err error
}

// Work reads every student's saved work, sorted by name.
func (d *Dir) Work() ([]Work, error) {
	names, err := d.Students()
	all := make([]Work, len(names))
	for i, name := range names {
		all[i] = d.WorkOf(name)
	}
	return all, err
}

// WorkOf reads one student's saved work.
func (d *Dir) WorkOf(name string) Work {
	saved, errSaved := store.Peek(d.Student(name).Work())
	entries, errEntries := d.Student(name).Entries()
	return Work{marks.Student{Name: name, State: saved, Entries: entries}, errors.Join(errSaved, errEntries)}
}

// Known returns the name of a student who has joined, as Name spells it.
func (d *Dir) Known(given string) (string, error) {
	name, err := Name(given)
	if err == nil && !d.Student(name).Exists() {
		err = fmt.Errorf("no student named %s has joined the class in %s", name, d.path)
	}
	return name, err
}
