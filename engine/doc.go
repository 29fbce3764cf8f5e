// Package engine is the mathematics of kernellab: kernels, the machines that learn from their
// Gram matrices, scores and tuning, spectra, components, two-sample tests and explicit feature maps.
//
// Everything is computed in float64. Each analysis is a blocking function that stops when
// its context is done and uses every processor; a [Pool] shares them among many users.
// Values that the package returns are never changed afterwards, so goroutines may share them.
package engine
