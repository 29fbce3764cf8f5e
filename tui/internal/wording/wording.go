// Package wording puts errors, notes and diagnoses into the lab's words, which name controls and keys.
package wording

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// Sentence ends text with a stop, and starts it with a capital unless it starts with a name from the mathematics or a file.
func Sentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	r, size := utf8.DecodeRuneInString(text)
	if r < unicode.MaxASCII && !strings.ContainsAny(first, "(._/:*^") && !isMathematics(first) {
		text = string(unicode.ToUpper(r)) + text[size:]
	}
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

func isMathematics(word string) bool {
	return slices.Contains(engine.KernelNames(), word) || slices.Contains(experiment.MachineNames(), word) ||
		slices.ContainsFunc(engine.KernelParams(), func(p engine.ParamSpec) bool { return p.Name == word && p.Symbol != word })
}

// Clause returns an error or a message, to stand inside a sentence.
func Clause(err error) string { return advice.Say(err, control) }

// Error returns an error or a message as a sentence.
func Error(err error) string { return Sentence(Clause(err)) }

// Messages returns each message as a sentence.
func Messages(messages []*advice.Message) (sentences []string) {
	for _, m := range messages {
		sentences = append(sentences, Error(m))
	}
	return sentences
}

func control(s advice.Setting) string {
	switch {
	case s.Name == "scale" && s.Value == "none":
		return "no scaling"
	case s.Name == "scale" && s.Value != "":
		return s.Value + " scaling"
	case s.Name == "machine" && s.Value != "":
		return "the machine " + s.Value
	case s.Name == "kernel" && s.Value == "precomputed":
		return "content “matrix” (key o)"
	case s.Name == "balanced":
		return "setting weights to balanced"
	case s.Name == "epsilon" && s.Value == "", s.Name == "lambda" && s.Value == "":
		return s.Name
	case s.Name == "n":
		return "the points control"
	case s.Name == "exclude" && s.Value != "":
		return "“leave out” for column " + s.Value + " (key o)"
	case s.Name == "na" && s.Value == datasets.NoWords:
		return "na “blanks” (key o)"
	case s.Name == "features", s.Name == "exclude", s.Name == "keep":
		return "the list of columns (key o)"
	case experiment.IsReadingFlag(s.Name) && s.Value == "":
		return "the " + s.Name + " setting (key o)"
	case experiment.IsReadingFlag(s.Name):
		return s.Name + " “" + s.Value + "” (key o)"
	case s.Value == "":
		return "the " + s.Name + " control"
	}
	return s.Name + " “" + s.Value + "”"
}

// MachineChange says why new data has brought another machine.
func MachineChange(e experiment.Experiment) string {
	label := "classes"
	if e.Regresses() {
		label = "a number to predict"
	}
	return fmt.Sprintf("%s has %s, so the machine is now %s.", e.Name(), label, e.Machine)
}

// KernelChange says why new data has brought another kernel.
func KernelChange(e experiment.Experiment) string {
	k := experiment.Kernel(e.Kernel)
	content := map[datasets.Kind]string{
		datasets.KindPoints: "has points", datasets.KindTexts: "has texts", datasets.KindMatrix: "is a kernel matrix",
	}[k.Kind()]
	return fmt.Sprintf("%s %s, so the kernel is now %s.", e.Name(), content, k.Brief())
}
