package paint

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/stroke"
	"github.com/gully/gully/sim/internal/terrain"
)

// Crispness is 1 on a level's grid where a brush was too narrow for it, so that the next level must get its shape
// from the strokes alone. It is nil if none was.
func (p Painter) Crispness(level grid.Map) []float32 {
	// Radii in cells. The edge of flattened ground shows each bend, so it counts for longer.
	const narrow, narrowFlat, blurred = 1.5, 4, 2
	canvas := p.Canvas(level)
	plane := brush.Plane{Width: level.Width}
	for _, s := range p.Marks.Strokes {
		limit := float64(narrow)
		if s.Tool == stroke.Flatten {
			limit = narrowFlat
		}
		for d := range s.BrushDabs {
			radius := canvas.Cells(d)
			if !s.Sculpts() || radius >= 2*limit {
				break
			}
			if plane.Values == nil {
				plane.Values = make([]float32, len(level.Values))
			}
			d.Radius = d.Radius * (radius + blurred) / radius
			d.Falloff = 0.5
			d.Strength *= min(2-radius/limit, 1)
			canvas.Write(plane, canvas.PaintMask(plane, d, false))
		}
	}
	return plane.Values
}

// Levelled is 1 on a level's grid near what has been flattened since the first step, or nil if nothing has.
// The uneroded ground lay at another height there, so the next level must take no detail from it.
func (p Painter) Levelled(level grid.Map) []float32 {
	const reach = 3 // cells: what a cubic reads, and one more for a dab that is widened
	const weakest = 0.1
	canvas := p.Canvas(level)
	plane := brush.Plane{Width: level.Width}
	for _, s := range p.Marks.Strokes[p.Marks.Base:] {
		if s.Tool != stroke.Flatten {
			continue
		}
		if plane.Values == nil {
			plane.Values = make([]float32, len(level.Values))
		}
		for d := range s.BrushDabs {
			radius := canvas.Cells(d)
			d.Radius = d.Radius * (radius + reach) / radius
			d.Falloff = 1 / (radius + reach)
			d.Strength = min(d.Strength/weakest, 1)
			canvas.Write(plane, canvas.PaintMask(plane, d, false))
		}
	}
	return plane.Values
}

// RefineLock returns the heights that the lock keeps on a finer level: those that it kept on the coarser terrain,
// with the roads graded afresh. Ground that has been locked from the start gets the source's finer shape.
func (p Painter) RefineLock(step *pyramid.Step, coarser *terrain.Terrain) []float32 {
	coarse, fine := step.Coarse, step.Fine
	kept := coarser.LockMetres()
	if kept != nil && len(p.Marks.Roads.works) > 0 {
		step = withSmoothBanks(*step, coarser)
	}
	if kept == nil || slices.Equal(kept, coarse.Values) && step.Levelled == nil {
		return fine.Values
	}
	heights := step.Enlarge(kept)
	for i := range heights {
		if from := step.CoarseCell(i); kept[from] == coarse.Values[from] &&
			(step.Levelled == nil || step.Levelled[from] == 0) {
			heights[i] = fine.Values[i]
		}
	}
	p.Marks.Roads.regrade(p.Canvas(fine), heights, fine.Values)
	return heights
}

// withSmoothBanks returns a step that only enlarges the ground beyond a lock. That is a bank wherever erosion has
// reached the lock's bounds, and would otherwise be as rough as the uneroded source.
func withSmoothBanks(step pyramid.Step, coarser *terrain.Terrain) *pyramid.Step {
	levelled := make([]float32, len(step.Coarse.Values))
	copy(levelled, step.Levelled)
	masks := coarser.HostGround()
	for i := range levelled {
		if masks.Freedom(coarser.Cell(i%coarser.Width, i/coarser.Width)) == 1 {
			levelled[i] = 1
		}
	}
	step.Levelled = levelled
	return &step
}
