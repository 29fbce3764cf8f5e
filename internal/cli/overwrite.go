package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// checkOutput refuses, before any work is done, a name that cannot be written or that is one of the inputs.
func (s *session) checkOutput(flag, name string, inputs ...string) error {
	if name == "" || name == stdinName {
		return usagef("--%s needs the name of a file", flag)
	}
	if _, err := s.workspace.Folder.ReadDir(filepath.Dir(name)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--%s: there is no folder %q", flag, filepath.Dir(name))
	}
	for _, input := range inputs {
		if input != "" && s.sameFile(name, input) {
			return fmt.Errorf("--%s would overwrite the input file %q: choose another name", flag, name)
		}
	}
	return nil
}

// sameFile sees through links and other spellings of a path, where the folder's files tell what they are.
func (s *session) sameFile(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	first := s.identity(a)
	return first != nil && os.SameFile(first, s.identity(b))
}

func (s *session) identity(name string) fs.FileInfo {
	if name == stdinName {
		return regularFile(s.stdin)
	}
	if entry, err := s.entry(name); err == nil && entry.Type()&fs.ModeNamedPipe != 0 {
		return nil // opening it would wait for a writer, or spoil its content
	}
	f, err := s.workspace.Folder.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }() // nothing was written
	return regularFile(f)
}

func regularFile(r io.Reader) fs.FileInfo {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// entry looks a file up without opening it.
func (s *session) entry(name string) (fs.DirEntry, error) {
	entries, err := s.workspace.Folder.ReadDir(filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Name() == filepath.Base(name) {
			return entry, nil
		}
	}
	return nil, fs.ErrNotExist
}
