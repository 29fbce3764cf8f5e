package files

import (
	"bytes"
	"io"
)

// WithMemory returns a Folder that opens name from data, as often as it is asked,
// and leaves everything else to inner.
func WithMemory(inner Folder, name string, data []byte) Folder {
	return &memory{Folder: inner, name: name, data: data}
}

type memory struct {
	Folder
	name string
	data []byte
}

func (m *memory) Open(name string) (io.ReadCloser, error) {
	if name == m.name {
		return io.NopCloser(bytes.NewReader(m.data)), nil
	}
	return m.Folder.Open(name)
}
