package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"kernellab/internal/base/files"
)

const stdinName = "-"

// takeStdin stores standard input if one of the names asks for it:
// it may be read twice, and a job must not wait for a user.
func (s *session) takeStdin(ctx context.Context, names ...string) error {
	first := slices.Index(names, stdinName)
	if first < 0 {
		return nil
	}
	if slices.Contains(names[first+1:], stdinName) {
		return usagef("standard input (-) can stand for only one of the files")
	}
	type result struct {
		content io.ReaderAt
		size    int64
		err     error
	}
	limit, read := cmp.Or(s.workspace.Limits.Bytes, 1<<30), make(chan result, 1)
	go func() { // a read cannot be cancelled, only left behind
		content, size, err := s.storeInput(io.LimitReader(s.stdin, limit+1))
		read <- result{content, size, err}
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case r := <-read:
		if r.err != nil {
			return fmt.Errorf("standard input: %w", r.err)
		}
		if r.size > limit {
			return fmt.Errorf("standard input passes the limit of %d bytes", limit)
		}
		var origin fs.FileInfo // so that no output replaces the file behind "< FILE"
		if file, ok := s.stdin.(fs.File); ok {
			origin, _ = file.Stat()
		}
		workspace := *s.workspace
		workspace.Folder = files.WithContent(workspace.Folder, stdinName, r.content, r.size, origin)
		s.workspace = &workspace
		return nil
	}
}

func (s *session) storeInput(r io.Reader) (io.ReaderAt, int64, error) {
	if s.spool != nil {
		return s.spool(r)
	}
	data, err := io.ReadAll(r)
	return bytes.NewReader(data), int64(len(data)), err
}
