package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"kernellab/internal/base/plain"
)

const (
	maxPath = 512 // with the server's own path before it, every system still takes it
	// pendingPrefix marks unfinished uploads, which no name may reach.
	pendingPrefix = ".kernellab-"
)

var errOutside = errors.New("is outside your folder")

// resolve turns a user's name into a path under the root. As in sftp, / and ~ are the folder itself.
func resolve(name string) (string, error) {
	if len(name) > maxPath {
		return "", fmt.Errorf("a path has at most %d bytes", maxPath)
	}
	if name == "~" || strings.HasPrefix(name, "~/") {
		name = name[1:]
	}
	local := path.Clean(strings.TrimLeft(name, "/"))
	switch {
	case strings.ContainsFunc(local, unicode.IsControl), strings.ContainsAny(plain.Line(local), "\\\uFFFD"):
		return "", errors.New("a name may hold no backslash or control character")
	case !filepath.IsLocal(local):
		return "", errOutside
	case slices.ContainsFunc(strings.Split(local, "/"), reserved):
		return "", errors.New("names that start with " + pendingPrefix + " are reserved")
	}
	return local, nil
}

// reserved ignores case, as some file systems do.
func reserved(name string) bool {
	return strings.HasPrefix(strings.ToLower(name), pendingPrefix) || strings.EqualFold(name, keptDir)
}

// named restates a failure in terms of the name that the user gave. It leaves io.EOF alone.
func named(op, name string, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return &fs.PathError{Op: op, Path: plain.Line(name), Err: err}
}
