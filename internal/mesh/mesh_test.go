package mesh

import (
	"context"
	"errors"
	"image"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/testbed"
)

func mapOf(width, height int, at func(x, y float64) float64) grid.Map {
	m := grid.Map{Width: width, Height: height, CellSize: 2, Values: make([]float32, width*height)}
	for i := range m.Values {
		m.Values[i] = float32(at(float64(i%width), float64(i/width)))
	}
	return m
}

func anyMap(t *rapid.T, least int) grid.Map {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	shapes := []func(x, y float64) float64{
		func(x, y float64) float64 { return 3000 + 40*math.Sin(x/3)*math.Cos(y/5) + random.Float64() },
		func(_, _ float64) float64 { return float64(random.IntN(2)) },
		func(x, y float64) float64 { return math.Floor(math.Hypot(x-9, y-7) / 4) },
	}
	return mapOf(rapid.IntRange(least, 30).Draw(t, "width"), rapid.IntRange(least, 30).Draw(t, "height"), shapes[rapid.IntRange(0, 2).Draw(t, "shape")])
}

// checkSurface tests that a mesh covers its area once, and that its error is what a search of every cell finds.
func checkSurface(t *rapid.T, m *Mesh) {
	var covered, worst float64
	edges := map[[2]point]bool{}
	for i := 0; i < len(m.corners); i += 3 {
		a, b, c := m.points[m.corners[i]], m.points[m.corners[i+1]], m.points[m.corners[i+2]]
		area := float64(doubleArea(a, b, c))
		covered += area / 2
		if area <= 0 {
			t.Fatalf("triangle %v %v %v has an area of %g", a, b, c, area/2)
		}
		for _, edge := range [][2]point{{a, b}, {b, c}, {c, a}} {
			if edges[edge] {
				t.Fatalf("two triangles lie to the left of %v", edge)
			}
			edges[edge] = true
		}
		height := func(p point) float64 { return float64(m.position(p)[1]) }
		for y := min(a.y, b.y, c.y); y <= max(a.y, b.y, c.y); y++ {
			for x := min(a.x, b.x, c.x); x <= max(a.x, b.x, c.x); x++ {
				p := point{x, y}
				if u, v, w := float64(doubleArea(p, b, c)), float64(doubleArea(p, c, a)), float64(doubleArea(p, a, b)); min(u, v, w) >= 0 {
					worst = max(worst, math.Abs((u*height(a)+v*height(b)+w*height(c))/area-height(p)))
				}
			}
		}
	}
	for edge := range edges {
		a, b := edge[0], edge[1]
		onBorder := a.x == b.x && (int(a.x) == m.area.Min.X || int(a.x) == m.area.Max.X-1) || a.y == b.y && (int(a.y) == m.area.Min.Y || int(a.y) == m.area.Max.Y-1)
		if !onBorder && !edges[[2]point{b, a}] {
			t.Fatalf("there is a gap beside %v", edge)
		}
	}
	if want := float64((m.area.Dx() - 1) * (m.area.Dy() - 1)); covered != want || math.Abs(worst-m.Error) > negligible {
		t.Fatalf("the area is %g of %g; the error is %g, and said to be %g", covered, want, worst, m.Error)
	}
}

func TestMeshesAreSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ground := anyMap(t, 2)
		whole := 2 * (ground.Width - 1) * (ground.Height - 1)
		for _, budget := range []int{rapid.IntRange(2, whole).Draw(t, "budget"), max(whole-1, 2), whole, math.MaxInt} {
			m := testbed.Must(ofWholeMap(context.Background(), ground, budget))
			checkSurface(t, m)
			if n := m.Triangles(); n > budget || m.Error > 0 && n < budget-max(1, min(budget/50, spareTriangles)) || budget >= whole && n != whole {
				t.Fatalf("%d triangles for a budget of %d, of %d", n, budget, whole)
			}
			if !reflect.DeepEqual(m, testbed.Must(ofWholeMap(context.Background(), ground, budget))) {
				t.Fatal("a second mesh differs")
			}
		}
	})
}

func TestNoVertexLiesInATrianglesCircle(t *testing.T) {
	m := testbed.Must(ofWholeMap(t.Context(), mapOf(60, 40, func(x, y float64) float64 { return math.Sin(x*y/90) * x }), 300))
	for i := 0; i < len(m.corners); i += 3 {
		at := func(p point) complex128 { return complex(float64(p.x), float64(p.y)) }
		a := at(m.points[m.corners[i]])
		b, c := at(m.points[m.corners[i+1]])-a, at(m.points[m.corners[i+2]])-a
		centre := b * c * cmplx.Conj(b-c) / (cmplx.Conj(b)*c - b*cmplx.Conj(c))
		for _, p := range m.points {
			if cmplx.Abs(at(p)-a-centre) < cmplx.Abs(centre)-1e-9 {
				t.Fatalf("%v is in the circle of triangle %d", p, i/3)
			}
		}
	}
}

func TestPlanesNeedFewTriangles(t *testing.T) {
	plane := testbed.Must(ofWholeMap(t.Context(), mapOf(31, 20, func(x, y float64) float64 { return 4*x - 4*y }), 500))
	pyramid := testbed.Must(ofWholeMap(t.Context(), mapOf(21, 21, func(x, y float64) float64 { return -max(math.Abs(x-10), math.Abs(y-10)) }), 500))
	if plane.Triangles() != 2 || pyramid.Triangles() != 4 || plane.Error+pyramid.Error != 0 {
		t.Errorf("a plane has %d triangles and a pyramid %d", plane.Triangles(), pyramid.Triangles())
	}
	for _, p := range plane.points {
		if normal := plane.normal(p); normal != [3]float32{-2. / 3, 1. / 3, 2. / 3} {
			t.Errorf("the normal at %v is %v", p, normal)
		}
	}
}

func TestMoreTrianglesAreNoWorse(t *testing.T) {
	canyon := mapOf(90, 90, func(x, y float64) float64 { return 50*math.Tanh(x-45-20*math.Sin(y/9)) + 9*math.Sin(x/4)*math.Cos(y/3) })
	last := math.Inf(1)
	for budget := 1000; budget < 1600; budget += 20 {
		m := testbed.Must(ofWholeMap(t.Context(), canyon, budget))
		if m.Error > last {
			t.Errorf("with %d triangles the error rose from %g to %g", budget, last, m.Error)
		}
		last = m.Error
	}
}

func TestTilesMeet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ground := anyMap(t, 24)
		x, y := rapid.IntRange(10, ground.Width-11).Draw(t, "x"), rapid.IntRange(10, ground.Height-11).Draw(t, "y")
		budget, total := rapid.IntRange(400, 1800).Draw(t, "budget"), 0
		var tiles []*Mesh
		for _, area := range []image.Rectangle{
			image.Rect(0, 0, x+1, y+1), image.Rect(x, 0, ground.Width, y+1), image.Rect(0, y, x+1, ground.Height), image.Rect(x, y, ground.Width, ground.Height),
		} {
			tile := testbed.Must(Triangulate(context.Background(), ground, area, budget))
			checkSurface(t, tile)
			tiles, total = append(tiles, tile), total+tile.Triangles()
		}
		if total > budget {
			t.Fatalf("%d triangles", total)
		}
		for _, tile := range tiles {
			for _, p := range tile.points {
				for _, other := range tiles {
					if image.Pt(int(p.x), int(p.y)).In(other.area) &&
						(!slices.Contains(other.points, p) || other.position(p) != tile.position(p) || other.normal(p) != tile.normal(p)) {
						t.Fatalf("tiles %v and %v differ at %v", tile.area, other.area, p)
					}
				}
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	ground := mapOf(40, 40, func(x, y float64) float64 { return math.Sin(x + y) })
	void, sizeless := mapOf(4, 4, func(x, _ float64) float64 { return math.Log(x) }), ground
	sizeless.CellSize = 0
	failure := func(_ *Mesh, err error) error { return err }
	for want, err := range map[string]error{
		"at least 2":   failure(ofWholeMap(t.Context(), ground, 1)),
		"missing data": failure(ofWholeMap(t.Context(), void, 10)),
		"cell size":    failure(ofWholeMap(t.Context(), sizeless, 10)),
		"within":       failure(Triangulate(t.Context(), ground, image.Rect(30, 30, 41, 41), 100)),
		"too few":      failure(Triangulate(t.Context(), ground, image.Rect(0, 0, 10, 10), 20)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, budget := range []int{100, 10000} {
		if _, err := ofWholeMap(ctx, ground, budget); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: %v", err)
		}
	}
}

func ofWholeMap(ctx context.Context, m grid.Map, triangles int) (*Mesh, error) {
	return Triangulate(ctx, m, image.Rect(0, 0, m.Width, m.Height), triangles)
}
