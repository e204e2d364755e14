package run

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout/waterway"
	"github.com/gully/gully/sim/internal/terrain"
)

// guidedOften is the longer side of the finest level whose waterways are guided after every round. On finer ones a
// round changes little, and the end of the pass is enough.
const guidedOften = 724

// beginWaterways mends what the step to a finer level has done to them, before any water runs there.
func (r *Run) beginWaterways() {
	if r.Moment.At.Level > 0 {
		r.guideWaterways(false)
	}
}

// guideWaterways keeps each river the drain of its valley, and each lake a hollow that spills at its level. Up to the
// preview's level they are planned afresh each time, so that they sink with the land as that wears down.
func (r *Run) guideWaterways(endsPass bool) {
	ground, g := r.origin().Ground, r.levelGrid()
	if ground.Waterways().IsEmpty() || !endsPass && max(g.Width, g.Height) > guidedOften {
		return
	}
	r.state.lakes.lift(r.terrain)
	r.terrain.HeightsOnHost(func(t *terrain.Terrain) bool {
		heights := t.Metres()
		if r.Moment.At.Level <= r.Moment.Schedule.PreviewLevel() {
			ground.Waterways().Plan(g, heights, ground.Sea()).Guide(g, heights)
		} else {
			r.site().waterways.Guide(g, heights)
		}
		wearTo(t, heights)
		return true
	})
	r.terrain.Account(false)
}

// wearTo moves the land of a terrain in main memory as near to some heights as the lock and the sea allow. The water
// takes away what is cut and brings what is filled. The caller accounts for the change.
func wearTo(t *terrain.Terrain, heights []float32) {
	lost := make([]int64, t.Pool.Size())
	t.Pool.Rows(t.Height, t.Width, func(part, from, to int) {
		var sum int64
		row := make([]float32, t.Width)
		for y := from; y < to; y++ {
			t.ReadRow(0, y, row)
			for x, goal := range heights[y*t.Width:][:t.Width] {
				if goal == row[x] {
					continue
				}
				cell := t.Cell(x, y)
				if t.Bedrock[cell] == terrain.Held || !t.Holds(float64(goal), float64(goal)) {
					continue
				}
				was := t.Heights[cell]
				height := int32(max(math.Round((float64(goal)-t.Datum)/t.Quantum), float64(t.Sea+1)))
				if t.HasLock() {
					below, above := t.Room(cell, was)
					height = min(max(height, was-below), was+above)
				}
				t.Heights[cell] = height
				sum += int64(was - height)
			}
		}
		lost[part] = sum
	})
	for _, sum := range lost {
		t.Lost += sum
	}
}

// waterwayNotes returns those of a plan, after those that only the ground without its valleys could give.
func (r *Run) waterwayNotes(plan *waterway.Plan) []string {
	raw := r.origin().Ground.WaterwayNotes(r.pool())
	isKnown := func(note string) bool { return slices.Contains(raw, note) }
	return slices.Concat(raw, slices.DeleteFunc(slices.Clone(plan.Notes()), isKnown))
}
