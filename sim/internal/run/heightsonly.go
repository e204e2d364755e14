package run

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/mask"
)

// NeedsRecords reports whether some layers, or those that some named masks are judged on, have to be recorded as
// the run goes: the wear, the deposit and the flow.
func (r *Run) NeedsRecords(layers []*field.Field, masks ...string) bool {
	layers = slices.Concat(layers, mask.NeedsOf(r.origin(), masks...).Layers)
	return slices.ContainsFunc(layers, func(f *field.Field) bool { return f.Storage == field.Always })
}

// DropLayers is for a run that will get no more edits and no other size, and of whose maps none NeedsRecords.
func (r *Run) DropLayers() {
	r.heightsOnly = true
	r.terrain.HeightsOnly = r.mayDropLayers()
}

// HasDroppedLayers reports whether DropLayers has been called.
func (r *Run) HasDroppedLayers() bool { return r.heightsOnly }

// mayDropLayers is for the level of the position. The layers of any but the last shape the next one's ground.
func (r *Run) mayDropLayers() bool {
	m := &r.Moment
	if !r.heightsOnly || !m.Schedule.IsLast(m.At) || m.Made < len(m.Take.Edits) {
		return false
	}
	var masks []string
	for _, block := range m.Schedule[m.At.Level].Blocks {
		masks = append(masks, block.Mask)
		for _, stage := range block.Members {
			masks = append(masks, stage.Mask)
		}
	}
	return !r.NeedsRecords(nil, masks...)
}
