package main

import (
	"fmt"
	"runtime"
	"strings"
)

// row is a line of the table.
type row struct {
	took                             float64 // ours, in seconds, where a peer is set against it later
	work, ours, peers, ratio, target string
	met                              bool
	answers                          string
}

func table(rows []row) string {
	text := "| Work | kernellab (s) | Peers (s) | Ratio | Target | Met | Answers |\n|---|--:|---|--:|---|---|---|\n"
	for _, r := range rows {
		met := "no"
		if r.target == "" {
			met = ""
		} else if r.met {
			met = "yes"
		}
		text += "| " + strings.Join([]string{r.work, r.ours, r.peers, r.ratio, r.target, met, r.answers}, " | ") + " |\n"
	}
	return text
}

func seconds(s float64) string { return fmt.Sprintf("%.3g", s) }

func (b *bench) conditions() string {
	text := fmt.Sprintf("\nMedians of %d, with tolerance %g and a cache of %d MB, on %d processors (%s/%s, %s).",
		b.runs, tolerance, b.cacheMB, runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version())
	if b.python.versions != "" {
		text += " Peers: " + b.python.versions + "."
	}
	return text + "\n"
}
