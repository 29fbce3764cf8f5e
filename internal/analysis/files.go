package analysis

import (
	"context"
	"errors"
	"io"

	"kernellab/internal/base/plain"
	"kernellab/internal/base/sched"
)

// Open opens a file so that reading it gives way to other jobs, and stops when ctx is done.
// It reserves the memory that a reader of the file needs, until the file is closed.
func (w *Workspace) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	var f io.ReadCloser
	var err error
	if stopped := sched.Wait(ctx, func() { f, err = w.Folder.Open(name) }); stopped != nil && err == nil {
		return nil, errors.Join(stopped, f.Close())
	}
	if err != nil {
		return nil, plainError{err}
	}
	size, _ := sizeOf(f)
	return &jobReader{file: f, ctx: ctx, workspace: w, size: size}, nil
}

// plainError keeps a file's name from carrying an escape sequence into a message.
type plainError struct{ error }

func (e plainError) Error() string { return plain.Line(e.error.Error()) }

func (e plainError) Unwrap() error { return e.error }

type jobReader struct {
	file       io.ReadCloser
	ctx        context.Context
	workspace  *Workspace
	release    func() // nil before the first read
	done, size int64  // for the progress; the size is zero if it is not known
}

func (r *jobReader) Read(p []byte) (n int, err error) {
	if stopped := sched.Wait(r.ctx, func() { n, err = r.file.Read(p) }); stopped != nil {
		return n, stopped
	}
	if r.release == nil {
		var refused error
		r.release, refused = sched.ReserveIfBudgeted(r.ctx, r.workspace.bytesToRead(r.file, p[:n]), "reading it")
		if refused != nil {
			return 0, refused
		}
	}
	r.done += int64(n)
	if r.size > 0 {
		sched.Report(r.ctx, min(float64(r.done)/float64(r.size), 1))
	}
	return n, err
}

func (r *jobReader) Close() error {
	sched.Report(r.ctx, 0) // the work that follows starts afresh
	if r.release != nil {
		r.release()
	}
	return r.file.Close()
}
