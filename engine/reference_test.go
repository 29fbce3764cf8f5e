package engine_test

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernellab/datasets"
	"kernellab/engine"
)

type reference struct {
	Ranks   map[string]map[string]int
	Spectra []struct {
		Kernel    string
		Rank      int
		Tolerance float64
		Min       float64 `json:"min_eigenvalue"`
		Max       float64 `json:"max_eigenvalue"`
		Negative  int     `json:"negative_eigenvalues"`
	} `json:"rings_spectra"`
	Fits []struct {
		Data, Test, Kernel string
		C                  float64
		Scale              datasets.Scaling
		Classes            []string
		Train              float64   `json:"train_accuracy"`
		HeldOut            float64   `json:"test_accuracy"`
		Support            int       `json:"support_vectors"`
		Objective          float64   `json:"dual_objective"`
		Decisions          []float64 `json:"first_decision_values"`
	}
}

// must panics on an error, which fails the test with the place in its trace.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func kernel(spec string) engine.Kernel { return must(engine.ParseKernel(spec)) }

func open(t *testing.T, name string) *os.File {
	f := must(os.Open("../testdata/" + name))
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func expected(t *testing.T) (r reference) {
	if err := json.NewDecoder(open(t, "reference/expected.json")).Decode(&r); err != nil {
		t.Fatal(err)
	}
	return r
}

func load(t *testing.T, name string) datasets.Set {
	switch {
	case name == "data/digits.csv":
		name += ".gz"
	case path.Dir(name) == "data":
		return must(datasets.Embedded(strings.TrimSuffix(path.Base(name), ".csv"), datasets.ReadOptions{})).Set
	}
	return must(datasets.Read(open(t, name), datasets.ReadOptions{})).Set
}

func TestReferenceRanks(t *testing.T) {
	samples := map[[2]string][]float64{}
	for _, row := range must(csv.NewReader(must(gzip.NewReader(open(t, "reference/rank-points.csv.gz")))).ReadAll())[1:] {
		cell := [2]string{row[0], row[1]}
		samples[cell] = append(samples[cell], must(strconv.ParseFloat(row[2], 64)), must(strconv.ParseFloat(row[3], 64)))
	}
	if len(samples) != 25 {
		t.Fatalf("%d samples", len(samples))
	}
	ranks := expected(t).Ranks
	for cell, values := range samples {
		k, x, want := kernel(cell[0]), datasets.Points{Dim: 2, Values: values}, ranks[cell[0]][cell[1]]
		slack := 0
		if k.Name() == "rbf" {
			slack = 1
		}
		for _, got := range []int{must(engine.RankOf(t.Context(), k, x, 0)), must(engine.SpectrumOf(t.Context(), k, x, 0)).Rank} {
			if got < want-slack || got > want+slack {
				t.Errorf("%v: rank %d, want %d", cell, got, want)
			}
		}
	}
}

func TestReferenceSpectra(t *testing.T) {
	rings := load(t, "reference/rings.csv")
	for _, want := range expected(t).Spectra {
		s := must(engine.SpectrumOf(t.Context(), kernel(want.Kernel), rings.Points(), 0))
		if s.Rank != want.Rank || s.Negative != want.Negative || math.Abs(s.Tolerance/want.Tolerance-1) > 1e-12 ||
			math.Abs(s.Eigenvalues[0]-want.Max) > want.Tolerance || math.Abs(s.Min()-want.Min) > want.Tolerance {
			t.Errorf("rank %d, %d negative, %g … %g, tolerance %g; want %+v", s.Rank, s.Negative, s.Min(), s.Eigenvalues[0], s.Tolerance, want)
		}
	}
}

func TestReferenceFits(t *testing.T) {
	for _, want := range expected(t).Fits {
		t.Run(want.Data+" "+want.Kernel, func(t *testing.T) {
			train := load(t, want.Data)
			if testing.Short() && train.Len() > 1000 {
				t.Skip("too large for a short run")
			}
			scaler := datasets.NewScaler(want.Scale, train.Points())
			train.X = scaler.Apply(train.Points())
			r := must(engine.Fit(t.Context(), kernel(want.Kernel), train, engine.Options{C: want.C}))
			if !r.Converged || !slices.Equal(r.Model.Classes, want.Classes) {
				t.Errorf("converged %v, classes %v", r.Converged, r.Model.Classes)
			}
			if want.Objective != 0 && math.Abs(r.Objective/want.Objective-1) > 1e-4 {
				t.Errorf("objective %v, want %v", r.Objective, want.Objective)
			}
			// Support sets need not be unique.
			if got := len(r.Rows); math.Abs(float64(got-want.Support)) > 1+0.1*float64(want.Support) {
				t.Errorf("%d support vectors, want about %d", got, want.Support)
			}
			check := func(s datasets.Set, accuracy float64) engine.Prediction {
				p := must(r.Model.PredictData(t.Context(), s.Points()))
				if got := p.Accuracy(s.Y); math.Abs(got-accuracy)*float64(s.Len()) > 1.001 {
					t.Errorf("accuracy %v, want %v", got, accuracy)
				}
				return p
			}
			p := check(train, want.Train)
			for i, f := range want.Decisions {
				if math.Abs(p.Decision[i]-f) > 0.01 {
					t.Errorf("f(row %d) = %v, want %v", i, p.Decision[i], f)
				}
			}
			if want.Test != "" {
				check(load(t, want.Test), want.HeldOut)
			}
		})
	}
}
