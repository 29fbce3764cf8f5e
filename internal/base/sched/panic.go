package sched

// PanicError is a panic that a job raised. Stack is for a log, and is no part of the message.
type PanicError struct {
	Value string
	Stack []byte
}

func (e *PanicError) Error() string { return "internal error: " + e.Value }
