package models_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/models"
)

const (
	version1 = "../testdata/models/penguins-v1.json"
	handMade = "svm_type c_svc\nkernel_type rbf\ngamma 0.5\nnr_class 2\ntotal_sv 2\nrho 0\nlabel 1 -1\nnr_sv 1 1\nSV\n1 1:1 \n-1 1:-1 " +
		"2:0.25 \n"
)

// must panics on an error, which fails the test with the place in its trace.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(text string) (*models.Model, error) {
	return models.ReadWithin(strings.NewReader(text), datasets.Limits{})
}

func table(text string, o datasets.ReadOptions) *datasets.Table {
	return must(datasets.Read(strings.NewReader(text), o))
}

func fit(t *testing.T, data *datasets.Table, spec string, scaling datasets.Scaling) *models.Model {
	scaler, set := datasets.NewScaler(scaling, data.Points()), data.Set
	set.X = scaler.Apply(set.Points())
	result := must(engine.Fit(t.Context(), must(engine.ParseKernel(spec)), set, engine.Options{}))
	return must(models.New(result.Model, scaler, data.Schema))
}

func calibrated(t *testing.T, data *datasets.Table, folds engine.Folds) *models.Model {
	k, scaler, set := must(engine.RBF(0)), must((datasets.Set{X: data.Points()}).FitScaler(folds.Scaling, folds.Fill)), data.Set
	set.X = scaler.Apply(set.Points())
	v := must(engine.Validate(t.Context(), k, data.Set, folds, engine.Options{}))
	model := must(must(engine.Fit(t.Context(), k, set, engine.Options{})).Model.Calibrated(v))
	return must(models.New(model, scaler, data.Schema))
}

func TestProbabilitiesAndFillingAreSaved(t *testing.T) {
	iris := must(datasets.Embedded("iris", datasets.ReadOptions{}))
	gaps := must(datasets.Embedded("penguins", datasets.ReadOptions{Missing: datasets.MissingFill}))
	for data, fill := range map[*datasets.Table]bool{iris: false, gaps: true} {
		m := calibrated(t, data, engine.Folds{Scaling: datasets.Standard, Fill: fill})
		text := string(must(written(m.Write)))
		if !strings.Contains(text, `"version":3,`) ||
			!reflect.DeepEqual(must(must(read(text)).Predict(t.Context(), data.Points())), must(m.Predict(t.Context(), data.Points()))) {
			t.Errorf("%.60s changed in saving", text)
		}
	}
}

func TestVersion2StillOpens(t *testing.T) {
	m := must(read(string(must(os.ReadFile("../testdata/models/gaps-v2.json")))))
	rows := must(m.Schema().Read(strings.NewReader("length,mass\n,1\n9,8\n"), datasets.ReadOptions{}))
	p := must(m.Predict(t.Context(), rows.X))
	if !slices.Equal(p.Class, []int{0, 1}) ||
		!floats.EqualApprox(p.Probabilities.Values, []float64{0.567727933, 0.432272067, 0.104684039, 0.895315961}, 1e-8) {
		t.Errorf("%+v", p)
	}
}

// Its release read months as categories, 20200101 as a number, >4 as a gap and −9999 as a number. These are its answers.
func TestAReleasedModelKeepsItsCodingOfATable(t *testing.T) {
	m := must(read(string(must(os.ReadFile("../testdata/models/table-v2.json")))))
	const file = "id,date,month,dose,level,soil,band,code\nS0,20200101,2021-01,0.79,5.5,clay,18-65,2\nS1,20200102,2021-02,-0.03,5.2,,>65,2\n" +
		"S3,20200104,2021-03,>4,5.4,peat,<18,1.0\nS6,20200107,2021-04,,-9999,,>65,3+\n"
	p := must(m.Predict(t.Context(), must(m.Schema().Read(strings.NewReader(file), datasets.ReadOptions{})).X))
	if want := []float64{-1.11059222957, 0.95366940706, -0.86432722873, 0.45113235918}; !floats.EqualApprox(p.Decision, want, 1e-9) {
		t.Errorf("%v, want %v", p.Decision, want)
	}
}

func labels(t *testing.T, m *models.Model, text string) (names []string) {
	rows := must(m.Schema().Opened().Read(strings.NewReader(text), datasets.ReadOptions{}))
	for _, class := range must(m.Predict(t.Context(), rows.X)).Class {
		names = append(names, m.Fitted().Classes[class])
	}
	return names
}

func TestSavedModelsPredictBitForBit(t *testing.T) {
	penguins := must(datasets.Embedded("penguins", datasets.ReadOptions{}))
	for spec, scaling := range map[string]datasets.Scaling{
		"rbf": datasets.Standard, "linear": datasets.MinMax, "exp(-dist/777.7) + laplace/3": datasets.NoScaling,
	} {
		fitted := fit(t, penguins, spec, scaling)
		loaded := must(read(string(must(written(fitted.Write)))))
		if !reflect.DeepEqual(must(loaded.Predict(t.Context(), penguins.Points())), must(fitted.Predict(t.Context(), penguins.Points()))) ||
			!reflect.DeepEqual(loaded.Schema(), fitted.Schema()) {
			t.Errorf("%s changed in saving", spec)
		}
	}
}

func TestVersion1StillOpens(t *testing.T) {
	const whenFitted = 295.0 / 333 // by fit --test, before it was saved
	penguins, text := must(datasets.Embedded("penguins", datasets.ReadOptions{})), string(must(os.ReadFile(version1)))
	for _, start := range []string{"", "\uFEFF"} {
		m := must(read(start + text))
		if accuracy := must(m.Predict(t.Context(), penguins.Points())).Accuracy(penguins.Y); accuracy != whenFitted ||
			!slices.Equal(m.Fitted().Classes, penguins.Classes) {
			t.Errorf("accuracy %g on %v", accuracy, m.Fitted().Classes)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	own := string(must(os.ReadFile(version1)))
	for _, c := range []struct{ text, old, changed, want string }{
		{own, own, " \n", "empty"},
		{own, own, "a,b\n1,2\n", "not a model"},
		{own, own, "solver_type L2R_LR\n", "LIBLINEAR"},
		{own, "kernellab-model", "other", "not a model"},
		{own, `"version":1,"kernel":"`, `"version":99,"kernel":7,"new":"`, "version 99"},
		{own, `"bias":[`, `"probability":[{"slope":1,"offset":0}],"bias":[`, "a finite probability curve for each pair"},
		{own, `"version":1,`, "", "no version"},
		{own, own[900:], "", "cut short"},
		{own, `"scaler"`, `"scalar"`, "scalar"},
		{own, `"standard"`, `"none"`, "scaler does not match"},
		{own, `"divisor":[`, `"divisor":[-`, "divisor"},
		{own, `"counts":[`, `"counts":[1`, "support vectors"},
		{own, `"bias":[`, `"bias":["x",`, `"bias"`},
		{own, `"bias":[`, `"bias":[1,`, "do not match"},
		{own, `"coefficients":[[`, `"coefficients":[[1,`, "do not match"},
		{own, `"support_vectors":[[`, `"support_vectors":[[1,`, "10 features"},
		{own, `"Adelie"`, `"Gentoo"`, "classes do not match"},
		{own, `"kernel":"`, `"kernel":"x11*z11+`, "x11"},
		{own, `"kernel":"`, `"kernel":"rbf+`, "no value for gamma"},
		{handMade, "c_svc", "ranking", "only c_svc"},
		{handMade, "rbf", "precomputed", "serial number"},
		{handMade, "rbf", "cubic", `"cubic"`},
		{handMade, "gamma 0.5\n", "", "no gamma line"},
		{handMade, "gamma 0.5", "gamma -1", "gamma"},
		{handMade, "rho 0", "rho nan", `rho cannot be "nan"`},
		{handMade, "nr_class 2", "nr_class 2000000000", "2 to 1000 classes"},
		{handMade, "total_sv 2", "total_sv 2000000000", "2 of its 2000000000"},
		{handMade, "label 1 -1", "label 1 1", "twice"},
		{handMade, "nr_sv 1 1", "nr_sv 2 1", "counts"},
		{handMade, "2:0.25", "2000000000:1", "limit of 5000000"},
		{handMade, "2:0.25", "1:2", "line 11"},
		{handMade, "5 \n", "", "cut short"},
		{handMade, handMade[40:], "", "cut short"},
	} {
		_, err := read(strings.Replace(c.text, c.old, c.changed, 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q as %q: error %v, want %q", c.old, c.changed, err, c.want)
		}
	}
	for _, limits := range []datasets.Limits{{Bytes: 50}, {Cells: 3}} {
		if _, err := models.ReadWithin(strings.NewReader(handMade), limits); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("within %+v: %v", limits, err)
		}
	}
}

// FuzzRead holds that whatever is accepted can predict, and that our own format survives another round.
func FuzzRead(f *testing.F) {
	f.Add([]byte(handMade))
	f.Add([]byte("svm_type c_svc\nkernel_type linear\nnr_class 3\ntotal_sv 1\nrho 0 1 2\nlabel 3 1 2\nprobA 1 2 3\nnr_sv 0 1 0\nSV\n1 -1 " +
		"0:1 \n"))
	f.Add([]byte(`{"format":"kernellab-model","version":1,"kernel":"linear","classes":["a","b"],` +
		`"scaler":{"scaling":"minmax","offset":[1],"divisor":[2]},` +
		`"schema":{"format":"libsvm","width":2,"label":{"name":"y","categories":["a","b"]},"fields":[{"name":"x","position":2}]},` +
		`"counts":[1,1],"bias":[0],"coefficients":[[-1,1]],"support_vectors":[[0],[1]]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		limits := datasets.Limits{Columns: 100, Cells: 10_000}
		m, err := models.ReadWithin(bytes.NewReader(data), limits)
		if err != nil {
			return
		}
		for _, file := range []string{"1 1:1 3:2\n", "1,2\n3,4\n", "x,y\n1,a\n"} {
			if rows, err := m.Schema().Read(strings.NewReader(file), datasets.ReadOptions{Limits: limits}); err == nil {
				if p, err := m.Predict(t.Context(), rows.X); err == nil && len(p.Class) != rows.X.Len() {
					t.Errorf("%d predictions for %d rows", len(p.Class), rows.X.Len())
				}
			}
		}
		if m.Schema().Open {
			return
		}
		if again := must(written(m.Write)); !bytes.Equal(must(written(must(read(string(again))).Write)), again) {
			t.Errorf("%s changes in saving", again)
		}
	})
}

func TestNullIsNoNumber(t *testing.T) {
	number := regexp.MustCompile(`("\w+":\[*)-?\d[\d.e+-]*`)
	for _, name := range must(filepath.Glob("../testdata/models/*.json")) {
		text, seen := string(must(os.ReadFile(name))), map[string]bool{}
		for _, at := range number.FindAllStringSubmatchIndex(text, -1) {
			field := text[at[2]:at[3]]
			if seen[field] {
				continue
			}
			seen[field] = true
			if _, err := read(text[:at[3]] + "null" + text[at[1]:]); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("%s with null after %s gives %v", name, field, err)
			}
		}
		if len(seen) < 4 {
			t.Errorf("%s: only %v were tried", name, seen)
		}
	}
	quoted := table("x,class\n1,null\n2,null\n8,\"a\"\"null\"\n9,\"a\"\"null\"\n", datasets.ReadOptions{NA: "?"})
	m := fit(t, quoted, "linear", datasets.NoScaling)
	if got := must(read(string(must(written(m.Write))))).Fitted().Classes; !slices.Equal(got, []string{`a"null`, "null"}) {
		t.Errorf("the classes became %q", got)
	}
}

func written(write func(io.Writer) error) ([]byte, error) {
	var out bytes.Buffer
	err := write(&out)
	return out.Bytes(), err
}
