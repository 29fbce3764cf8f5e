package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"kernellab/tui"
)

const up, down, right, left, enter = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\r"

// step is some keys, and the frame that follows them.
type step struct {
	keys     string
	expected string // text on the frame, so that a change in the lab cannot spoil the tour unnoticed
	caption  string
	shown    time.Duration
}

// tourSteps is the animation in docs/panes.md.
func tourSteps() []step {
	const ms = time.Millisecond
	steps := []step{
		{"", "‹ linear ›", "No line can separate two rings.", 1600 * ms},
		{right, "‹ poly ›", "→  changes the kernel. A polynomial draws a circle.", 1400 * ms},
		{right, "‹ rbf ›", "→  changes the kernel again.", 500 * ms},
	}
	const sweep = "↓ →  raises γ, and the regions follow."
	steps = append(steps, step{down + right, "γ", sweep, 250 * ms})
	for range 7 {
		steps = append(steps, step{right, "γ", sweep, 250 * ms})
	}
	const lift = "7  lifts the points until a plane separates them."
	steps = append(steps, step{"uuuuuuuu7" + up + up + strings.Repeat(left, 10), "‹ 0 ›", lift, 600 * ms})
	for rise := 10; rise < 100; rise += 10 {
		steps = append(steps, step{right, fmt.Sprintf("‹ %d ›", rise), lift, 130 * ms})
	}
	return append(steps,
		step{right, "‹ 100 ›", lift, 1600 * ms},
		step{"5", "Gram matrix", "5  shows the Gram matrix, which is all that the machine sees.", 1800 * ms},
		step{"1" + enter + "1" + enter + ":gap" + enter + ":gp" + enter, "Gaussian process",
			":  finds other data and machines, such as a Gaussian process.", 1400 * ms},
		step{"vv", "posterior", "v  draws functions from it.", 1800 * ms},
	)
}

// recordTour drives the real lab by its keys, and returns the frames as a GIF file.
func recordTour() (file []byte, err error) {
	size := tui.Size{Width: 100, Height: 28}
	lab := openLab(tui.Options{Flags: strings.Fields("--data rings --kernel linear -C 10")}, size)
	defer func() { err = errors.Join(err, lab.quit()) }()
	var frames animation
	for _, s := range tourSteps() {
		screen, err := lab.press(s.keys, s.expected)
		if err != nil {
			return nil, err
		}
		const reversed = "\x1b[0;7m"
		picture, err := paint(fmt.Sprintf("%s\n\n%s %-*s", screen, reversed, size.Width-1, s.caption), size.Width, size.Height+2)
		if err != nil {
			return nil, err
		}
		frames.add(picture, s.shown)
	}
	return frames.encode()
}
