// Package vec holds the inner loops of the engine. Each has a plain Go version and a twin for
// AVX2/FMA, and some one for AVX-512, chosen at run time; the purego build tag selects plain Go.
//
// Points are stored in tiles: Lanes points, a coordinate after another, so that a
// loop over coordinates handles Lanes points at once whatever the dimension.
package vec

//go:generate go run ./asmgen -out avx_amd64.s -stubs avx_amd64.go -pkg vec
