package server

import (
	"fmt"
	"net"
	"os"
	"strings"

	gossh "golang.org/x/crypto/ssh"

	"kernellab/internal/server/state"
)

// Slide returns what students need in order to join at address. An empty host is taken from the address.
func (s *Server) Slide(address net.Addr, host string) string {
	listening, port, _ := net.SplitHostPort(address.String()) // a listener's address is well formed
	if host == "" {
		host = listening
		if name, err := os.Hostname(); err == nil && net.ParseIP(listening).IsUnspecified() {
			host = name
		}
	}
	ssh := "ssh "
	if port != "22" {
		ssh += "-p " + port + " "
	}
	var slide strings.Builder
	line := func(name, value string) { fmt.Fprintf(&slide, "%-13s%s\n", name, value) }
	if s.code != "" || s.config.Roster != "" || !s.config.Open {
		line("Join:", ssh+"YOUR-NAME@"+host)
	}
	if s.config.Open {
		line("As a guest:", ssh+state.Guest+"@"+host)
	}
	line("Host key:", gossh.FingerprintSHA256(s.hostKey.PublicKey()))
	if s.code != "" {
		line("Class code:", s.code)
	}
	return slide.String()
}
