package datasets_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
)

// sparseText writes a LIBSVM file with a few values in each row, and the highest index in the first.
func sparseText(rows, dim int, negative bool) string {
	random := rand.New(rand.NewPCG(1, 2))
	return rowsOf(rows, func(i int) string {
		line := fmt.Sprint(i % 2)
		for k := range i % 4 {
			v := random.IntN(4)
			if negative {
				v -= 2
			}
			line += fmt.Sprintf(" %d:%d", 1+5*k+random.IntN(5), v)
		}
		if i == 0 {
			line += fmt.Sprintf(" %d:1", dim)
		}
		return line
	})
}

func allowAll() options { return options{Allow: datasets.AllowAll} }

func objects[T datasets.Data](t *testing.T, d datasets.Data) T {
	t.Helper()
	kind, ok := d.(T)
	if !ok {
		t.Fatalf("the data is %T, want %T", d, kind)
	}
	return kind
}

func TestSparseEqualsDense(t *testing.T) {
	text := sparseText(200, 400, true)
	for _, o := range []options{{}, {Exclude: "x2,7"}, {Group: "x3"}} {
		dense := read(t, text, o)
		o.Allow = datasets.AllowSparse
		sparse := read(t, text, o)
		x := objects[datasets.Sparse](t, sparse.Data())
		equal(t, "valid", x.Check(), nil)
		equal(t, "points", x.Dense(), dense.Points())
		equal(t, "no zeros", x, datasets.NewSparse(dense.Points()))
		equal(t, "folds", folded(sparse.Split("", 5, 1)), folded(dense.Split("", 5, 1)))
		equal(t, "sample", objects[datasets.Sparse](t, sparse.Sample(30, 1).Data()).Dense(), dense.Sample(30, 1).Points())
		equal(t, "for a model", score(t, saved(t, text, o), text, options{}).Data(), sparse.Data())
	}
	objects[datasets.Points](t, read(t, fixture(t, "xor4.svm"), allowAll()).Data())

	schema := saved(t, text, allowAll())
	table := score(t, schema, "2,"+strings.Repeat("0,", 398)+"3\n", options{})
	equal(t, "from a table", table.X,
		datasets.Data(datasets.Sparse{Dim: 400, Starts: []int{0, 2}, Indices: []int32{0, 399}, Values: []float64{2, 3}}))
	equal(t, "a new index", objects[datasets.Sparse](t, score(t, schema.Opened(), "1 900:1\n", options{}).Data()).Dim, 900)
}

func TestSparseMemoryFollowsTheNonZeros(t *testing.T) {
	text := sparseText(1000, 1_000_000, false)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := read(t, text, allowAll())
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20 {
		t.Errorf("reading %d bytes allocated %d", len(text), used)
	}
	equal(t, "dimension", [2]int{got.Dim(), got.Schema.Dim()}, [2]int{1_000_000, 1_000_000})
	equal(t, "name", got.FeatureName(999_999), "x1000000")
	equal(t, "a few of them", read(t, text, options{Allow: datasets.AllowAll, Features: "x1000000,x1"}).Points().Row(0), []float64{1, 0})

	for cause, c := range map[string]struct {
		text string
		o    options
	}{
		"limit of 100000 columns":  {text, options{}},
		"limit of 5000000 columns": {fixture(t, "huge-index.svm"), allowAll()},
		"100 values that are not":  {text, options{Allow: datasets.AllowAll, Limits: datasets.Limits{Cells: 100}}},
	} {
		_, err := datasets.Read(strings.NewReader(c.text), c.o)
		refused(t, err, cause)
	}
}

func TestUnusedIndicesCanBeSkipped(t *testing.T) {
	const text = "1 2:1 5000000:2\n-1 2:3 7:4\n"
	got := read(t, text, options{Allow: datasets.AllowAll, SkipUnused: true})
	equal(t, "features", got.Features, []string{"x2", "x7", "x5000000"})
	equal(t, "to predict", score(t, got.Schema.Opened(), "1 3:9 7:1 5000000:5\n", options{}).Points().Values, []float64{0, 1, 5})
}

func TestScalingSparsePoints(t *testing.T) {
	for _, negative := range []bool{false, true} {
		dense := read(t, sparseText(50, 30, negative), options{}).Points()
		for _, scaling := range []datasets.Scaling{datasets.NoScaling, datasets.Standard, datasets.MinMax} {
			scaler, err := (datasets.Set{X: datasets.NewSparse(dense)}).FitScaler(scaling, false)
			equal(t, "error", err, nil)
			equal(t, "scaler", scaler, datasets.NewScaler(scaling, dense))
			got, err := scaler.TransformData(datasets.NewSparse(dense), datasets.Limits{})
			equal(t, "error", err, nil)
			sparse := objects[datasets.Sparse](t, got)
			equal(t, "the same points", floats.EqualApprox(sparse.Dense().Values, scaler.Apply(dense).Values, 1e-14), true)
			equal(t, "stored values", len(sparse.Values), len(datasets.NewSparse(dense).Values))
			equal(t, "zero stays", sparse.Base == nil, scaling == datasets.NoScaling || (scaling == datasets.MinMax && !negative))
		}
	}
	far := datasets.Scaler{Scaling: datasets.Standard, Offset: []float64{0.5, 1e12}, Divisor: []float64{1, 3}}
	rows := datasets.Points{Dim: 2, Values: []float64{1, 1e12 + 1, 1, 0, 0, 1e12}}
	got, _ := far.TransformData(datasets.NewSparse(rows), datasets.Limits{})
	equal(t, "a column far from zero", objects[datasets.Sparse](t, got).Dense(), far.Apply(rows))
	_, tooMany := far.TransformData(datasets.NewSparse(rows), datasets.Limits{Cells: 2})
	refused(t, tooMany, "zeros", "--scale none")
	_, err := (datasets.Set{X: datasets.Texts{"a"}}).FitScaler(datasets.Standard, false)
	refused(t, err, "no coordinates", "--scale none")
}

func TestSparseCheck(t *testing.T) {
	for cause, x := range map[string]datasets.Sparse{
		"starts":    {Dim: 2, Starts: []int{0, 2}, Indices: []int32{0}, Values: []float64{1}},
		"rise":      {Dim: 2, Starts: []int{0, 2}, Indices: []int32{1, 0}, Values: []float64{1, 1}},
		"0 to 1":    {Dim: 2, Starts: []int{0, 1}, Indices: []int32{2}, Values: []float64{1}},
		"be finite": {Dim: 2, Starts: []int{0, 1}, Indices: []int32{1}, Values: []float64{math.NaN()}},
	} {
		refused(t, x.Check(), cause)
	}
}

// stopAtEnd cancels a context when its reader runs out.
type stopAtEnd struct {
	io.Reader
	stop func()
}

func (r stopAtEnd) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil {
		r.stop()
	}
	return n, err
}

func TestReadingStops(t *testing.T) {
	long := heading + strings.Repeat(body, 50)
	for name, text := range map[string]string{"table": long, "sparse": sparseText(300, 400, false),
		"workbook": workbook(t, nil, tidySheet())} {
		ctx, stop := context.WithCancel(t.Context())
		_, err := datasets.ReadContext(ctx, stopAtEnd{strings.NewReader(text), stop}, allowAll())
		equal(t, name, errors.Is(err, context.Canceled), true)
		_, err = saved(t, text, allowAll()).ReadContext(ctx, &endless{text: text}, options{})
		equal(t, name+" for a model", errors.Is(err, context.Canceled), true)
	}
}
