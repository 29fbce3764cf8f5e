package report

import (
	"cmp"
	"math"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
)

// namedScore is a score with the words for its rows.
type namedScore struct {
	*analysis.Score
	key, title, points string
}

// addScores gives each of a fit's scores, and returns them with the most telling one last.
func (r *Report) addScores(a *analysis.Assessment) []namedScore {
	e := a.Fit.Experiment
	scores := []namedScore{{a.Fit.TrainScore(), "train", "Train", "training rows"}}
	if e.Classifies() {
		scores[0].title = "Train accuracy"
	}
	r.setNull("train_accuracy", "test_accuracy", "cv_accuracy", "cv_score", "cv_std")
	Set(r, "cv_folds", 0)
	Set(r, "score", e.Judged())
	if s := a.Crossed; s != nil {
		crossed := namedScore{s, "cv", capital(s.Method()), s.Method()}
		if s.Folds == 1 {
			crossed.key, crossed.points = "split", "held-out rows"
		}
		scores = append(scores, crossed)
		Set(r, "cv_folds", s.Folds)
		r.setNumber("cv_score", s.Sought.Value)
		r.setNumber("cv_std", s.Sought.Spread)
	}
	if s := a.Tested; s != nil {
		scores = append(scores, namedScore{s, "test", "Held out", "held-out rows"})
	}
	for _, s := range scores {
		r.Warn(s.Warnings...)
		r.addScore(s, e.Machine.Task(), s.key != "train" || len(scores) == 1)
		if e.Classifies() {
			r.setNumber(strings.Replace(s.key, "split", "cv", 1)+"_accuracy", s.Of(engine.Accuracy).Value)
		}
	}
	last := scores[len(scores)-1]
	r.addInterval(cmp.Or(a.Tested, a.Crossed))
	Set(r, "scored_on", last.key)
	r.setScores(last.Score)
	r.setNumber("train_rmse", scores[0].Of(engine.RMSE).Value)
	r.setNumber("baseline_rmse", last.Of(engine.RMSE).Baseline)
	r.setNumber("baseline_r2", last.BaselineR2())
	return scores
}

// setScores gives every machine's scores to the JSON.
func (r *Report) setScores(s *analysis.Score) {
	for _, name := range engine.Scores() {
		if !name.OnTraining() {
			r.setNumber(name.Field(), s.Of(name).Value)
		}
	}
	r.setNumber("baseline", s.Of(engine.Accuracy).Baseline)
	r.setNumber("r2", s.R2())
}

// addScore shows the figure that everyone knows for the task, and in full the other scores too.
func (r *Report) addScore(s namedScore, task engine.Task, full bool) {
	rows, first := format.Counted(s.Set.Len(), "row"), s.Ratings[0]
	switch task {
	case engine.Classification:
		r.Say(s.title, "%6s of %s (majority baseline %s)", percent(first.Value), rows, percent(first.Baseline))
	case engine.Regression:
		r.Say(s.title, "RMSE %.5g and R² %s on %s (the %s: %.5g and %s)", first.Value,
			format.Explained.Text(s.R2()), rows, first.BaselineName(), first.Baseline, format.Explained.Text(s.BaselineR2()))
	default:
		r.Say(s.title, "%6s of %s are outliers", percent(s.OutlierShare()), rows)
	}
	var others []string
	if task == engine.Novelty && s.Set.Y != nil {
		others = []string{"against the labels: accuracy " + first.Figure()}
	}
	for _, rating := range s.Ratings[1:] {
		if !math.IsNaN(rating.Value) {
			others = append(others, rating.Name.Title()+" "+rating.Figure())
		}
	}
	if full && others != nil {
		r.Say("", "%s", strings.Join(others, ", "))
	}
}
