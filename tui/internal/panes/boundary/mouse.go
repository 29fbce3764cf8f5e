package boundary

import "kernellab/tui/internal/pane"

// point probes at a click. A second click adds a point or relabels one, a drag moves it, and the right button deletes it.
func point(h handle, c pane.Click) error {
	if mode := h.Scene().Mode; onPage(h.View()) && mode != probeMode && mode != replayMode {
		return paint(h, c)
	}
	return edit(h, func(e editor) error {
		probing := h.Scene().Mode == probeMode
		again := probing && e.cell(c.Size) == c.Cell
		switch {
		case c.Action == pane.Press:
			if !probing {
				h.SetMode(probeMode)
				*e.cursor = cursor{}
			}
			return e.press(c, again)
		case c.Action == pane.Release:
			return e.release(again)
		case probing && !again:
			return e.drag(c)
		}
		return nil
	})()
}

func (e editor) press(c pane.Click, again bool) (err error) {
	e.putDown()
	if !again {
		err = e.moveTo(c.Cell, c.Size)
	}
	e.repeated = again && !c.Right
	if c.Right {
		return e.remove()
	}
	return err
}

func (e editor) drag(c pane.Click) error {
	e.repeated = false
	if e.row >= 0 && e.movable() == nil {
		e.held = e.experiment.Source
	}
	return e.moveTo(c.Cell, c.Size)
}

func (e editor) release(again bool) error {
	repeated := e.repeated && again
	e.putDown()
	e.repeated = false
	switch {
	case !repeated:
		return nil
	case e.row >= 0 && e.shown.function != nil:
		return nil
	case e.row >= 0:
		return e.relabel()
	}
	return e.add()
}
