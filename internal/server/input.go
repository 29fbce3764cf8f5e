package server

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
)

const (
	inputPiece = 4 << 10
	ctrlC      = 0x03
)

// input is what a client sends. Unlike the channel's own Read, its Read ends when the visit does.
type input struct {
	ctx      context.Context
	keyboard *keyboard // nil for data
	pieces   chan []byte
	wanted   atomic.Bool
	rest     []byte
}

// listen starts to read the channel. Only what arrives here counts as a sign of life.
func (ch *channel) listen(k *keyboard) io.Reader {
	in := &input{ctx: ch.ctx, keyboard: k, pieces: make(chan []byte, 16)}
	go in.pump(ch)
	return in
}

func (in *input) pump(ch *channel) {
	defer close(in.pieces)
	for buffer := make([]byte, inputPiece); ; {
		n, err := ch.raw.Read(buffer)
		if err != nil || ch.ctx.Err() != nil {
			return
		}
		ch.idle.Reset(ch.conn.who.idle)
		if in.keyboard != nil {
			// No terminal driver turns Ctrl-C into a signal for a command that reads no keys.
			if !in.wanted.Load() && bytes.IndexByte(buffer[:n], ctrlC) >= 0 {
				ch.cancel(context.Canceled)
			}
			if err := in.keyboard.pace(ch.ctx, buffer[:n]); err != nil {
				ch.cancel(err)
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
	case in.keyboard == nil && in.ctx.Err() != nil:
		return 0, in.ctx.Err() // data that was cut short must not pass for the whole
	}
	return 0, io.EOF
}
