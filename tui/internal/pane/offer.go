package pane

import (
	"slices"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// Inapplicable says why a pane has nothing to show, and what would lead to a picture.
type Inapplicable struct {
	Reason string
	Offer  string // completes "Press f to …"
	// These do what is offered. Each may be empty.
	Args     []string          // flags
	Pane     string            // another pane to go to
	Settings map[string]string // of the pane
}

func (e *Inapplicable) Error() string { return e.Reason }

// ToFlags offers to change the experiment.
func ToFlags(reason, offer string, args ...string) *Inapplicable {
	return &Inapplicable{Reason: reason, Offer: offer, Args: args}
}

// ToSetting offers to change one of the pane's settings.
func ToSetting(reason, offer, name, value string) *Inapplicable {
	return &Inapplicable{Reason: reason, Offer: offer, Settings: map[string]string{name: value}}
}

// ToPane offers another pane on the same experiment.
func ToPane(reason, offer, name string) *Inapplicable {
	return &Inapplicable{Reason: reason, Offer: offer, Pane: name}
}

// ToMachine offers another machine on the same data.
func ToMachine(reason, machine string) *Inapplicable {
	return ToFlags(reason, "switch to the machine "+machine, "--machine", machine)
}

// ToRings offers the data that every pane can show. It is the last choice, since it takes the user's data away.
func ToRings(reason string) *Inapplicable {
	return ToFlags(reason, "switch to the rings", "--data", "rings")
}

// OnFile returns a need that offers another pane, where need would replace the user's file by a built-in set.
func OnFile(need Need, offer, name string) Need {
	return func(e experiment.Experiment, d *analysis.Data) *Inapplicable {
		why := need(e, d)
		if why != nil && e.File != "" && slices.Contains(why.Args, "--data") {
			return ToPane(why.Reason, offer, name)
		}
		return why
	}
}

// then joins two offers into one, where next is what the pane would say once e was taken.
func (e *Inapplicable) then(next *Inapplicable) *Inapplicable {
	both := *next
	both.Reason = e.Reason
	replaces := len(e.Args) == 2 && slices.Contains(next.Args, e.Args[0])
	if !replaces {
		both.Offer, both.Args = e.Offer+", and "+next.Offer, slices.Concat(e.Args, next.Args)
	}
	return &both
}
