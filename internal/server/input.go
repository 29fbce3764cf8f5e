package server

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
)

const (
	inputPiece = 4 << 10 // also the most keys that may come in one burst
	ctrlC      = 0x03
)

// input is what a client sends. Unlike the channel's own Read, its Read ends when the session does.
type input struct {
	ctx        context.Context
	keyLimiter *keyLimiter // nil for data
	pieces     chan []byte
	wanted     atomic.Bool
	rest       []byte
}

// readInput starts to read the channel. Only what arrives here resets the idle timer.
func (ch *channel) readInput(k *keyLimiter) io.Reader {
	in := &input{ctx: ch.ctx, keyLimiter: k, pieces: make(chan []byte, 16)}
	go in.receive(ch)
	return in
}

func (in *input) receive(ch *channel) {
	defer close(in.pieces)
	paste := ch.newMemoryCharge()
	for buffer := make([]byte, inputPiece); ; {
		n, err := ch.raw.Read(buffer)
		if err != nil || ch.ctx.Err() != nil {
			return
		}
		ch.idle.Reset(ch.conn.user.idle)
		if in.keyLimiter != nil {
			// No terminal driver turns Ctrl-C into a signal for a command that reads no keys.
			if !in.wanted.Load() && bytes.IndexByte(buffer[:n], ctrlC) >= 0 {
				ch.cancel(context.Canceled)
			}
			if err := in.keyLimiter.wait(ch.ctx, buffer[:n]); err != nil {
				ch.cancel(err)
				return
			}
			if !paste.set(in.keyLimiter.heldBytes()) {
				ch.cancel(errNoMemory)
				return
			}
		}
		select {
		case in.pieces <- bytes.Clone(buffer[:n]):
		case <-ch.ctx.Done():
			return
		}
	}
}

func (in *input) Read(p []byte) (int, error) {
	in.wanted.Store(true)
	if len(in.rest) == 0 {
		select {
		case in.rest = <-in.pieces:
		case <-in.ctx.Done():
		}
	}
	switch {
	case len(in.rest) > 0:
		n := copy(p, in.rest)
		in.rest = in.rest[n:]
		return n, nil
	case in.keyLimiter == nil && in.ctx.Err() != nil:
		return 0, in.ctx.Err() // data that was cut short must not pass for the whole
	}
	return 0, io.EOF
}
