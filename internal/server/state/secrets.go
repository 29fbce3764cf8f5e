package state

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/base/plain"
)

// HostKey returns the server's key, and makes it the first time.
func (d *Dir) HostKey() (ssh.Signer, error) {
	path := d.join(hostKeyFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if data, err = newHostKey(); err == nil {
			err = writePrivate(path, data)
		}
	}
	if err != nil {
		return nil, err
	}
	key, err := ssh.ParsePrivateKey(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

func newHostKey() ([]byte, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(block), nil
}

// ClassCode returns the class code. A chosen one replaces the saved one; the first is random.
func (d *Dir) ClassCode(chosen string) (string, error) {
	if chosen == "" {
		if saved, err := d.read(codeFile); err != nil || FoldCode(saved) != "" {
			return saved, err
		}
		chosen = randomWords(2)
	}
	if FoldCode(chosen) == "" || len(chosen) > 64 || plain.Line(chosen) != chosen {
		return "", errors.New("the class code must be up to 64 printable characters, and not only dashes or spaces")
	}
	return chosen, d.write(codeFile, chosen)
}

// FoldCode drops what gets lost between a slide and a keyboard: case, spaces and dashes.
func FoldCode(code string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, code)
}

// randomWords returns groups of four characters, of about 20 bits each, that do not look alike.
func randomWords(n int) string {
	const alphabet = "abcdefghjkmnpqrstuvwxyz23456789"
	var text []byte
	for one := make([]byte, 1); len(text) < 5*n-1; {
		if len(text)%5 == 4 {
			text = append(text, '-')
		}
		_, _ = rand.Read(one) // it never fails
		if i := int(one[0] % 32); i < len(alphabet) {
			text = append(text, alphabet[i])
		}
	}
	return string(text)
}
