package render

import (
	"context"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

const wetCells = 64

// wetland is ground and the water on it. Its functions take cells from the centre, and give metres.
type wetland struct {
	cellSize      float64
	ground, water func(x, y float64) float64
}

func (w wetland) draw(r *Renderer, view View, pixels int) *image.RGBA {
	return testbed.Must(r.draw(w.scene(view, pixels)))
}

func (w wetland) scene(view View, pixels int) *scene {
	grid := func(f func(x, y float64) float64) (values []float32) {
		for i := 0; f != nil && i < wetCells*wetCells; i++ {
			values = append(values, float32(f(float64(i%wetCells)-(wetCells-1)/2.0, float64(i/wetCells)-(wetCells-1)/2.0)))
		}
		return values
	}
	snapshot, _, err := sim.Prepare(sim.DefaultRecipe(), &sim.Heightmap{Width: wetCells, Height: wetCells, CellSize: w.cellSize, Values: grid(w.ground)})
	s := newScene(context.Background(), testbed.Must(snapshot, err), view, pixels, pixels)
	s.terrain.Water = grid(w.water)
	return s
}

func (w wetland) floodedTo(level float64) wetland {
	w.water = func(x, y float64) float64 { return max(level-w.ground(x, y), 0) }
	return w
}

func clayMap() View {
	view := DefaultView()
	view.TopDown, view.Palette, view.SunHeight = true, "clay", 60
	return view
}

func isWater(c color.RGBA) bool { return int(c.B) > int(c.R)+30 }

func TestAShoreFollowsTheContourAtAnyMagnification(t *testing.T) {
	r := NewTopDown()
	defer r.Close()
	const radius = 17.3
	bowl := wetland{cellSize: 20, ground: func(x, y float64) float64 { return 8 * math.Hypot(x, y) }}.floodedTo(8 * radius)
	for _, pixels := range []int{wetCells / 2, wetCells, 2 * wetCells, 4 * wetCells} {
		frame, perCell := bowl.draw(r, clayMap(), pixels), float64(pixels)/wetCells
		for i := range pixels * pixels {
			x, y := i%pixels, i/pixels
			inland := math.Hypot(float64(x)+0.5-float64(pixels)/2, float64(y)+0.5-float64(pixels)/2) - radius*perCell
			if math.Abs(inland) > 0.75 && isWater(frame.RGBAAt(x, y)) != (inland < 0) {
				t.Fatalf("at %d pixels, %d,%d is %.2f pixels inland and %v", pixels, x, y, inland, frame.RGBAAt(x, y))
			}
		}
	}
}

func TestALakeIsLevelAndDarkensWithDepth(t *testing.T) {
	r, view := NewTopDown(), clayMap()
	defer r.Close()
	// Under the water, a ridge that faces the sun on one side and shades the other.
	lake := wetland{cellSize: 20, ground: func(x, _ float64) float64 { return -5 * math.Abs(x) }}.floodedTo(2)
	view.SunBearing, view.SunHeight = 270, 5
	frame := lake.draw(r, view, wetCells)
	for x := 1; x < wetCells/2; x++ {
		if here, mirrored := frame.RGBAAt(x, 30), frame.RGBAAt(wetCells-1-x, 30); here != mirrored || here.G < frame.RGBAAt(x-1, 30).G {
			t.Fatalf("column %d is %v, its mirror image %v, and the deeper one beside it %v", x, here, mirrored, frame.RGBAAt(x-1, 30))
		}
	}
	if deep, shallow := frame.RGBAAt(0, 30), frame.RGBAAt(wetCells/2, 30); shallow.G < deep.G+20 {
		t.Errorf("the shallows are %v and the deeps %v", shallow, deep)
	}
}

func TestRiversShowAndRainDoesNot(t *testing.T) {
	r := NewTopDown()
	defer r.Close()
	for _, c := range []struct{ cellSize, film, river float64 }{{20, 0.05, 0.3}, {20, 0.05, 5}, {0.2, 0.005, 0.03}} {
		// The river is one cell wide, and runs diagonally down a steep valley.
		dry := wetland{cellSize: c.cellSize, ground: func(x, y float64) float64 { return c.cellSize * (0.3*math.Abs(x-y) + 0.05*(x+y)) }}
		wet := dry
		wet.water = func(x, y float64) float64 {
			if x == y {
				return c.river
			}
			return c.film
		}
		for _, pixels := range []int{wetCells, 4 * wetCells} {
			got, want := wet.draw(r, clayMap(), pixels), dry.draw(r, clayMap(), pixels)
			for x := pixels / 8; x < pixels/2; x++ {
				if stream, bed := got.RGBAAt(x, x), want.RGBAAt(x, x); int(stream.B)-int(stream.R) < int(bed.B)-int(bed.R)+15 {
					t.Fatalf("%v at %d pixels: the river is broken at %d, with %v over %v", c, pixels, x, stream, bed)
				}
				a, b := got.RGBAAt(x+pixels/4, x), want.RGBAAt(x+pixels/4, x)
				if math.Abs(float64(a.R)-float64(b.R)) > 1 || math.Abs(float64(a.B)-float64(b.B)) > 1 {
					t.Fatalf("%v at %d pixels: the rain turns %v into %v", c, pixels, b, a)
				}
			}
		}
	}
}

func TestIn3DTheWaterIsOnTopAndCutAtTheSides(t *testing.T) {
	testbed.NeedGL(t)
	r, view := testbed.Must(New()), DefaultView()
	defer r.Close()
	view.Palette, view.Low, view.High, view.Bearing = "clay", 0, 300, 0
	withoutBackdrop := func(w wetland) *image.RGBA {
		s := w.scene(view, 200)
		frame := testbed.Must(r.draw(s))
		testbed.Must(0, r.painter.Paint(s.ctx, frame, s.in3D(&r.still), r.workers))
		return frame
	}
	outline := func(frame *image.RGBA) (covered []bool) {
		for i := 3; i < len(frame.Pix); i += 4 {
			covered = append(covered, frame.Pix[i] == 255)
		}
		return covered
	}
	sea := withoutBackdrop(wetland{cellSize: 20, ground: func(_, _ float64) float64 { return 0 }}.floodedTo(300))
	plateau := withoutBackdrop(wetland{cellSize: 20, ground: func(_, _ float64) float64 { return 300 }})
	want := outline(plateau)
	for i, covered := range outline(sea) {
		if covered != want[i] {
			t.Fatalf("at %d,%d the sea has not the outline of a plateau at its level", i%200, i/200)
		}
	}
	// Down the middle, all is water but the bed at the very bottom.
	var column []bool
	for y := range 200 {
		if want[y*200+100] {
			column = append(column, isWater(sea.RGBAAt(100, y)))
		}
		if isWater(plateau.RGBAAt(100, y)) {
			t.Fatalf("row %d of the plateau is wet", y)
		}
	}
	for i, wet := range column[1:] {
		if fromBottom := len(column) - 2 - i; !wet && fromBottom > 3 || wet && fromBottom == 0 {
			t.Errorf("%d pixels from the bottom, wet is %v", fromBottom, wet)
		}
	}
}
