package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
)

// Table is a file or a real built-in set, as read.
type Table struct {
	*datasets.Table
	// NoLabel is why the reader found no label, where the table was read without one instead.
	NoLabel error
}

type tableKey struct {
	data, file string
	read       datasets.ReadOptions
	revision   int
}

// Table reads s's file or real built-in set.
func (w *Workspace) Table(ctx context.Context, s experiment.Source) (*Table, error) {
	s = w.canonical(s)
	if n := cmp.Or(s.N, w.Sample); n > 0 {
		const roomToGrow = 20_000 // so that a lab need not read again for each size of sample
		s.Read.Sample = max(n, roomToGrow)
	}
	s.Read.SkipUnused = s.Scale == string(datasets.Standard) || s.Scale == string(datasets.MinMax)
	return Cached(ctx, w, s, tableKey{s.Data, s.File, s.Read, s.Revision}, func() (*Table, error) {
		read, err := w.read(ctx, s)
		if !errors.Is(err, datasets.ErrNoLabel) {
			return &Table{Table: read}, err
		}
		s.Read.Label = "none"
		if unlabelled, again := w.read(ctx, s); again == nil {
			return &Table{unlabelled, err}, nil
		}
		return nil, err
	})
}

func (w *Workspace) read(ctx context.Context, s experiment.Source) (*datasets.Table, error) {
	if s.File == "" {
		return datasets.Embedded(s.Data, s.Read)
	}
	if t := w.held[s.File]; t != nil {
		return t, nil
	}
	f, err := w.Open(ctx, s.File)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	s.Read.Limits, s.Read.Allow = w.Limits, datasets.AllowAll
	t, err := datasets.ReadContext(ctx, f, s.Read)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name(), err)
	}
	return t, nil
}

// Hold makes a file name stand for a set that a program has in memory. Call it before the workspace is used.
func (w *Workspace) Hold(name string, given datasets.Set) error {
	notFinite := func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }
	switch n := given.Len(); {
	case n < 2:
		return errors.New("the data needs two points or more")
	case slices.ContainsFunc(given.Points().Values, notFinite):
		return errors.New("a point has a coordinate that is not finite")
	case given.Y != nil && (len(given.Y) != n || slices.Min(given.Y) < 0 || slices.Max(given.Y) >= len(given.Classes)):
		return errors.New("the labels do not match the points and classes")
	case given.Target != nil && (len(given.Target) != n || slices.ContainsFunc(given.Target, notFinite)):
		return errors.New("the data needs a finite target for each point")
	case given.Groups != nil && len(given.Groups) != n:
		return errors.New("the groups do not match the points")
	case len(given.Classes) > 100:
		return fmt.Errorf("%d classes pass the limit of 100", len(given.Classes))
	}
	s := datasets.Set{X: given.X, Y: given.Y, Groups: given.Groups, Features: make([]string, given.Points().Dim)}
	if err := checkObjects(&s); err != nil {
		return err
	}
	if s.Y == nil {
		s.Target = given.Target
	}
	for j := range s.Features {
		s.Features[j] = fmt.Sprint("x", j+1)
		if j < len(given.Features) {
			s.Features[j] = plain.Line(given.Features[j])
		}
	}
	for _, class := range given.Classes {
		s.Classes = append(s.Classes, plain.Line(class))
	}
	w.held = map[string]*datasets.Table{name: {Set: s, Schema: datasets.NewSchema(s), Usable: s.Len()}}
	return nil
}

// checkObjects refuses sparse points or a matrix that break their rules, and makes texts fit to print.
func checkObjects(s *datasets.Set) error {
	switch objects := s.X.(type) {
	case datasets.Points:
		return nil
	case datasets.Texts:
		texts := make(datasets.Texts, len(objects))
		for i, text := range objects {
			texts[i] = plain.Line(text)
		}
		s.X = texts
		return nil
	case datasets.Sparse:
		return objects.Check()
	}
	if m, ok := s.X.(datasets.Matrix); !ok || len(m.Columns) != m.Len() || m.Names != nil && len(m.Names) != m.Len() {
		return errors.New("the objects must be sparse points, texts, or a matrix with a column for each row")
	}
	return nil
}
