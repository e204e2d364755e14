package render_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
)

func TestAProjectorAgreesWithItsViewAndUndoesItself(t *testing.T) {
	hilly := terrain(90, 50, waves)
	cell := hilly.Heightmap().CellSize
	rapid.Check(t, func(t *rapid.T) {
		between := func(name string, low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, name) }
		view := render.DefaultView()
		view.TopDown = rapid.Bool().Draw(t, "top")
		view.Bearing = between("bearing", 0, 360)
		view.Pitch = between("pitch", 30, 90)
		view.East = between("east", -0.3, 0.3)
		view.Exaggeration = between("exaggeration", 0.5, 2)
		p := testbed.Must(view.Projector(hilly, 320, 200))

		across, down := between("across", -0.2, 1.2), between("down", -0.2, 1.2)
		east, south := across*90*cell, down*50*cell
		height := p.HeightAt(east, south)
		x, y, inFront := p.Project(east, south, height)
		wantX, wantY, _ := view.Project(hilly, 320, 200, across, down)
		if !inFront || math.Hypot(x-wantX, y-wantY) > 1e-6 {
			t.Fatalf("the place is at pixel %g,%g, want %g,%g", x, y, wantX, wantY)
		}
		if gotEast, gotSouth, hit := p.PickLevel(x, y, height); !hit || math.Hypot(gotEast-east, gotSouth-south) > 1e-6*cell {
			t.Fatalf("%g,%g comes back as %g,%g", east, south, gotEast, gotSouth)
		}
	})
	if _, _, hit := testbed.Must(render.DefaultView().Projector(hilly, 320, 200)).PickLevel(160, -2000, 0); hit {
		t.Error("the sky is hit")
	}
}
