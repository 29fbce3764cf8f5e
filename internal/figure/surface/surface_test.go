package surface

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
)

// bowl is z = x² + y² − ½ over the unit disc, with a level plane at z = 0.
func bowl(camera Camera) *Scene {
	const rings, spokes = 21, 61
	s := &Scene{Camera: camera, Mesh: Mesh{W: spokes, H: rings}, Plane: []r3.Vec{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}}}
	for i := range rings * spokes {
		r := float64(i/spokes) / (rings - 1)
		sin, cos := math.Sincos(2 * math.Pi * float64(i%spokes) / (spokes - 1))
		s.Mesh.Nodes = append(s.Mesh.Nodes, r3.Vec{X: r * cos, Y: r * sin, Z: r*r - 0.5})
		s.Mesh.Side = append(s.Mesh.Side, r*r-0.5)
	}
	s.Frame = append(s.Plane[:4:4], s.Mesh.Nodes...)
	return s
}

func TestThePlaneCutsABowlInACircle(t *testing.T) {
	curves := bowl(Camera{}).Mesh.Cut()
	if len(curves) != 1 || len(curves[0]) != 61 {
		t.Fatalf("got %v", curves)
	}
	for _, p := range curves[0] {
		if math.Abs(p.Z) > 1e-12 || math.Abs(math.Hypot(p.X, p.Y)-math.Sqrt(0.5)) > 1e-3 {
			t.Errorf("%v is not on the circle", p)
		}
	}
}

func TestTheNearerPartIsSeen(t *testing.T) {
	bottom, nearWall, farWall := r3.Vec{Z: -0.5}, r3.Vec{Y: -0.8, Z: 0.14}, r3.Vec{Y: 0.8, Z: 0.14}
	var r Raster
	for _, c := range []struct {
		tilt   float64
		point  r3.Vec
		hidden bool
		want   Pixel
	}{
		{90, bottom, false, Pixel{Surface: true, Plane: true}},
		{90, farWall, false, Pixel{Surface: true, Side: 1}},
		{90, r3.Vec{X: 0.9, Y: 0.9}, false, Pixel{Plane: true}},
		{-90, bottom, false, Pixel{Surface: true, Under: true}},
		{-90, farWall, false, Pixel{Surface: true, Under: true, Plane: true, Side: 1}},
		{0, nearWall, false, Pixel{Surface: true, Under: true, Side: 1}},
		{0, farWall, true, Pixel{Surface: true, Under: true, Side: 1}},
	} {
		r.Draw(bowl(Camera{Tilt: c.tilt}), 120, 80)
		x, y, hidden := r.Locate(c.point)
		got := r.At(int(x), int(y))
		got.depth, got.Light = 0, 0
		if got != c.want || hidden != c.hidden {
			t.Errorf("at tilt %v, %v shows %+v, hidden %v", c.tilt, c.point, got, hidden)
		}
	}
}

func TestTheLampIsAtTheLeft(t *testing.T) {
	var r Raster
	r.Draw(bowl(Camera{}), 120, 80)
	lightAt := func(x float64) uint8 {
		across, down, _ := r.Locate(r3.Vec{X: x, Y: -0.6, Z: 0.22})
		return r.At(int(across), int(down)).Light
	}
	if left, right := lightAt(-0.6), lightAt(0.6); int(left) < int(right)+60 {
		t.Errorf("the outside has light %d at the left and %d at the right", left, right)
	}
}

func TestASurfaceHasNoHoles(t *testing.T) {
	var r Raster
	r.Draw(bowl(Camera{Turn: 17, Tilt: 90}), 200, 200)
	for x := -0.7; x <= 0.7; x += 0.01 {
		for y := -0.7; y <= 0.7; y += 0.01 {
			across, down, _ := r.Locate(r3.Vec{X: x, Y: y})
			if p := r.At(int(across), int(down)); !p.Surface && math.Hypot(x, y) < 0.98 {
				t.Fatalf("there is a hole at (%.2f, %.2f)", x, y)
			}
		}
	}
}
