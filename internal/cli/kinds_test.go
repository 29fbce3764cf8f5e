package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"kernellab/engine"
	"kernellab/internal/report"
)

const messages = "id,message,kind\n1,Win a free prize now,spam\n2,See you at lunch,ham\n3,Free entry: " +
	"call now,spam\n4,Call me after lunch,ham\n5,Your prize is free,spam\n6,Lunch with you soon,ham\n"

// wideRows returns a LIBSVM file with two of 100,000 features in each row.
func wideRows(rows int) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for i := range rows {
		fmt.Fprintf(&text, "%d %d:1 %d:0.5\n", i%2, 1+i%2, 100_000-random.IntN(99_000)*min(i, 1))
	}
	return text.String()
}

const similarities = "name,a,b,c,d,kind\na,1,0.8,0.1,0,p\nb,0.8,1,0.2,0.1,p\nc,0.1,0.2,1,0.7,q\nd,0,0.1,0.7,1,q\n"

func TestEveryCommandTakesEveryKind(t *testing.T) {
	for kernel, data := range map[string][]string{
		"words":       {fileWith(t, messages)},
		"kmer(k=3)":   {"--data", "promoters", "--n", "20"},
		"precomputed": {awkward + "precomputed.svm"},
		"":            {fileWith(t, wideRows(20))},
	} {
		for _, command := range []string{"fit", "spectrum", "features", "components", "mmd", "tune", "rank", "show"} {
			out := succeed(t, append([]string{command}, data...)...).stdout
			if name, _, _ := strings.Cut(kernel, "("); !strings.Contains(out, name) {
				t.Errorf("%s on %v does not name %s:\n%s", command, data, kernel, out)
			}
		}
	}
}

func TestEveryMachineSavesAndPredictsEveryKind(t *testing.T) {
	numbered := strings.NewReplacer("spam", "1", "ham", "2").Replace(messages)
	for _, file := range []string{fileWith(t, numbered), awkward + "precomputed.svm", fileWith(t, wideRows(20))} {
		for _, machine := range engine.Machines() {
			model := scratch(t, "model")
			fitted := ask(t, "fit", file, "--machine", machine.Name(), "--test", file, "--save", model)
			lines := strings.Fields(succeed(t, "predict", model, file).stdout)
			if len(lines) != fitted.N || slices.Contains(lines, report.Unscored) {
				t.Errorf("%s on %s predicts %v", machine, file, lines)
			}
		}
	}
}

func TestSerialNumbersAreNoFeature(t *testing.T) {
	a := ask(t, "fit", awkward+"precomputed.svm", "--tol", "1e-6")
	if a.Kernel != "precomputed" || math.Abs(*a.Objective+11.6755) > 1e-4 || *a.CV > 0.75 {
		t.Errorf("%s has the objective %g, and scores %g on noise", a.Kernel, *a.Objective, *a.CV)
	}
	refuses(t, 1, []string{"fit", awkward + "precomputed.svm", "--kernel", "rbf"}, "kernel matrix", "precomputed")
}

func TestASquareTableIsJudgedAsAMatrix(t *testing.T) {
	table, model := fileWith(t, similarities), scratch(t, "model")
	if a := ask(t, "spectrum", table, "--kernel", "precomputed"); !a.PSD || a.Rank != 4 {
		t.Errorf("%+v", a)
	}
	if a := ask(t, "spectrum", fileWith(t, "1,0.9,0\n0.9,1,0.9\n0,0.9,1\n"), "--kernel", "precomputed"); a.Verdict != "refuted" {
		t.Errorf("an indefinite matrix is %s", a.Verdict)
	}
	refuses(t, 1, []string{"spectrum", fileWith(t, "1,0.9\n0.1,1\n"), "--kernel", "precomputed"}, "symmetric")
	succeed(t, "fit", table, "--kernel", "precomputed", "--save", model)
	mentions(t, succeed(t, "predict", model, fileWith(t, "d,c,b,a\n0.9,0.8,0,0\n0,0,0.7,0.9\n")).stdout, "q\np\n")
}

func TestTextsGetAKernelAndSayWhich(t *testing.T) {
	file := fileWith(t, messages)
	mentions(t, strings.Join(ask(t, "fit", file).Notes, "\n"), "the kernel is tfidf")
	for want, flags := range map[string][]string{"kmer(k=2)": {"--k", "2"}, "subsequence(k=3, decay=0.2)": {"--decay", "0.2"}} {
		if got := ask(t, append([]string{"fit", file}, flags...)...).Kernel; got != want {
			t.Errorf("%v gives %s", flags, got)
		}
	}
	repeats := fileWith(t, "codon,kind\n"+strings.Repeat("aac,p\naat,p\nggc,q\n", 4))
	if a := ask(t, "fit", repeats, "--kernel", "kmer(k=2)"); a.Train != 1 {
		t.Errorf("texts that look like categories score %g", a.Train)
	}
	refuses(t, 1, []string{"fit", file, "--kernel", "rbf"}, "these are texts", "kmer")
	refuses(t, 1, []string{"fit", file, "--scale", "standard"}, "--scale none")
	refuses(t, 1, []string{"fit", "--data", "iris", "--kernel", "words"}, "--features")
	mentions(t, succeed(t, "features", "--data", "promoters", "--k", "12").stdout, "16,777,216")
}

func TestMemoryFollowsTheNonZeros(t *testing.T) {
	file := fileWith(t, wideRows(1000))
	for _, flags := range [][]string{nil, {"--kernel", "linear", "--scale", "standard"}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		a := ask(t, append([]string{"fit", file, "--cv", "0"}, flags...)...)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; a.Features != 100_000 || a.Train != 1 || allocated > 100<<20 {
			t.Errorf("%v: %d features, accuracy %g, %d MB allocated in all", flags, a.Features, a.Train, allocated>>20)
		}
	}
}
