package server

import (
	"io"
	"slices"
	"sync"
	"time"
)

// outputPiece is how much a client must take within the stall limit.
const outputPiece = 32 << 10

// output drops the connection of a client that stops reading, since nothing else can interrupt a channel's Write.
type output struct {
	conn *connection
	mu   sync.Mutex // a channel's stream takes one writer at a time
	to   io.Writer
}

func (o *output) Write(p []byte) (written int, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece := range slices.Chunk(p, outputPiece) {
		watch := time.AfterFunc(o.conn.server.config.Limits.Stall, o.conn.stalled)
		n, err := o.to.Write(piece)
		watch.Stop()
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
