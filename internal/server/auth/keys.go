package auth

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server/state"
)

// keyFile is an authorized_keys file whose comments are names. It is read again when it changes.
type keyFile struct {
	path string // empty for none
	log  *slog.Logger

	mu    sync.Mutex
	read  fs.FileInfo
	lines map[string]keyLine // by the key's wire form
	taken map[string]bool    // the names on refused lines too, so that a mistake in a line frees no name
}

// keyLine is what the file says of one key.
type keyLine struct {
	name       string
	number     int
	noTerminal bool
}

// madeByKeygen matches comments that nobody chose, which two people may well share. An email address is a chosen name.
var madeByKeygen = regexp.MustCompile(`@[^.]*$` + // the name of a machine has no domain,
	`|@.*\.(local|localdomain|lan|home|internal|box|arpa)$` + // or a private one
	`|^(user|root|admin|student|ubuntu|pi|ec2-user)@` + // the accounts that machines come with
	`|-key-\d{8}$`) // PuTTYgen's

func openKeys(path string, log *slog.Logger) (*keyFile, error) {
	k := &keyFile{path: path, log: log}
	return k, k.refresh()
}

func (k *keyFile) refresh() error {
	if k.path == "" {
		return nil
	}
	info, err := os.Stat(k.path)
	if err != nil {
		return err
	}
	if old := k.read; old != nil && os.SameFile(old, info) && old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) {
		return nil
	}
	data, err := os.ReadFile(k.path)
	if err != nil {
		return err
	}
	k.read, k.lines, k.taken = info, map[string]keyLine{}, map[string]bool{}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if err := k.add(line, i+1); err != nil {
			k.log.Warn("key skipped", "file", k.path, "line", i+1, "reason", err)
		}
	}
	return nil
}

func (k *keyFile) add(line string, number int) error {
	words := strings.Fields(line)
	k.taken[strings.ToLower(words[len(words)-1])] = true
	key, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return errors.New("it is not a public key")
	}
	noTerminal, err := readOptions(options)
	if err != nil {
		return err
	}
	if _, isCertificate := key.(*ssh.Certificate); isCertificate {
		return errors.New("certificates are not supported")
	}
	if comment == "" {
		return errors.New("it has no name: write one after the key")
	}
	name, err := state.Name(comment)
	if err != nil {
		return err
	}
	wire := string(key.Marshal())
	if other, listed := k.lines[wire]; listed && other.name != name {
		return fmt.Errorf("the same key is listed for %s", other.name)
	}
	if madeByKeygen.MatchString(name) {
		for otherWire, other := range k.lines {
			if other.name == name && otherWire != wire {
				return fmt.Errorf("lines %d and %d both have the default comment %s, and may be two people: give each its owner's name",
					other.number, number, name)
			}
		}
	}
	k.lines[wire] = keyLine{name, number, noTerminal}
	return nil
}

// readOptions applies a line's options in order, as OpenSSH does. Admitting a key while
// ignoring its from= or expiry-time= would give more than the line says, so those are errors.
func readOptions(options []string) (noTerminal bool, err error) {
	for _, option := range options {
		switch name, _, _ := strings.Cut(option, "="); strings.ToLower(name) {
		case "restrict", "no-pty":
			noTerminal = true
		case "pty":
			noTerminal = false
		case "no-agent-forwarding", "no-port-forwarding", "no-user-rc", "no-x11-forwarding":
		default:
			return false, fmt.Errorf("the option %s is not supported", name)
		}
	}
	return noTerminal, nil
}

// current returns the maps as the file now stands. They are never changed afterwards.
func (k *keyFile) current() (lines map[string]keyLine, taken map[string]bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := k.refresh(); err != nil {
		k.log.Warn("keeping the keys as last read", "reason", err)
	}
	return k.lines, k.taken
}

func (k *keyFile) find(key ssh.PublicKey) (line keyLine, listed bool) {
	lines, _ := k.current()
	line, listed = lines[string(key.Marshal())]
	return line, listed
}

func (k *keyFile) lists(name string) bool {
	_, taken := k.current()
	return taken[name]
}
