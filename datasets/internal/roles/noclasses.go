package roles

import (
	"errors"

	"kernellab/advice"
)

// ErrNoClasses is matched by the errors of a file that has no usable label.
var ErrNoClasses = errors.New("no column of classes")

// NoClasses returns an error that says message and matches ErrNoClasses.
func NoClasses(message *advice.Message) error { return noClassesError{message} }

type noClassesError struct{ message *advice.Message }

func (e noClassesError) Error() string        { return e.message.Error() }
func (e noClassesError) Unwrap() error        { return e.message }
func (e noClassesError) Is(target error) bool { return target == ErrNoClasses }
