package camera

import (
	"math"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/render"
)

func TestZoomKeepsTheGroundUnderThePointer(t *testing.T) {
	l, view := NewLens(fyne.NewSize(800, 600), 512, 512), render.View{TopDown: true, Zoom: 1}
	// The map is 600 points wide, so this is a quarter of it east of its centre, and a tenth north.
	Orbit{}.Zoom(&view, l, ScrollPerDoubling, fyne.NewPos(550, 240))
	east, south := view.East+150/(600*view.Zoom), view.South-60/(600*view.Zoom)
	if view.Zoom != 2 || math.Hypot(east-0.25, south+0.1) > 1e-6 {
		t.Errorf("at zoom %g the pointer is over %g, %g", view.Zoom, east, south)
	}
}

func TestPanFollowsTheBearing(t *testing.T) {
	l, facingEast := NewLens(fyne.NewSize(800, 600), 512, 512), render.View{Bearing: 90, Pitch: 45, Zoom: 1}
	Orbit{}.Pan(&facingEast, l, fyne.NewDelta(0, 50))
	if facingEast.East <= 0 || math.Abs(facingEast.South) > 1e-9 {
		t.Errorf("pulling the ground closer moved the camera to %g, %g", facingEast.East, facingEast.South)
	}
}
