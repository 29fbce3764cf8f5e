package smo

import (
	"syscall"
	"unsafe"
)

// preferLargePages is only advice, so its failure does not matter.
func preferLargePages(values []float64) {
	_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 8*len(values)), syscall.MADV_HUGEPAGE)
}
