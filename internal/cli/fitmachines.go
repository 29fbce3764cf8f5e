package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// machineParams has null for each parameter that the machine lacks.
type machineParams struct {
	C       number  `json:"c"`
	Lambda  *number `json:"lambda,omitempty"`
	Epsilon *number `json:"epsilon,omitempty"`
	Nu      *number `json:"nu,omitempty"`
}

func newMachineParams(e experiment.Experiment) machineParams {
	values := map[string]*number{"C": new(absent())}
	for _, spec := range e.Machine.Params() {
		values[spec.Name] = new(number(e.Params.Get(spec)))
	}
	return machineParams{*values["C"], values["lambda"], values["epsilon"], values["nu"]}
}

// paramsText writes e's machine's parameters with all their digits.
func paramsText(e experiment.Experiment) string {
	var parts []string
	for _, spec := range e.Machine.Params() {
		parts = append(parts, fmt.Sprintf("%s = %g", spec.Name, e.Params.Get(spec)))
	}
	return strings.Join(parts, ", ")
}

// regressionReport is the part of a fit's report that is null without a numeric target.
type regressionReport struct {
	TrainRMSE          number `json:"train_rmse"`
	RMSE               number `json:"rmse"`
	R2                 number `json:"r2"`
	BaselineRMSE       number `json:"baseline_rmse"`
	BaselineR2         number `json:"baseline_r2"`
	EffectiveDimension number `json:"effective_dimension"`
	LogLikelihood      number `json:"log_marginal_likelihood"`
}

func newRegressionReport(train, last *analysis.Score, facts analysis.Facts) regressionReport {
	rmse := last.Of(engine.RMSE)
	return regressionReport{
		TrainRMSE: number(train.Of(engine.RMSE).Value), RMSE: number(rmse.Value), R2: number(last.R2()),
		BaselineRMSE: number(rmse.Baseline), BaselineR2: number(last.BaselineR2()),
		EffectiveDimension: number(facts.Of(analysis.EffectiveDimension)), LogLikelihood: number(facts.Of(analysis.LogLikelihood)),
	}
}

// noveltyReport is the part of a fit's report that only the one-class SVM fills in.
type noveltyReport struct {
	TrainOutliers number    `json:"train_outlier_share"`
	Outliers      number    `json:"outlier_share"`
	OutlierRows   list[int] `json:"outlier_rows"` // of the training set, from 1, the farthest first
}

func newNoveltyReport(m engine.Machine, train, last *analysis.Score) noveltyReport {
	if m.Task() != engine.Novelty {
		return noveltyReport{TrainOutliers: absent(), Outliers: absent()}
	}
	r := noveltyReport{TrainOutliers: number(train.OutlierShare()), Outliers: number(last.OutlierShare())}
	for _, row := range train.Outliers() {
		r.OutlierRows = append(r.OutlierRows, row+1)
	}
	return r
}

func (s namedScore) writeErrors(p *page) {
	r := s.Of(engine.RMSE)
	p.field(s.title, "RMSE %.5g%s and R² %s on %s (the mean: %.5g and %s)",
		r.Value, format.Spread(r.Name, r.Spread), format.R2(s.R2()), plural(s.Set.Len(), "row"), r.Baseline, format.R2(s.BaselineR2()))
}

func (s namedScore) writeOutlierShare(p *page) {
	p.field(s.title, "%6s of %s are outliers", percent(number(s.OutlierShare())), plural(s.Set.Len(), "row"))
	if background := analysis.Background(s.Set.X); s.key != "train" && background != "" {
		p.field("", "against %s: balanced accuracy %s, AUC %s", background, s.Of(engine.BalancedAccuracy), s.Of(engine.AUC))
	}
}

func (s namedScore) writeLargestErrors(p *page) {
	const most = 5
	rows, residuals := [][]string{{"where", "true", "predicted", "residual"}}, s.Residuals()
	for _, i := range s.LargestErrors()[:min(len(residuals), most)] {
		truth, predicted := fmt.Sprintf("%.6g", s.Evaluation.Target[i]), fmt.Sprintf("%.6g", s.Evaluation.Decision[i])
		rows = append(rows, []string{analysis.RowName(s.Set, i), truth, predicted, format.Brief(residuals[i])})
	}
	p.heading("Largest errors, " + s.points)
	p.table(1, rows)
}

func (s namedScore) writeOutliers(p *page) {
	outliers := s.Outliers()
	if len(outliers) == 0 {
		return
	}
	rows := [][]string{{"where", "f"}}
	for _, i := range outliers[:min(len(outliers), shownMistakes)] {
		rows = append(rows, []string{analysis.RowName(s.Set, i), format.Brief(s.Evaluation.Decision[i])})
	}
	p.heading(fmt.Sprintf("Outliers, %s: %d of %d", s.points, len(outliers), s.Set.Len()))
	p.table(1, rows)
	if more := len(outliers) - shownMistakes; more > 0 {
		p.line(fmt.Sprintf("  and %d more, which --json lists", more))
	}
}

// writeMachine is the text of a fit without classes.
func (r *fitReport) writeMachine(p *page) {
	e := r.fit.Experiment
	if r.Label != nil {
		target := r.fit.Data.Train.Target
		p.field("Target", "%s, from %.6g to %.6g", *r.Label, slices.Min(target), slices.Max(target))
	}
	r.writeKernel(p)
	p.field("Machine", "%s (%s)", e.Machine, e.Machine.Summary())
	p.field("", "%s", paramsText(e))
	p.line("")
	for _, s := range r.scores {
		if e.Regresses() {
			s.writeErrors(p)
		} else {
			s.writeOutlierShare(p)
		}
	}
	if r.EffectiveDimension.known() {
		p.field("Dimension", "%.6g effective, of at most %d", r.EffectiveDimension, min(cmp.Or(r.ApproxSize, r.N), r.N))
	}
	if r.LogLikelihood.known() {
		p.field("Likelihood", "%.8g (log marginal, of the standardised target)", r.LogLikelihood)
	}
	r.writeSolver(p)
	if e.Regresses() {
		r.scores[len(r.scores)-1].writeLargestErrors(p)
	} else {
		r.scores[0].writeOutliers(p)
	}
}
