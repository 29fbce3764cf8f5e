package boundary

import (
	"fmt"
	"strings"

	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// features returns the number of features, or zero while that is not known.
func features(s view) int {
	if d := s.Data(); d != nil {
		return d.Train.Points().Dim
	}
	return 0
}

// functionSettings are for the machines that have no classes.
func functionSettings(s view) []pane.Setting {
	e, curve := s.Experiment, features(s) == 1
	process := e.Machine.Solution().HasStd
	return []pane.Setting{
		{Name: "draws", Label: "draws", Options: []string{"none", "prior", "posterior"}, Hidden: !process || !curve,
			Help: "Random functions from the Gaussian process, before it has seen the points or after."},
		{Name: "count", Options: []string{"3"}, Parse: pane.WholeBetween(1, 12), Hidden: true},
		{Name: "sample", Options: []string{"1"}, Parse: pane.WholeBetween(1, 1_000_000), Hidden: true},
		{Name: "band", Options: []string{"shown", "hidden"}, Hidden: true},
		{Name: "map", Label: "map", Options: []string{"f", "std"}, Hidden: !process || features(s) != 2,
			Help: "The colours show f, or its standard deviation: how unsure the Gaussian process is."},
		{Name: "heldout", Minor: true, Label: "held out", Options: []string{"auto", "shown", "hidden"}, Hidden: !e.Regresses() || onPage(s),
			Help: "Points that the model has not seen. Auto draws them where they lie past the others, and against the true values."},
		{Name: "reach", Minor: true, Label: "reach", Options: strings.Fields("0 0.1 0.25 0.5 1 2"),
			Initial: format.Exact(fitted.UsualReach), Parse: pane.NumberBetween(0, 100),
			Hidden: e.Classifies() || !curve || onPage(s), Help: "How far f is drawn past the points at each end, as a share of their range."},
		{Name: "last", Options: []string{"1"}, Parse: pane.NumberBetween(0.01, 1), Hidden: true},
		{Name: "marked", Options: []string{"all"}, Parse: pane.WholeBetween(1, 1_000_000), Hidden: true},
		{Name: "title", Options: []string{"machine", "plain"}, Hidden: true},
	}
}

func functionKey(s view) fitted.Key {
	k := fitted.Key{Reach: s.Number("reach"), Last: s.Number("last"), Marked: int(s.Number("marked"))}
	k.NoBand, k.Std = s.Get("band") == "hidden", s.Get("map") == "std"
	k.HeldOut = map[string]fitted.Visibility{"shown": fitted.Shown, "hidden": fitted.Hidden}[s.Get("heldout")]
	if s.Experiment.Test != "" && k.HeldOut == fitted.WhereUseful {
		k.HeldOut = fitted.Shown
	}
	if draws := s.Get("draws"); draws != "none" {
		k.Draws, k.Seed = int(s.Number("count")), uint64(s.Number("sample"))
		k.Prior = draws == "prior" && s.Mode != probeMode // the probe is of f
	}
	return k
}

func (r *result) drawFunction(s view) pane.Picture {
	f := r.function
	p := pane.Picture{Title: r.functionTitle(), Charts: []figure.Chart{f.Chart()}, Note: r.functionNotice(), Scored: !r.prior, Table: f.Table}
	if s.Get("title") == "plain" {
		p.Title = "The function f"
	}
	if hidesModel(s) {
		p = pane.Picture{Title: pointsTitle, Charts: []figure.Chart{f.Points()}, Note: pointsNotice, Table: f.Table}
	}
	p.Charts[0].Place.Width = 1 // a placed chart keeps its width, whatever its ticks, so the cursor keeps its cell
	if !s.Paper {
		p.Charts = plot.WithoutThinBands(p.Charts, f.Cells().Y)
	}
	p.Legend = plot.Legend(s.Theme, p.Charts)
	return p
}

func (r *result) functionTitle() string {
	f := r.function
	switch what := r.fit.Experiment.Machine.Title(); {
	case r.prior:
		return what + ": the prior"
	case f.Kind == fitted.Predictions:
		return what + ": predicted against true"
	case f.Kind == fitted.Sorted:
		return what + ": f at each point"
	case r.Held() != "":
		return fmt.Sprintf("%s, a slice of %d dimensions", what, r.Data.Train.Points().Dim)
	case f.Kind == fitted.Surface && f.Std[1] > 0:
		return what + ": how unsure it is"
	case f.Novelty():
		return what + ": its region and its outliers"
	default:
		return what
	}
}

func (r *result) functionNotice() string {
	f, n := r.function, r.Data.Train.Len()
	epsilon, hasTube := f.Tube()
	trained := format.Prose(r.fit.Trained)
	switch {
	case r.prior:
		return "Before it sees a point, the process expects functions like these. The kernel alone decides how smooth they are."
	case r.Held() != "":
		return fmt.Sprintf("In this slice %s, so the colour under a point may not be the model's answer for it.", r.Held())
	case f.Novelty():
		share := func(count int) string { return format.Percent(float64(count) / float64(n)) }
		return fmt.Sprintf("Where f is below 0, a point is an outlier. "+
			"ν = %s lies between the share of outliers, %s, and the share of support vectors, %s.",
			format.Prose(r.fit.Experiment.MainValue()), share(len(f.Outliers())), share(len(r.fit.Rows)))
	case f.Outside == 1:
		return "The model has seen none of the held-out points. Past the end of its own, f does only what the kernel assumes."
	case hasTube:
		return fmt.Sprintf("Errors up to ε = %s are free, so %s of the %s points have α = 0. "+
			"The other %s, on the tube's edge or outside it, decide f.",
			format.Prose(epsilon), format.Count(n-len(r.fit.Rows)), format.Count(n), format.Count(len(r.fit.Rows)))
	case f.Kind == fitted.Predictions:
		return fmt.Sprintf("Each point's height is its prediction, so a point on the line has no error. The training points miss by %s (RMSE).",
			trained)
	case r.fit.Experiment.Approximate():
		return fmt.Sprintf("f is a linear function of %s, and misses the training points by %s (RMSE).", r.fit.Features(), trained)
	case f.Std[1] > 0:
		return fmt.Sprintf("The process knows how sure it is of f. Its standard deviation (std), without the noise, runs from %s to %s here.",
			format.Prose(f.Std[0]), format.Prose(f.Std[1]))
	}
	note := fmt.Sprintf("%s points have a weight in f, which misses them by %s (RMSE).", format.Count(len(r.fit.Rows)), trained)
	if r.fit.Experiment.HasParam("lambda") {
		return "All " + note + " A smaller λ follows them more closely, and a larger one gives a smoother f."
	}
	return note
}
