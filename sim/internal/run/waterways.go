package run

import (
	"math"

	"github.com/gully/gully/sim/internal/layout/waterway"
	"github.com/gully/gully/sim/internal/terrain"
)

// guidedOften is the longer side of the finest level whose waterways are guided after every round. On finer ones a
// round changes little, and the end of the pass is enough.
const guidedOften = 724

// waterways is what guides the erosion.
type waterways struct {
	plan *waterway.Plan // the latest; nil if there are no lakes or rivers
}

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
	w := &r.state.waterways
	r.terrain.HeightsOnHost(func(t *terrain.Terrain) bool {
		heights := t.Metres()
		if w.plan == nil || r.Moment.At.Level <= r.Moment.Schedule.PreviewLevel() {
			w.plan = ground.Waterways().Plan(g, heights, ground.Sea())
		}
		w.plan.Guide(g, heights)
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

// isInLake reports whether a cell of the terrain lies in a placed lake or on its shore.
func (r *Run) isInLake(x, y int) bool {
	const shoreCells = 2
	plan := r.state.waterways.plan
	if plan == nil {
		return false
	}
	g := r.levelGrid()
	return plan.IsInLake(g.Centre(x, y), shoreCells*g.Step().East)
}
