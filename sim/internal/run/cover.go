package run

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/schedule"
)

// covers lists the layers of snow and ice that the heights are to have.
func (r *Run) covers() []*field.Field {
	return field.Where(func(f *field.Field) bool {
		return f.IsCover && r.terrain.Has(f) && r.Moment.Schedule.Runs(func(s schedule.Stage) bool {
			return slices.Contains(s.Process.Fields, f) && s.Values[cover.InHeightsKey] == 1
		})
	})
}

// surface returns the terrain's heights in metres, with those layers. They take the place of any water, whose depths
// may be nil.
func (r *Run) surface(water []float32) []float32 {
	heights := r.terrain.Metres()
	for _, f := range r.covers() {
		r.terrain.AddCover(f, heights, water)
	}
	if water != nil && r.terrain.Has(field.Ice) && !slices.Contains(r.covers(), field.Ice) { // no lake lies under it
		r.terrain.AddCover(field.Ice, nil, water)
	}
	return heights
}
