package analysis

import (
	"hash/crc32"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/models"
)

// mostMarks is how many hashes of its training rows a model keeps. The smallest ones are a fair sample,
// and any file's rows can be sampled by the same rule (a bottom-k sketch).
const mostMarks = 256

// marks hashes each row. Saved models hold the result, so the rule must never change.
func marks(x datasets.Data) []uint32 {
	all := make([]uint32, x.Len())
	for i := range all {
		sum := uint64(0)
		add := func(place int, v float64) {
			const lastDigits = 0x7f // another program may have rounded these
			if v != 0 {
				sum += mixed(uint64(place)<<32 | uint64((math.Float32bits(float32(v))+lastDigits/2)&^lastDigits))
			}
		}
		var values []float64
		switch x := x.(type) {
		case datasets.Points:
			values = x.Row(i)
		case datasets.Matrix:
			values = x.Rows[i]
		case datasets.Texts:
			sum = uint64(crc32.ChecksumIEEE([]byte(x[i])))
		case datasets.Sparse:
			indices, values := x.Row(i)
			for k, j := range indices {
				add(int(j), values[k])
			}
		}
		for j, v := range values {
			add(j, v)
		}
		all[i] = uint32(mixed(sum) >> 32)
	}
	return all
}

// mixed spreads every bit of v over all the others, as the last step of SplitMix64 does.
func mixed(v uint64) uint64 {
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}

func smallestMarks(x datasets.Data) []uint32 {
	all := marks(x)
	slices.Sort(all)
	return slices.Clone(all[:min(len(all), mostMarks)])
}

// HasSeen reports whether more of some unscaled rows are among m's training rows than chance explains.
// It goes by their content, so a file may have been renamed, sorted, cut or saved in another format.
func HasSeen(m *models.Model, x datasets.Data) bool {
	x, err := m.Scaler().TransformData(x, datasets.Limits{})
	if err != nil {
		return false // they have features that the training rows lacked
	}
	if matrix, ok := x.(datasets.Matrix); ok && matrix.Len() == matrix.Width() {
		if _, err := datasets.NewMatrix(datasets.Points{Dim: matrix.Width(), Values: slices.Concat(matrix.Rows...)}); err == nil {
			return true // only the training objects give a symmetric matrix
		}
	}
	own, t := marks(x), m.Training()
	if len(t.Marks) == 0 { // the support vectors are all that such a model knows of its rows
		support := m.Fitted().Support
		return support.Kind() != datasets.KindMatrix && shareAmong(marks(support), own) > 0.5
	}
	if t.Rows > len(t.Marks) {
		limit := slices.Max(t.Marks)
		own = slices.DeleteFunc(own, func(mark uint32) bool { return mark > limit })
	}
	return overlaps(own, t.Marks) || x.Len() == t.Rows && shareAmong(own, t.Marks) == 1
}

// overlaps reports whether more marks are among the training rows' than chance explains.
func overlaps(own, trained []uint32) bool {
	// With few possible rows, new ones repeat old ones too: as often as a training row repeats another.
	counts, repeated := map[uint32]int{}, 0
	for _, mark := range trained {
		counts[mark]++
	}
	for _, mark := range trained {
		repeated += min(counts[mark]-1, 1)
	}
	const harmless = 0.05 // a share of known rows that hardly moves a score
	share, chance := shareAmong(own, trained), float64(repeated)/float64(len(trained))
	luck := 3 * math.Sqrt(chance*(1-chance)*(1/float64(len(own))+1/float64(len(trained))))
	return share > chance+luck+harmless
}

// shareAmong is the share of some marks that are among others. It is NaN for none.
func shareAmong(some, others []uint32) float64 {
	others, found := slices.Sorted(slices.Values(others)), 0
	for _, mark := range some {
		if _, has := slices.BinarySearch(others, mark); has {
			found++
		}
	}
	return float64(found) / float64(len(some))
}
