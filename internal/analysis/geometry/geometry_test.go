package geometry_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/figure/surface"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func generate(name string, noise float64) (train, heldOut datasets.Set) {
	train, heldOut, err := datasets.Generate(name, datasets.Recipe{N: 120, HeldOut: 300, Noise: noise, Seed: 1})
	return train, must(heldOut, err)
}

func fit(t *testing.T, spec string, s datasets.Set, o engine.Options) *engine.Result {
	return must(engine.Fit(t.Context(), must(engine.ParseKernel(spec)), s, o))
}

func TestTheLiftedPlaneIsTheKernelFit(t *testing.T) {
	for _, name := range []string{"rings", "xor", "moons"} {
		train, heldOut := generate(name, 0.3)
		o := engine.Options{C: 10, Tolerance: 1e-6}
		byPlane := must(must(geometry.Squares().Separate(t.Context(), train, o)).Classify(t.Context(), heldOut.Points()))
		byKernel := must(fit(t, "poly(degree=2, coef0=0)", train, o).Model.PredictData(t.Context(), heldOut.Points()))
		if !slices.Equal(byPlane.Class, byKernel.Class) || !floats.EqualApprox(byPlane.Decision, byKernel.Decision, 1e-3) {
			t.Errorf("%s: decisions differ by %g", name, floats.Distance(byPlane.Decision, byKernel.Decision, math.Inf(1)))
		}
	}
}

func TestALiftsKernelIsItsInnerProduct(t *testing.T) {
	train, _ := generate("moons", 0.3)
	for _, lift := range []geometry.Lift{geometry.Squares(), geometry.Radius(), geometry.Product()} {
		lifted := must(lift.Apply(t.Context(), train.Points()))
		gram := must(engine.GramOf(t.Context(), must(engine.ParseKernel(lift.Kernel)), train.Points()))
		for i := range 20 {
			if got, want := gram.At(0, i), floats.Dot(lifted.Row(0), lifted.Row(i)); math.Abs(got-want) > 1e-12 {
				t.Errorf("%s is %v, and the inner product %v", lift.Kernel, got, want)
			}
		}
	}
}

func TestEdgeOnThePlaneIsALineThatPartsThePointsAsTheModelDoes(t *testing.T) {
	for _, name := range []string{"rings", "xor", "moons"} {
		for _, lift := range []geometry.Lift{geometry.Squares(), geometry.Radius(), geometry.Product()} {
			train, _ := generate(name, 0.2)
			lifted := must(lift.Separate(t.Context(), train, engine.Options{C: 10}))
			solid := must(lifted.Solid(t.Context(), train.Points(), datasets.Points{}))
			rise := 1.0
			if lift.Graph {
				rise = 0.4 // the plane rises with the page
			}
			scene := solid.Scene(rise, solid.EdgeOn(rise, surface.Camera{Turn: -35}))
			var raster surface.Raster
			raster.Draw(scene, 20, 20)
			see := func(p r3.Vec) r2.Vec {
				x, y, _ := raster.Locate(p)
				return r2.Vec{X: x, Y: y}
			}
			if len(scene.Plane) == 0 {
				continue // it misses the box, so all points are on one side
			}
			from, to := see(scene.Plane[0]), see(scene.Plane[0])
			for _, corner := range scene.Plane {
				if r2.Norm(r2.Sub(see(corner), from)) > r2.Norm(r2.Sub(to, from)) {
					to = see(corner)
				}
			}
			offset := func(p r3.Vec) float64 { return r2.Cross(r2.Unit(r2.Sub(to, from)), r2.Sub(see(p), from)) }
			for _, p := range slices.Concat(scene.Plane, slices.Concat(scene.Mesh.Cut()...)) {
				if math.Abs(offset(p)) > 1e-6 {
					t.Fatalf("%s, %s: %v is off the line", name, lift.Kernel, p)
				}
			}
			sides := map[bool]bool{}
			for i, p := range solid.Points {
				sides[offset(p.At(rise)) > 0 == (lifted.Prediction.Class[i] == 1)] = true
			}
			if len(sides) != 1 {
				t.Errorf("%s, %s: some points are drawn on the wrong side", name, lift.Kernel)
			}
		}
	}
}

func TestTheProbesTermsAddUp(t *testing.T) {
	for name, spec := range map[string]string{"moons": "rbf(gamma=2)", "blobs": "linear", "spirals": "exp(-dist) + poly"} {
		train, heldOut := generate(name, 0.4)
		r := fit(t, spec, train, engine.Options{})
		want := must(r.Model.PredictData(t.Context(), heldOut.Points()))
		for i := range 50 {
			p := must(geometry.NewProbe(t.Context(), r, heldOut.Points().Select([]int{i})))
			sum := p.Bias
			for _, term := range p.Terms {
				sum += term.Value()
			}
			if len(train.Classes) > 2 && p.Predicted == p.Classes[0] {
				sum = -sum // a prediction is signed towards the winner
			}
			if math.Abs(sum-want.Decision[i]) > 1e-10 || p.Predicted != want.Class[i] {
				t.Fatalf("%s: terms add up to %v, and f is %v", name, sum, want.Decision[i])
			}
		}
	}
}

func TestRegionsAgreeWithEveryDot(t *testing.T) {
	train, _ := generate("spirals", 0.1)
	plane := must(geometry.NewPlane(t.Context(), train, datasets.Scaler{}, geometry.Axes{}))
	places := plane.Project(train.Points())
	window := plane.Window(places, 158, 110)
	dots := datasets.Points{Dim: 2}
	for dot := range window.W * window.H {
		a, b := window.At(dot%window.W, dot/window.W)
		dots.Values = plane.Point(dots.Values, a, b)
	}
	for _, spec := range []string{"linear", "poly(degree=5)", "rbf(gamma=1)", "rbf(gamma=30)", "rbf(gamma=1000)"} {
		m := fit(t, spec, train, engine.Options{C: 10, MaxIterations: 10_000}).Model
		predict := func(ctx context.Context, x datasets.Points) (engine.Prediction, error) { return m.PredictData(ctx, x) }
		regions, want, wrong := must(geometry.Regions(t.Context(), predict, plane, window, places)), must(m.PredictData(t.Context(), dots)), 0
		for dot, class := range want.Class {
			if int(regions.Class[dot]) != class || regions.Beyond[dot] != (math.Abs(want.Decision[dot]) >= 1) {
				wrong++
			}
		}
		if wrong > len(want.Class)/1000 {
			t.Errorf("%s: %d of %d dots differ", spec, wrong, len(want.Class))
		}
	}
	if x, y := window.X.Max-window.X.Min, window.Y.Max-window.Y.Min; math.Abs(x/y-158.0/110) > 1e-12 {
		t.Errorf("the window is %v by %v", x, y)
	}
}

func TestThePrincipalPlaneHoldsTheMostVariance(t *testing.T) {
	iris := must(datasets.Embedded("iris", datasets.ReadOptions{})).Set
	places := must(geometry.NewPlane(t.Context(), iris, datasets.Scaler{}, geometry.Axes{Principal: true})).Project(iris.Points())
	// The two leading eigenvalues of the covariance of Fisher's irises.
	first, second := stat.Variance(places.X, nil), stat.Variance(places.Y, nil)
	if math.Abs(first-4.2282) > 1e-3 || math.Abs(second-0.2427) > 1e-3 {
		t.Errorf("variances %v and %v", first, second)
	}
}

func TestDensitiesPartTheRings(t *testing.T) {
	rings, _ := generate("rings", 0.2)
	plane := must(geometry.NewPlane(t.Context(), rings, datasets.Scaler{}, geometry.Axes{}))
	places := plane.Project(rings.Points())
	d := must(geometry.NewDensity(t.Context(), plane.Window(places, 100, 100), places, rings.Y, 2, 0.5))
	if !slices.Equal(d.Predicted, rings.Y) || len(d.Contours[0].X) == 0 {
		t.Errorf("predicted %v", d.Predicted)
	}
}
