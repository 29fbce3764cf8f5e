package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
)

// timing is how long a piece of work took, and what it found.
type timing struct {
	Seconds float64 `json:"seconds"`
	Answer  string  `json:"answer"`
}

// runner does the same pieces of work as its rivals, and times each.
type runner struct {
	name string
	run  func() ([]timing, error)
}

// goal names a piece of work, and the least ratio to the fastest peer; zero sets no target.
type goal struct {
	work  string
	ratio float64
}

// medians lets the runners take turns, so that a change in the machine's load falls on all alike.
// It returns the median timings by runner, then by piece.
func (b *bench) medians(runners ...runner) ([][]timing, error) {
	last, samples := make([][]timing, len(runners)), map[[2]int][]float64{}
	for range b.runs {
		for i, r := range runners {
			runtime.GC()
			var err error
			if last[i], err = r.run(); err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, err)
			}
			for piece, t := range last[i] {
				samples[[2]int{i, piece}] = append(samples[[2]int{i, piece}], t.Seconds)
			}
		}
	}
	for at, s := range samples {
		slices.Sort(s)
		last[at[0]][at[1]].Seconds = (s[len(s)/2] + s[(len(s)-1)/2]) / 2
	}
	return last, nil
}

// race gives a row for each goal, which sets us against the fastest of the peers.
func (b *bench) race(goals []goal, ours func() ([]timing, error), peers ...runner) ([]row, error) {
	if kept := slices.DeleteFunc(slices.Clone(peers), func(r runner) bool { return slices.Contains(b.skipped, r.name) }); len(kept) > 0 {
		peers = kept
	}
	timings, err := b.medians(append([]runner{{"kernellab", ours}}, peers...)...)
	if err != nil {
		return nil, err
	}
	var rows []row
	for piece, g := range goals {
		own, fastest := timings[0][piece], math.Inf(1)
		times, answers := []string{}, []string{"kernellab " + own.Answer}
		for i, peer := range peers {
			t := timings[i+1][piece]
			fastest = min(fastest, t.Seconds)
			times, answers = append(times, peer.name+" "+seconds(t.Seconds)), append(answers, peer.name+" "+t.Answer)
		}
		ratio := fastest / own.Seconds
		r := row{
			work: g.work, ours: seconds(own.Seconds), peers: strings.Join(times, ", "),
			ratio: fmt.Sprintf("%.2f×", ratio), met: ratio >= g.ratio, answers: strings.Join(answers, "; "),
		}
		if g.ratio > 0 {
			r.target = fmt.Sprintf("%g×", g.ratio)
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func since(start time.Time) float64 { return time.Since(start).Seconds() }

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
