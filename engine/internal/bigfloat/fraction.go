package bigfloat

import "math/bits"

// Precision is the number of bits in a Float.
const Precision = 64 * words

const words = 5

// fraction is a number from 0 to below 1 in fixed point, with the highest word first.
type fraction [words]uint64

// accumulate adds a·b to a number of three words.
func accumulate(a, b, high, middle, low uint64) (uint64, uint64, uint64) {
	hi, lo := bits.Mul64(a, b)
	low, carry := bits.Add64(low, lo, 0)
	middle, carry = bits.Add64(middle, hi, carry)
	high, _ = bits.Add64(high, 0, carry)
	return high, middle, low
}

// mul sets f to a·b, too small by at most five units of the last place. f may be a or b.
func (f *fraction) mul(a, b *fraction) {
	h, m, l := accumulate(a[0], b[4], 0, 0, 0)
	h, m, l = accumulate(a[1], b[3], h, m, l)
	h, m, l = accumulate(a[2], b[2], h, m, l)
	h, m, l = accumulate(a[3], b[1], h, m, l)
	h, m, _ = accumulate(a[4], b[0], h, m, l)

	h, m, l = accumulate(a[0], b[3], 0, h, m)
	h, m, l = accumulate(a[1], b[2], h, m, l)
	h, m, l = accumulate(a[2], b[1], h, m, l)
	h, m, f[4] = accumulate(a[3], b[0], h, m, l)

	h, m, l = accumulate(a[0], b[2], 0, h, m)
	h, m, l = accumulate(a[1], b[1], h, m, l)
	h, m, f[3] = accumulate(a[2], b[0], h, m, l)

	h, m, l = accumulate(a[0], b[1], 0, h, m)
	h, m, f[2] = accumulate(a[1], b[0], h, m, l)

	_, f[0], f[1] = accumulate(a[0], b[0], 0, h, m)
}

func (f *fraction) add(a, b *fraction) (carry uint64) { return f.addWords(a, b, 0) }

// sub adds the two's complement of b, which carries exactly where a − b does not borrow.
func (f *fraction) sub(a, b *fraction) (borrow uint64) { return 1 - f.addWords(a, b, ^uint64(0)) }

// addWords sets f to a + b for a mask of zeros, and to a + ^b + 1 for a mask of ones.
func (f *fraction) addWords(a, b *fraction, mask uint64) (carry uint64) {
	// The masks come first, so that nothing clears the processor's carry flag within the chain.
	b0, b1, b2, b3, b4 := b[0]^mask, b[1]^mask, b[2]^mask, b[3]^mask, b[4]^mask
	f[4], carry = bits.Add64(a[4], b4, mask&1)
	f[3], carry = bits.Add64(a[3], b3, carry)
	f[2], carry = bits.Add64(a[2], b2, carry)
	f[1], carry = bits.Add64(a[1], b1, carry)
	f[0], carry = bits.Add64(a[0], b0, carry)
	return carry
}

// shiftRight divides f by 2ⁿ.
func (f *fraction) shiftRight(n uint) {
	a, b, c, d, e := f[0], f[1], f[2], f[3], f[4]
	for n = min(n, Precision); n >= 64; n -= 64 {
		a, b, c, d, e = 0, a, b, c, d
	}
	f[0] = a >> n
	f[1] = b>>n | a<<(64-n)
	f[2] = c>>n | b<<(64-n)
	f[3] = d>>n | c<<(64-n)
	f[4] = e>>n | d<<(64-n)
}

// shiftLeft multiplies f by 2ⁿ, and drops the whole part.
func (f *fraction) shiftLeft(n uint) {
	a, b, c, d, e := f[0], f[1], f[2], f[3], f[4]
	for n = min(n, Precision); n >= 64; n -= 64 {
		a, b, c, d, e = b, c, d, e, 0
	}
	f[0] = a<<n | b>>(64-n)
	f[1] = b<<n | c>>(64-n)
	f[2] = c<<n | d>>(64-n)
	f[3] = d<<n | e>>(64-n)
	f[4] = e << n
}

func (f *fraction) leadingZeros() int {
	for i, word := range f {
		if word != 0 {
			return 64*i + bits.LeadingZeros64(word)
		}
	}
	return Precision
}
