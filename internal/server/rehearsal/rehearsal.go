// Package rehearsal drives real SSH clients through a throwaway server on loopback, and
// measures what a class would feel: the time from a key to its picture, and the server's use of the machine.
package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"kernellab/internal/server"
)

const (
	// KeyEvery is each student's pace.
	KeyEvery = 2 * time.Second
	// HeavyUsers is how many further students run the heaviest job allowed.
	HeavyUsers = 5

	// The lone students are two, one of each kind, and take turns.
	lone = 2
	// Nothing is in a lone student's way, so a quicker pace changes nothing but the rehearsal's length.
	loneKeyEvery = 300 * time.Millisecond
	// joiningAtOnce is how many students join at once.
	joiningAtOnce = 16
)

// Options describes a rehearsal.
type Options struct {
	Program              string // the kernellab to run as the server
	Students             int
	Keys                 int    // for each student in each round
	Lesson               string // a built-in step that has the cursor on a number
	Memory               int64  // the server's
	KeyRounds, WideRound bool   // which to run
	Progress             func(doing string)
}

// Waits sums up the times from a key to its picture.
type Waits struct {
	Keys        int
	Median, P95 time.Duration
}

func summarise(waits []time.Duration) Waits {
	if len(waits) == 0 {
		return Waits{}
	}
	slices.Sort(waits)
	quantile := func(q float64) time.Duration { return waits[int(math.Ceil(q*float64(len(waits))))-1] }
	return Waits{len(waits), quantile(0.5), quantile(0.95)}
}

// Result is what a rehearsal measured.
type Result struct {
	Lone, Class, Loaded Waits   // Loaded is the class beside the heavy jobs
	Dropped             []error // one for each student who was
	StudentBytes        int64   // beyond the cache and an empty server, after a collection
	CacheBytes          int64
	LoadedBytes         int64 // the whole server beside the heavy jobs, garbage included
	PeakBytes           int64 // the most resident memory until then
	Wide                Wide
	IdleCPU             float64 // in processors, with every lab open
}

type run struct {
	Options
	target *serverProcess
	class  []*student
	Result
}

// Run rehearses. Its time is bounded, whatever the server does.
func Run(ctx context.Context, o Options) (Result, error) {
	limit := 4*time.Duration(o.Keys)*KeyEvery + 3*time.Minute + time.Duration(o.Students)*time.Second/5
	tooSlow := fmt.Errorf("the rehearsal was stopped after %v: this machine is too slow for the class", limit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow)
	defer cancel()
	target, err := startServer(ctx, o)
	if err != nil {
		return Result{}, err
	}
	r := &run{Options: o, target: target}
	for i := range o.Students {
		r.class = append(r.class, &student{number: lone + i})
	}
	err = r.allRounds(ctx)
	for _, s := range r.class {
		s.disconnect()
	}
	if err = errors.Join(err, target.stop()); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return r.Result, err
}

func (r *run) allRounds(ctx context.Context) error {
	if r.KeyRounds {
		if err := r.keyRounds(ctx); err != nil {
			return err
		}
	}
	for _, s := range r.class {
		s.dropped = s.dropReason()
	}
	if r.WideRound {
		if err := r.wideRound(ctx); err != nil {
			return err
		}
	}
	for _, s := range r.class {
		if why := s.dropReason(); why != nil {
			r.Dropped = append(r.Dropped, why)
		}
	}
	return nil
}

func (r *run) keyRounds(ctx context.Context) error {
	r.Progress("a lone student")
	if err := r.alone(ctx); err != nil {
		return err
	}
	empty, err := r.target.measure(true)
	if err != nil {
		return err
	}

	r.Progress("the class")
	r.openLabs(ctx, 1)
	r.Class = r.round(ctx)
	full, err := r.target.measure(true)
	if err != nil {
		return err
	}
	r.StudentBytes = max(0, (full.Memory-full.Cache)-(empty.Memory-empty.Cache)) / int64(r.Students)
	r.CacheBytes = full.Cache

	r.Progress("the class beside the heaviest jobs")
	r.openLabs(ctx, 2)
	if err := r.loaded(ctx); err != nil {
		return err
	}

	r.Progress("the class at rest")
	return r.idle(ctx)
}

func (r *run) alone(ctx context.Context) error {
	var waits []time.Duration
	for number := range lone {
		s := &student{number: number}
		s.openLab(ctx, r.target, r.Lesson, 0)
		for range r.Keys {
			// The jitter keeps the keys from falling in step with the screen's frames.
			waits = append(waits, s.pressKeys(ctx, []time.Time{time.Now().Add(loneKeyEvery/2 + rand.N(loneKeyEvery))})...)
		}
		s.disconnect()
		if s.dropped != nil {
			return fmt.Errorf("a lone student was dropped: %w", s.dropped)
		}
	}
	r.Lone = summarise(waits)
	return nil
}

func (r *run) openLabs(ctx context.Context, round int) {
	r.eachJoining(func(s *student) { s.openLab(ctx, r.target, r.Lesson, round) })
}

func (r *run) eachJoining(join func(*student)) {
	var joining errgroup.Group
	joining.SetLimit(joiningAtOnce)
	for _, s := range r.class {
		joining.Go(func() error {
			join(s)
			return nil
		})
	}
	_ = joining.Wait() // each student keeps their own failure
}

// round has every student press a key in each period, at a seeded random moment of their own.
func (r *run) round(ctx context.Context) Waits {
	start, moments := time.Now(), rand.New(rand.NewPCG(1, 1))
	waits := make([][]time.Duration, len(r.class))
	var class sync.WaitGroup
	for i, s := range r.class {
		first := start.Add(time.Duration(moments.Int64N(int64(KeyEvery))))
		times := make([]time.Time, r.Keys)
		for k := range times {
			times[k] = first.Add(time.Duration(k) * KeyEvery)
		}
		class.Go(func() { waits[i] = s.pressKeys(ctx, times) })
	}
	class.Wait()
	return summarise(slices.Concat(waits...))
}

func (r *run) loaded(ctx context.Context) error {
	heavyCtx, stop := context.WithCancel(ctx)
	defer stop()
	var heavy errgroup.Group
	for i := range HeavyUsers {
		heavy.Go(func() error {
			return runHeavyJobs(heavyCtx, r.target, lone+r.Students+i, server.DefaultLimits().Points)
		})
	}
	r.Loaded = r.round(ctx)
	usage, err := r.target.measure(false)
	r.LoadedBytes, r.PeakBytes = usage.Memory, usage.Peak
	stop()
	return errors.Join(err, heavy.Wait())
}

func (r *run) idle(ctx context.Context) error {
	watch := min(time.Duration(r.Keys)*KeyEvery/4, 5*time.Second)
	// The labs save a moment after their last key, and the heavy jobs' garbage is still to be collected.
	if err := pause(ctx, watch); err != nil {
		return err
	}
	before, err := r.target.measure(true)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := pause(ctx, watch); err != nil {
		return err
	}
	after, err := r.target.measure(false)
	r.IdleCPU = (after.CPU - before.CPU).Seconds() / time.Since(start).Seconds()
	return err
}
