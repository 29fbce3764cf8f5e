package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"time"

	"kernellab/engine"
)

// The trials that run in a process of their own, so that its peak memory is theirs.
const (
	hugeRank = "rank100k"
	hugeFit  = "fit100k"
	hugeN    = 100_000
)

// footprint is a child's account of its work.
type footprint struct {
	Timing       timing
	Before, Peak int64 // resident bytes; zero where the system does not tell
	Data         int64 // bytes of points and labels
	Reports      int64 // of progress
}

func (b *bench) hugeRank(ctx context.Context) ([]row, error) {
	return b.inChild(ctx, hugeRank, "Rank of `"+rankKernel+"` at N = 100,000", func(footprint) (int64, string) {
		return 1e9, "1 GB"
	})
}

func (b *bench) hugeFit(ctx context.Context) ([]row, error) {
	const multiple = 10
	return b.inChild(ctx, hugeFit, "Fit moons, 100,000 points", func(f footprint) (int64, string) {
		limit := f.Before + int64(b.cacheMB)<<20 + multiple*f.Data
		return limit, fmt.Sprintf("%d MB (start + cache + %d × data)", limit>>20, multiple)
	})
}

func (b *bench) inChild(ctx context.Context, name, work string, limit func(footprint) (bytes int64, text string)) ([]row, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var f footprint
	var peak int64
	timings, err := b.medians(runner{"kernellab", func() ([]timing, error) {
		child := exec.CommandContext(ctx, self, "--child", name, "--cache-mb", strconv.Itoa(b.cacheMB))
		child.Stderr = b.python.stderr
		output, err := child.Output()
		if err == nil {
			err = json.Unmarshal(output, &f)
		}
		peak = max(peak, f.Peak)
		return []timing{f.Timing}, err
	}})
	if err != nil {
		return nil, err
	}
	allowed, target := limit(f)
	r := row{
		work: work, took: timings[0][0].Seconds, ours: seconds(timings[0][0].Seconds),
		ratio: fmt.Sprintf("peak %d MB", peak>>20), target: "under " + target + ", with progress", met: peak < allowed && f.Reports > 1,
		answers: fmt.Sprintf("%s, %d progress reports", f.Timing.Answer, f.Reports),
	}
	if peak == 0 {
		r.ratio, r.target = "peak not measured on this system", ""
	}
	return []row{r}, nil
}

func (b *bench) beChild(ctx context.Context, name string, stdout io.Writer) error {
	work := func(ctx context.Context) (string, int64, error) { return rankOfMany(ctx, hugeN) }
	switch name {
	case hugeFit:
		work = b.fitOfMany
	case millionFit:
		work = b.fitOfMillion
	case millionRank:
		work = func(ctx context.Context) (string, int64, error) { return rankOfMany(ctx, million) }
	}
	var reports atomic.Int64
	before, start := peakMemory(), time.Now()
	answer, data, err := work(engine.WithProgress(ctx, func(float64) { reports.Add(1) }))
	if err != nil {
		return err
	}
	return json.NewEncoder(stdout).Encode(footprint{timing{since(start), answer}, before, peakMemory(), data, reports.Load()})
}

func rankOfMany(ctx context.Context, n int) (answer string, dataBytes int64, err error) {
	set, err := normal(n, 2)
	if err != nil {
		return "", 0, err
	}
	k, err := engine.ParseKernel(rankKernel)
	if err != nil {
		return "", 0, err
	}
	rank, err := engine.RankOf(ctx, k, set.Points(), 0)
	return fmt.Sprint("rank ", rank), int64(8 * len(set.Points().Values)), err
}

func (b *bench) fitOfMany(ctx context.Context) (answer string, dataBytes int64, err error) {
	p, err := noisyMoons(hugeN)
	if err != nil {
		return "", 0, err
	}
	k, err := rbf(p.gamma)
	if err != nil {
		return "", 0, err
	}
	result, err := engine.Fit(ctx, k, p.Set, b.options())
	if err != nil {
		return "", 0, err
	}
	return fmt.Sprintf("%d SV, converged %t", len(result.Rows), result.Converged), int64(8 * (len(p.Points().Values) + len(p.Y))), nil
}
