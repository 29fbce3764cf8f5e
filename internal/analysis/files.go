package analysis

import (
	"context"
	"errors"
	"io"

	"kernellab/internal/plain"
	"kernellab/internal/sched"
)

// Open opens a file so that reading it gives way to other jobs, and stops when ctx is done.
func (w *Workspace) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	var f io.ReadCloser
	var err error
	if stopped := sched.Wait(ctx, func() { f, err = w.Folder.Open(name) }); stopped != nil && err == nil {
		return nil, errors.Join(stopped, f.Close())
	}
	if err != nil {
		return nil, plainError{err}
	}
	return yieldingReader{f, ctx}, nil
}

// plainError keeps a file's name from carrying an escape sequence into a message.
type plainError struct{ error }

func (e plainError) Error() string { return plain.Line(e.error.Error()) }

func (e plainError) Unwrap() error { return e.error }

type yieldingReader struct {
	io.ReadCloser
	ctx context.Context
}

func (r yieldingReader) Read(p []byte) (n int, err error) {
	if stopped := sched.Wait(r.ctx, func() { n, err = r.ReadCloser.Read(p) }); stopped != nil {
		return n, stopped
	}
	return n, err
}

// WriteFile gives up the job's processor while the disk works.
func (w *Workspace) WriteFile(ctx context.Context, name string, data []byte) (err error) {
	stopped := sched.Wait(ctx, func() { err = w.Folder.WriteFile(name, data) })
	return errors.Join(err, stopped)
}
