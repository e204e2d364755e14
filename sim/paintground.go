package sim

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// coat is how far the strokes have been painted on some uneroded ground. That is put off until the ground is needed.
type coat struct {
	strokes int
	added   float64 // by those since the first step, in metres times cells
}

// counted is a plane that adds up what it gains.
type counted struct {
	brush.Plane
	added *float64
}

func (c counted) WriteRow(x, y int, row []float32) {
	for i, was := range c.Values[y*c.Width+x:][:len(row)] {
		*c.added += float64(row[i]) - float64(was)
	}
	c.Plane.WriteRow(x, y, row)
}

func (o *origin) brushGrid(m grid.Map, workers *pool.Pool) brush.Grid {
	return brush.Grid{Width: m.Width, Height: m.Height, CellSize: m.CellSize, Wrap: o.ground.edges() == terrain.Wrap, Pool: workers}
}

// paintGround brings uneroded ground up to date. Checkpoints and snapshots share its values, so it gets new ones.
func (e *Engine) paintGround(m *grid.Map, c *coat) {
	if c.strokes == e.stroked {
		return
	}
	var (
		strokes, weather = e.strokes()[:e.stroked], e.origin.weather()
		grid, copied     = e.origin.brushGrid(*m, e.machine.Pool), false
		lock             sheet
	)
	for ; c.strokes < len(strokes); c.strokes++ {
		s, founding := strokes[c.strokes], c.strokes < e.founding
		moves := s.sculpts() || s.Tool == erodeTool && founding
		if !moves && (!s.locks() || len(e.roads.works) == 0) {
			continue
		}
		if !copied {
			m.Values, copied = slices.Clone(m.Values), true
		}
		if s.Tool == erodeTool {
			on := e.origin.forMasks(*m, e.machine.Pool)
			on.Relief = 0 // which is not known until all of these strokes are made
			lock.update(mask.Lock, e.origin.maskSources()[mask.Lock], on, strokes[:c.strokes])
			if lock.white != nil {
				weather.Lock = brush.Plane{Width: m.Width, Values: lock.white}
			}
		}
		plane := brush.Plane{Width: m.Width, Values: m.Values}
		var ground brush.Surface = counted{plane, &c.added}
		if founding {
			ground = plane
		}
		for d := range s.dabs {
			if moves {
				grid.Write(ground, s.touch(grid, plane, d, weather))
			}
		}
		// A later road has its banks where the eroded ground needs them. Others here would show through as the source's detail.
		if founding {
			e.roads.lay(c.strokes, ground, grid.Grade)
		} else {
			e.roads.lay(c.strokes, ground, grid.LayBed)
		}
	}
}

func (e *Engine) isOnLastLevel() bool { return e.at.level+1 == len(e.origin.sizes) }

func (e *Engine) paintPresent() {
	e.paintGround(&e.present, &e.presentCoat)
	if e.isOnLastLevel() {
		e.last, e.lastCoat = e.present, e.presentCoat
	}
}

// paintBoth paints the present level's ground and the last's.
func (e *Engine) paintBoth() {
	e.paintPresent()
	e.paintGround(&e.last, &e.lastCoat)
}

// paintedLevel returns the uneroded ground of the level that the position has arrived at.
func (e *Engine) paintedLevel() (grid.Map, coat) {
	if e.isOnLastLevel() {
		e.paintGround(&e.last, &e.lastCoat)
		return e.last, e.lastCoat
	}
	fine, c := e.sampleLevel(), coat{}
	e.paintGround(&fine, &c)
	return fine, c
}

// crispness is 1 on the present grid where a brush was too narrow for it, so that the next level must get its shape from the
// strokes alone. It is nil if none was.
func (e *Engine) crispness(strokes []*Stroke) []float32 {
	// Radii in cells. The edge of flattened ground shows each bend, so it counts for longer.
	const narrow, narrowFlat, blurred = 1.5, 4, 2
	grid, plane := e.origin.brushGrid(e.present, e.machine.Pool), brush.Plane{Width: e.present.Width}
	for _, s := range strokes {
		limit := float64(narrow)
		if s.Tool == flattenTool {
			limit = narrowFlat
		}
		for d := range s.dabs {
			radius := grid.Cells(d)
			if !s.sculpts() || radius >= 2*limit {
				break
			}
			if plane.Values == nil {
				plane.Values = make([]float32, len(e.present.Values))
			}
			d.Radius, d.Falloff, d.Strength = d.Radius*(radius+blurred)/radius, 0.5, d.Strength*min(2-radius/limit, 1)
			grid.Write(plane, grid.Whiten(plane, d, false))
		}
	}
	return plane.Values
}

// levelled is 1 on the present grid near what has been flattened since the first step, or nil if nothing has. The uneroded
// ground lay at another height there, so its banks are not the terrain's, and the next level must take no detail from it.
func (e *Engine) levelled(strokes []*Stroke) []float32 {
	const reach = 3 // cells: what a cubic reads, and one more for a dab that is widened
	const weakest = 0.1
	grid, plane := e.origin.brushGrid(e.present, e.machine.Pool), brush.Plane{Width: e.present.Width}
	for _, s := range strokes[e.founding:] {
		if s.Tool != flattenTool {
			continue
		}
		if plane.Values == nil {
			plane.Values = make([]float32, len(e.present.Values))
		}
		for d := range s.dabs {
			radius := grid.Cells(d)
			d.Radius, d.Falloff = d.Radius*(radius+reach)/radius, 1/(radius+reach)
			d.Strength = min(d.Strength/weakest, 1)
			grid.Write(plane, grid.Whiten(plane, d, false))
		}
	}
	return plane.Values
}

// carryLock returns the heights that the lock keeps on a finer level: those that it kept on the level before, with the roads
// graded afresh. Ground that has been locked from the start gets the source's finer shape.
func (e *Engine) carryLock(step *pyramid.Step, kept []float32) []float32 {
	coarse, fine := step.Coarse, step.Fine
	if kept != nil && len(e.roads.works) > 0 {
		step = e.withSmoothBanks(*step)
	}
	if kept == nil || slices.Equal(kept, coarse.Values) && step.Levelled == nil {
		return fine.Values
	}
	heights := step.Enlarge(kept)
	for i := range heights {
		if from := step.Under(i); kept[from] == coarse.Values[from] && (step.Levelled == nil || step.Levelled[from] == 0) {
			heights[i] = fine.Values[i]
		}
	}
	e.roads.regrade(e.origin.brushGrid(fine, e.machine.Pool), heights, fine.Values)
	return heights
}

// withSmoothBanks returns a step that only enlarges the ground beyond a lock. That is a bank wherever erosion has reached
// the lock's bounds, and would else be as rough as the uneroded source.
func (e *Engine) withSmoothBanks(step pyramid.Step) *pyramid.Step {
	g, levelled := e.ground, make([]float32, len(step.Coarse.Values))
	copy(levelled, step.Levelled)
	for i := range levelled {
		if cell := g.Cell(i%g.Width, i/g.Width); g.Freedom(cell) == 1 {
			levelled[i] = 1
		}
	}
	step.Levelled = levelled
	return &step
}
