package advice_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"kernellab/advice"
)

func TestSettingsAreWordedThroughAnyWrapping(t *testing.T) {
	inner := advice.Newf("%w in %q: try %s", io.EOF, "option label", advice.Setting{Name: "label", Value: "none"})
	err := errors.Join(fmt.Errorf("a.csv: %w (twice)", advice.Newf("reading: %w", inner)), io.ErrClosedPipe)
	got := advice.Say(err, func(s advice.Setting) string { return "<" + s.Name + " " + s.Value + ">" })
	if want := "a.csv: reading: EOF in \"option label\": try <label none> (twice)\n" + io.ErrClosedPipe.Error(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, io.EOF) || inner.Error() != `EOF in "option label": try option label=none` {
		t.Errorf("the cause or the plain wording is lost: %v", inner)
	}
}

func TestAQuestionListsItsChoicesThroughAnyWrapping(t *testing.T) {
	asked := advice.Ask(advice.Text("which label?"), advice.Choose("label", "a", ""), advice.Choose("label", "b", ""))
	err := fmt.Errorf("a.csv: %w", asked)
	got := advice.Say(err, func(s advice.Setting) string { return "--" + s.Name + " " + s.Value })
	if want := "a.csv: which label? Choose --label a, or --label b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if found, _ := errors.AsType[*advice.Question](err); found != asked {
		t.Errorf("the question is lost in %v", err)
	}
}
