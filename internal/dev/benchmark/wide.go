package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"kernellab/datasets"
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

// images loads the first of Fashion-MNIST's test images. The classes are the labels in runs of one size.
func (b *bench) images(n, classes int) func() (problem, error) {
	return func() (problem, error) {
		const dim, labelCount = 28 * 28, 10
		pixels, pixelErr := b.readIDX("t10k-images-idx3-ubyte.gz", 16, n*dim)
		labels, labelErr := b.readIDX("t10k-labels-idx1-ubyte.gz", 8, n)
		x, set := datasets.Points{Dim: dim}, datasets.Set{Classes: numbered(classes)}
		for _, v := range pixels {
			x.Values = append(x.Values, float64(v)/255)
		}
		for _, label := range labels {
			set.Y = append(set.Y, int(label)*classes/labelCount)
		}
		return problem{Set: set.WithData(x), gamma: 0.01}, errors.Join(pixelErr, labelErr)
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
