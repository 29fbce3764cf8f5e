package models_test

import (
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/models"
)

func fitMachine(t *testing.T, name, text, spec string, scaling datasets.Scaling) *models.Model {
	machine, _ := engine.MachineNamed(name)
	o := datasets.ReadOptions{}
	if machine.Task() == engine.Regression {
		o.Task = datasets.TaskNumbers
	}
	data := table(text, o)
	scaler, set := datasets.NewScaler(scaling, data.Points()), data.Set
	set.X = scaler.Apply(set.Points())
	result := must(engine.Fit(t.Context(), must(engine.ParseKernel(spec)), set, engine.Options{Machine: machine}))
	return must(models.New(result.Model, scaler, data.Schema))
}

func predictText(t *testing.T, m *models.Model, text string) engine.Prediction {
	return must(m.Predict(t.Context(), must(m.Schema().Opened().Read(strings.NewReader(text), datasets.ReadOptions{})).X))
}

func TestEveryMachineIsSavedWhole(t *testing.T) {
	text := clouds(1, []int{1, 5, 2}, 1, 3)
	for _, machine := range engine.Machines() {
		fitted := fitMachine(t, machine.Name(), text, "a*matern + periodic; a=2", datasets.Standard)
		loaded := must(read(string(must(written(fitted.Write)))))
		if !reflect.DeepEqual(predictText(t, loaded, text), predictText(t, fitted, text)) ||
			loaded.Fitted().Machine != machine || !slices.Equal(loaded.Fitted().Params, fitted.Fitted().Params) {
			t.Errorf("%s changed in saving", machine)
		}
		x := fitted.Fitted().Support
		if machine.Solution().HasStd && !slices.Equal(must(loaded.Fitted().Std(t.Context(), x)), must(fitted.Fitted().Std(t.Context(), x))) {
			t.Errorf("%s: the std changed in saving", machine)
		}
	}
}

func TestAGaussianProcessOfVersion2StillOpens(t *testing.T) {
	// The points are 0 and 100, too far apart to see each other, with targets 1 and 5 and λ = 0.1.
	text := string(must(os.ReadFile("../testdata/models/gp-v2.json")))
	m, x := must(read(text)), datasets.Points{Dim: 1, Values: []float64{100}}
	if f, std := must(m.Predict(t.Context(), x)).Decision[0], must(m.Fitted().Std(t.Context(), x))[0]; math.Abs(f-3-2/1.1) > 1e-12 ||
		math.Abs(std-2*math.Sqrt(1-1/1.1)) > 1e-12 {
		t.Errorf("%v ± %v", f, std)
	}
	for old, changed := range map[string]string{`"gp"`: `"tree"`, `"lambda":0.1`: `"lambda":-1`,
		`"lambda"`: `"nu"`, `"target_scale":2`: `"target_scale":0`} {
		if _, err := read(strings.Replace(text, old, changed, 1)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: %v", changed, err)
		}
	}
}

// checkAgainstSVMPredict compares our answers from m with svm-predict's from the text of a model.
func checkAgainstSVMPredict(t *testing.T, name string, m *models.Model, text, points string) {
	p := predictText(t, m, points)
	for i, word := range svmPredict(t, text, points) {
		if p.Class != nil && m.Fitted().Classes[p.Class[i]] != word ||
			p.Class == nil && math.Abs(p.Decision[i]-must(strconv.ParseFloat(word, 64))) > 1e-8 {
			t.Fatalf("%s: row %d has f = %v, and svm-predict gives %s", name, i, p.Decision[i], word)
		}
	}
}

func TestOtherMachinesGoToLIBSVM(t *testing.T) {
	train := clouds(1, []int{1, 5, 2}, 1, 4)
	points := train + clouds(2, []int{1, 5, 2}, 1, 4)
	for _, machine := range []string{"ridge", "gp", "svr", "oneclass"} {
		for spec, scaling := range map[string]datasets.Scaling{"rbf": datasets.NoScaling, "linear": datasets.MinMax} {
			m := fitMachine(t, machine, train, spec, scaling)
			written := string(must(written(m.WriteLIBSVM)))
			checkAgainstSVMPredict(t, machine+" "+spec, m, written, points)
			checkAgainstSVMPredict(t, machine+" "+spec+" read back", must(read(written)), written, points)
		}
	}
}

func TestEveryTypeOfLIBSVMIsRead(t *testing.T) {
	train, points := clouds(1, []int{1, 5, 2}, 1, 4), clouds(2, []int{1, 5, 2}, 1, 5)
	for _, options := range []string{"-s 1", "-s 2 -n 0.2", "-s 3", "-s 3 -t 0 -b 1", "-s 4 -t 1"} {
		text := libsvm(t, "svm-train -q "+options, train)
		checkAgainstSVMPredict(t, options, must(read(text)), text, points)
	}
}
