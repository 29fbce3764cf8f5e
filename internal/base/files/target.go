package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Target is a file that a user has named for a result. Check comes before the work, and Write after it.
// Neither lets anything replace the open data, a write-protected file or a directory.
type Target struct {
	Name    string
	Kind    Kind
	Replace Replace
	Inputs  []string // the open data and other files that the work reads; empty names are passed over
}

// Replace says which existing file a write may replace.
type Replace uint8

// A slip of the fingers must not cost a user a file, so only OwnKind is the default.
const (
	OwnKind Replace = iota
	AnyKind         // the user has said so
	Nothing         // a file of its own kind gives fs.ErrExist, so that the user can be asked
)

// OtherKindError is the refusal that AnyKind lifts. Each front end adds what its user can do.
type OtherKindError struct {
	Name string
	Kind Kind
}

func (e *OtherKindError) Error() string {
	return fmt.Sprintf("%q exists and is not %s", e.Name, e.Kind.noun)
}

// Check says why the file could not be written. Only a table's header must wait for Write.
func (t Target) Check(folder Folder) error { return t.check(folder, nil) }

// Write checks again, since the work may have taken minutes, and then writes the file atomically.
func (t Target) Write(folder Folder, data []byte) error {
	if err := t.check(folder, data); err != nil {
		return err
	}
	return folder.WriteFile(t.Name, data)
}

func (t Target) check(folder Folder, data []byte) error {
	for _, input := range t.Inputs {
		if Same(folder, t.Name, input) {
			return fmt.Errorf("writing %q would overwrite the data in use: choose another name", t.Name)
		}
	}
	if err := folder.CheckWrite(t.Name); err != nil {
		return err
	}
	old, err := folder.Stat(t.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case t.Replace == AnyKind, !old.Mode().IsRegular(), old.Size() == 0:
		return nil // a pipe, a device or the empty file of mktemp holds nothing to lose
	}
	start, err := readStart(folder, t.Name, max(len(firstLine(data)), headBytes)+headBytes)
	switch {
	case err != nil:
		return err
	case !t.Kind.matches(start, data):
		return &OtherKindError{t.Name, t.Kind}
	case t.Replace == Nothing && (data != nil || !t.Kind.byHeader):
		return fs.ErrExist
	}
	return nil
}

func readStart(folder Folder, name string, size int) ([]byte, error) {
	f, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(f, int64(size)))
	return start, errors.Join(err, f.Close())
}
