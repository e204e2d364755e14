package render

import (
	"context"
	"math"

	"github.com/gully/gully/render/internal/space"
	"github.com/gully/gully/sim"
)

// Pick finds what is seen at x and y, in pixels from the top left corner of a frame of that size. east and south run
// from 0 to 1 across the map, as in [sim.Dab]. Water counts as ground, and the sides of the block do not.
// It needs no renderer, and is quick. Nothing is hit in a frame that [Renderer.Draw] would refuse.
func (v View) Pick(snapshot *sim.Snapshot, width, height int, x, y float64) (east, south float64, hit bool) {
	if v.checkFrame(snapshot, width, height) != nil {
		return 0, 0, false
	}
	s := newScene(context.Background(), snapshot, v, width, height)
	x, y = x-float64(width)/2, y-float64(height)/2
	var at space.Vector
	if v.TopDown {
		at.X, at.Y = v.East+x/s.size.Scale(), v.South+y/s.size.Scale()
		hit = math.Abs(at.X) <= s.block.SizeX/2 && math.Abs(at.Y) <= s.block.SizeY/2
	} else {
		c := s.camera()
		perPixel := 2 / (space.Focal * float64(height))
		at, hit = s.block.Intersect(c.Eye, c.Ahead.Along(c.Right, x*perPixel).Along(c.Down, y*perPixel))
	}
	if !hit {
		return 0, 0, false
	}
	return min(max(at.X/s.block.SizeX+0.5, 0), 1), min(max(at.Y/s.block.SizeY+0.5, 0), 1), true
}

// Project undoes [View.Pick]: it finds the pixel of the ground at a place, even if a hill hides it or it is out of the
// frame. Beyond the map the ground is as high as the nearest edge. x and y mean nothing unless the place is in front of
// the camera, and none is in a frame that [Renderer.Draw] would refuse.
func (v View) Project(snapshot *sim.Snapshot, width, height int, east, south float64) (x, y float64, inFront bool) {
	if v.checkFrame(snapshot, width, height) != nil {
		return 0, 0, false
	}
	s := newScene(context.Background(), snapshot, v, width, height)
	at := space.Vector{X: (east - 0.5) * s.block.SizeX, Y: (south - 0.5) * s.block.SizeY}
	if v.TopDown {
		scale := s.size.Scale()
		return float64(width)/2 + (at.X-v.East)*scale, float64(height)/2 + (at.Y-v.South)*scale, true
	}
	at.Z = s.block.HeightAt(at.X, at.Y)
	c := s.camera()
	offset := at.Along(c.Eye, -1)
	depth := offset.Dot(c.Ahead)
	if !(depth >= c.Near) {
		return 0, 0, false
	}
	pixels := space.Focal * float64(height) / (2 * depth)
	return float64(width)/2 + offset.Dot(c.Right)*pixels, float64(height)/2 + offset.Dot(c.Down)*pixels, true
}
