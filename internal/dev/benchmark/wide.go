package main

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

// readIDX returns the values of one of Fashion-MNIST's files, which follow a header of fixed length.
func (b *bench) readIDX(name string, header, count int) ([]byte, error) {
	f, err := os.Open(filepath.Join(b.fashion, name))
	if err != nil {
		return nil, fmt.Errorf("--fashion must name the folder of Fashion-MNIST: %w", err)
	}
	defer func() { _ = f.Close() }() // nothing was written
	unpacked, err := gzip.NewReader(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	content := make([]byte, header+count)
	if _, err := io.ReadFull(unpacked, content); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content[header:], nil
}

// images loads Fashion-MNIST's test images, with the remainder of each label as its class.
func (b *bench) images(classes int) func() (problem, error) {
	return func() (problem, error) {
		const n, dim = 10_000, 28 * 28
		pixels, pixelErr := b.readIDX("t10k-images-idx3-ubyte.gz", 16, n*dim)
		labels, labelErr := b.readIDX("t10k-labels-idx1-ubyte.gz", 8, n)
		set := datasets.Set{X: datasets.Points{Dim: dim}, Classes: numbered(classes)}
		for _, v := range pixels {
			set.X = datasets.Points{Dim: dim, Values: append(set.Points().Values, float64(v)/255)}
		}
		for _, label := range labels {
			set.Y = append(set.Y, int(label)%classes)
		}
		return problem{Set: set, gamma: 0.01}, errors.Join(pixelErr, labelErr)
	}
}

func numbered(count int) (classes []string) {
	for class := range count {
		classes = append(classes, strconv.Itoa(class))
	}
	return classes
}

// adult is narrow enough to be read as dense points.
func (b *bench) adult(kernel string) func() (problem, error) {
	return func() (problem, error) {
		set, err := b.read("adult.svm.gz")
		return problem{Set: set, kernel: kernel, gamma: 0.05, cost: 1}, err
	}
}

// overlapping moves each class of normal points by shift along a coordinate of its own.
func overlapping(n, dim, classes int, shift float64) (datasets.Set, error) {
	drawn, err := normal(n, dim)
	set := datasets.Set{X: drawn.Points(), Classes: numbered(classes)}
	for i := range drawn.Len() {
		set.Y = append(set.Y, i%classes)
		set.Points().Row(i)[i%classes] += shift
	}
	return set, err
}

func wideLinear() (problem, error) {
	set, err := overlapping(3000, 256, 10, 3)
	return problem{Set: set, kernel: "linear", gamma: 1, cost: 1}, err
}

// productShare sets the arithmetic of a prediction on wide points against that of NumPy's matrix product.
func (b *bench) productShare(ctx context.Context) ([]row, error) {
	p, err := b.images(10)()
	if err != nil {
		return nil, err
	}
	k, err := p.ourKernel()
	if err != nil {
		return nil, err
	}
	result, err := engine.Fit(ctx, k, p.Set, b.options())
	if err != nil {
		return nil, err
	}
	t := task{Work: "matrix_product", Dim: p.Points().Dim, X: p.Points().Row(0), Sizes: []int{len(result.Rows), p.Len()}}
	ours := func() ([]timing, error) {
		start := time.Now()
		_, err := result.Model.PredictData(ctx, p.Points())
		took := since(start)
		return []timing{{took, fmt.Sprintf("%.1f GFLOPS", 2*float64(len(result.Rows)*p.Len())*float64(p.Points().Dim)/took/1e9)}}, err
	}
	return b.race([]goal{{work: "Predict Fashion-MNIST, as a share of a bare matrix product of its size"}}, ours, b.python.runner(ctx, "NumPy", t))
}

// wideGrid has no peer, which would take many minutes.
func (b *bench) wideGrid(ctx context.Context) ([]row, error) {
	set, err := overlapping(2000, 499, 2, 1.5)
	if err != nil {
		return nil, err
	}
	g := engine.Grid{Values: floats.LogSpan(make([]float64, 10), 0.1, 3000), Options: b.options()}
	if g.Kernels, err = rbfs(floats.LogSpan(make([]float64, 10), 1e-5, 0.3)); err != nil {
		return nil, err
	}
	timings, err := b.medians(runner{"kernellab", func() ([]timing, error) {
		start := time.Now()
		cells, err := engine.Tune(ctx, set, g)
		if err != nil {
			return nil, err
		}
		kernel, c := engine.Best(cells)
		return []timing{{since(start), "best " + percent(cells[kernel][c].Accuracy)}}, nil
	}})
	if err != nil {
		return nil, err
	}
	return []row{{work: "Grid search on 2,000 × 499, 10 × 10, 5 folds", ours: seconds(timings[0][0].Seconds), answers: timings[0][0].Answer}}, nil
}
