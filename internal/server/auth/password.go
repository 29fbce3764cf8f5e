package auth

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server/state"
)

// minPassword is enough, since guesses are throttled.
const minPassword = 8

var (
	errKeyOnly = errors.New("this name joins by its key, which you did not offer: use ssh -i, or another name")
	errTaken   = errors.New("someone has just taken this name: choose another")
	errChanged = errors.New("the password has just been changed: connect again")
)

// keyboardInteractive identifies someone who has no listed key.
func (a *attempt) keyboardInteractive(ask ssh.KeyboardInteractiveChallenge) (Identity, error) {
	switch o := a.options; {
	case a.wantsToBeGuest(), o.Open && o.Code == "":
		return Identity{Role: Guest}, nil
	case o.Code == "":
		return Identity{}, errors.New("this class admits listed keys only: send your public key to the teacher")
	}
	name, err := a.passwordName()
	if err != nil {
		return Identity{}, err
	}
	if !a.dir.Student(name).Exists() {
		return a.signUp(ask, name)
	}
	return a.signIn(ask, name)
}

// plainPassword is for clients that cannot answer prompts, and so opens existing accounts only.
// Its refusals keep the connection, since some clients try this method first and then the prompts.
func (a *attempt) plainPassword(typed string) (Identity, error) {
	if a.wantsToBeGuest() || a.options.Code == "" { // without a code, this is offered only in an open class
		return Identity{Role: Guest}, nil
	}
	name, err := a.passwordName()
	if err != nil {
		return Identity{}, retryable{err}
	}
	if !a.dir.Student(name).Exists() {
		return Identity{}, retryable{errors.New("this name is new: join once with ssh, which asks for the class code")}
	}
	stored, err := a.storedPassword(name)
	if err != nil {
		return Identity{}, retryable{err}
	}
	if err := a.checkPassword(name, stored, typed); err != nil {
		return Identity{}, err
	}
	if stored.Temporary {
		return Identity{}, retryable{errors.New("this password is temporary: join once with ssh, which asks for a new one")}
	}
	return student(name, stored), nil
}

func student(name string, password state.Password) Identity {
	return Identity{Role: Student, Name: name, Password: password}
}

// passwordName returns the name that the client gave, if a password may open it.
func (a *attempt) passwordName() (string, error) {
	name, err := state.Name(a.conn.User())
	if err != nil {
		// The error that Name gives would put what was typed in the log.
		return "", errors.New("join as ssh NAME@host, where NAME is up to 64 of a-z, 0-9 and . _ - @, and is not guest")
	}
	if a.needsKey(name) || a.dir.Teacher(name).Exists() {
		return "", errKeyOnly
	}
	return name, nil
}

func (a *attempt) storedPassword(name string) (state.Password, error) {
	stored, err := a.dir.Student(name).Password()
	if err != nil {
		return stored, a.internalError(err)
	}
	if stored.Hash == "" {
		return stored, errKeyOnly
	}
	return stored, nil
}

func (a *attempt) checkPassword(name string, stored state.Password, typed string) error {
	return a.checkThrottled(name, "that is not the password (if you are new, the name is taken: choose another)", func() (right bool) {
		return a.hash(func() { right = stored.Matches(typed) }) == nil && right
	})
}

func (a *attempt) signUp(ask ssh.KeyboardInteractiveChallenge, name string) (Identity, error) {
	greeting := fmt.Sprintf("Welcome. Your work will be kept under the name %s.", name)
	if a.options.Open {
		greeting += " Give no code to join as a guest, whose work is not kept."
	}
	answers, err := ask("", greeting, []string{"Class code: "}, []bool{true})
	if err != nil {
		return Identity{}, err
	}
	code := state.FoldCode(answers[0])
	if code == "" && a.options.Open {
		return Identity{Role: Guest}, nil
	}
	err = a.checkThrottled(name, "that is not the class code", func() bool {
		return subtle.ConstantTimeCompare([]byte(code), []byte(state.FoldCode(a.options.Code))) == 1
	})
	if err != nil {
		return Identity{}, err
	}
	password, err := a.choosePassword(ask)
	if err != nil {
		return Identity{}, err
	}
	return student(name, password), a.enrol(name, password)
}

func (a *attempt) enrol(name string, password state.Password) error {
	a.accounts.Lock()
	defer a.accounts.Unlock()
	names, err := a.dir.Students()
	if err == nil && len(names) >= a.options.Students {
		return fmt.Errorf("the class is full at %d students: tell the teacher", a.options.Students)
	}
	if err == nil {
		err = a.dir.Enrol(name, password)
	}
	switch {
	case errors.Is(err, state.ErrTaken):
		return errTaken
	case err != nil:
		return a.internalError(err)
	}
	a.log.Info("signed up", "name", name, "address", a.conn.RemoteAddr().String())
	return nil
}

func (a *attempt) signIn(ask ssh.KeyboardInteractiveChallenge, name string) (Identity, error) {
	account := a.dir.Student(name)
	stored, err := a.storedPassword(name)
	if err != nil {
		return Identity{}, err
	}
	answers, err := ask("", "", []string{"Password: "}, []bool{false})
	if err != nil {
		return Identity{}, err
	}
	err = a.checkPassword(name, stored, answers[0])
	if err != nil || !stored.Temporary {
		return student(name, stored), err
	}
	chosen, err := a.choosePassword(ask)
	if err != nil {
		return Identity{}, err
	}
	a.accounts.Lock()
	defer a.accounts.Unlock()
	if now, err := account.Password(); err != nil || now != stored {
		return Identity{}, errChanged
	}
	if err := account.SetPassword(chosen); err != nil {
		return Identity{}, a.internalError(err)
	}
	return student(name, chosen), nil
}

func (a *attempt) choosePassword(ask ssh.KeyboardInteractiveChallenge) (password state.Password, err error) {
	instruction := fmt.Sprintf("Choose a password of at least %d characters.", minPassword)
	for range 3 {
		answers, err := ask("", instruction, []string{"New password: ", "New password again: "}, []bool{false, false})
		if err != nil {
			return password, err
		}
		instruction = a.passwordProblem(answers[0], answers[1])
		if instruction != "" {
			continue
		}
		if stopped := a.hash(func() { password, err = state.NewPassword(answers[0]) }); stopped != nil {
			return password, stopped
		}
		return password, err
	}
	return password, errors.New("no password was chosen. " + instruction)
}

func (a *attempt) passwordProblem(password, again string) string {
	switch {
	case password != again:
		return "The two passwords differ."
	case utf8.RuneCountInString(password) < minPassword:
		return fmt.Sprintf("A password needs at least %d characters.", minPassword)
	case len(password) > state.MaxPassword:
		return fmt.Sprintf("A password has at most %d bytes.", state.MaxPassword)
	case state.FoldCode(password) == state.FoldCode(a.options.Code):
		return "The whole class knows the class code: choose another password."
	}
	return ""
}

// checkThrottled checks a code or password in its turn. Turns for a name are counted for each
// address apart, so that nobody elsewhere can shut its owner out.
func (a *attempt) checkThrottled(name, wrong string, right func() bool) error {
	network := Network(a.conn.RemoteAddr())
	own := network + " " + name
	if err := a.byName.wait(a.ctx, own); err != nil {
		return err
	}
	if err := a.byAddress.wait(a.ctx, network); err != nil {
		a.byName.refund(own)
		return err
	}
	if !right() {
		return retryable{errors.New(wrong)}
	}
	a.byName.refund(own)
	a.byAddress.refund(network)
	return nil
}

// hash keeps slow hashing to half of the processors, so that the labs go on while a class signs up.
func (a *attempt) hash(work func()) error {
	if err := a.hashing.Acquire(a.ctx, 1); err != nil {
		return err
	}
	defer a.hashing.Release(1)
	work()
	return nil
}

// internalError logs a failure whose text is for the teacher alone.
func (a *attempt) internalError(err error) error {
	a.log.Error("account failed", "error", err)
	return errors.New("the server cannot read or save your account: tell the teacher")
}
