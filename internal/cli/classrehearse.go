package cli

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"kernellab/internal/server"
	"kernellab/internal/server/rehearsal"
)

const (
	rehearsedLesson = "tune"
	longestRound    = 10 * time.Minute

	targetRatio     = 10
	targetMegabytes = 6
	// An idle server's use must round to 0% of a processor.
	targetIdleCPU = 0.005
)

func (s *session) rehearseCommand() *cobra.Command {
	var students int
	var round time.Duration
	cmd := &cobra.Command{
		Use:   "rehearse",
		Short: "Measure how this machine would serve a class",
		Long: `Start a throwaway server on loopback and drive real SSH clients through it: half on
the same lesson, half on experiments of their own, each pressing a key every two
seconds. A second round adds five students who run the heaviest job allowed.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return s.rehearse(cmd, students, round) },
	}
	cmd.Flags().IntVar(&students, "students", 200, "size of the class")
	cmd.Flags().DurationVar(&round, "duration", 20*time.Second, "length of each of the two rounds")
	addJSONFlag(cmd)
	// Every class command takes it, but a rehearsal must never touch a real class.
	addStateFlag(cmd)
	cmd.Flags().Lookup("state").Usage = "ignored: a rehearsal has a throwaway `DIR` of its own"
	return cmd
}

func (s *session) rehearse(cmd *cobra.Command, students int, round time.Duration) error {
	if most := server.DefaultLimits().Connections - rehearsal.HeavyUsers; students < 1 || students > most {
		return usagef("--students must be from 1 to %d, not %d", most, students)
	}
	if round < rehearsal.KeyEvery || round > longestRound {
		return usagef("--duration must be from %v to %v, not %v", rehearsal.KeyEvery, longestRound, round)
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	result, err := rehearsal.Run(cmd.Context(), rehearsal.Options{
		Program: program, Students: students, Keys: int(round / rehearsal.KeyEvery), Lesson: rehearsedLesson,
		Progress: func(doing string) { s.say("rehearsing " + doing) },
	})
	if err != nil {
		return err
	}
	return s.print(cmd, newRehearsalReport(students, result))
}

type rehearsalReport struct {
	Students   int         `json:"students"`
	Processors int         `json:"processors"`
	Lone       waitsReport `json:"lone"`
	Class      waitsReport `json:"class"`
	Loaded     waitsReport `json:"class_with_heavy_jobs"`
	Dropped    int         `json:"dropped"`
	StudentMB  number      `json:"mb_per_student"`
	CacheMB    number      `json:"cache_mb"`
	ServerMB   number      `json:"server_mb"`
	IdleCPU    number      `json:"idle_cpu"`
	warned
}

type waitsReport struct {
	Keys   int    `json:"keys"`
	Median number `json:"median_ms"`
	P95    number `json:"p95_ms"`
	Ratio  number `json:"p95_over_lone_median"`
}

func newRehearsalReport(students int, r rehearsal.Result) *rehearsalReport {
	waits := func(w rehearsal.Waits) waitsReport {
		if w.Keys == 0 {
			return waitsReport{0, absent(), absent(), absent()}
		}
		return waitsReport{w.Keys, number(w.Median.Seconds() * 1000), number(w.P95.Seconds() * 1000), number(w.P95) / number(r.Lone.Median)}
	}
	report := &rehearsalReport{
		Students: students, Processors: runtime.GOMAXPROCS(0), Dropped: len(r.Dropped),
		Lone: waits(r.Lone), Class: waits(r.Class), Loaded: waits(r.Loaded),
		StudentMB: number(r.StudentBytes) / 1e6, CacheMB: number(r.CacheBytes) / 1e6, ServerMB: number(r.LoadedBytes) / 1e6,
		IdleCPU: number(r.IdleCPU),
	}
	if len(r.Dropped) > 0 {
		report.Warnings = append(report.Warnings, "the first student dropped: "+r.Dropped[0].Error())
	}
	return report
}

func (r *rehearsalReport) text() *page {
	verdict := func(target string, met bool) string {
		if met {
			return "target " + target + ": met"
		}
		return "target " + target + ": MISSED"
	}
	row := func(name string, w waitsReport) []string {
		return []string{name, fmt.Sprint(w.Keys), fmt.Sprintf("%.1f ms", w.Median), fmt.Sprintf("%.1f ms", w.P95), fmt.Sprintf("%.1fx", w.Ratio)}
	}
	p := new(page)
	p.line(plural(r.Students, "student") + " on " + plural(r.Processors, "processor") + ", which their clients share")
	p.heading("From a key to its picture")
	p.table(1, [][]string{
		{"", "keys", "median", "95th", "95th / lone median"},
		row("a lone student", r.Lone), row("the class", r.Class), row("beside 5 heavy jobs", r.Loaded),
	})
	p.line("")
	p.field("95th percentile", "%.1fx at worst (%s)", max(r.Class.Ratio, r.Loaded.Ratio),
		verdict(fmt.Sprintf("%dx", targetRatio), max(r.Class.Ratio, r.Loaded.Ratio) <= targetRatio))
	p.field("dropped", "%d (%s)", r.Dropped, verdict("0", r.Dropped == 0))
	p.field("memory", "%.1f MB a student beyond the cache (%s)", r.StudentMB, verdict(fmt.Sprint(targetMegabytes, " MB"), r.StudentMB <= targetMegabytes))
	p.field("", "%.0f MB in the cache; %.0f MB in all beside the heavy jobs", r.CacheMB, r.ServerMB)
	p.field("idle", "%.1f%% of a processor (%s)", 100*r.IdleCPU, verdict("0%", r.IdleCPU < targetIdleCPU))
	return p
}
