package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// job is a whole command, as a user waits for it: the files are read, and the result is scored.
type job struct {
	name, title string
	// command takes TRAIN and TEST for the two tables, which come from --data or else from sample.
	command string
	files   [2]string
	rows    int
	sample  func(random *rand.Rand) (row []float64)
	answer  string // a field of the command's JSON

	overRelease float64 // the least ratio to the release; zero where that cannot do the job
	peer        peer
	overPeer    float64
	mostSeconds float64
}

func jobs() []job {
	const tested, nystrom = "tune TRAIN --test TEST", "fit TRAIN --test TEST --cv 0 --gamma 0.1 --approx nystrom --approx-size 1000"
	search := func(work string) peer { return peer{"GridSearchCV", work} }
	all := []job{
		{name: "tunesvm", title: "`tune`, SVM, covtype, 4,858 × 54", command: tested + " --label 1 --scale none", overRelease: 10,
			files: [2]string{"covtype-train.csv.gz", "covtype-test.csv.gz"}, peer: search("tune_svc"), overPeer: 2},
		{name: "tuneridge1", title: "`tune`, ridge, 2,000 × 1", command: tested, overRelease: 10,
			rows: 2000, sample: waveRow, peer: search("tune_ridge"), overPeer: 2},
		{name: "tuneridge8", title: "`tune`, ridge, 2,000 × 8", command: tested, overRelease: 5,
			rows: 2000, sample: friedmanRow(8), peer: search("tune_ridge"), overPeer: 2},
		{name: "tunesvr", title: "`tune`, SVR, 1,000 × 10", command: tested + " --machine svr", overRelease: 5,
			rows: 1000, sample: friedmanRow(10), peer: search("tune_svr"), overPeer: 2},
		{name: "tunegp", title: "`tune`, Gaussian process, 2,000 × 8", command: tested + " --machine gp", overRelease: 1,
			rows: 2000, sample: friedmanRow(8), peer: peer{"scikit-learn", "tune_gp"}, overPeer: 3},
		{name: "tuneparts", title: "`tune`, Gaussian process, three parts, 520 months", overRelease: 1,
			command: tested + " --machine gp --scale none --kernel a*rbf+b*periodic*rbf+matern;a=1,b=0.1",
			rows:    520, sample: seasonRow, peer: peer{"scikit-learn", "tune_parts"}, overPeer: 3},
		{name: "tunenested", title: "`tune` with its nested score, SVR, 1,000 × 10", command: "tune TRAIN --machine svr --nested",
			rows: 1000, sample: friedmanRow(10), answer: "nested_score", overRelease: 5},
		{name: "spectrum", title: "`spectrum`, 4,000 × 8, γ = 0.5", command: "spectrum TRAIN --gamma 0.5", answer: "rank", overRelease: 1,
			rows: 4000, sample: friedmanRow(8), peer: peer{"NumPy", "spectrum"}, overPeer: 2},
		{name: "mmd", title: "`mmd`, 6,500 × 10", command: "mmd TRAIN --gamma 0.1", answer: "mmd2", overRelease: 1,
			rows: 6500, sample: twoSamplesRow, peer: peer{"NumPy", "mmd"}, overPeer: 2},
	}
	for _, thousands := range []int{20, 100} {
		all = append(all, job{
			name: fmt.Sprintf("nystrom%dk", thousands), title: fmt.Sprintf("`fit`, ridge on 1,000 features, %d,000 × 10", thousands),
			command: nystrom, rows: 1000 * thousands, sample: friedmanRow(10), answer: "rmse", overRelease: 1,
			peer: peer{"scikit-learn", "nystrom_ridge"}, overPeer: 2,
		})
	}
	for _, machine := range []string{"ridge", "gp"} {
		for _, c := range [][2]string{{"fit", "rmse"}, {"tune", "test_score"}} {
			all = append(all, job{
				name: "large" + c[0] + machine, title: fmt.Sprintf("`%s`, %s, 100,000 × 10, in 2 GB", c[0], machine), answer: c[1],
				command: c[0] + " TRAIN --test TEST --machine " + machine, rows: 100_000, sample: friedmanRow(10), mostSeconds: 60,
			})
		}
	}
	return all
}

// friedmanRow is the first regression problem of Friedman (1991), with noise 1. The target comes last.
func friedmanRow(dim int) func(*rand.Rand) []float64 {
	return func(random *rand.Rand) (x []float64) {
		for range dim {
			x = append(x, random.Float64())
		}
		return append(x, 10*math.Sin(math.Pi*x[0]*x[1])+20*(x[2]-0.5)*(x[2]-0.5)+10*x[3]+5*x[4]+random.NormFloat64())
	}
}

func waveRow(random *rand.Rand) []float64 {
	x := random.Float64()
	return []float64{x, math.Sin(12*x) + x + 0.3*random.NormFloat64()}
}

// seasonRow is like the CO₂ at Mauna Loa: a rise, a yearly cycle and slow swings. It is no series, so all search by likelihood.
func seasonRow(random *rand.Rand) []float64 {
	year := 44 * random.Float64()
	cycle := 3*math.Sin(2*math.Pi*year) + math.Cos(4*math.Pi*year)
	return []float64{year, 0.8*year + 0.012*year*year + cycle + 0.5*math.Sin(1.7*year) + 0.25*random.NormFloat64()}
}

func twoSamplesRow(random *rand.Rand) []float64 {
	row := friedmanRow(10)(random)
	row[10] = float64(random.IntN(2))
	row[0] += 0.03 * row[10]
	return row
}

// tables returns the paths of a job's two files, which it writes in dir unless they are real data.
func (b *bench) tables(j job, dir string) (paths [2]string, err error) {
	const testRows = 2000
	random := rand.New(rand.NewPCG(1, 1))
	for i, rows := range []int{j.rows, testRows} {
		if j.sample == nil {
			paths[i] = filepath.Join(b.data, j.files[i])
			continue
		}
		var text bytes.Buffer
		for line := range rows {
			row := j.sample(random)
			for column := 1; column < len(row) && line == 0; column++ {
				fmt.Fprintf(&text, "x%d,", column)
			}
			if line == 0 {
				text.WriteString("target\n")
			}
			text.WriteString(strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.6g", row), "[]"), " ", ",") + "\n")
		}
		paths[i] = filepath.Join(dir, fmt.Sprintf("table%d.csv", i))
		err = errors.Join(err, os.WriteFile(paths[i], text.Bytes(), 0o600))
	}
	return paths, err
}

func (j job) runner(ctx context.Context, name, program string, paths [2]string) runner {
	args := append(strings.Fields(j.command), "--json")
	for i, arg := range args {
		args[i] = cmp.Or(map[string]string{"TRAIN": paths[0], "TEST": paths[1]}[arg], arg)
	}
	return runner{name, func() ([]timing, error) {
		process, start := exec.CommandContext(ctx, program, args...), time.Now()
		process.Env = append(os.Environ(), "GOMEMLIMIT=2GiB") // a command refuses work that would pass it
		output, err := process.Output()
		took := since(start)
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			err = fmt.Errorf("%w: %s", err, failed.Stderr)
		}
		var fields map[string]json.RawMessage
		if err = cmp.Or(err, json.Unmarshal(output, &fields)); err != nil {
			return nil, err
		}
		used := process.ProcessState.UserTime() + process.ProcessState.SystemTime()
		return []timing{{took, fmt.Sprintf("%.7s in %s s of CPU", fields[cmp.Or(j.answer, "test_score")], seconds(used.Seconds()))}}, nil
	}}
}

// wholeJob times the release and the peer only once, since they take minutes. Either is left out unless its flag is given.
func (b *bench) wholeJob(j job) func(context.Context) ([]row, error) {
	return func(ctx context.Context) (rows []row, err error) {
		dir, err := os.MkdirTemp("", "benchmark")
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		paths, err := b.tables(j, dir)
		if err != nil || b.program == "" {
			return nil, cmp.Or(err, errors.New("--program must name a build of kernellab"))
		}
		timings, err := b.medians(j.runner(ctx, "kernellab", b.program, paths))
		if err != nil {
			return nil, err
		}
		ours := timings[0][0]
		r := row{work: j.title, ours: seconds(ours.Seconds), met: true, answers: "kernellab " + ours.Answer}
		if j.mostSeconds > 0 {
			r.target, r.met = "under "+seconds(j.mostSeconds)+" s", ours.Seconds < j.mostSeconds
		}
		if b.release != "" && j.overRelease > 0 {
			err = r.setAgainst(ours, j.runner(ctx, "release", b.release, paths), j.overRelease)
		}
		if b.python.prefix != "" && j.overPeer > 0 && !slices.Contains(b.skipped, j.peer.name) {
			err = errors.Join(err, r.setAgainst(ours, b.python.runner(ctx, j.peer.name, task{Work: j.peer.work, Files: paths[:]}), j.overPeer))
		}
		return []row{r}, err
	}
}

func (r *row) setAgainst(ours timing, rival runner, least float64) error {
	timings, err := rival.run()
	if err != nil {
		return fmt.Errorf("%s: %w", rival.name, err)
	}
	add := func(list *string, text string) { *list = strings.TrimPrefix(*list+"; "+text, "; ") }
	ratio := timings[0].Seconds / ours.Seconds
	add(&r.peers, rival.name+" "+seconds(timings[0].Seconds))
	add(&r.ratio, fmt.Sprintf("%.2f×", ratio))
	add(&r.target, fmt.Sprintf("%g×", least))
	add(&r.answers, rival.name+" "+timings[0].Answer)
	r.met = r.met && ratio >= least
	return nil
}
