// Package rank is the pane that follows the Gram matrix's rank as points are added.
package rank

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info:     pane.Info{Name: "rank", Title: "Rank", Summary: "the rank of the Gram matrix against N"},
		Settings: settings,
		Request:  newRequest, Run: request.run, Draw: draw,
	})
}

type view = pane.View[pane.None, result]

func settings(s view) []pane.Setting {
	return []pane.Setting{
		{Name: "sample", Label: "sample", Options: []string{"normal", "data"}, Help: "Standard-normal points, or the current data."},
		{Name: "dim", Label: "dimension", Options: strings.Fields("1 2 3 4 5 10 20"), Initial: "2", Parse: pane.WholeBetween(1, 100),
			Hidden: s.Get("sample") == "data", Help: "The coordinates of each point. A polynomial's ceiling rises with it."},
		{Name: "largest", Label: "largest N", Options: strings.Fields("100 200 400 800 1600 3200 4000 20000 100000"), Initial: "800", Parse: pane.WholeBetween(10, 100_000),
			Help: "Proved kernels of low rank reach 100,000 points without ever forming K."},
		pane.ToleranceSetting(),
		{Name: "others", Label: "beside", Options: []string{"five", "none"}, Help: "The five reference kernels beside the current one, or none."},
	}
}

type request struct {
	source    experiment.Source     // at the largest size
	exp       experiment.Experiment // whose data settles an automatic γ
	others    bool
	tolerance float64
}

type result struct {
	sample string
	sizes  []int
	curves []analysis.RankCurve // the current kernel's is last, unless it is one of the others
	own    int
}

func newRequest(s view) request {
	largest := int(s.Number("largest"))
	source := experiment.Normal(largest, int(s.Number("dim")), s.Experiment.Seed)
	if s.Get("sample") == "data" {
		source = s.Experiment.Resized(largest)
	}
	return request{source, experiment.Experiment{Source: s.Experiment.Source, Kernel: s.Experiment.Kernel}, s.Get("others") == "five", s.Number("tolerance")}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	k, _, err := w.Resolve(ctx, r.exp.Source, r.exp.Kernel)
	if err != nil {
		return nil, err
	}
	d, err := w.Data(ctx, r.source)
	if err != nil {
		return nil, err
	}
	var specs []string
	if r.others {
		specs = analysis.RankKernels()
	}
	if !slices.Contains(specs, k.String()) {
		specs = append(specs, k.String())
	}
	q := analysis.RankRequest{Source: r.source, Sizes: analysis.RankSizes(d.Train.Len()), Relative: r.tolerance, First: slices.Index(specs, k.String())}
	for _, spec := range specs {
		q.Kernels = append(q.Kernels, experiment.Kernel(spec))
	}
	with := func(curves []analysis.RankCurve) *result {
		return &result{fmt.Sprintf("%s points, D = %d", r.source.Name(), d.Train.X.Dim), q.Sizes, curves, q.First}
	}
	curves, err := w.GrowRankCurves(ctx, q, func(curves []analysis.RankCurve) { show(with(curves)) })
	return with(curves), err
}
