package door

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server/state"
)

const minPassword = 8

var (
	errKeyOnly = errors.New("this name joins by its key, which you did not offer: use ssh -i, or another name")
	errTaken   = errors.New("someone has just taken this name: choose another")
	errChanged = errors.New("the password has just been changed: connect again")
)

// interview identifies someone who has no listed key.
func (k *knock) interview(ask ssh.KeyboardInteractiveChallenge) (Person, error) {
	switch o := k.options; {
	case k.wantsToBeGuest(), o.Open && o.Code == "":
		return Person{Role: Guest}, nil
	case o.Code == "":
		return Person{}, errors.New("this class admits listed keys only: send your public key to the teacher")
	}
	name, err := state.Name(k.conn.User())
	if err != nil {
		// The error that Name gives would put what was typed in the log.
		return Person{}, errors.New("join as ssh NAME@host, where NAME is up to 64 of a-z, 0-9 and . _ - @, and is not guest")
	}
	if k.needsKey(name) || k.dir.Teacher(name).Exists() {
		return Person{}, errKeyOnly
	}
	if !k.dir.Student(name).Exists() {
		return k.signUp(ask, name)
	}
	return k.signIn(ask, name)
}

func (k *knock) signUp(ask ssh.KeyboardInteractiveChallenge, name string) (Person, error) {
	greeting := fmt.Sprintf("Welcome. Your work will be kept under the name %s.", name)
	if k.options.Open {
		greeting += " Give no code to join as a guest, whose work is not kept."
	}
	answers, err := ask("", greeting, []string{"Class code: "}, []bool{true})
	if err != nil {
		return Person{}, err
	}
	code := state.FoldCode(answers[0])
	if code == "" && k.options.Open {
		return Person{Role: Guest}, nil
	}
	err = k.guess(name, "that is not the class code", func() bool {
		return subtle.ConstantTimeCompare([]byte(code), []byte(state.FoldCode(k.options.Code))) == 1
	})
	if err != nil {
		return Person{}, err
	}
	password, err := k.choosePassword(ask)
	if err != nil {
		return Person{}, err
	}
	return Person{Student, name, password}, k.enrol(name, password)
}

func (k *knock) enrol(name string, password state.Password) error {
	k.accounts.Lock()
	defer k.accounts.Unlock()
	names, err := k.dir.Students()
	if err == nil && len(names) >= k.options.Students {
		return fmt.Errorf("the class is full at %d students: tell the teacher", k.options.Students)
	}
	if err == nil {
		err = k.dir.Enrol(name, password)
	}
	switch {
	case errors.Is(err, state.ErrTaken):
		return errTaken
	case err != nil:
		return k.fault(err)
	}
	k.log.Info("signed up", "name", name, "address", k.conn.RemoteAddr().String())
	return nil
}

func (k *knock) signIn(ask ssh.KeyboardInteractiveChallenge, name string) (Person, error) {
	place := k.dir.Student(name)
	stored, err := place.Password()
	if err != nil {
		return Person{}, k.fault(err)
	}
	if stored.Hash == "" {
		return Person{}, errKeyOnly
	}
	answers, err := ask("", "", []string{"Password: "}, []bool{false})
	if err != nil {
		return Person{}, err
	}
	err = k.guess(name, "that is not the password (if you are new, the name is taken: choose another)", func() (right bool) {
		return k.hash(func() { right = stored.Matches(answers[0]) }) == nil && right
	})
	if err != nil || !stored.Temporary {
		return Person{Student, name, stored}, err
	}
	chosen, err := k.choosePassword(ask)
	if err != nil {
		return Person{}, err
	}
	k.accounts.Lock()
	defer k.accounts.Unlock()
	if now, err := place.Password(); err != nil || now != stored {
		return Person{}, errChanged
	}
	if err := place.SetPassword(chosen); err != nil {
		return Person{}, k.fault(err)
	}
	return Person{Student, name, chosen}, nil
}

func (k *knock) choosePassword(ask ssh.KeyboardInteractiveChallenge) (password state.Password, err error) {
	advice := fmt.Sprintf("Choose a password of at least %d characters.", minPassword)
	for range 3 {
		answers, err := ask("", advice, []string{"New password: ", "New password again: "}, []bool{false, false})
		if err != nil {
			return password, err
		}
		if advice = k.objection(answers[0], answers[1]); advice != "" {
			continue
		}
		if stopped := k.hash(func() { password, err = state.NewPassword(answers[0]) }); stopped != nil {
			return password, stopped
		}
		return password, err
	}
	return password, errors.New("no password was chosen. " + advice)
}

func (k *knock) objection(password, again string) string {
	switch {
	case password != again:
		return "The two passwords differ."
	case utf8.RuneCountInString(password) < minPassword:
		return fmt.Sprintf("A password needs at least %d characters.", minPassword)
	case len(password) > state.MaxPassword:
		return fmt.Sprintf("A password has at most %d bytes.", state.MaxPassword)
	case state.FoldCode(password) == state.FoldCode(k.options.Code):
		return "The whole class knows the class code: choose another password."
	}
	return ""
}

// guess checks a code or password in its turn. Turns for a name are counted for each
// address apart, so that nobody elsewhere can shut its owner out.
func (k *knock) guess(name, wrong string, right func() bool) error {
	network := Network(k.conn.RemoteAddr())
	own := network + " " + name
	if err := k.byName.wait(k.ctx, own); err != nil {
		return err
	}
	if err := k.byAddress.wait(k.ctx, network); err != nil {
		k.byName.refund(own)
		return err
	}
	if !right() {
		return retry{errors.New(wrong)}
	}
	k.byName.refund(own)
	k.byAddress.refund(network)
	return nil
}

// hash keeps slow hashing to half of the processors, so that the labs go on while a class signs up.
func (k *knock) hash(work func()) error {
	if err := k.hashing.Acquire(k.ctx, 1); err != nil {
		return err
	}
	defer k.hashing.Release(1)
	work()
	return nil
}

// fault logs a failure whose text is for the teacher alone.
func (k *knock) fault(err error) error {
	k.log.Error("account failed", "error", err)
	return errors.New("the server cannot read or save your account: tell the teacher")
}
