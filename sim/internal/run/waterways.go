package run

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout/waterway"
	"github.com/gully/gully/sim/internal/terrain"
)

// Waterways are guided after every guidedRounds of a group, on the first level and on those up to guidedOften cells.
// On finer ones a round changes little, and the start and the end of the pass are enough.
const guidedRounds, guidedOften = 3, 181

// beginWaterways mends what the step to a finer level has done to them, before any water runs there.
func (r *Run) beginWaterways() {
	if level := r.Moment.At.Level; level > 0 && level <= r.Moment.Schedule.PreviewLevel() {
		r.guideWaterways(true)
	}
}

// guideWaterways keeps each river the drain of its valley, and each lake a hollow that spills at its level. Up to the
// preview's level they are planned afresh each time, so that they sink with the land as that wears down. After it
// they are settled, and only the rivers' beds are cut.
func (r *Run) guideWaterways(endsPass bool) {
	ground, g, level := r.origin().Ground, r.levelGrid(), r.Moment.At.Level
	isOften := max(g.Width, g.Height) <= guidedOften || level == 0 && len(r.Moment.Schedule) > 1
	isDue := endsPass || isOften && r.Moment.At.Repeat%guidedRounds == 0
	if ground.Waterways().IsEmpty() || !isDue {
		return
	}
	guide := func(t *terrain.Terrain) bool {
		heights := t.Metres()
		ground.GuidedWaterways(r.pool()).Plan(g, heights, ground.Sea()).Guide(g, heights)
		wearAllTo(t, heights)
		return true
	}
	if level > r.Moment.Schedule.PreviewLevel() {
		plan := r.site().waterways
		guide = func(t *terrain.Terrain) bool {
			masks := t.HostGround()
			plan.EachBedCell(g, func(x, y int, bed float64) { t.Lost += wearTo(t, &masks, t.Cell(x, y), bed, false) })
			return len(plan.Rivers) > 0
		}
	}
	r.state.lakes.lift(r.terrain)
	r.terrain.HeightsOnHost(guide)
	r.terrain.Account(false)
}

// wearAllTo is wearTo for every cell of the map.
func wearAllTo(t *terrain.Terrain, heights []float32) {
	row, masks := make([]float32, t.Width), t.HostGround()
	for y := range t.Height {
		t.ReadRow(0, y, row)
		for x, goal := range heights[y*t.Width:][:t.Width] {
			if goal != row[x] {
				t.Lost += wearTo(t, &masks, t.Cell(x, y), float64(goal), true)
			}
		}
	}
}

// wearTo moves a cell of a terrain in main memory as near to a height as the lock and the sea allow. It returns the
// units that the water takes away, which are below 0 if it brings some. The caller accounts for the change.
func wearTo(t *terrain.Terrain, masks *terrain.Ground, cell int, metres float64, mayRise bool) (lost int64) {
	if t.Bedrock[cell] == terrain.Held || !t.Holds(metres, metres) {
		return 0
	}
	was := t.Heights[cell]
	height := int32(max(math.Round((metres-t.Datum)/t.Quantum), float64(t.Sea+1)))
	if !mayRise {
		height = min(height, was)
	}
	if t.HasLock() {
		below, above := masks.Room(cell, was)
		height = min(max(height, was-below), was+above)
	}
	t.Heights[cell] = height
	return int64(was - height)
}

// waterwayNotes returns those of a plan, after those that only the ground without its valleys could give.
func (r *Run) waterwayNotes(plan *waterway.Plan) []string {
	ground := r.origin().Ground
	if r.samples.isFor(r.origin()) { // which has its valleys already
		ground = r.samples.origin.Ground
	}
	raw := ground.WaterwayNotes(r.pool())
	isKnown := func(note string) bool { return slices.Contains(raw, note) }
	return slices.Concat(raw, slices.DeleteFunc(slices.Clone(plan.Notes()), isKnown))
}
