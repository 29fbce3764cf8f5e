package server_test

import (
	"context"
	"io"
	"net"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/ssh"
)

// pipes is a listener in memory, so that a test's clock can jump.
type pipes struct {
	conns chan net.Conn
	close func()
}

func newPipes() *pipes {
	conns := make(chan net.Conn)
	return &pipes{conns, sync.OnceFunc(func() { close(conns) })}
}

func (p *pipes) Addr() net.Addr { return &net.UnixAddr{Name: "memory"} }

func (p *pipes) Close() error {
	p.close()
	return nil
}

func (p *pipes) Accept() (net.Conn, error) {
	if conn, open := <-p.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

// dial puts a relay between the ends, since both sides of SSH begin by writing.
func (p *pipes) dial() net.Conn {
	client, near := net.Pipe()
	far, server := net.Pipe()
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go relay(near, far)
	go relay(far, near)
	p.conns <- server
	return client
}

func TestOnlyInputKeepsALabOpen(t *testing.T) {
	config, keys := rosterConfig(t)
	s := (&class{T: t}).open(config)
	defer s.Close()
	hostKey := must((&class{T: t, state: config.State}).dir().HostKey())(t).PublicKey()
	synctest.Test(t, func(t *testing.T) {
		listener := newPipes()
		ctx, stop := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- s.Serve(ctx, listener) }()

		start := time.Now()
		must(io.ReadAll(listener.dial()))(t)
		if waited := time.Since(start); waited != config.Limits.Handshake {
			t.Errorf("a silent socket was kept for %v", waited)
		}

		conn, channels, requests, err := ssh.NewClientConn(listener.dial(), "memory",
			&ssh.ClientConfig{Auth: []ssh.AuthMethod{keys[0].auth()}, HostKeyCallback: ssh.FixedHostKey(hostKey)})
		check(t, err)
		p := person{ssh.NewClient(conn, channels, requests), t}
		lab := p.start(true, "keys")
		start = time.Now()
		keepalive := func() {
			_, _, _ = p.SendRequest("keepalive@openssh.com", true, nil)
			_, _ = lab.SendRequest("keepalive@openssh.com", true, nil)
		}
		time.AfterFunc(20*time.Minute, func() { _, _ = lab.keys.Write([]byte("n")) })
		time.AfterFunc(40*time.Minute, keepalive)
		time.AfterFunc(70*time.Minute, keepalive)

		lab.endsWith(t, "closed after 30 minutes without input")
		if open := time.Since(start); open != 50*time.Minute {
			t.Errorf("the lab closed after %v, want 30 minutes after its last key", open)
		}
		_ = p.Wait()
		if open := time.Since(start); open != 80*time.Minute {
			t.Errorf("the connection closed after %v, want 30 minutes after its last channel", open)
		}
		stop()
		check(t, <-served)
	})
}
