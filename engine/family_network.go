package engine

import (
	"kernellab/datasets"
	"kernellab/engine/internal/arccos"
	"kernellab/engine/internal/vec"
)

// reluFamily is the limit of a hidden layer of random neurons, of which only the output weights learn.
func reluFamily() *family {
	return &family{
		name: "relu", layers: 1, measure: vec.Dot, finish: func(_, _ []float64) {},
		definition: defined("lengths*(sin(angle) + (pi - angle)*cos(angle))/pi"),
		proof:      func([]float64) string { return "the mean product of a random neuron's outputs at x and z" },
	}
}

// ntkFamily is the neural tangent kernel of that network. It is relu + (u·v)·(π − θ)/π.
func ntkFamily() *family {
	return &family{
		name: "ntk", layers: 2, measure: vec.Dot, finish: func(_, _ []float64) {},
		definition: defined("lengths*(sin(angle) + 2*(pi - angle)*cos(angle))/pi"),
		proof:      func([]float64) string { return "the inner product of a network's gradients at x and z" },
	}
}

// networkValues writes a network's kernel for pairs of dense points. scratch has room for two points.
func networkValues(p vec.Pairs, layers float64, out, scratch []float64) {
	origin, z := scratch[:p.Dim], scratch[p.Dim:][:p.Dim]
	clear(origin)
	p.Measure(vec.Dot, out)
	var length float64
	var lengths [vec.Lanes]float64
	for c := range p.Count {
		x, tile := p.Rows[c*p.RowStep:][:p.Dim], p.Tiles[c*p.TileStep:][:p.Dim*vec.Lanes]
		if c == 0 || p.RowStep > 0 {
			length = arccos.Length(sumOfSquares(x))
		}
		if c == 0 || p.TileStep > 0 {
			vec.Down(origin, tile).Measure(vec.Dist2, lengths[:])
			for lane, square := range lengths {
				lengths[lane] = arccos.Length(square)
			}
		}
		arccos.Finish(tileOf(out, c), layers, length, lengths[:], func(lane int) (_, _ []float64) {
			for d := range z {
				z[d] = tile[d*vec.Lanes+lane]
			}
			return x, z
		})
	}
}

func sumOfSquares(x []float64) float64 { return vec.Inner(x, x) }

// networkLeaf is a network's kernel on sparse points.
type networkLeaf struct {
	*productLeaf
	layers  float64
	lengths [2][]float64
}

func newNetworkLeaf(points [2]datasets.Sparse, layers float64) *networkLeaf {
	l := &networkLeaf{productLeaf: newProductLeaf(points), layers: layers}
	l.lengths = eachRow(points, func(_ []int32, values []float64) float64 { return sumOfSquares(values) })
	for s, lengths := range l.lengths {
		for i, square := range lengths {
			if l.own[s] != nil {
				square += 2 * l.own[s][i]
			}
			lengths[i] = arccos.Length(square)
		}
	}
	return l
}

// pair returns point i of side s, and point j of the other.
func (l *networkLeaf) pair(s side, i, j int) (x, z []float64) {
	return sparsePoints{l.points[s]}.union(i, sparsePoints{l.points[s.other()]}, j, len(l.points[s].Base))
}

func (l *networkLeaf) at(i, j int) float64 {
	value := []float64{l.productLeaf.at(i, j)}
	points := func(int) (x, z []float64) { return l.pair(rowSide, i, j) }
	arccos.Finish(value, l.layers, l.lengths[rowSide][i], l.lengths[columnSide][j:], points)
	return value[0]
}

func (l *networkLeaf) scanner(s side, members []int) scanner {
	products, lengths := l.productLeaf.scanner(s, members), gather(l.lengths[s], members)
	return func(other, from int, out []float64) {
		products(other, from, out)
		arccos.Finish(out, l.layers, l.lengths[s.other()][other], lengths[from:], func(at int) (x, z []float64) {
			return l.pair(s.other(), other, members[from+at])
		})
	}
}
