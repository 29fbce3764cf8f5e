package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// A race cross-validates the cells of a grid, and spends its fits where the best one may be.
// A spread of cells starts on the first folds, and those around the leaders join them. From each rung
// of folds, only the cells that may still win go on to the next. A full search has one rung, on which all start.
//
// Work goes in rounds, and each is planned from whole rounds before it, so timing changes nothing.
type race struct {
	Grid
	rungs   []rung
	entries [][]entry // laid out as the cells
	kept    detail
	spare   spareSolvers

	mu   sync.Mutex
	done int // fits
}

// rung is the first few folds of a partition.
type rung struct {
	*partition
	places int // the most cells that go on from here
	blocks Blocks
}

// entry is one cell's part in a race.
type entry struct {
	kernel, at int
	wanted     int           // the rungs that it is to climb
	cells      []Cell        // its result on each rung so far
	answers    []*Validation // the same, but for the last rung
	fits       []foldFit     // by fold
	beaten     bool
}

// roughTolerance is enough to rank cells. It saves the solver's last steps, which are most of them where C is large.
const roughTolerance = 0.05

func newRace(data datasets.Set, g Grid) (*race, error) {
	p, err := g.partition(data)
	if err != nil {
		return nil, err
	}
	r := &race{Grid: g, rungs: g.rungs(p), entries: make([][]entry, len(g.Kernels)), kept: ownPairs}
	if score := g.score(); score == Accuracy || score == BalancedAccuracy {
		r.kept = noPairs
	}
	if r.isRough() {
		r.Options.Tolerance = roughTolerance
	}
	for kernel := range r.entries {
		for at := range g.Values {
			r.entries[kernel] = append(r.entries[kernel], entry{kernel: kernel, at: at})
		}
		for _, at := range g.starters(kernel) {
			r.admit(kernel, at)
		}
	}
	return r, nil
}

func (g Grid) isRough() bool {
	return g.Quick && g.Options.Machine.Solution().HasSteps && g.Options.Approx.Method == ""
}

// starters returns the places of the values at which a kernel is tried first.
// They are staggered from one kernel to the next, so that no cell is far from them.
func (g Grid) starters(kernel int) []int {
	const fewKernels = 3
	count := len(g.Values)
	switch {
	case g.Quick && g.Options.hasFreePath() && kernel%2 == 0 && len(g.Kernels) > fewKernels:
		return nil
	case !g.Quick, len(g.Kernels) <= fewKernels, count < 4:
		return spreadRows(count, count)
	case kernel%2 == 0:
		return []int{count / 2}
	}
	return []int{count / 4, count * 5 / 6}
}

// rungs has a fifth, two fifths and three fifths of the folds, and then all. It leaves out those that say little of the rest:
// in a series, or with few rows, few groups, or few rows of a class that counts as much as the others.
func (g Grid) rungs(p *partition) (rungs []rung) {
	const fewRows, fewUnits = 150, 20
	units := p.data.MaxFolds(p.split.Folding)
	if g.score().definition().byClass && p.data.Y != nil {
		units = min(units, slices.Min(p.data.Counts()))
	}
	if g.Quick && p.split.Folding != datasets.Forward {
		last := 0
		for fifths, places := range []int{8, 5, 3} {
			folds := (p.split.Folds*(fifths+1) + 4) / 5
			telling := len(p.rows)*folds >= fewRows*p.split.Folds && units*folds >= fewUnits*p.split.Folds
			if telling && folds > last && folds < p.split.Folds {
				first := p.first(folds)
				rungs = append(rungs, rung{first, places, NewBlocks(p.data.Select(first.rows), p.split.Folding, false)})
			}
			last = folds
		}
	}
	return append(rungs, rung{partition: p})
}

func (r *race) run(ctx context.Context) error {
	data := r.rungs[0].data
	perCell := evaluationBytes(data.Len(), [...]int{noPairs: 1, ownPairs: len(data.Classes)}[r.kept])
	release, err := sched.ReserveIfBudgeted(ctx, 2*perCell*int64(len(r.Values)*len(r.rungs)), "the decision values")
	if err != nil {
		return err
	}
	defer release()
	if measure := sharedMeasure(r.Kernels, data); measure != nil && r.isRough() && measuredBytes(data.Len()) <= sched.Allowance(ctx)/2 {
		release, err := sched.Reserve(ctx, measuredBytes(data.Len()), "the distances")
		if err != nil {
			return err
		}
		defer release()
		const measuring = 0.1
		if err := r.share(sched.Stage(ctx, 0, measuring), measure); err != nil {
			return err
		}
		ctx = sched.Stage(ctx, measuring, 1)
	}
	for round := r.nextRound(); len(round) > 0; round = r.nextRound() {
		if err := r.runRound(ctx, round); err != nil {
			return err
		}
	}
	return nil
}

// share measures all the points once. They are scaled together for that, which tells a fold nothing of any label.
func (r *race) share(ctx context.Context, measure *term) error {
	p := r.rungs[len(r.rungs)-1].partition
	scaled, _, err := p.folds.scaled(r.Options.Machine.relevant(p.data))
	if err != nil {
		return err
	}
	p.folds.Scaling, p.folds.Fill = datasets.NoScaling, false
	p.data.X, err = measured(ctx, measure, scaled)
	return err
}

// heat is some cells of one kernel on one fold. They share its Gram matrix.
type heat struct {
	kernel, fold int
	entries      []*entry
}

// nextRound settles the lower rungs first, so that few cells go on and are then overtaken.
func (r *race) nextRound() []heat {
	if round := r.pending(); len(round) > 0 || !r.Quick {
		return round
	}
	r.explore()
	for level := 0; level < len(r.rungs)-1 && len(r.pending()) == 0; level++ {
		r.promote(level)
	}
	return r.pending()
}

// pending lists the fits that the cells need to reach the rungs that they are wanted on.
func (r *race) pending() (round []heat) {
	for kernel, row := range r.entries {
		for fold := range r.rungs[len(r.rungs)-1].split.Folds {
			h := heat{kernel: kernel, fold: fold}
			for at := range row {
				if e := &row[at]; fold >= r.folds(len(e.cells)) && fold < r.folds(e.wanted) {
					h.entries = append(h.entries, e)
				}
			}
			if h.entries != nil {
				round = append(round, h)
			}
		}
	}
	return round
}

// folds counts those of a cell that has climbed so many rungs.
func (r *race) folds(climbed int) int {
	if climbed == 0 {
		return 0
	}
	return r.rungs[climbed-1].split.Folds
}

func (r *race) admit(kernel, at int) {
	if kernel < 0 || kernel >= len(r.entries) || at < 0 || at >= len(r.Values) {
		return
	}
	for other := range r.Values {
		if e := &r.entries[kernel][other]; other == at || r.Options.hasFreePath() {
			e.wanted = max(e.wanted, 1)
		}
	}
}

// explore admits the neighbours of each rung's leader. Good cells lie in a slanting valley,
// so it also follows each of the kernels beside the leader to that kernel's own best value.
func (r *race) explore() {
	first := r.standings(0)
	if len(first) == 0 || !r.score().Better(first[0].cells[0].Score, first[0].cells[0].Baseline) {
		for kernel := range r.Kernels { // nothing shows the way
			for at := range r.Values {
				r.admit(kernel, at)
			}
		}
	}
	for level := range r.rungs {
		standings := r.standings(level)
		if len(standings) == 0 {
			return
		}
		leader := standings[0]
		r.admit(leader.kernel, leader.at-1)
		r.admit(leader.kernel, leader.at+1)
		for _, kernel := range []int{leader.kernel - 1, leader.kernel + 1} {
			r.admit(kernel, leader.at)
			own := slices.IndexFunc(first, func(e *entry) bool { return e.kernel == kernel })
			if own >= 0 && len(r.entries[kernel][leader.at].cells) > 0 {
				r.admit(kernel, first[own].at-1)
				r.admit(kernel, first[own].at+1)
			}
		}
	}
}

// standings lists the cells that have reached a rung and not failed, the best first.
// Among equals, that is the nearest to the middle of the grid, where the usual values are.
func (r *race) standings(level int) (standings []*entry) {
	for _, row := range r.entries {
		for at := range row {
			if e := &row[at]; len(e.cells) > level && e.cells[len(e.cells)-1].Err == nil {
				standings = append(standings, e)
			}
		}
	}
	offCentre := func(e *entry) float64 {
		return math.Hypot(float64(e.kernel-(len(r.Kernels)-1)/2), float64(e.at-len(r.Values)/2))
	}
	slices.SortStableFunc(standings, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.cells[level].rank(), a.cells[level].rank()), cmp.Compare(offCentre(a), offCentre(b)))
	})
	return standings
}

// promote sends the best cells of a rung to the next, but for those that its leader clearly beats on the same rows.
func (r *race) promote(level int) {
	const sure = 0.8 // of the 95% interval's reach: a cell that is as good falls so far behind about once in twenty times
	standings, score := r.standings(level), r.score()
	for place, e := range standings[:min(len(standings), r.rungs[level].places)] {
		if e.wanted > level+1 || e.beaten && place > 0 {
			continue
		}
		leader, own := standings[0].answers[level], e.answers[level]
		lead := standings[0].cells[level].rank() - e.cells[level].rank()
		e.beaten = lead > 0 && lead > sure*r.rungs[level].blocks.Reach(func(rows []int) float64 {
			return leader.Select(rows).Score(score) - own.Select(rows).Score(score)
		})
		if !e.beaten {
			e.wanted++
		}
	}
}

func (r *race) runRound(ctx context.Context, round []heat) error {
	whole := r.rungs[len(r.rungs)-1]
	left, fits := make([]int, len(r.Kernels)), 0 // each kernel's heats
	for _, h := range round {
		left[h.kernel]++
		fits += len(h.entries)
	}
	expected := r.done + fits + r.fitsAhead()
	stage := sched.Stage(ctx, ratio(r.done, expected), ratio(r.done+fits, expected))
	r.done += fits
	return sched.InParts(stage, len(round), func(own context.Context, i int) error {
		h := round[i]
		var path []float64
		for _, e := range h.entries {
			path = append(path, r.Values[e.at])
		}
		fits, err := whole.fit(own, h.fold, r.Kernels[h.kernel], r.Options, path, r.kept, &r.spare)
		if err != nil {
			return err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		for at, e := range h.entries {
			if e.fits == nil {
				e.fits = make([]foldFit, whole.split.Folds)
			}
			e.fits[h.fold] = fits[at]
		}
		left[h.kernel]--
		if left[h.kernel] == 0 {
			r.rate(h.kernel)
			r.show(r.cells())
		}
		return nil
	})
}

// fitsAhead guesses how many fits are still to be planned.
func (r *race) fitsAhead() (fits int) {
	const usualExplorers = 12
	if !r.Quick {
		return 0
	}
	fits = max(usualExplorers-r.done/2, 2) * r.folds(1)
	for level, below := range r.rungs[:len(r.rungs)-1] {
		if len(r.standings(level+1)) == 0 {
			fits += (below.places + 1) / 2 * (r.folds(level+2) - r.folds(level+1))
		}
	}
	return fits
}

// rate scores those cells of a kernel that have reached a new rung.
func (r *race) rate(kernel int) {
	for at := range r.entries[kernel] {
		e := &r.entries[kernel][at]
		if len(e.cells) == e.wanted {
			continue
		}
		v, fault := r.rungs[len(e.cells)].validation(e.fits)
		cell := Cell{Kernel: r.Kernels[kernel], C: r.Values[at], Err: fault, ScoreName: r.score(), Folds: r.folds(e.wanted)}
		e.cells = append(e.cells, cell.with(v))
		if len(e.cells) < len(r.rungs) {
			e.answers = append(e.answers, v)
		} else {
			e.fits = nil
		}
	}
}

// cells returns the state of the race. Those behind the highest rung so far count as dropped.
// So do all but the leader where the fits are rough, since only the leader will be fitted exactly.
func (r *race) cells() [][]Cell {
	var leaders []*entry
	for level := len(r.rungs) - 1; level >= 0 && len(leaders) == 0; level-- {
		leaders = r.standings(level)
	}
	if r.isRough() {
		leaders = leaders[:min(len(leaders), 1)]
	}
	cells := r.untried()
	for kernel, row := range r.entries {
		for at := range row {
			if e := &row[at]; len(e.cells) > 0 {
				cell := e.cells[len(e.cells)-1]
				cell.Dropped = cell.Err == nil && !slices.Contains(leaders, e)
				cells[kernel][at] = cell
			}
		}
	}
	return cells
}
