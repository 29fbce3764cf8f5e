package cli

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"kernellab/advice"
	"kernellab/internal/base/format"
	"kernellab/internal/base/memory"
	"kernellab/internal/report"
	"kernellab/internal/server"
	"kernellab/internal/server/rehearsal"
)

const (
	rehearsedLesson = "tune.overfit"
	longestRound    = 10 * time.Minute

	mostStudents = 1000

	// The 95th percentile must be within targetMillis, or targetRatio times a lone student's median.
	targetMillis, targetRatio = 100, 15
	targetMegabytes           = 1800
	// An idle server's use must round to 0% of a processor.
	targetIdleCPU = 0.005
)

type rehearseOptions struct {
	students     int
	round        time.Duration
	only, memory string
}

func (s *session) rehearseCommand() *cobra.Command {
	var o rehearseOptions
	cmd := &cobra.Command{
		Use:   "rehearse",
		Short: "Measure how this machine would serve a class",
		Long: `Start a throwaway server on loopback and drive real SSH clients through it: half on
the same lesson, half on experiments of their own, each pressing a key every two
seconds. A second round adds five students who run the heaviest job allowed. In a
last round everyone opens a wide table of their own, and then searches a grid on it.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return s.rehearse(cmd, o) },
	}
	cmd.Flags().IntVar(&o.students, "students", 200, "size of the class")
	cmd.Flags().DurationVar(&o.round, "duration", 20*time.Second, "length of each round")
	cmd.Flags().StringVar(&o.only, "only", "", "run only the `ROUNDS` of keys, or only that of memory")
	cmd.Flags().StringVar(&o.memory, "memory", "", "the `SIZE` of the server's memory (default that of serve, up to 1500MiB)")
	addJSONFlag(cmd)
	// Every class command takes it, but a rehearsal must never touch a real class.
	addStateFlag(cmd)
	cmd.Flags().Lookup("state").Usage = "ignored: a rehearsal has a throwaway `DIR` of its own"
	return cmd
}

func (s *session) rehearse(cmd *cobra.Command, o rehearseOptions) error {
	switch {
	case o.students < 1 || o.students > mostStudents:
		return usagef("--students must be from 1 to %d, not %d", mostStudents, o.students)
	case o.round < rehearsal.KeyEvery || o.round > longestRound:
		return usagef("--duration must be from %v to %v, not %v", rehearsal.KeyEvery, longestRound, o.round)
	case o.only != "" && o.only != "keys" && o.only != "memory":
		return usagef("--only takes keys or memory, not %q", o.only)
	}
	limit, err := memoryLimit(o.memory)
	if err != nil {
		return err
	}
	if o.memory == "" {
		limit = min(limit, server.DefaultLimits().Memory)
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	plan := rehearsal.Options{
		Program: program, Students: o.students, Keys: int(o.round / rehearsal.KeyEvery), Lesson: rehearsedLesson,
		Memory: memory.WithinAddressLimit(limit), KeyRounds: o.only != "memory", WideRound: o.only != "keys",
		Progress: func(doing string) { s.say("rehearsing " + doing) },
	}
	result, err := rehearsal.Run(cmd.Context(), plan)
	if err != nil {
		return err
	}
	return s.print(cmd, newRehearsalReport(plan, result).report())
}

type rehearsalReport struct {
	Students   int           `json:"students"`
	Processors int           `json:"processors"`
	Lone       waitsReport   `json:"lone"`
	Class      waitsReport   `json:"class"`
	Loaded     waitsReport   `json:"class_with_heavy_jobs"`
	Dropped    int           `json:"dropped"`
	StudentMB  report.Number `json:"mb_per_student"`
	CacheMB    report.Number `json:"cache_mb"`
	ServerMB   report.Number `json:"server_mb"`
	IdleCPU    report.Number `json:"idle_cpu"`
	PeakMB     report.Number `json:"peak_mb"`
	MemoryMB   report.Number `json:"memory_mb"`
	Wide       *wideReport   `json:"wide_tables"`

	keyRounds    bool
	firstDropped error
}

type wideReport struct {
	Pictures int           `json:"pictures"`
	Searches int           `json:"searches"`
	Waiting  int           `json:"waiting"`
	Refused  int           `json:"refused"`
	PeakMB   report.Number `json:"peak_mb"`
}

type waitsReport struct {
	Keys   int           `json:"keys"`
	Median report.Number `json:"median_ms"`
	P95    report.Number `json:"p95_ms"`
	Ratio  report.Number `json:"p95_over_lone_median"`
}

func newRehearsalReport(plan rehearsal.Options, r rehearsal.Result) *rehearsalReport {
	waits := func(w rehearsal.Waits) waitsReport {
		if w.Keys == 0 {
			return waitsReport{0, report.Number(math.NaN()), report.Number(math.NaN()), report.Number(math.NaN())}
		}
		millis := func(d time.Duration) report.Number { return report.Number(d.Seconds() * 1000) }
		return waitsReport{w.Keys, millis(w.Median), millis(w.P95), millis(w.P95) / millis(r.Lone.Median)}
	}
	out := &rehearsalReport{
		Students: plan.Students, Processors: runtime.GOMAXPROCS(0), Dropped: len(r.Dropped),
		Lone: waits(r.Lone), Class: waits(r.Class), Loaded: waits(r.Loaded),
		StudentMB: report.Number(r.StudentBytes) / 1e6, CacheMB: report.Number(r.CacheBytes) / 1e6, ServerMB: report.Number(r.LoadedBytes) / 1e6,
		IdleCPU: report.Number(r.IdleCPU), PeakMB: report.Number(r.PeakBytes) / 1e6,
		MemoryMB: report.Number(plan.Memory) / 1e6, keyRounds: plan.KeyRounds,
	}
	if w := r.Wide; plan.WideRound {
		out.Wide = &wideReport{w.Pictures, w.Searches, w.MostWaiting, w.Refused, report.Number(w.PeakBytes) / 1e6}
	}
	if len(r.Dropped) > 0 {
		out.firstDropped = r.Dropped[0]
	}
	return out
}

func verdict(target string, met bool) string {
	if met {
		return "target " + target + ": met"
	}
	return "target " + target + ": MISSED"
}

func (r *rehearsalReport) report() *report.Report {
	p := new(report.Report)
	report.Set(p, "", r)
	if r.firstDropped != nil {
		p.Warn(advice.Newf("the first student dropped: %w", r.firstDropped))
	}
	p.Print(format.Counted(r.Students, "student") + " on " + format.Counted(r.Processors, "processor") + ", which their clients share")
	p.Say("dropped", "%d (%s)", r.Dropped, verdict("0", r.Dropped == 0))
	if r.keyRounds {
		r.describeKeys(p)
	}
	if w := r.Wide; w != nil {
		p.Gap()
		p.Print(fmt.Sprintf("Everyone on a table of %d rows and %d features", rehearsal.WideRows, rehearsal.WideFeatures))
		p.Say("refused", "%d for memory (%s)", w.Refused, verdict("0", w.Refused == 0))
		p.Say("memory", "%s", r.peak(w.PeakMB))
		p.Say("done in time", "%d labs and %d searches; up to %d jobs waited their turn", w.Pictures, w.Searches, w.Waiting)
	}
	return p
}

func (r *rehearsalReport) peak(megabytes report.Number) string {
	met := verdict(fmt.Sprint(targetMegabytes, " MB"), megabytes <= targetMegabytes)
	return fmt.Sprintf("%.0f MB at most, of %.0f MB given (%s)", megabytes, r.MemoryMB, met)
}

func (r *rehearsalReport) describeKeys(p *report.Report) {
	row := func(name string, w waitsReport) []string {
		return []string{name, fmt.Sprint(w.Keys), fmt.Sprintf("%.1f ms", w.Median), fmt.Sprintf("%.1f ms", w.P95), fmt.Sprintf("%.1fx", w.Ratio)}
	}
	p.Table("From a key to its picture", report.Table{Left: 1, Rows: [][]string{
		{"", "keys", "median", "95th", "95th / lone median"},
		row("a lone student", r.Lone), row("the class", r.Class), row("beside 5 heavy jobs", r.Loaded),
	}})
	p.Gap()
	worst, target := max(r.Class.P95, r.Loaded.P95), max(targetMillis, targetRatio*r.Lone.Median)
	p.Say("95th percentile", "%.0f ms at worst (%s)", worst, verdict(fmt.Sprintf("%.0f ms", target), worst <= target))
	p.Say("memory", "%s", r.peak(r.PeakMB))
	p.Say("", "%.1f MB a student, and %.0f MB in the cache", r.StudentMB, r.CacheMB)
	p.Say("idle", "%.1f%% of a processor (%s)", 100*r.IdleCPU, verdict("0%", r.IdleCPU < targetIdleCPU))
}
