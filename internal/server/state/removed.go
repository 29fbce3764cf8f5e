package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// removal returns the folder of a student's nth removal, from 1. A name can join afresh, and be removed again.
func (d *Dir) removal(name string, n int) string { return d.join(removedDir, name, strconv.Itoa(n)) }

// lastRemoval is zero for a student who has none.
func (d *Dir) lastRemoval(name string) (last int) {
	entries, _ := os.ReadDir(d.join(removedDir, name)) // a rename reports what is wrong with the folder
	for _, e := range entries {
		n, _ := strconv.Atoi(e.Name())
		last = max(last, n)
	}
	return last
}

// Remove puts a student's password, work and files aside, in one step as others see it.
func (d *Dir) Remove(name string) error {
	if _, err := d.Known(name); err != nil {
		return err
	}
	aside := d.removal(name, d.lastRemoval(name)+1)
	if err := os.MkdirAll(filepath.Dir(aside), 0o700); err != nil {
		return err
	}
	return os.Rename(string(d.Student(name)), aside)
}

// CheckRestore returns the error with which Restore would refuse.
func (d *Dir) CheckRestore(name string, force bool) error {
	switch {
	case d.lastRemoval(name) == 0:
		return fmt.Errorf("no student named %s has been removed from the class in %s", name, d.path)
	case d.Student(name).Exists() && !force:
		return fmt.Errorf("%s has joined afresh since the removal: --force puts that account aside, and brings the old one back", name)
	}
	return nil
}

// Restore brings back the account that was last removed. With force, one that has the name now is removed in its place.
func (d *Dir) Restore(name string, force bool) error {
	if err := d.CheckRestore(name, force); err != nil {
		return err
	}
	aside := d.removal(name, d.lastRemoval(name))
	if d.Student(name).Exists() {
		if err := d.Remove(name); err != nil {
			return err
		}
	}
	return os.Rename(aside, string(d.Student(name)))
}

// Erase deletes a student's account for good, with every removed one of that name.
func (d *Dir) Erase(name string) error {
	if err := d.Remove(name); err != nil && (d.Student(name).Exists() || d.lastRemoval(name) == 0) {
		return err
	}
	return os.RemoveAll(d.join(removedDir, name))
}

// CheckArchive returns the error with which Archive would refuse a term's name.
func (d *Dir) CheckArchive(term string) error {
	if !namePattern.MatchString(term) {
		return fmt.Errorf("%.70q cannot name a term: use up to 64 of a-z, 0-9 and . _ -, as in 2027-spring", term)
	}
	if _, err := os.Lstat(d.Archived(term)); err == nil {
		return fmt.Errorf("the term %s is in the archive already: choose another name", term)
	}
	return nil
}

// Archived returns the folder of a term that has ended.
func (d *Dir) Archived(term string) string { return d.join(archiveDir, term) }

// Archive moves every student into a folder that is a class of its own, so that the reports still work on it.
func (d *Dir) Archive(term string) error {
	if err := d.CheckArchive(term); err != nil {
		return err
	}
	ended, err := Create(d.Archived(term))
	if err != nil {
		return err
	}
	for _, name := range []string{lessonsFile, filesFile, courseFile} {
		data, err := os.ReadFile(d.join(name))
		if err == nil {
			err = writePrivate(ended.join(name), data)
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	for _, name := range []string{studentsDir, removedDir} {
		if err := os.Rename(d.join(name), ended.join(name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return os.MkdirAll(d.join(studentsDir), 0o700)
}
