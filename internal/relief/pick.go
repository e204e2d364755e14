package relief

import (
	"context"
	"math"

	"github.com/gully/gully/sim"
)

// Pick finds the place that is seen at a pixel.
func (v View) Pick(s *sim.Snapshot, width, height int, x, y float64) (east, south float64, hit bool) {
	if v.checkFrame(s, width, height) != nil {
		return 0, 0, false
	}
	seen := newScene(context.Background(), s, s.Layer, v, width, height)
	x, y = x-float64(width)/2, y-float64(height)/2
	var at vector
	if v.TopDown {
		at = vector{x: v.East + x/seen.scale(), y: v.South + y/seen.scale()}
		hit = math.Abs(at.x) <= seen.sizeX/2 && math.Abs(at.y) <= seen.sizeY/2
	} else {
		c, perPixel := seen.camera(), 2/(focal*float64(height))
		at, hit = seen.strike(c.eye, c.ahead.along(c.right, x*perPixel).along(c.down, y*perPixel))
	}
	if !hit {
		return 0, 0, false
	}
	return min(max(at.x/seen.sizeX+0.5, 0), 1), min(max(at.y/seen.sizeY+0.5, 0), 1), true
}

// Project finds the pixel of a place.
func (v View) Project(s *sim.Snapshot, width, height int, east, south float64) (x, y float64, inFront bool) {
	if v.checkFrame(s, width, height) != nil {
		return 0, 0, false
	}
	seen := newScene(context.Background(), s, s.Layer, v, width, height)
	at := vector{x: (east - 0.5) * seen.sizeX, y: (south - 0.5) * seen.sizeY}
	if v.TopDown {
		return float64(width)/2 + (at.x-v.East)*seen.scale(), float64(height)/2 + (at.y-v.South)*seen.scale(), true
	}
	at.z = seen.surfaceAt(at.x, at.y)
	c := seen.camera()
	offset := at.along(c.eye, -1)
	depth := offset.dot(c.ahead)
	if !(depth >= c.near) {
		return 0, 0, false
	}
	pixels := focal * float64(height) / (2 * depth)
	return float64(width)/2 + offset.dot(c.right)*pixels, float64(height)/2 + offset.dot(c.down)*pixels, true
}

// strike follows a ray to the surface, two steps to a cell.
func (s *scene) strike(from, ray vector) (at vector, hit bool) {
	first, last := 0.0, math.Inf(1)
	within := func(start, pace, low, high float64) {
		a, b := (low-start)/pace, (high-start)/pace
		first, last = max(first, min(a, b)), min(last, max(a, b))
	}
	lowest, _ := s.snapshot.Range()
	within(from.x, ray.x, -s.sizeX/2, s.sizeX/2)
	within(from.y, ray.y, -s.sizeY/2, s.sizeY/2)
	within(from.z, ray.z, s.z(lowest)-1e-6, max(from.z, s.z(lowest))+1e6)
	buried := func(distance float64) bool {
		at = from.along(ray, distance)
		return at.z <= s.surfaceAt(at.x, at.y)
	}
	if !(first < last) || buried(first) {
		return at, false
	}
	steps := 1 + int(2*(last-first)*math.Hypot(ray.x, ray.y)*float64(s.cells()))
	stride := (last - first) / float64(steps)
	for step := range steps {
		above := first + float64(step)*stride
		if !buried(above + stride) {
			continue
		}
		for range 30 {
			if stride /= 2; !buried(above + stride) {
				above += stride
			}
		}
		return at, true
	}
	return at, false
}

// surfaceAt is the height of the ground or its water, in scene space.
func (s *scene) surfaceAt(x, y float64) float64 {
	between := func(place float64, count int) (first int, share float64) {
		if place = min(place*float64(s.cells())-0.5, float64(count-1)); !(place > 0) {
			return 0, 0
		}
		first = min(int(place), count-2)
		return first, place - float64(first)
	}
	column, across := between(x+s.sizeX/2, s.ground.Width)
	row, down := between(y+s.sizeY/2, s.ground.Height)
	blend := func(values []float32) float64 {
		upper, lower := values[row*s.ground.Width+column:], values[(row+1)*s.ground.Width+column:]
		return (1-down)*((1-across)*float64(upper[0])+across*float64(upper[1])) + down*((1-across)*float64(lower[0])+across*float64(lower[1]))
	}
	metres := blend(s.ground.Values)
	if s.water != nil {
		metres += blend(s.water)
	}
	return s.z(metres)
}
