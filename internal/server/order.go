package server

import (
	"maps"
	"math"
	"regexp"
	"slices"

	gossh "golang.org/x/crypto/ssh"

	"kernellab/tui"
)

// order is what a client asks of a session channel, in the requests of RFC 4254, section 6.
type order struct {
	command  string
	transfer bool
	env      map[string]string
	window   *tui.Size     // nil without a terminal
	resized  chan tui.Size // holds the latest size only
}

func (o order) kind() string {
	switch {
	case o.transfer:
		return "sftp"
	case o.window != nil:
		return "terminal"
	}
	return "command"
}

func (o order) environ() []string {
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(o.env)) {
		environ = append(environ, name+"="+o.env[name])
	}
	return environ
}

// takeOrder answers requests until the channel closes, and sends at most one order. It waits for no lab.
func takeOrder(requests <-chan *gossh.Request, orders chan<- order) {
	o, placed := order{env: map[string]string{}, resized: make(chan tui.Size, 1)}, false
	for r := range requests {
		var accepted, complete bool
		if r.Type == "window-change" {
			accepted = o.resize(r.Payload)
		} else if !placed {
			accepted, complete = o.add(r)
		}
		_ = r.Reply(accepted, nil) // the channel's end shows in requests
		if complete {
			orders <- o
			placed = true
		}
	}
}

func (o *order) add(r *gossh.Request) (accepted, complete bool) {
	var text struct{ Value string }
	switch r.Type {
	case "env":
		var variable struct{ Name, Value string }
		return gossh.Unmarshal(r.Payload, &variable) == nil && o.setEnv(variable.Name, variable.Value), false
	case "pty-req":
		var pty struct {
			Term                            string
			Columns, Rows, XPixels, YPixels uint32
			Modes                           string
		}
		if o.window != nil || gossh.Unmarshal(r.Payload, &pty) != nil {
			return false, false
		}
		if o.window = new(sizeOf(pty.Columns, pty.Rows)); !o.setEnv("TERM", pty.Term) {
			o.env["TERM"] = "xterm"
		}
		return true, false
	case "shell":
		complete = true
	case "exec":
		complete = gossh.Unmarshal(r.Payload, &text) == nil
		o.command = text.Value
	case "subsystem":
		if complete = gossh.Unmarshal(r.Payload, &text) == nil && text.Value == "sftp"; complete {
			o.transfer, o.window = true, nil
		}
	}
	return complete, complete
}

var (
	// Only what describes a terminal is kept. Libraries act on others, such as TMUX and TERMINFO.
	envName  = regexp.MustCompile(`^(TERM|TERM_PROGRAM|COLORTERM|COLORFGBG|NO_COLOR|CLICOLOR|CLICOLOR_FORCE|LANG|LC_ALL|LC_CTYPE)$`)
	envValue = regexp.MustCompile(`^\w[\w.+;@-]*$`)
)

func (o *order) setEnv(name, value string) bool {
	fit := len(value) <= maxEnvValue && envName.MatchString(name) && envValue.MatchString(value)
	if fit {
		o.env[name] = value
	}
	return fit
}

func (o *order) resize(payload []byte) bool {
	var window struct{ Columns, Rows, XPixels, YPixels uint32 }
	if o.window == nil || gossh.Unmarshal(payload, &window) != nil {
		return false
	}
	select {
	case <-o.resized:
	default:
	}
	o.resized <- sizeOf(window.Columns, window.Rows)
	return true
}

// sizeOf keeps a size within an int on any machine. The lab has a smaller limit of its own.
func sizeOf(columns, rows uint32) tui.Size {
	return tui.Size{Width: int(min(columns, math.MaxUint16)), Height: int(min(rows, math.MaxUint16))}
}
