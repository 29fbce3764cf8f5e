package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

//go:embed peers.py
var script string

// task is work for a peer. JSON carries each float64 exactly, so the peer has the very same points.
type task struct {
	Work      string             `json:"work"` // a function of peers.py
	X         []float64          `json:"x"`
	Sparse    *sparseRows        `json:"sparse"` // in place of X
	Dim       int                `json:"dim"`
	Y         []int              `json:"y"`
	Target    []float64          `json:"target"`
	Kernel    string             `json:"kernel"`
	Params    map[string]float64 `json:"params"`
	Values    []float64          `json:"cs"`
	Gammas    []float64          `json:"gammas"`
	Tolerance float64            `json:"tolerance"`
	CacheMB   int                `json:"cache_mb"`
	Files     []string           `json:"files"` // of a whole job, in place of the points
	Grid      [2]int             `json:"grid"`
	Kernels   []peerKernel       `json:"kernels"`
	Sizes     []int              `json:"sizes"`
}

type peerKernel struct {
	Name   string             `json:"name"`
	Params map[string]float64 `json:"params"`
}

// python is the one process that drives every peer. It starts when first needed.
type python struct {
	prefix   string
	stderr   io.Writer
	versions string

	process *exec.Cmd
	tasks   io.WriteCloser
	replies *json.Decoder
}

func (p *python) start(ctx context.Context) error {
	if p.prefix == "" {
		return errors.New("--peers must name a conda-forge environment: see go doc ./internal/dev/benchmark")
	}
	program := filepath.Join(p.prefix, "bin", "python")
	if runtime.GOOS == "windows" {
		program = filepath.Join(p.prefix, "python.exe")
	}
	process := exec.CommandContext(ctx, program, "-I", "-c", script)
	process.Stderr = p.stderr
	// These would hold OpenBLAS to routines for another processor.
	process.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	tasks, inErr := process.StdinPipe()
	replies, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	p.process, p.tasks, p.replies = process, tasks, json.NewDecoder(replies)
	if err := p.replies.Decode(&p.versions); err != nil {
		return errors.Join(fmt.Errorf("the peers did not start: %w", err), p.close())
	}
	return nil
}

func (p *python) do(ctx context.Context, t task) ([]timing, error) {
	if p.process == nil {
		if err := p.start(ctx); err != nil {
			return nil, err
		}
	}
	var timings []timing
	err := json.NewEncoder(p.tasks).Encode(t)
	if err == nil {
		err = p.replies.Decode(&timings)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the peer gave no answer: %w", err), p.close())
	}
	return timings, nil
}

func (p *python) runner(ctx context.Context, name string, t task) runner {
	return runner{name, func() ([]timing, error) { return p.do(ctx, t) }}
}

func (p *python) close() error {
	process := p.process
	if process == nil {
		return nil
	}
	p.process = nil
	return errors.Join(p.tasks.Close(), process.Wait())
}
