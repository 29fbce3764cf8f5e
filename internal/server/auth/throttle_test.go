package auth

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server/state"
)

type client struct {
	ssh.ServerPreAuthConn
	address string
}

func (client) User() string { return "student1" }

func (c client) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(c.address), Port: 50000} }

func testAuthenticator(t *testing.T) *Authenticator {
	au, err := New(nil, Options{}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return au
}

func try(ctx context.Context, au *Authenticator, address, name string, right bool) (time.Duration, error) {
	start := time.Now()
	err := (&attempt{Authenticator: au, ctx: ctx, conn: client{address: address}}).checkThrottled(name, "wrong", func() bool { return right })
	return time.Since(start), err
}

func TestGuessingSlowsOnlyThatNameAtThatAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		au, start := testAuthenticator(t), time.Now()
		for range 25 {
			if _, err := try(t.Context(), au, "192.0.2.1", "student1", false); err == nil {
				t.Fatal("a wrong guess passed")
			}
		}
		if took := time.Since(start); took != 100*time.Second {
			t.Errorf("25 guesses took %v, want 5 free and then one in 5 s", took)
		}
		for _, c := range []struct {
			address, name string
			wait          time.Duration
		}{{"192.0.2.1", "student2", 0}, {"192.0.2.2", "student1", 0}, {"192.0.2.1", "student1", 5 * time.Second}} {
			if waited, err := try(t.Context(), au, c.address, c.name, true); err != nil || waited != c.wait {
				t.Errorf("%s at %s waited %v (%v), want %v", c.name, c.address, waited, err, c.wait)
			}
		}
	})
}

func TestParallelGuessesAreTurnedAwayBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		au, results, turnedAway := testAuthenticator(t), make(chan error), 0
		for range 100 {
			go func() {
				_, err := try(t.Context(), au, "192.0.2.1", "student1", false)
				results <- err
			}()
		}
		for range 100 {
			if errors.Is(<-results, errThrottled) {
				turnedAway++
			}
		}
		if waited, err := try(t.Context(), au, "192.0.2.1", "student1", true); turnedAway != 89 || err != nil || waited > 5*time.Second {
			t.Errorf("%d were turned away, and the owner then waited %v (%v)", turnedAway, waited, err)
		}
	})
}

func TestRightAnswersAreFreeAndNewNamesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		au, start := testAuthenticator(t), time.Now()
		for i := range 1000 {
			_, _ = try(t.Context(), au, "2001:db8::1", string(rune('a'+i)), true)
		}
		if took := time.Since(start); took != 0 {
			t.Errorf("a class behind one address waited %v", took)
		}
		for i := range 700 {
			_, _ = try(t.Context(), au, []string{"2001:db8::1", "2001:db8::2"}[i%2], string(rune('a'+i)), false)
		}
		if took := time.Since(start); took != 100*time.Second {
			t.Errorf("700 guesses from one network took %v, want 300 free and then 4 a second", took)
		}
	})
}

func TestPlainPasswordsShareTheThrottle(t *testing.T) {
	dir, err := state.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	unlock, err := dir.Lock()
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	if err := dir.Enrol("student1", state.Password{Hash: "matches nothing"}); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		au, start := testAuthenticator(t), time.Now()
		au.dir, au.options.Code = dir, "code"
		for range 5 {
			_, _ = try(t.Context(), au, "192.0.2.1", "student1", false)
		}
		_, err := (&attempt{Authenticator: au, ctx: t.Context(), conn: client{address: "192.0.2.1"}}).plainPassword("a guess")
		if waited := time.Since(start); err == nil || waited != 5*time.Second {
			t.Errorf("the sixth guess waited %v (%v)", waited, err)
		}
	})
}
