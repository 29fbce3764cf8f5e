package lesson

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kernellab/internal/base/files"
	"kernellab/internal/base/plain"
)

const (
	extension    = ".lesson"
	glossaryFile = "course/glossary" + extension
	maxBytes     = 1 << 20 // of a whole course, which a server holds for every student's own lesson file too
	maxProblems  = 30      // more than this is a file of some other kind
)

//go:embed course/*.lesson
var builtin embed.FS

// Builtin returns the course that comes with the lab.
func Builtin() (*Course, error) {
	names, err := fs.Glob(builtin, "course/*"+extension)
	if err != nil {
		return nil, err
	}
	c, err := read(names, openBuiltin)
	if err == nil {
		c.BuiltIn = true
	}
	return c, err
}

func openBuiltin(name string) (io.ReadCloser, error) { return builtin.Open(name) }

// Load reads one file, or a directory's .lesson files in the order of their names. A course with no
// glossary gets the built-in one. The error joins a Problem for each mistake in the text.
// A data file that the course names is looked for beside the lesson first.
func Load(folder files.Folder, name string) (*Course, error) {
	return LoadForClass(folder, name, "")
}

// LoadWith is Load with another way to find the course's data files.
func LoadWith(folder files.Folder, name string, locate Locator) (*Course, error) {
	names := []string{name}
	// What cannot be listed is taken for a file, and opening it says what is wrong.
	if entries, err := folder.ReadDir(name); err == nil {
		names = nil
		for _, e := range entries {
			if !e.IsDir() && strings.EqualFold(path.Ext(e.Name()), extension) && e.Name()[0] != '.' {
				names = append(names, path.Join(filepath.ToSlash(name), e.Name()))
			}
		}
	}
	c, err := read(names, folder.Open)
	if err != nil {
		return nil, err
	}
	if len(c.Lessons) == 0 {
		return nil, fmt.Errorf("%s holds no lesson: give a lesson file, or a folder of *%s files", plain.Line(name), extension)
	}
	if err := c.locateData(locate); err != nil {
		return nil, err
	}
	if len(c.Glossary) == 0 {
		standard, err := read([]string{glossaryFile}, openBuiltin)
		if err != nil {
			return nil, err
		}
		c.Glossary = standard.Glossary
	}
	return c, nil
}

// IsSource reports whether a file on this machine is a lesson file, whatever it is called: an editor's backup has the answers too.
func IsSource(path string) bool {
	if strings.Contains(strings.ToLower(filepath.Base(path)), extension) {
		return true
	}
	f, err := files.Local{}.Open(path)
	if err != nil {
		return false
	}
	const beginning = 64 << 10 // room for comments
	data, _ := readText(f, beginning)
	return startsWithFormat(blocks(path, string(data)))
}

// readText reads up to most bytes as UTF-8, and closes the file.
func readText(f io.ReadCloser, most int) ([]byte, error) {
	decoded := transform.NewReader(f, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, int64(most)))
	return data, errors.Join(err, f.Close())
}

func read(names []string, open func(string) (io.ReadCloser, error)) (*Course, error) {
	var p parser
	var sources []string
	room := maxBytes
	for _, name := range names {
		f, err := open(name)
		if err != nil {
			return nil, err
		}
		data, err := readText(f, room+1)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", plain.Line(name), err)
		}
		room -= len(data)
		if room < 0 {
			return nil, fmt.Errorf("%s: a course may hold at most %d KB of text", plain.Line(name), maxBytes>>10)
		}
		text := plain.Lines(strings.ReplaceAll(string(data), "\r\n", "\n"))
		p.file(plain.Line(name), text)
		sources = append(sources, strings.TrimSpace(text)+"\n")
	}
	if len(p.problems) > maxProblems {
		p.problems = append(p.problems[:maxProblems], fmt.Errorf("and %d more", len(p.problems)-maxProblems))
	}
	if err := errors.Join(p.problems...); err != nil {
		return nil, err
	}
	p.course.Source = strings.Join(sources, "\n")
	return &p.course, nil
}
