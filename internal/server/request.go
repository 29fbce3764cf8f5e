package server

import (
	"maps"
	"math"
	"regexp"
	"slices"

	gossh "golang.org/x/crypto/ssh"

	"kernellab/tui"
)

// sessionRequest is what a client asks of a session channel, in the requests of RFC 4254, section 6.
type sessionRequest struct {
	command  string
	transfer bool
	env      map[string]string
	window   *tui.Size     // nil without a terminal
	resized  chan tui.Size // holds the latest size only
}

func (q sessionRequest) kind() string {
	switch {
	case q.transfer:
		return "sftp"
	case q.window != nil:
		return "terminal"
	}
	return "command"
}

func (q sessionRequest) environ() []string {
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(q.env)) {
		environ = append(environ, name+"="+q.env[name])
	}
	return environ
}

// readRequests answers requests until the channel closes, and passes on at most one complete request. It waits for no lab.
func readRequests(requests <-chan *gossh.Request, started chan<- sessionRequest, noTerminal bool) {
	q, running := sessionRequest{env: map[string]string{}, resized: make(chan tui.Size, 1)}, false
	for r := range requests {
		var accepted, complete bool
		if r.Type == "window-change" {
			accepted = q.resize(r.Payload)
		} else if !running && (r.Type != "pty-req" || !noTerminal) {
			accepted, complete = q.add(r)
		}
		_ = r.Reply(accepted, nil) // the channel's end shows in requests
		if complete {
			started <- q
			running = true
		}
	}
}

func (q *sessionRequest) add(r *gossh.Request) (accepted, complete bool) {
	var text struct{ Value string }
	switch r.Type {
	case "env":
		var variable struct{ Name, Value string }
		return gossh.Unmarshal(r.Payload, &variable) == nil && q.setEnv(variable.Name, variable.Value), false
	case "pty-req":
		var pty struct {
			Term                            string
			Columns, Rows, XPixels, YPixels uint32
			Modes                           string
		}
		if q.window != nil || gossh.Unmarshal(r.Payload, &pty) != nil {
			return false, false
		}
		q.window = new(sizeOf(pty.Columns, pty.Rows))
		if !q.setEnv("TERM", pty.Term) {
			q.env["TERM"] = "xterm"
		}
		q.env["SSH_TTY"] = "/dev/tty" // its presence keeps libraries from sending queries that some terminals print
		return true, false
	case "shell":
		complete = true
	case "exec":
		complete = gossh.Unmarshal(r.Payload, &text) == nil
		q.command = text.Value
	case "subsystem":
		complete = gossh.Unmarshal(r.Payload, &text) == nil && text.Value == "sftp"
		if complete {
			q.transfer, q.window = true, nil
		}
	}
	return complete, complete
}

var (
	// Only what describes a terminal is kept. Libraries act on others, such as TMUX and TERMINFO.
	envName  = regexp.MustCompile(`^(TERM|TERM_PROGRAM|COLORTERM|COLORFGBG|NO_COLOR|CLICOLOR|CLICOLOR_FORCE|LANG|LC_ALL|LC_CTYPE)$`)
	envValue = regexp.MustCompile(`^\w[\w.+;@-]*$`)
)

func (q *sessionRequest) setEnv(name, value string) bool {
	valid := len(value) <= maxEnvValue && envName.MatchString(name) && envValue.MatchString(value)
	if valid {
		q.env[name] = value
	}
	return valid
}

func (q *sessionRequest) resize(payload []byte) bool {
	var window struct{ Columns, Rows, XPixels, YPixels uint32 }
	if q.window == nil || gossh.Unmarshal(payload, &window) != nil {
		return false
	}
	select {
	case <-q.resized:
	default:
	}
	q.resized <- sizeOf(window.Columns, window.Rows)
	return true
}

// sizeOf keeps a size within an int on any machine. The lab has a smaller limit of its own.
func sizeOf(columns, rows uint32) tui.Size {
	return tui.Size{Width: int(min(columns, math.MaxUint16)), Height: int(min(rows, math.MaxUint16))}
}
