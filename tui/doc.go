// Package tui is the lab, which [Run] opens in a terminal. It shows one experiment through many panes.
//
// A pane turns the scene into a request, a job in the pool turns the request into a result,
// and the pane turns the result into a picture. Update only submits and accepts, and View
// returns the last frame, so the screen never waits for a computation.
package tui
