//go:build !linux && !darwin

package memory

import "math"

func addressLimit() uint64 { return math.MaxUint64 }
