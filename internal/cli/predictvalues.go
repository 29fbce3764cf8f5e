package cli

import (
	"context"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/modelfile"
)

// byRow has a value for every row of the file, which is absent where the row could not be scored.
func byRow(rows *datasets.Rows, values []float64) list[number] {
	all := slices.Repeat(list[number]{absent()}, len(rows.Index))
	for i, at := range rows.Index {
		if at >= 0 {
			all[i] = number(values[at])
		}
	}
	return all
}

func (r *predictReport) addValues(rows *datasets.Rows, values []float64) {
	r.Values = byRow(rows, values)
	var known engine.Evaluation
	for i, target := range rows.Target {
		if !math.IsNaN(target) {
			known.Target, known.Decision = append(known.Target, target), append(known.Decision, values[i])
		}
	}
	r.labelled, r.RMSE, r.R2 = len(known.Target), number(known.Score(engine.RMSE)), number(known.R2())
}

// addStd lets a report keep its values where the deviations fail, unless it is a table of both.
func (r *predictReport) addStd(ctx context.Context, m *modelfile.Model, rows *datasets.Rows) error {
	std, err := m.Std(ctx, rows.Data())
	switch {
	case err == nil:
		r.Std = byRow(rows, std)
	case r.asTable || ctx.Err() != nil:
		return err
	default:
		r.Warnings = append(r.Warnings, "there is no std: "+errorText(err))
	}
	return nil
}

func (r *predictReport) writeValues(p *page) {
	text := func(v number) string {
		if !v.known() {
			return unscored
		}
		return format.Exact(float64(v))
	}
	if r.asTable {
		p.line("value,std")
	}
	for i, v := range r.Values {
		if r.asTable {
			p.line(text(v) + "," + text(r.Std[i]))
		} else {
			p.line(text(v))
		}
	}
}
