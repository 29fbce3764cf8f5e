// Package pane is the contract between the lab and its panes.
//
// A pane is a [Definition] over three types of its own. From a [View] of the experiment and its
// state it makes a request, a job turns the request into a result, and it draws the result as a
// [Picture]. Its keys change the lab only through a [Host].
package pane

import (
	"context"
	"image"
	"time"

	"kernellab/internal/analysis"
	"kernellab/tui/internal/jobs"
	"kernellab/tui/internal/keys"
)

// Info is what the lab knows of a pane.
type Info struct {
	Name    string // for --pane and lessons
	Title   string // for its tab
	Summary string // for the finder: what it shows, in a few words
	Kind    Kind
	Scores  bool     // it is about scores, so the left column offers the choice of one
	Focus   string   // the setting that has the cursor while the pane is shown, if any
	Facts   []string // the names of its pictures' own facts, by which lessons pick them
}

// Scope says which of the experiment's controls have no effect on a picture. The left column leaves those out.
type Scope struct {
	NoData    bool // the points are the pane's own; the seed still applies
	NoKernel  bool
	NoMachine bool
	OwnSizes  bool     // the pane chooses how many of the points to take
	NoScore   bool     // nothing is tested on held-out points
	Idle      []string // any other such controls, by name
	// First is the setting that gets the cursor when its control has gone.
	First string
}

// Kind says how a pane shares the screen with the experiment's controls.
type Kind uint8

// The kinds.
const (
	Plot   Kind = iota // beside the controls
	Menu               // beside the controls, but the arrows are its own, and it hides a lesson's card
	Dialog             // with its own settings only
)

// Definition is a pane with state S, which only it can touch, requests Q and results R. Only Draw is required.
type Definition[S any, Q comparable, R any] struct {
	Info
	Settings func(View[S, R]) []Setting // they do not depend on the state
	Bindings func(Handle[S, R]) []keys.Binding
	Point    func(Handle[S, R], Click) error
	Scope    func(View[S, R]) Scope
	// While Animating holds, Tick is called every Period (default 50 ms), once the last picture has been computed.
	Animating func(View[S, R]) bool
	Tick      func(Handle[S, R]) error
	Period    time.Duration
	// Needs are checked before Run. If one is not met, the lab says so in place of the picture.
	Needs func(View[S, R]) []Need
	// Request holds all that Run depends on. An equal request is not run again.
	Request func(View[S, R]) Q
	// Run works in the background. It may pass drafts to show, and must not change them afterwards.
	Run func(request Q, ctx context.Context, w *analysis.Workspace, show func(*R)) (*R, error)
	// Draw is called once there is a result, which may be of an earlier request, or at once without Run.
	Draw func(View[S, R]) Picture
}

// None is the state, request or result of a pane that has none.
type None struct{}

// Pane is a Definition in one lab, as the lab sees it.
type Pane interface {
	About() Info
	Settings(Scene) []Setting
	Bindings(Host) []keys.Binding
	Point(Host, Click) error
	Scope(Scene) Scope
	// Period is the time between two calls of Tick, or zero while nothing moves.
	Period(Scene) time.Duration
	Tick(Host) error
	// Submit starts the work that the scene needs, and Stop ends it.
	Submit(*jobs.Runner, *analysis.Workspace, Scene)
	Stop()
	Status() jobs.Status
	// Reset forgets the state, and keeps the last result.
	Reset()
	Draw(Scene) Picture
	// RenderJob returns a job that computes and draws the scene, apart from what is on the screen.
	RenderJob(Scene) func(context.Context, *analysis.Workspace) (Picture, error)
}

// Click is the mouse on a plot.
type Click struct {
	Action     Action
	Chart      int         // which of the picture's
	Right      bool        // the button
	Cell, Size image.Point // from the plot's top left, and the plot's cells
}

// Action is what the mouse did.
type Action uint8

// The actions.
const (
	Press Action = iota
	Drag
	Release
)
