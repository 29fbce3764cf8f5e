// Package rank is the pane that follows the Gram matrix's rank as points, or bits of precision, are added.
package rank

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "rank", Title: "Rank", Summary: "the rank of the Gram matrix against N, or against bits",
			Facts: []string{"rank", "ceiling"},
		},
		Settings: settings,
		Scope:    func(s view) pane.Scope { return pane.Scope{NoData: !usesData(s), NoMachine: true, OwnSizes: true} },
		Needs:    needs,
		Request:  newRequest, Run: request.run, Draw: draw,
	})
}

type view = pane.View[pane.None, result]

// usesData reports whether the sample is the experiment's data. A kernel on anything but points has no other.
func usesData(s view) bool { return s.Get("sample") == "data" || s.Kind() != datasets.KindPoints }

func settings(s view) []pane.Setting {
	inBits := s.Number("bits") > 0
	bits := []string{"off"}
	for _, b := range bitSteps() {
		bits = append(bits, strconv.Itoa(b))
	}
	// With bits, two settings have other ranges. They start from what was chosen without.
	points, beside := 200, "two"
	if largest := int(s.Number("largest")); largest > 0 && largest <= engine.MaxBitsPoints {
		points = largest
	}
	if s.Get("others") == "none" {
		beside = "none"
	}
	tolerance := pane.ToleranceSetting()
	tolerance.Hidden = inBits
	return []pane.Setting{
		{Name: "sample", Label: "sample", Options: []string{"normal", "data"}, Hidden: s.Kind() != datasets.KindPoints,
			Help: "Standard-normal points, or the current data."},
		{Name: "dim", Label: "dimension", Options: strings.Fields("1 2 3 4 5 10 20"), Initial: "2", Parse: pane.WholeBetween(1, 100),
			Hidden: usesData(s), Help: "The coordinates of each point. A polynomial's ceiling rises with it."},
		{Name: "largest", Label: "largest N", Options: strings.Fields("100 200 400 800 1600 3200 4000 20000 100000"),
			Initial: "800", Parse: pane.WholeBetween(10, 100_000),
			Hidden: inBits, Help: "Proved kernels of low rank reach 100,000 points without ever forming K."},
		{Name: "points", Label: "largest N", Options: strings.Fields("50 100 200 300 400"), Initial: strconv.Itoa(points),
			Parse:  pane.WholeBetween(10, engine.MaxBitsPoints),
			Hidden: !inBits, Help: "The most points to use. With more of them, an RBF needs more bits to reach rank N."},
		{Name: "bits", Label: "bits", Options: bits, Parse: pane.WholeBetween(engine.MinBits, engine.MaxBits),
			Help: "The binary digits of each number. More of them show smaller eigenvalues. Ordinary numbers have 53."},
		tolerance,
		{Name: "others", Label: "beside", Options: []string{"five", "none"},
			Hidden: inBits, Help: "The five reference kernels beside the current one, or none."},
		{Name: "beside", Label: "beside", Options: []string{"two", "none"}, Initial: beside,
			Hidden: !inBits, Help: "A cubic and an RBF beside the current kernel, or none."},
	}
}

func needs(s view) []pane.Need {
	if s.Number("bits") == 0 {
		return nil
	}
	return []pane.Need{func(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
		if d.Kind() == datasets.KindPoints {
			return nil
		}
		reason := "More bits need coordinates, from which to work the kernel out anew, and the rows of " + e.Name() + " have none."
		return pane.ToSetting(reason, "count with ordinary numbers", "bits", "off")
	}}
}

type request struct {
	source    experiment.Source     // at the largest size
	exp       experiment.Experiment // whose data settles an automatic γ
	others    bool
	tolerance float64
	bits      int // zero for float64
}

type result struct {
	sample string
	sizes  []int                // ascending; each curve has a rank for each, unless there are bits
	bits   []int                // ascending; each curve has a rank for each, at the last size
	curves []analysis.RankCurve // the current kernel's is last, unless it is one of the others
	own    int
}

func newRequest(s view) request {
	r := request{exp: experiment.Experiment{Source: s.Experiment.Source, Kernel: s.Experiment.Kernel}, bits: int(s.Number("bits"))}
	n := int(s.Number("largest"))
	if r.bits > 0 {
		n, r.others = int(s.Number("points")), s.Get("beside") == "two"
	} else {
		r.tolerance, r.others = s.Number("tolerance"), s.Get("others") == "five"
	}
	r.source = experiment.Normal(n, int(s.Number("dim")), s.Experiment.Seed)
	if usesData(s) {
		r.source = s.Experiment.Resized(n)
	}
	return r
}

// kernels returns the SPECs of the curves.
func (r request) kernels(own string, kind datasets.Kind) (specs []string) {
	switch {
	case r.others && r.bits > 0:
		specs = analysis.ContrastKernels(kind)
	case r.others:
		specs = analysis.RankKernelsFor(kind)
	}
	if !slices.Contains(specs, own) {
		specs = append(specs, own)
	}
	return specs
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
	specs := r.kernels(k.String(), d.Kind())
	q := analysis.RankRequest{Source: r.source, Sizes: analysis.RankSizes(d.Train.Len()), Relative: r.tolerance,
		First: slices.Index(specs, k.String())}
	for _, spec := range specs {
		q.Kernels = append(q.Kernels, experiment.Kernel(spec))
	}
	bits := bitsUpTo(r.bits)
	sample := r.source.Name()
	if d.Kind() == datasets.KindPoints {
		sample += fmt.Sprintf(" points, D = %d", d.Train.Dim())
	}
	with := func(curves []analysis.RankCurve) *result {
		return &result{sample, q.Sizes, bits, curves, q.First}
	}
	draft := func(curves []analysis.RankCurve) { show(with(curves)) }
	if bits != nil {
		curves, err := w.GrowBitsCurves(ctx, q, bits, draft)
		return with(curves), err
	}
	curves, err := w.GrowRankCurves(ctx, q, draft)
	return with(curves), err
}

func (r *result) points() int { return r.sizes[len(r.sizes)-1] }

// lastRank returns the rank at the end of a curve, if that is known yet.
func (r *result) lastRank(c analysis.RankCurve) (rank int, known bool) {
	steps := len(r.sizes)
	if r.bits != nil {
		steps = len(r.bits)
	}
	if len(c.Ranks) < steps {
		return 0, false
	}
	return c.Ranks[steps-1].Rank, true
}
