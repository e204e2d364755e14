package brushtool

import (
	"image"
	"math"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/viewport"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func TestTheScaleBarAndThePointerCountInPointsOnHiDPI(t *testing.T) {
	heights := sim.Heightmap{Width: 100, Height: 50, CellSize: 8, Values: make([]float32, 5000)}
	view := render.DefaultView()
	view.TopDown = true
	view.Zoom = 2
	// The map's 800 m then span 1,600 points.
	plain := testbed.Must(sim.NewSnapshot(heights, nil))
	scene := viewport.Scene{Snapshot: plain, View: view, Pixels: image.Pt(1600, 1200)}
	p := viewport.Projection{Scene: scene, Area: fyne.NewSize(800, 600)}
	if got := p.MetresPerPoint(); math.Abs(got-0.5) > 1e-3 {
		t.Errorf("a point spans %g m", got)
	}
	point, _ := p.Pick(fyne.NewPos(600, 200))
	if got, want := readout(p.Ground(), point), "Height 0 m  ·  slope 0°  ·  500 m east, 150 m south"; got != want {
		t.Errorf("the readout is %q, want %q", got, want)
	}
}
