package bigfloat

// DigitBits is the width of a digit. Digits lie within ±2²⁰, so float64 adds 8,192 of their products exactly.
const DigitBits = 21

// MaxDigits is the most digits that Digits writes.
const MaxDigits = Precision / DigitBits

// Digits writes x, which must be within ±2¹⁹, as Σ out[i]·2^(−21·i).
func (x Float) Digits(out []float64) {
	const base = 1 << DigitBits
	f := x.Ldexp(-DigitBits).fixed()
	var digits [MaxDigits]int64
	for i := range out {
		word, offset := i*DigitBits/64, uint(i*DigitBits%64)
		window := f[word] << offset
		if word+1 < words {
			window |= f[word+1] >> (64 - offset)
		}
		digits[i] = int64(window >> (64 - DigitBits))
	}
	sign := int64(1)
	if x.negative {
		sign = -1
	}
	var carry int64
	for i := len(out) - 1; i >= 0; i-- {
		digit := digits[i] + carry
		carry = (digit + base/2) >> DigitBits
		out[i] = float64(sign * (digit - carry*base))
	}
}

// FromDigits returns Σ digits[i]·2^(−21·i), for at most MaxDigits whole numbers within ±2⁵³.
func FromDigits(digits []float64) Float {
	// The carries leave a whole part of either sign, and a fraction that is not negative.
	var rest fraction
	var carry int64
	for i := len(digits) - 1; i > 0; i-- {
		carry += int64(digits[i])
		window := uint64(carry) << (64 - DigitBits)
		word, offset := (i-1)*DigitBits/64, uint((i-1)*DigitBits%64)
		rest[word] |= window >> offset
		if word+1 < words {
			rest[word+1] |= window << (64 - offset)
		}
		carry >>= DigitBits
	}
	whole := carry + int64(digits[0])
	return From(float64(whole)).Add(fromFixed(rest))
}
