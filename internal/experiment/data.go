package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/plain"
	"kernellab/internal/sched"
)

// Table is a file or a real built-in set, as read.
type Table struct {
	*datasets.Table
	// NoLabel is why the reader found no label, where the table was read without one instead.
	NoLabel error
}

// Bytes is for the cache.
func (t *Table) Bytes() int { return setBytes(t.Set) + 200*len(t.Columns) }

type tableKey struct {
	data, file string
	read       datasets.ReadOptions
	revision   int
}

// Table reads s's file or real built-in set.
func (b *Bench) Table(ctx context.Context, s Source) (*Table, error) {
	return Cached(ctx, b, s, tableKey{s.Data, s.File, s.Read, s.Revision}, func() (*Table, error) {
		read, err := b.read(ctx, s)
		if !errors.Is(err, datasets.ErrNoClasses) {
			return &Table{Table: read}, err
		}
		s.Read.Label = "none"
		if unlabelled, again := b.read(ctx, s); again == nil {
			return &Table{unlabelled, err}, nil
		}
		return nil, err
	})
}

func (b *Bench) read(ctx context.Context, s Source) (*datasets.Table, error) {
	if s.File == "" {
		return datasets.Embedded(s.Data, s.Read)
	}
	f, err := b.Open(ctx, s.File)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	s.Read.Limits = b.Limits
	t, err := datasets.Read(f, s.Read)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name(), err)
	}
	return t, nil
}

// Open opens a file so that reading it gives way to other jobs, and stops when ctx is done.
func (b *Bench) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	var f io.ReadCloser
	var err error
	if stopped := sched.Wait(ctx, func() { f, err = b.Folder.Open(name) }); stopped != nil && err == nil {
		return nil, errors.Join(stopped, f.Close())
	}
	if err != nil {
		return nil, plainError{err}
	}
	return politeReader{f, ctx}, nil
}

// plainError keeps a file's name from carrying an escape sequence into a message.
type plainError struct{ error }

func (e plainError) Error() string { return plain.Line(e.error.Error()) }
func (e plainError) Unwrap() error { return e.error }

type politeReader struct {
	io.ReadCloser
	ctx context.Context
}

func (r politeReader) Read(p []byte) (n int, err error) {
	if stopped := sched.Wait(r.ctx, func() { n, err = r.ReadCloser.Read(p) }); stopped != nil {
		return n, stopped
	}
	return n, err
}

// Data is a source's points, ready for the engine.
type Data struct {
	Raw            datasets.Set // the training points before scaling
	Train, HeldOut datasets.Set // scaled; only generated sets have held-out points
	Scaling        datasets.Scaling
	Scaler         datasets.Scaler
	Schema         datasets.Schema
	Total, Dropped int      // usable rows before sampling, and rows left out in reading
	Notes          []string // the choices made, sampling among them
	Warnings       []string
	NoLabel        error // why nothing can be fitted, if so
}

// Bytes is for the cache.
func (d *Data) Bytes() int { return 2*setBytes(d.Train) + setBytes(d.HeldOut) }

// Data loads, samples, edits and scales s's points. The scaling sees the training rows only.
func (b *Bench) Data(ctx context.Context, s Source) (*Data, error) {
	d, err := Cached(ctx, b, s, s, func() (*Data, error) {
		d, err := b.load(ctx, s)
		if err != nil {
			return nil, err
		}
		if d.Raw, err = s.Edits.apply(d.Raw); err != nil {
			return nil, err
		}
		if s.Scale != "auto" {
			d.Scaling = datasets.Scaling(s.Scale)
		}
		if d.Raw.Y == nil && d.NoLabel == nil {
			d.NoLabel = fmt.Errorf("%s has no labels, so there is nothing to fit", s.Name())
		}
		d.Scaler, d.Train = datasets.NewScaler(d.Scaling, d.Raw.X), d.Raw
		if d.Train.X = d.Scaler.Apply(d.Raw.X); d.HeldOut.Len() > 0 {
			d.HeldOut.X = d.Scaler.Apply(d.HeldOut.X)
		}
		return d, nil
	})
	if err != nil {
		return nil, err
	}
	return d, b.allow(d.Train.Len(), d.Train.X.Dim)
}

func (b *Bench) allow(n, dim int) error {
	if b.MaxPoints > 0 && n > b.MaxPoints {
		return fmt.Errorf("the limit here is %d points, not %d: choose a sample with --n", b.MaxPoints, n)
	}
	if limit := cmp.Or(b.Limits.Cells, 100_000_000); n*dim > limit {
		return fmt.Errorf("%d points of %d coordinates pass the limit of %d values", n, dim, limit)
	}
	return nil
}

func (b *Bench) load(ctx context.Context, s Source) (*Data, error) {
	if s.Builtin().Generated {
		if err := b.allow(max(s.N, s.HeldOut), max(s.Dim, 2)); err != nil {
			return nil, err
		}
		train, heldOut, err := datasets.Generate(s.Data, datasets.Recipe{N: s.N, HeldOut: s.HeldOut, Noise: s.Noise, Seed: s.Seed, Classes: s.Classes, Dim: s.Dim})
		return &Data{Raw: train, HeldOut: heldOut, Scaling: datasets.NoScaling, Schema: datasets.NewSchema(train), Total: train.Len()}, err
	}
	t, err := b.Table(ctx, s)
	if err != nil {
		return nil, err
	}
	d := &Data{
		Raw: t.Set, Scaling: datasets.Standard, Schema: t.Schema, Total: t.Len(), Dropped: t.Dropped,
		Notes: slices.Clone(t.Notes), Warnings: t.Warnings, NoLabel: t.NoLabel,
	}
	if t.Format == "libsvm" {
		d.Scaling = datasets.NoScaling
	}
	if n := cmp.Or(s.N, b.Sample); n > 0 && n < t.Len() {
		d.Raw = t.Sample(n, s.Seed)
		d.Notes = append(d.Notes, fmt.Sprintf("using a stratified sample of %d of the %d rows, seed %d", d.Raw.Len(), t.Len(), s.Seed))
	}
	return d, nil
}

// Row names a training point: by its line in the file, or by its place.
func (d *Data) Row(i int) string { return RowName(d.Train, i) }

// RowName is Row for any set.
func RowName(s datasets.Set, i int) string {
	if s.Lines != nil && s.Lines[i] > 0 {
		return fmt.Sprint("line ", s.Lines[i])
	}
	return fmt.Sprint("row ", i+1)
}
