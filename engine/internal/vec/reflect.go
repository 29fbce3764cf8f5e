package vec

// ReflectRow does one row's share of two Householder steps in a single pass over memory.
// It finishes the last step, a −= vi·w + wi·v, and starts the next one's product with
// a symmetric matrix: p += ui·a, returning a·u.
func ReflectRow(a, v, w, u, p []float64, vi, wi, ui float64) float64 {
	n := len(a)
	return reflectRow(a, v[:n], w[:n], u[:n], p[:n], vi, wi, ui)
}

func reflectRowGo(a, v, w, u, p []float64, vi, wi, ui float64) (dot float64) {
	v, w, u, p = v[:len(a)], w[:len(a)], u[:len(a)], p[:len(a)]
	for j, x := range a {
		x -= vi*w[j] + wi*v[j]
		a[j] = x
		p[j] += ui * x
		dot += x * u[j]
	}
	return dot
}

// SymmetricRow does one row's share of a product with a symmetric matrix in a single pass: p += ui·a, returning a·u.
func SymmetricRow(a, u, p []float64, ui float64) float64 {
	return symmetricRow(a, u[:len(a)], p[:len(a)], ui)
}

func symmetricRowGo(a, u, p []float64, ui float64) (dot float64) {
	u, p = u[:len(a)], p[:len(a)]
	for j, x := range a {
		p[j] += ui * x
		dot += x * u[j]
	}
	return dot
}
