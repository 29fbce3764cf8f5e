package linked

import (
	"context"
	"image"
	"slices"
	"strconv"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

const cursorMode = "cursor"

// The charts, in their order.
const planeChart, matrixChart = 0, 1

// The lit point is a setting, so it stays lit when the arrows go back to the controls.
func bindings(h handle) []keys.Binding {
	hasPoints := func() bool { return h.HasResult() && !h.Result.prior }
	walk := keys.TryPair(", .", ", .", "row", "light the previous or next row of K", func(direction int) error {
		rows := h.Result.gram.Rows
		return light(h, rows[(max(litPlace(h), -direction)+direction+len(rows))%len(rows)])
	}).Only(hasPoints)
	start := keys.Try("p", "point", "light a point's row of K, and its likeness to every place; or click", func() error {
		h.SetMode(cursorMode)
		if w := h.Result.frame.Window; litPlace(h) < 0 {
			return light(h, h.Result.frame.Nearest((w.X.Min+w.X.Max)/2, (w.Y.Min+w.Y.Max)/2, h.Result.drawn))
		}
		return nil
	}).Only(hasPoints)
	move := keys.Arrows("move", "go to the nearest point that way", func(by image.Point) error {
		r := h.Result
		from := r.gram.Rows[max(litPlace(h), 0)]
		return light(h, r.frame.Toward(r.frame.Places.X[from], r.frame.Places.Y[from], by, r.drawn))
	}).Only(hasPoints)
	return append([]keys.Binding{
		start,
		keys.Try("x", "clear", "light no point", func() error { return h.Adjust("point", none) }).
			Only(func() bool { return h.View().Get("point") != none }),
		walk,
		keys.Try("v", "draws", "draws from the posterior, from the prior, or none", func() error { return h.Cycle("draws", 1) }).
			Only(func() bool { return hasDraws(h.View()) }),
	}, h.InMode(cursorMode, "p", move, walk)...)
}

// litPlace returns the lit point's place in K, or −1. It reads the setting, which is ahead of the picture while a key is held.
func litPlace(h handle) int { return slices.Index(h.Result.gram.Rows, int(h.View().Number("point"))-1) }

func light(h handle, row int) error {
	if row < 0 {
		return nil
	}
	return h.Adjust("point", strconv.Itoa(row+1))
}

// drawn reports whether a training point has a row in the picture of K.
func (r *result) drawn(row int) bool { return slices.Contains(r.gram.Rows, row) }

func click(h handle, c pane.Click) error {
	switch r := h.Result; {
	case c.Right:
		return h.Adjust("point", none)
	case r.prior:
	case c.Chart == planeChart:
		x, y := plot.Centre(r.frame.Chart(), c.Size, c.Cell)
		return light(h, r.frame.Nearest(x, y, r.drawn))
	case c.Chart == matrixChart:
		return light(h, r.gram.Rows[(2*c.Cell.Y+1)*len(r.gram.Rows)/(2*c.Size.Y)])
	}
	return nil
}

// showLikeness draws k(x, ·) for one training point x: over the plane, along the line, or where the picture has neither, at the points.
func (r *result) showLikeness(ctx context.Context, row int) (err error) {
	train, at := r.fit.Data.Train, r.frame.Places
	likeness := func(ctx context.Context, places datasets.Data) ([]float64, error) {
		k, err := engine.CrossOf(ctx, r.fit.Model.Kernel, train.X.Subset([]int{row}), places)
		if err != nil {
			return nil, err
		}
		return k.RawRowView(0), nil
	}
	switch {
	case r.frame.Plane == nil:
		err = r.markAlike(ctx, likeness)
	case r.frame.OneFeature() && r.plane.Regions == nil:
		err = r.shadeBump(ctx, likeness)
	default:
		r.plane = r.frame.Chart()
		r.plane.Series = fitted.ByClass(train, at)
		if r.plane.Heat, err = r.frame.Heat(ctx, likeness); err == nil {
			r.plane.Heat.Min, r.plane.Heat.Max = r.matrix.Min, r.matrix.Max // the same value has the same hue in K
		}
	}
	cursor := figure.Series{X: at.X[row : row+1], Y: at.Y[row : row+1], Ink: figure.Plain, Mark: figure.Cursor}
	r.plane.Series = append(r.plane.Series, cursor)
	return err
}

// markAlike rings the points that are in the upper half of the likenesses.
func (r *result) markAlike(ctx context.Context, likeness fitted.Function) error {
	values, err := likeness(ctx, r.fit.Data.Train.X)
	if err != nil {
		return err
	}
	middle := (slices.Min(values) + slices.Max(values)) / 2
	unlike := figure.Series{Name: "unlike", Ink: figure.Muted, Mark: figure.Dot}
	alike := figure.Series{Name: "alike", Ink: figure.Accent, Mark: figure.Support}
	for i, v := range values {
		group := &unlike
		if v > middle {
			group = &alike
		}
		group.X, group.Y = append(group.X, r.frame.Places.X[i]), append(group.Y, r.frame.Places.Y[i])
	}
	r.plane.Series = []figure.Series{unlike, alike}
	return nil
}

// shadeBump stands k(x, ·) on the foot of the chart, with K's largest value at a third of its height.
func (r *result) shadeBump(ctx context.Context, likeness fitted.Function) error {
	curve, err := r.frame.Curve(ctx, likeness)
	bump, y := figure.Band{Name: "likeness", X: curve.X, Ink: 2}, r.plane.Y
	for _, v := range curve.Y {
		share := (v - r.matrix.Min) / (r.matrix.Max - r.matrix.Min)
		bump.Low, bump.High = append(bump.Low, y.Min), append(bump.High, y.Min+share*(y.Max-y.Min)/3)
	}
	r.plane.Bands = append(r.plane.Bands, bump)
	return err
}
