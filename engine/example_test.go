package engine_test

import (
	"context"
	"fmt"
	"log"

	"kernellab/datasets"
	"kernellab/engine"
)

func ExampleFit() {
	train, heldOut, err := datasets.Generate("rings", datasets.Recipe{N: 120, HeldOut: 300, Noise: 0.2, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	k, err := engine.ParseKernel("poly(degree=2)")
	if err != nil {
		log.Fatal(err)
	}
	fit, err := engine.Fit(context.Background(), k, train, engine.Options{C: 10})
	if err != nil {
		log.Fatal(err)
	}
	p, err := fit.Model.PredictData(context.Background(), heldOut.Points())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("converged %v, held out %.0f%%\n", fit.Converged, 100*p.Accuracy(heldOut.Y))
	// Output: converged true, held out 100%
}

func ExampleSpectrumOf() {
	points, _, err := datasets.Generate("normal", datasets.Recipe{N: 200, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, spec := range []string{"poly(degree=3)", "(dot - 1)^2"} {
		k, err := engine.ParseKernel(spec)
		if err != nil {
			log.Fatal(err)
		}
		s, err := engine.SpectrumOf(context.Background(), k, points.Points(), 0)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: rank %d, %d negative, %s\n", k, s.Rank, s.Negative, s.Verdict)
	}
	// Output:
	// poly(degree=3): rank 10, 0 negative, proved
	// (dot - 1)^2: rank 6, 2 negative, refuted
}
