package cli

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"kernellab/engine"
)

type searchedCell struct {
	Kernel     string
	Score      *float64 `json:"cv_score"`
	Early      *float64 `json:"early_score"`
	Dropped    bool
	FoldsTried int `json:"folds_tried"`
}

type searched struct {
	Command     string
	Interrupted bool
	Best        searchedCell
	Grid        []searchedCell
	Notes       []string
	Found       []string `json:"features_found"`
	Nested      float64  `json:"nested_score"`
	Tested      float64  `json:"test_score"`
	Accuracy    float64  `json:"cv_accuracy"`
	RMSE        float64
	Settled     bool `json:"approx_settled"`
	Values      []float64
	Low, High   []float64
}

func searchFor(t *testing.T, args ...string) searched {
	t.Helper()
	return parse[searched](t, succeed(t, append(args, "--json")...).stdout)
}

// adoption returns the arguments of a search's fit command, none of which has a space.
func (s searched) adoption() []string {
	return strings.Fields(strings.ReplaceAll(s.Command, "'", ""))[1:]
}

// sineFile has the target sin(2·x1), with noise of 0.1, and further features that do not matter.
func sineFile(t *testing.T, seed uint64, rows, features int) (name string, target []float64) {
	var text strings.Builder
	for j := range features {
		fmt.Fprintf(&text, "x%d,", j+1)
	}
	text.WriteString("target\n")
	random := rand.New(rand.NewPCG(seed, 1))
	for range rows {
		x := random.NormFloat64()
		target = append(target, math.Sin(2*x)+0.1*random.NormFloat64())
		for range features {
			fmt.Fprintf(&text, "%g,", x)
			x = random.NormFloat64()
		}
		fmt.Fprintln(&text, target[len(target)-1])
	}
	return fileWith(t, text.String()), target
}

func TestALargerTableDropsCellsAndSaysSo(t *testing.T) {
	args := []string{"tune", "--data", "moons", "--noise", "0.3", "--n", "800", "--nested=false"}
	mentions(t, succeed(t, args...).stdout, "dropped untried", "--grid full")
	found, dropped := searchFor(t, args...), 0
	for _, c := range found.Grid {
		if c.Dropped {
			dropped++
		}
		if c.Dropped != (c.Score == nil) || c.Dropped && (c.Early == nil) != (c.FoldsTried == 0) {
			t.Errorf("%+v", c)
		}
	}
	if alone := searchFor(t, found.adoption()...).Accuracy; dropped < 90 || len(found.Grid) != 100 || alone != *found.Best.Score {
		t.Errorf("%d of %d dropped, and %s gives %v for %v", dropped, len(found.Grid), found.Command, alone, *found.Best.Score)
	}
	for grid, drops := range map[string]bool{"--seed=1": false, "--grid=full": false, "--grid=quick": true} {
		cells := searchFor(t, "tune", "--n", "40", "--nested=false", grid).Grid
		if slices.ContainsFunc(cells, func(c searchedCell) bool { return c.Dropped }) != drops {
			t.Errorf("%s: %+v", grid, cells)
		}
	}
	refuses(t, 2, []string{"tune", "--grid", "slow"}, "quick or full")
}

// watched runs a command line, and shows its progress to see, one call at a time.
func watched(ctx context.Context, see func(done float64), args ...string) outcome {
	var stdout, stderr strings.Builder
	var mu sync.Mutex
	s := testSession("")
	s.stdout, s.stderr = &stdout, &stderr
	status := s.run(engine.WithProgress(ctx, func(done float64) {
		mu.Lock()
		defer mu.Unlock()
		see(done)
	}), args)
	return outcome{stdout.String(), stderr.String(), status}
}

func TestAnInterruptedSearchPrintsItsBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := watched(ctx, func(done float64) {
		if done > 0.6 {
			cancel()
		}
	}, "tune", "--data", "moons", "--n", "100", "--nested=false", "--json")
	found := parse[searched](t, o.stdout)
	if o.status != 1 || !found.Interrupted || searchFor(t, found.adoption()...).Accuracy != *found.Best.Score {
		t.Errorf("%+v", o)
	}
}

func TestTheDeviationsHaveMostOfTheProgress(t *testing.T) {
	train, _ := sineFile(t, 1, 200, 2)
	fresh, _ := sineFile(t, 2, 3000, 2)
	model := scratch(t, "model.json")
	succeed(t, "fit", train, "--machine", "gp", "--save", model)
	most, longest := 0.0, 0.0
	watched(t.Context(), func(done float64) {
		if done == 0 { // the files have been read
			most, longest = 0, 0
		}
		most, longest = max(most, done), max(longest, done-most)
	}, "predict", model, fresh, "--std")
	if most != 1 || longest > 0.2 {
		t.Errorf("the progress reaches %v, with a step of %v", most, longest)
	}
}

func TestARDIsOfferedFoundSavedAndAdopted(t *testing.T) {
	train, _ := sineFile(t, 1, 100, 6)
	test, target := sineFile(t, 2, 100, 6)
	model := scratch(t, "model.json")
	mentions(t, strings.Join(searchFor(t, "tune", train, "--machine", "gp", "--test", test).Notes, "\n"), "--kernel ard")
	found := searchFor(t, "tune", train, "--machine", "gp", "--kernel", "ard", "--test", test, "--save", model)
	again, squares := searchFor(t, append(found.adoption(), "--test", test)...), 0.0
	for i, v := range searchFor(t, "predict", model, test).Values {
		squares += (v - target[i]) * (v - target[i]) / 100
	}
	if !slices.Equal(found.Found, []string{"x1"}) || found.Tested > 0.15 || again.RMSE != found.Tested {
		t.Errorf("%v with %v, and %s gives %v", found.Found, found.Tested, found.Command, again.RMSE)
	}
	if math.Abs(math.Sqrt(squares)-found.Tested) > 1e-12 {
		t.Errorf("the saved model has %v, not %v", math.Sqrt(squares), found.Tested)
	}
}

func TestALargeSearchHoldsOnePartOut(t *testing.T) {
	found := searchFor(t, "tune", "--data", "moons", "--n", "10001", "--kernel", "linear", "--probability")
	if again := searchFor(t, found.adoption()...); *found.Best.Score != found.Nested || again.Accuracy != found.Nested || found.Nested < 0.85 {
		t.Errorf("%s gives %+v for %v", found.Command, again, found.Nested)
	}
}

func TestAHopelessRankIsRefused(t *testing.T) {
	refuses(t, 1, []string{"spectrum", "--data", "normal", "--dim", "50", "--n", "8001"}, "above 3000")
}

func TestALargeTableNeedsNoFlag(t *testing.T) {
	train, _ := sineFile(t, 1, 10_001, 1)
	fresh, target := sineFile(t, 2, 1000, 1)
	model := scratch(t, "model.json")
	if fitted := searchFor(t, "fit", train); !fitted.Settled || fitted.RMSE > 0.105 {
		t.Errorf("%+v", fitted)
	}
	found := searchFor(t, "tune", train, "--machine", "gp", "--save", model)
	if again := searchFor(t, found.adoption()...).RMSE; found.Nested > 0.105 || again != found.Nested {
		t.Errorf("%s gives %v for %v", found.Command, again, found.Nested)
	}
	predicted, held := searchFor(t, "predict", model, fresh), 0
	for i, y := range target {
		if predicted.Low[i] <= y && y <= predicted.High[i] {
			held++
		}
	}
	if held < 930 || held > 970 {
		t.Errorf("the interval holds %d of 1,000", held)
	}
}
