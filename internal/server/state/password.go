package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/crypto/bcrypt"
)

// MaxPassword is the most bytes that bcrypt reads.
const MaxPassword = 72

// Password is a stored password. The zero value is none, and matches nothing.
type Password struct {
	Hash string `json:"bcrypt"`
	// Temporary marks one that a teacher gave out, which opens only the choice of a new one.
	Temporary bool `json:"temporary,omitempty"`
}

// NewPassword hashes a password, which takes some 60 ms of a processor.
func NewPassword(text string) (Password, error) {
	hash, err := bcrypt.GenerateFromPassword([]byte(text), bcrypt.DefaultCost)
	return Password{Hash: string(hash)}, err
}

// Matches takes as long as NewPassword.
func (p Password) Matches(text string) bool {
	return len(text) <= MaxPassword && bcrypt.CompareHashAndPassword([]byte(p.Hash), []byte(text)) == nil
}

func (a Account) passwordFile() string { return filepath.Join(string(a), "password.json") }

// Password returns the person's password, or the zero value.
func (a Account) Password() (Password, error) {
	var password Password
	data, err := os.ReadFile(a.passwordFile())
	if errors.Is(err, fs.ErrNotExist) {
		return password, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &password)
	}
	if err != nil {
		return Password{}, fmt.Errorf("%s: %w", a.passwordFile(), err)
	}
	return password, nil
}

// SetPassword replaces the person's password.
func (a Account) SetPassword(password Password) error {
	data, err := json.Marshal(password)
	if err != nil {
		return err
	}
	return writePrivate(a.passwordFile(), append(data, '\n'))
}

// DropPassword leaves the account to its key holder alone.
func (a Account) DropPassword() error {
	if err := os.Remove(a.passwordFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ResetPassword gives the person a temporary password. Merely forgetting the old one
// would open the work to any classmate, since they all know the class code.
func (a Account) ResetPassword() (string, error) {
	text := randomWords(3)
	password, err := NewPassword(text)
	if err != nil {
		return "", err
	}
	password.Temporary = true
	return text, a.SetPassword(password)
}

// ErrTaken says that a name belongs to someone.
var ErrTaken = errors.New("the name is taken")

// Enrol makes a student's account together with its password. Of two who race for a name, one gets ErrTaken.
func (d *Dir) Enrol(name string, password Password) error {
	temporary, account := d.Scratch(), d.Student(name)
	if err := os.Mkdir(string(temporary), 0o700); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(string(temporary)) }() // the next start clears it otherwise
	if err := temporary.SetPassword(password); err != nil {
		return err
	}
	// os.Rename never replaces a directory.
	err := os.Rename(string(temporary), string(account))
	if err != nil && account.Exists() {
		return ErrTaken
	}
	return err
}
