package layouttool

import (
	"math"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/viewport"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// aim relates the viewport's points to places in metres, in one frame. A drag keeps the aim that it began with, so
// what it does to the terrain cannot act back on it.
type aim struct {
	viewport.Projection
	projector    *render.Projector
	across, down float64   // pixels to a point
	size         sim.Point // of the map
	perPoint     float64   // the metres that a point spans, where the camera looks
	high         float64   // the height of the highest ground
}

func newAim(p viewport.Projection) (_ *aim, ok bool) {
	s := p.Scene
	projector, err := s.View.Projector(s.Snapshot, s.Pixels.X, s.Pixels.Y)
	if err != nil || p.Area.Width <= 0 || p.Area.Height <= 0 {
		return nil, false
	}
	g := s.Snapshot.Heightmap()
	a := &aim{
		Projection: p, projector: projector, perPoint: p.MetresPerPoint(),
		across: float64(s.Pixels.X) / float64(p.Area.Width), down: float64(s.Pixels.Y) / float64(p.Area.Height),
		size: sim.Point{East: float64(g.Width) * g.CellSize, South: float64(g.Height) * g.CellSize},
	}
	_, a.high = s.Snapshot.Range()
	if !(a.perPoint > 0 && a.perPoint < a.side()) {
		a.perPoint = a.side() / s.View.Zoom / float64(p.Area.Height)
	}
	return a, true
}

func (a *aim) side() float64 { return max(a.size.East, a.size.South) }

// step is the round length that places are given in: about what the pointer can tell apart.
func (a *aim) step() float64 { return roundStep(a.perPoint) }

func (a *aim) snap(p sim.Point) sim.Point {
	return sim.Point{East: snapped(p.East, a.step()), South: snapped(p.South, a.step())}
}

// heightAt is that of the ground, or of its water.
func (a *aim) heightAt(p sim.Point) float64 { return a.projector.HeightAt(p.East, p.South) }

// spot is where the ground at a place is seen.
func (a *aim) spot(p sim.Point) (at fyne.Position, inFront bool) { return a.spotAt(p, a.heightAt(p)) }

func (a *aim) spotAt(p sim.Point, height float64) (at fyne.Position, inFront bool) {
	x, y, inFront := a.projector.Project(p.East, p.South, height)
	return fyne.NewPos(float32(x/a.across), float32(y/a.down)), inFront
}

func (a *aim) isInSight(at fyne.Position) bool {
	return at.X >= 0 && at.Y >= 0 && at.X <= a.Area.Width && at.Y <= a.Area.Height
}

// onLevel finds the place at a height that is seen at a position. Near the horizon it would run away, so it stays
// within one side of the map.
func (a *aim) onLevel(at fyne.Position, height float64) (p sim.Point, hit bool) {
	p.East, p.South, hit = a.projector.PickLevel(float64(at.X)*a.across, float64(at.Y)*a.down, height)
	p.East = min(max(p.East, -a.side()), a.size.East+a.side())
	p.South = min(max(p.South, -a.side()), a.size.South+a.side())
	return p, hit
}

// onGround undoes spot, also beyond the map, where the ground is as high as its nearest edge.
func (a *aim) onGround(at fyne.Position) (p sim.Point, hit bool) {
	if share, hit := a.Pick(at); hit {
		return sim.Point{East: share.East * a.size.East, South: share.South * a.size.South}, true
	}
	low, high := a.Scene.Snapshot.Range()
	high = max(high, a.Scene.Snapshot.SeaLevel())
	for range 24 {
		middle := (low + high) / 2
		if p, hit := a.onLevel(at, middle); hit && a.heightAt(p) >= middle {
			low = middle
		} else {
			high = middle
		}
	}
	return a.onLevel(at, low)
}

// covers reports whether higher ground stands in front of what is seen at a position and a height.
func (a *aim) covers(at fyne.Position, height float64) bool {
	const samples, slack = 16, 3 // the slack is in points, and keeps a line from flickering on rough ground
	if a.Scene.View.TopDown {
		return false
	}
	for i := range samples {
		share := float64(i+1) / samples
		level := height + (a.high-height)*share*share
		p, hit := a.onLevel(at, level)
		if hit && level > height && !a.isOff(p) && a.heightAt(p) > level+slack*a.perPoint {
			return true
		}
	}
	return false
}

func (a *aim) isOff(p sim.Point) bool {
	return min(p.East, p.South, a.size.East-p.East, a.size.South-p.South) < 0
}

// heightPerPoint is the metres by which something rises if it is to follow the pointer up the screen.
func (a *aim) heightPerPoint() float64 {
	view := a.Scene.View
	if view.TopDown {
		return a.perPoint / 2
	}
	return a.perPoint / view.Exaggeration / max(math.Cos(view.Pitch*math.Pi/180), 0.5)
}

// piece is a short, straight part of a line on the screen.
type piece struct {
	from, to  fyne.Position
	place     sim.Point // of its end
	isCovered bool      // by the ground in front of it
}

// drape lays a path on the ground, or on whatever spot stands for it, and returns the pieces that are in sight.
func (a *aim) drape(path []sim.Point, spot func(sim.Point) (fyne.Position, bool)) (pieces []piece) {
	const shortest, longest, mostParts = 3, 7, 400 // the first two in points
	if len(path) == 0 {
		return nil
	}
	last, wasInFront := spot(path[0])
	for i := 1; i < len(path); i++ {
		parts := int(min(distance(path[i-1], path[i])/a.perPoint/longest, mostParts)) + 1
		for part := 1; part <= parts; part++ {
			place := towards(path[i-1], path[i], float64(part)/float64(parts))
			next, inFront := spot(place)
			isEnd := part == parts && (parts > 1 || i == len(path)-1)
			if inFront && wasInFront {
				if gap(last, next) < shortest && !isEnd {
					continue
				}
				if a.isInSight(last) || a.isInSight(next) {
					pieces = append(pieces, piece{from: last, to: next, place: place})
				}
			}
			last, wasInFront = next, inFront
		}
	}
	return pieces
}
