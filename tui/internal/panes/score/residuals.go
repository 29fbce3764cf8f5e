package score

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

func drawResiduals(r *charts.Residuals, s pane.Scene) pane.Picture {
	p := pane.Picture{Title: "Residuals, " + r.Method(), Charts: r.All(s.Room()), Scored: true}
	if s.Paper {
		p.Title = "Residuals of " + r.Target + ", " + r.Method()
	}
	if r.Folding == datasets.Forward {
		p.Title, p.Legend = "Forecasts of "+s.Room().Name(r.Target), plot.Legend(s.Theme, p.Charts)
	}
	p.Note, p.Warning = residualNotice(r)
	rmse, trained := r.Of(engine.RMSE), "the training "
	if r.Folding == datasets.Forward || s.Experiment.Model != "" {
		trained = "the "
	}
	p.Below = s.Theme.Table([][]string{
		{"on " + format.Plural(len(r.Values), "point"), "RMSE", "R²"},
		{"this model", rmse.String(), format.Explained.Text(r.R2())},
		{trained + rmse.BaselineName(), format.Brief(rmse.Baseline), format.Explained.Text(r.BaselineR2())},
	}, 1, s.Area.X)
	p.Table = func() figure.Table {
		t := figure.Table{Header: []string{"point", "true", "predicted", "residual"}}
		for i, residual := range r.Values {
			t.Rows = append(t.Rows, pane.Row(analysis.RowName(r.Set, i), r.Evaluation.Target[i], r.Evaluation.Decision[i], residual))
		}
		return t
	}
	return p
}

func residualNotice(r *charts.Residuals) (note string, warning bool) {
	rmse, mean := r.Of(engine.RMSE), stat.Mean(r.Values, nil)
	note = fmt.Sprintf("The largest miss is %s, at %s.", format.Prose(r.Values[r.Worst]), analysis.RowTitle(r.Set, r.Worst))
	switch shortfall := rmse.Shortfall(); {
	case shortfall != "":
		return "The model is " + shortfall + " always answering the " + rmse.BaselineName() + ". " + note, true
	case mean > rmse.Value/2:
		return fmt.Sprintf("f is too low, by %s on average. %s", format.Prose(mean), note), false
	case mean < -rmse.Value/2:
		return fmt.Sprintf("f is too high, by %s on average. %s", format.Prose(-mean), note), false
	case r.Folding == datasets.Forward && r.Folds > 0:
		return note + " Each stretch is forecast from the rows before it.", false
	}
	return note + " Noise scatters evenly around 0; a pattern is something that f has missed.", false
}
