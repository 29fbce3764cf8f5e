//go:build !linux

package smo

func preferLargePages([]float64) {}
