// Package expconst holds the constants that the plain exponential and the assembly generator share.
//
// With n = round(x/ln 2) and r = x − n·ln 2, exp(x) = 2ⁿ·(1 + r + C2·r² + … + C11·r¹¹).
package expconst

import "math"

const (
	// Shifter rounds a float that it is added to, and leaves the integer in the low bits.
	Shifter = 3 << 51
	// MinExponent is the lowest n for which 2ⁿ times the polynomial is a normal number.
	MinExponent = -1021
	// Ln2High is ln 2 cut to 32 bits, so that its product with n is exact.
	Ln2High = 0xB17217F7p-32
	// Ln2Low is the rest.
	Ln2Low = math.Ln2 - Ln2High
)

// The polynomial interpolates at Chebyshev nodes; its relative error for |r| ≤ ln 2/2 is 1.6e-17.
const (
	C2  = 0.5000000000000001
	C3  = 0.16666666666666669
	C4  = 0.04166666666662416
	C5  = 0.008333333333330063
	C6  = 0.0013888888917199863
	C7  = 0.00019841269863042963
	C8  = 2.4801521317484083e-05
	C9  = 2.7557268476553695e-06
	C10 = 2.7620078203806394e-07
	C11 = 2.5100377619606372e-08
)

// In single precision, with n = round(x) and r = x − n, 2ˣ = 2ⁿ·(1 + S1·r + … + S5·r⁵) to a relative error of 1e-7.
const (
	SingleShifter = 3 << 22
	// SingleLowest stands for every lower x. It keeps clear of subnormal numbers, which are slow.
	SingleLowest = -60

	S1 = 0.693146978
	S2 = 0.240222421
	S3 = 0.0555073375
	S4 = 0.00967151287
	S5 = 0.00132647239
)
