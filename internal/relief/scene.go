package relief

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim"
)

const (
	focal       = 3.2  // the 3D camera's distance at which a length of 2 fills the frame's height: a field of 35°
	orbitRadius = 1.48 // at zoom 1, in a frame that is wide enough
	wideEnough  = 1.5  // frame width over height
	maxTexels   = 4100 // along a side of the lit map, unless the frame is larger
)

// scene is what one frame shows.
type scene struct {
	View
	ctx           context.Context
	palette       *palette
	snapshot      *sim.Snapshot
	layer         func(name string) []float32
	ground        grid.Map
	water         []float32       // the depth over each cell; nil if all is dry
	surface       func() grid.Map // of the ground or the water, whichever is on top
	land          func() land
	anchor        *scene  // of the view's Anchor, or this one
	draftSide     int     // of the survey of a draft, at most
	width, height int     // of the frame
	sizeX, sizeY  float64 // of the map, in scene space
	lift          float64 // from metres to scene space
}

func newScene(ctx context.Context, snapshot *sim.Snapshot, layer func(string) []float32, view View, width, height int) *scene {
	s := &scene{View: view, ctx: ctx, snapshot: snapshot, layer: layer, width: width, height: height}
	s.Show, s.palette = cmp.Or(s.Show, showTerrain), paletteOf(s.Palette)
	s.ground, s.water = grid.Map(snapshot.Heightmap()), layer("water")
	s.surface, s.land = sync.OnceValue(s.flooded), sync.OnceValue(s.measureLand)
	if s.Low == s.High {
		s.Low, s.High = snapshot.Range()
	}
	cells := float64(s.cells())
	s.sizeX, s.sizeY, s.lift = float64(s.ground.Width)/cells, float64(s.ground.Height)/cells, s.Exaggeration/(cells*s.ground.CellSize)
	s.anchor = s
	if view.Anchor != nil {
		view.Low, view.High, view.Anchor = s.Low, s.High, nil
		s.anchor = newScene(ctx, s.Anchor, s.Anchor.Layer, view, width, height)
	}
	return s
}

// isLandscape reports whether the scene has materials, rivers and haze.
func (s *scene) isLandscape() bool { return s.Show == showTerrain && s.palette.plain == nil }

// cells is the length of the map's longer side.
func (s *scene) cells() int { return max(s.ground.Width, s.ground.Height) }

// halved is the longer side of the map, halved until it is within a limit.
func (s *scene) halved(limit int) int {
	side := s.cells()
	for side > limit {
		side = (side + 1) / 2
	}
	return side
}

// grid is the map's size with that many cells along its longer side.
func (s *scene) grid(side int) (width, height int) {
	return max(2, int(math.Round(s.sizeX*float64(side)))), max(2, int(math.Round(s.sizeY*float64(side))))
}

// resampled returns a value for each cell of the ground, with that many cells along the longer side.
// Once the frame is no longer wanted they may all be 0, and must not be kept.
func (s *scene) resampled(values []float32, side int, workers *pool.Pool) grid.Map {
	g := s.mapOf(values)
	if side == s.cells() {
		return g
	}
	width, height := s.grid(side)
	if s.ctx.Err() == nil {
		values = g.Resample(width, height, float64(g.Width), float64(g.Height), grid.Extend, workers)
	} else {
		values = make([]float32, width*height)
	}
	return grid.Map{Width: width, Height: height, Values: values, CellSize: g.CellSize * float64(s.cells()) / float64(side)}
}

// shrunk returns the means of a map of the scene, with that many cells along the longer side. It is quicker and rougher than resampled.
func (s *scene) shrunk(m grid.Map, side int, workers *pool.Pool) grid.Map {
	if side == max(m.Width, m.Height) {
		return m
	}
	width, height := s.grid(side)
	return grid.Map{Width: width, Height: height, Values: averaged(m, width, height, workers), CellSize: s.ground.CellSize * float64(s.cells()) / float64(side)}
}

// mapOf takes a value for each cell of the ground.
func (s *scene) mapOf(values []float32) grid.Map {
	m := s.ground
	m.Values = values
	return m
}

// z turns metres into scene space.
func (s *scene) z(metres float64) float64 { return (metres - (s.Low+s.High)/2) * s.lift }

// scale is the pixels that the map's longer side takes up, seen from above.
func (s *scene) scale() float64 {
	return s.Zoom * min(float64(s.width)/s.sizeX, float64(s.height)/s.sizeY)
}

// texels chooses the longer side of the lit map: the cells, halved or doubled to suit the frame.
func (s *scene) texels(draftLimit int) int {
	wanted, limit := s.scale(), max(maxTexels, s.width, s.height)
	if !s.TopDown {
		wanted *= 1.5 // the foreground is nearer than the centre
	}
	if s.Draft {
		wanted, limit = wanted*0.7, min(s.cells(), draftLimit)
	}
	side := 8 * s.cells()
	for side > limit || float64((side+1)/2) >= wanted-0.5 && side > 2*grid.MinSide {
		side = (side + 1) / 2
	}
	return side
}

// camera is a pinhole.
type camera struct {
	eye, right, down, ahead vector
	distance                float64 // to the point looked at
	near, far               float64
}

func (s *scene) camera() camera {
	width, height := float64(s.width), float64(s.height)
	c := camera{right: compass(s.Bearing+90, 0), down: compass(s.Bearing, -s.Pitch-90), ahead: compass(s.Bearing, -s.Pitch)}
	relief := (s.High - s.Low) * s.lift
	bulk := math.Sqrt((s.sizeX*s.sizeX + s.sizeY*s.sizeY + 2*relief*relief) / 2)
	distance := orbitRadius * bulk * max(1, wideEnough*height/width) * (1 + s.Pitch/180) / s.Zoom

	// From afar the camera aims a little low, as the near side looms larger. Close up it aims at the ground.
	closeness := max(0, 1-1/s.Zoom)
	aim := closeness*s.anchor.groundAround(s.East, s.South, 0.2/s.Zoom) - (1-closeness)*0.11
	c.eye = vector{s.East - distance*c.ahead.x, s.South - distance*c.ahead.y, aim - distance*c.ahead.z}
	if math.Abs(c.eye.x) < s.sizeX/2 && math.Abs(c.eye.y) < s.sizeY/2 {
		c.eye.z = max(c.eye.z, s.groundAround(c.eye.x, c.eye.y, 0)+distance/8)
	}
	c.distance, c.near, c.far = distance, distance/50, distance+2*bulk+math.Hypot(s.East, s.South)+1
	return c
}

// groundAround is the mean height within reach of a point, in scene space.
func (s *scene) groundAround(x, y, reach float64) float64 {
	const samples = 15
	cells, sum := float64(s.cells()), 0.0
	for n := range samples * samples {
		offset := func(i int) float64 { return reach * (2*float64(i)/(samples-1) - 1) }
		column := min(max(int((x+offset(n%samples)+s.sizeX/2)*cells), 0), s.ground.Width-1)
		row := min(max(int((y+offset(n/samples)+s.sizeY/2)*cells), 0), s.ground.Height-1)
		at := row*s.ground.Width + column
		sum += float64(s.ground.Values[at])
		if s.water != nil {
			sum += float64(s.water[at])
		}
	}
	return s.z(sum / (samples * samples))
}
