package cli

import (
	"fmt"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
)

type fitReport struct {
	Kernel  string `json:"kernel"`
	Machine string `json:"machine"`
	machineParams
	approxReport
	kernelErrorReport
	Balanced    bool `json:"balanced"`
	Probability bool `json:"probability"`
	choices
	Classes list[string] `json:"classes"`

	TrainAccuracy number       `json:"train_accuracy"`
	TestAccuracy  number       `json:"test_accuracy"`
	CVAccuracy    number       `json:"cv_accuracy"`
	Folds         int          `json:"cv_folds"`
	Score         engine.Score `json:"score"` // what the next two measure
	CVScore       number       `json:"cv_score"`
	CVSpread      number       `json:"cv_std"`

	SupportVectors int            `json:"support_vectors"`
	Free           int            `json:"free_support_vectors"`
	Bounded        int            `json:"bounded_support_vectors"`
	Objective      number         `json:"dual_objective"`
	Gap            number         `json:"duality_gap"`
	Converged      bool           `json:"converged"`
	Iterations     int            `json:"iterations"`
	Verdict        engine.Verdict `json:"verdict"`
	Seconds        number         `json:"fit_seconds"`
	marginReport

	ScoredOn         string        `json:"scored_on"` // whose points the rest describes
	BalancedAccuracy number        `json:"balanced_accuracy"`
	AUC              number        `json:"auc"`
	Baseline         number        `json:"baseline"`
	Confusion        *confusion    `json:"confusion"`
	Misclassified    list[mistake] `json:"misclassified"`
	regressionReport
	noveltyReport
	warned

	fit    *analysis.Fit
	scores []namedScore // the most telling one last

	saved []string
}

type namedScore struct {
	*analysis.Score
	key, title, points string
}

// write shows the accuracy, and in full the other scores too.
func (s namedScore) write(p *page, full bool) {
	accuracy := s.Of(engine.Accuracy)
	p.field(s.title, "%6s%s of %s (majority baseline %s)", percent(number(accuracy.Value)), format.Spread(engine.Accuracy, accuracy.Spread), plural(s.Set.Len(), "row"), percent(number(accuracy.Baseline)))
	var others []string
	for _, r := range s.Ratings {
		if r.Name != engine.Accuracy && number(r.Value).known() {
			others = append(others, format.ScoreName(r.Name)+" "+r.String())
		}
	}
	if full && others != nil {
		p.field("", "%s", strings.Join(others, ", "))
	}
}

// newFitReport takes nil for a score that was not made.
func newFitReport(f *analysis.Fit, facts analysis.Facts, tested, crossed *analysis.Score, hint string) *fitReport {
	train := f.Data.Train
	r := &fitReport{
		Kernel: f.Model.Kernel.String(), Machine: f.Experiment.Machine.Name(), machineParams: newMachineParams(f.Experiment), Balanced: f.Experiment.Balanced,
		choices: newChoices(f.Experiment.Source, f.Data), Classes: train.Classes,
		TrainAccuracy: absent(), TestAccuracy: absent(), CVAccuracy: absent(),
		Score: f.Experiment.Judged(), CVScore: absent(), CVSpread: absent(),
		SupportVectors: len(f.Rows), Free: f.Free, Bounded: f.Bounded,
		Objective: number(f.Objective), Gap: number(f.Gap), Converged: f.Converged, Iterations: f.Iterations,
		Verdict: f.Verdict, Seconds: number(f.Took.Seconds()),
		fit:    f,
		scores: []namedScore{{f.TrainScore(), "train", "Train", "training rows"}},
	}
	r.approxReport = approxReport{f.Model.Approx, f.Model.ApproxSize()}
	r.marginReport = newMarginReport(f)
	r.Warnings = slices.Concat(worded(f.Data.Warnings), diagnoses(f))
	if crossed != nil {
		r.Folds = crossed.Folds
		r.CVScore, r.CVSpread = number(crossed.Sought.Value), number(crossed.Sought.Spread)
		r.scores = append(r.scores, namedScore{crossed, "cv", crossed.Method(), crossed.Method()})
	}
	if tested != nil {
		r.scores = append(r.scores, namedScore{tested, "test", "Held out", "held-out rows"})
	}
	for _, s := range r.scores {
		r.Warnings = append(r.Warnings, s.Warnings...)
	}
	if hint != "" {
		r.Warnings = append(r.Warnings, hint)
	}
	last := r.scores[len(r.scores)-1]
	r.ScoredOn, r.Baseline = last.key, number(last.Of(engine.Accuracy).Baseline)
	r.regressionReport = newRegressionReport(r.scores[0].Score, last.Score, facts)
	r.noveltyReport = newNoveltyReport(f.Experiment.Machine, r.scores[0].Score, last.Score)
	r.BalancedAccuracy, r.AUC = number(last.Of(engine.BalancedAccuracy).Value), number(last.Of(engine.AUC).Value)
	if f.Experiment.Classifies() {
		r.addClassScores()
	}
	return r
}

func (r *fitReport) addClassScores() {
	r.scores[0].title = "Train accuracy"
	accuracies := map[string]*number{"train": &r.TrainAccuracy, "cv": &r.CVAccuracy, "test": &r.TestAccuracy}
	for _, s := range r.scores {
		*accuracies[s.key] = number(s.Accuracy)
	}
	c, mistakes := newConfusion(r.scores[len(r.scores)-1].Score)
	r.Confusion, r.Misclassified = &c, mistakes
}

func (r *fitReport) text() *page {
	p := new(page)
	r.write(p)
	if r.fit.Experiment.Classifies() {
		r.writeClassifier(p)
	} else {
		r.writeMachine(p)
	}
	return p
}

func (r *fitReport) writeKernel(p *page) {
	writeKernel(p, r.fit.Model.Kernel)
	p.field("Verdict", "%s", verdictText(r.fit.Model.Kernel, r.Verdict))
}

func (r *fitReport) writeClassifier(p *page) {
	classes := make([]string, len(r.Classes))
	for class, n := range r.fit.Data.Train.Counts() {
		classes[class] = fmt.Sprintf("%s (%d)", r.Classes[class], n)
	}
	p.field("Label", "%s: %s", *r.Label, strings.Join(classes, ", "))
	r.writeKernel(p)
	if r.Balanced {
		p.field("C", "%g, weighted so that each class counts the same", r.C)
	} else {
		p.field("C", "%g", r.C)
	}

	p.line("")
	for _, s := range r.scores {
		s.write(p, s.key != "train" || len(r.scores) == 1)
	}
	if r.Probability {
		p.field("Probabilities", "calibrated on the values of %d folds", r.Folds)
	}
	r.writeSolver(p)

	last := r.scores[len(r.scores)-1]
	p.heading("Confusion matrix, " + last.points)
	r.Confusion.write(p)
	if len(r.Misclassified) > 0 {
		p.heading(fmt.Sprintf("Misclassified, %s: %d of %d", last.points, len(r.Misclassified), last.Set.Len()))
		writeMistakes(p, r.Misclassified)
	}
}

func (r *fitReport) writeSolver(p *page) {
	if r.Approx != "" {
		r.writeApproxFit(p)
	}
	if r.fit.Experiment.Machine.HasDual() {
		r.writeDual(p)
	} else {
		r.writeMargin(p, r.fit)
		p.field("Solved", "in closed form, in %s", format.Duration(r.fit.Took))
	}
	for _, saved := range r.saved {
		p.field("Saved", "%s", saved)
	}
}

func (r *fitReport) writeDual(p *page) {
	if r.Approx == "" {
		p.field("Support vectors", "%d (%d free, %d bounded)", r.SupportVectors, r.Free, r.Bounded)
	}
	r.writeMargin(p, r.fit)
	p.field("Dual objective", "%s", significant(r.Objective, objectiveDigits(r.Objective, r.Gap)))
	p.field("Duality gap", "%.3g", r.Gap)
	converged := "no"
	if r.Converged {
		converged = "yes"
	}
	p.field("Converged", "%s, after %s in %s", converged, plural(r.Iterations, "step"), format.Duration(r.fit.Took))
}
