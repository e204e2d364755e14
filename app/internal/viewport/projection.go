package viewport

import (
	"math"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/brush"
)

// Projection relates the viewport's points to the ground in one frame.
type Projection struct {
	Scene Scene
	Area  fyne.Size // of the viewport, in points
}

// Projection is that of the frame on the screen, if there is one yet.
func (v *Viewport) Projection() (p Projection, ok bool) {
	return Projection{v.Frame.Scene, v.Size()}, v.Frame.Scene.Snapshot != nil
}

func (p Projection) Ground() brush.Ground { return brush.Ground(p.Scene.Snapshot.Heightmap()) }

func (p Projection) pixelsPerPoint() (x, y float64) {
	return float64(p.Scene.Pixels.X) / float64(p.Area.Width), float64(p.Scene.Pixels.Y) / float64(p.Area.Height)
}

// Pick finds the ground that is seen at a position.
func (p Projection) Pick(at fyne.Position) (point brush.Point, hit bool) {
	s := p.Scene
	across, down := p.pixelsPerPoint()
	x, y := float64(at.X)*across, float64(at.Y)*down
	point.East, point.South, hit = s.View.Pick(s.Snapshot, s.Pixels.X, s.Pixels.Y, x, y)
	return point, hit
}

// Project undoes Pick.
func (p Projection) Project(point brush.Point) (at fyne.Position, inFront bool) {
	s := p.Scene
	across, down := p.pixelsPerPoint()
	x, y, inFront := s.View.Project(s.Snapshot, s.Pixels.X, s.Pixels.Y, point.East, point.South)
	return fyne.NewPos(float32(x/across), float32(y/down)), inFront
}

// Edge is the last ground on the way from a position over the map to one that is not.
func (p Projection) Edge(on, off fyne.Position) brush.Point {
	last, _ := p.Pick(on)
	for range 10 {
		middle := fyne.NewPos((on.X+off.X)/2, (on.Y+off.Y)/2)
		if point, hit := p.Pick(middle); hit {
			on = middle
			last = point
		} else {
			off = middle
		}
	}
	return last
}

// MetresPerPoint holds across the frame, at the ground that the camera looks at. It is 0 if that is out of sight.
func (p Projection) MetresPerPoint() float64 {
	g := p.Ground()
	view := p.Scene.View
	if view.TopDown {
		view.Bearing = 0
	}
	reach := 0.001 / view.Zoom
	south, east := math.Sincos(view.Bearing * math.Pi / 180)
	centre := g.Offset(brush.Point{East: 0.5, South: 0.5}, view.East, view.South)
	left, leftSeen := p.Project(g.Offset(centre, -reach*east, -reach*south))
	right, rightSeen := p.Project(g.Offset(centre, reach*east, reach*south))
	if !leftSeen || !rightSeen {
		return 0
	}
	return 2 * reach * g.Extent() / float64(right.X-left.X)
}
