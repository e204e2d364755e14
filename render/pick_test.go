package render_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
)

func TestProjectUndoesPick(t *testing.T) {
	hilly, level := terrain(90, 50, waves), terrain(20, 64, func(_, _ float64) float64 { return 0 })
	rapid.Check(t, func(t *rapid.T) {
		between := func(name string, low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, name) }
		view := render.DefaultView()
		view.TopDown, view.Bearing, view.Pitch = rapid.Bool().Draw(t, "top"), between("bearing", 0, 360), between("pitch", 1, 90)
		view.Zoom, view.East, view.South = between("zoom", 0.5, 4), between("east", -0.3, 0.3), between("south", -0.3, 0.3)
		view.Exaggeration = between("exaggeration", 0.5, 3)
		for i := range 200 {
			x, y := float64(i%20*16), float64(i/20*20)
			if east, south, hit := view.Pick(hilly, 320, 200, x, y); hit {
				if gotX, gotY, inFront := view.Project(hilly, 320, 200, east, south); inFront && math.Hypot(gotX-x, gotY-y) > 0.01 {
					t.Fatalf("pixel %g,%g comes back as %g,%g", x, y, gotX, gotY)
				}
			}
		}
		// Nothing hides any part of a plain.
		east, south := between("x", 0.01, 0.99), between("y", 0.01, 0.99)
		view.Zoom, view.Pitch = 1, max(view.Pitch, 10)
		x, y, inFront := view.Project(level, 320, 200, east, south)
		if gotEast, gotSouth, hit := view.Pick(level, 320, 200, x, y); !inFront || !hit || math.Hypot(gotEast-east, gotSouth-south) > 1e-6 {
			t.Fatalf("%g,%g comes back as %g,%g (%t, %t)", east, south, gotEast, gotSouth, inFront, hit)
		}
	})
}

func TestPickMissesWhatIsNotGround(t *testing.T) {
	view, ground := render.DefaultView(), terrain(64, 64, func(x, _ float64) float64 { return 20 + x/2 })
	view.Bearing = 0
	x, y, _ := view.Project(ground, 300, 200, 0.8, 1)
	for name, at := range map[string][2]float64{"the sky": {150, 0}, "the block's side": {x, y + 3}, "no place": {math.NaN(), 9}} {
		if _, _, hit := view.Pick(ground, 300, 200, at[0], at[1]); hit {
			t.Errorf("%s is hit", name)
		}
	}
	if _, _, hit := fromAbove().Pick(ground, 300, 200, 49, 100); hit {
		t.Error("the margin is hit")
	}
	view.Zoom, view.Pitch = 20, 10
	if _, _, inFront := view.Project(ground, 300, 200, 0.5, 1); inFront {
		t.Error("what is behind the camera is in front")
	}
}

// The grey palette under a high sun makes a peak the brightest spot.
func TestAPeakIsDrawnWhereItIsProjected(t *testing.T) {
	testbed.NeedGL(t)
	r, view := testbed.Must(render.New()), render.DefaultView()
	defer r.Close()
	ground := terrain(120, 80, func(x, y float64) float64 { return 5 * math.Exp(-((x-18)*(x-18)+(y+12)*(y+12))/60) })
	const east, south = (60 + 18.5) / 120, (40 - 11.5) / 80
	view.Palette, view.SunHeight, view.Pitch, view.Zoom, view.East = "grey", 90, 55, 1.4, 0.06
	for _, view.TopDown = range []bool{false, true} {
		for _, view.Bearing = range []float64{20, 130, 250} {
			frame, brightest := testbed.Must(r.Draw(t.Context(), ground, view, 300, 200)), uint8(0)
			for i := 0; i < len(frame.Pix); i += 4 {
				brightest = max(brightest, frame.Pix[i])
			}
			var x, y, count float64
			for i := range 300 * 200 {
				if frame.Pix[4*i] >= brightest-2 {
					x, y, count = x+float64(i%300)+0.5, y+float64(i/300)+0.5, count+1
				}
			}
			if wantX, wantY, _ := view.Project(ground, 300, 200, east, south); math.Hypot(x/count-wantX, y/count-wantY) > 1 {
				t.Errorf("%+v: the peak is drawn at %.1f,%.1f, and projected to %.1f,%.1f", view, x/count, y/count, wantX, wantY)
			}
		}
	}
}
