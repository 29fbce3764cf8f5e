// Package approximate is the pane that goes back from a kernel to a few explicit features.
package approximate

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// These keep the exact fit, and all the timed ones, within seconds.
const mostPoints, mostFeatures = 20_000, 4096

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "approximate", Title: "Approximate", Summary: "the trick in reverse: Nyström and Fourier features, and a layer of neurons",
			Focus: "size", Facts: []string{"relative_error", "agreement"},
		},
		Scope:    func(view) pane.Scope { return pane.Scope{NoScore: true, Idle: []string{"approx", "approx-size"}} },
		Settings: settings, Bindings: bindings,
		Needs: pane.Always[pane.None, result](
			pane.Model, pane.OnFile(approximates, "see the fit in Boundary", "boundary"),
			pane.AtMost(mostPoints, "A comparison with the exact fit")),
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

func approximates(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
	reason := "The machine " + e.Machine.Name() + " cannot be fitted on explicit features."
	switch {
	case e.Machine.Approximates():
		return nil
	case e.Regresses():
		return pane.ToMachine(reason, engine.UsualMachine(engine.Regression).Name())
	case d.HasClasses && !d.OneClass:
		return pane.ToMachine(reason, engine.UsualMachine(engine.Classification).Name())
	case d.HasNumbers && !d.OneClass:
		return pane.ToMachine(reason, engine.UsualMachine(engine.Regression).Name())
	}
	return pane.ToFlags(reason, "switch to svc on the rings", "--data", "rings", "--machine", "svc")
}

// Values of the setting charts, each of which gives two charts the whole height.
const onlyBoundaries, onlyCurves, onlyError = "boundaries", "curves", "error"

// roomForAll is the rows in which four charts can be read.
const roomForAll = 22

// sizes lists the M of the curves.
func sizes(k engine.Kernel) []int {
	if engine.Neurons.Suits(k) { // a layer has to be wide to come close
		return []int{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024}
	}
	return []int{2, 4, 8, 16, 32, 64, 128, 256}
}

// settings start from the experiment's own features, if it has any.
func settings(s view) []pane.Setting {
	start := experiment.Approx{Method: engine.Nystrom, Size: 8}
	if engine.Neurons.Suits(s.Typed) {
		start.Method = engine.Neurons
	}
	if own := s.Experiment.Approx; own.Method != "" {
		start = experiment.Approx{Method: own.Method, Size: min(own.Size, mostFeatures)}
	}
	charts := "all"
	if s.Area.Y < roomForAll {
		charts = onlyBoundaries
	}
	var options, methods []string
	for _, method := range engine.Methods() {
		methods = append(methods, string(method))
	}
	for _, size := range sizes(s.Typed) {
		options = append(options, strconv.Itoa(size))
	}
	return []pane.Setting{
		{Name: "size", Label: "features M", Options: options, Initial: strconv.Itoa(start.Size), Parse: pane.WholeBetween(1, mostFeatures),
			Help: "How many explicit features stand for the kernel."},
		{Name: "method", Label: "method", Options: methods, Initial: string(start.Method),
			Help: "Nyström's features come from k(x, centre) at chosen points. Fourier's waves and the neurons of relu are random."},
		{Name: "charts", Label: "charts", Options: []string{"all", onlyBoundaries, onlyCurves, onlyError}, Initial: charts,
			Help: "The two fits, the curves of error and time, or the approximate fit beside its error."},
	}
}

func chosen(s view) experiment.Approx {
	return experiment.Approx{Method: engine.Method(s.Get("method")), Size: int(s.Number("size"))}
}

func bindings(h handle) []keys.Binding {
	return []keys.Binding{
		keys.TryPair(", .", ", .", "M", "take fewer or more features", func(direction int) error { return h.Cycle("size", direction) }),
		keys.Try("m", "make current", "fit on these features in the other panes too", func() error {
			return pane.ChangeBy(h, chosen(h.View()).Args()...)
		}),
	}
}

type request struct {
	exact  experiment.Experiment
	approx experiment.Approx
	frame  fitted.Framing
	curves bool
}

// side is one of the two fits.
type side struct {
	fit   *analysis.Fit
	chart figure.Chart
	curve bool // f is drawn over one feature
}

// curve is one method's error and time against M.
type curve struct {
	method                 engine.Method
	sizes, errors, seconds []float64
}

type result struct {
	exact, approx side
	sizes         []int
	asked         int                  // M
	measured      analysis.ApproxError // of the features that are shown
	exactTime     time.Duration
	curves        []curve // as far as they are known
}

// layout puts each curve under a boundary, and gives the boundaries most of a tall window.
func layout(s view) []figure.Chart {
	if overlaid(s) && s.Get("charts") == onlyBoundaries {
		return []figure.Chart{{}}
	}
	if s.Get("charts") != "all" {
		return []figure.Chart{{}, {Place: figure.Place{Below: stacked(s)}}}
	}
	upper, lower := figure.Place{Height: 1.1}, figure.Place{Below: true}
	if s.Area.Y >= 24 {
		upper.Height = 1.5
	}
	return []figure.Chart{{Place: upper}, {Place: lower}, {Place: upper}, {Place: lower}}
}

// overlaid reports whether both fits are curves, which are compared best in one chart.
func overlaid(s view) bool {
	return s.Experiment.Regresses() && s.Data() != nil && s.Data().Train.Points().Dim == 1
}

// stacked reports whether two charts are better one above the other, since side by side they would be too narrow.
func stacked(s view) bool { return s.Area.X < 60 }

func newRequest(s view) request {
	const smallRows = 12
	r := request{exact: s.Experiment, approx: chosen(s)}
	r.frame = fitted.Framing{Source: s.Experiment.Source, Placing: fitted.ByDecision, Bare: !s.Paper && !overlaid(s)}
	r.exact.Approx, r.curves = experiment.Approx{}, s.Get("charts") != onlyBoundaries
	r.frame.Size = plot.Places(layout(s), s.ChartArea(0))[0].Size()
	r.frame.Fill = r.frame.Bare && r.frame.Size.Y < smallRows
	r.frame.Titled = r.frame.Fill
	return r
}

func (r request) with(a experiment.Approx) experiment.Experiment {
	e := r.exact
	e.Approx = a
	return e
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	if err := pane.CheckValid(ctx, w, r.exact.Source, r.exact.Kernel); err != nil {
		return nil, err
	}
	k := experiment.Kernel(r.exact.Kernel)
	methods := slices.DeleteFunc(engine.Methods(), func(m engine.Method) bool { return !m.Suits(k) })
	if !r.approx.Method.Suits(k) {
		r.approx.Method = engine.Nystrom
	}
	quiet, out := sched.WithProgress(ctx, nil), result{asked: r.approx.Size, sizes: sizes(k)}
	var err error
	if out.exact, err = r.side(quiet, w, r.exact); err != nil {
		return nil, err
	}
	if out.approx, err = r.side(quiet, w, r.with(r.approx)); err != nil {
		return nil, err
	}
	measured, err := w.ApproxError(quiet, r.with(r.approx))
	if err != nil {
		return nil, err
	}
	out.measured = measured
	if !r.curves {
		return &out, nil
	}
	took, err := w.FitTime(quiet, r.exact)
	if err != nil {
		return nil, err
	}
	out.exactTime = took.Duration
	for _, method := range methods {
		out.curves = append(out.curves, curve{method: method})
	}
	for _, size := range out.sizes {
		out.curves = slices.Clone(out.curves)
		for i := range out.curves {
			if err := out.curves[i].add(quiet, w, r.with(experiment.Approx{Method: methods[i], Size: size})); err != nil {
				return nil, err
			}
		}
		sched.Report(ctx, float64(size)/float64(slices.Max(out.sizes)))
		show(new(out))
	}
	return &out, nil
}

func (r request) side(ctx context.Context, w *analysis.Workspace, e experiment.Experiment) (side, error) {
	fit, err := w.Fit(ctx, e)
	if err != nil {
		return side{}, err
	}
	m, err := fitted.Of(ctx, w, fit, fitted.Key{Framing: r.frame, HeldOut: fitted.Hidden, Reach: fitted.UsualReach, NoScale: true})
	if err != nil {
		return side{}, err
	}
	return side{fit, m.Chart(), m.Kind == fitted.Curve}, nil
}

func (c *curve) add(ctx context.Context, w *analysis.Workspace, e experiment.Experiment) error {
	measured, err := w.ApproxError(ctx, e)
	if err != nil {
		return err
	}
	took, err := w.FitTime(ctx, e)
	c.sizes = append(slices.Clip(c.sizes), float64(e.Approx.Size))
	c.errors = append(slices.Clip(c.errors), measured.Relative)
	c.seconds = append(slices.Clip(c.seconds), took.Seconds())
	return err
}

// agreement compares the two models' answers on the training points: as a figure, and in words.
func (r *result) agreement() (pane.Fact, string) {
	exact, approx := r.exact.fit.Train, r.approx.fit.Train
	if exact.Class != nil {
		same := format.Percent(approx.Accuracy(exact.Class))
		return pane.Fact{Name: "agreement", Label: "same class", Value: same}, same + " of the points get the exact model's class"
	}
	off := format.Brief(floats.Distance(exact.Decision, approx.Decision, 2) / math.Sqrt(float64(len(exact.Decision))))
	return pane.Fact{Name: "agreement", Label: "error in f", Value: off}, "f is typically " + off + " from the exact model's"
}
