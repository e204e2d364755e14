package document

import (
	"fmt"
	"slices"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// tightShare of the available memory earns a warning, as a forecast is rough and the viewport needs some too.
const tightShare = 0.7

// paintBytes is the most that strokes add to a forecast, for each cell.
const paintBytes = 36

// StrokeBytes is the most that a take's strokes add to its forecast.
func StrokeBytes(take *sim.Checkpoint, f sim.Forecast) int64 {
	if !slices.ContainsFunc(take.Timeline().Edits, isStroke) {
		return 0
	}
	return paintBytes * int64(f.Width) * int64(f.Height)
}

// Plan is what a build would need.
type Plan struct {
	Size string // as it was asked for
	sim.Forecast
	Bytes     int64 // of memory, with strokes and every layer
	Available int64 // bytes; 0 if the system does not say
	Err       error // why it cannot be built
}

// Tight reports whether the build may run short of memory.
func (p *Plan) Tight() bool {
	return p.Available > 0 && float64(p.Bytes) > tightShare*float64(p.Available)
}

// Memory gives the need and the supply in words.
func (p *Plan) Memory() string {
	if p.Available == 0 {
		return fmt.Sprintf("about %s of memory", memory.Amount(p.Bytes))
	}
	return fmt.Sprintf("about %s of memory, and %s is available", memory.Amount(p.Bytes), memory.Amount(p.Available))
}

// PlanBuild works out State.Plan for an output size, which is a number or "auto". It changes nothing else.
func (d *Document) PlanBuild(size string) {
	d.send(command{key: "plan", run: func(s *session) { s.plan = s.planFor(size, s.recipe, s.source, s.masks) }})
}

func (s *session) planFor(size string, recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) *Plan {
	p := &Plan{Size: size, Available: s.options.Memory()}
	if recipe, p.Err = recipe.With(recipes.SizeKey, size); p.Err == nil {
		p.Forecast, p.Err = sim.Foresee(recipe, source, masks...)
		p.Bytes = p.Forecast.Bytes(len(sim.Layers()))
	}
	if moment := s.playhead(); moment != nil {
		p.Bytes += StrokeBytes(moment, p.Forecast)
	}
	if p.Err == nil && p.Available > 0 && p.Bytes > p.Available {
		p.Err = fmt.Errorf("a run of %d × %d cells needs %s; choose a smaller size, or %s", p.Width, p.Height, p.Memory(), memory.Remedy())
	}
	return p
}

// checkRoom refuses a preview above the usual size that would not fit in memory.
func (s *session) checkRoom(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask, sizes Sizes) error {
	if sizes.Preview != FullPreview && sizes.running <= DefaultPreview {
		return nil
	}
	return s.planFor(fmt.Sprint(sizes.running), recipe, source, masks).Err
}

// checkExportRoom refuses an export that would not fit in memory. A build has its snapshot already.
func (s *session) checkExportRoom(plan *export.Plan) error {
	need := plan.Bytes()
	if s.built() != nil {
		const valueBytes = 4
		need -= valueBytes * int64(2+len(plan.Layers())) * int64(s.sizes.Width) * int64(s.sizes.Height)
	}
	if available := s.options.Memory(); available > 0 && need > available {
		return fmt.Errorf("the export needs about %s of memory, and %s is available; choose fewer maps or triangles or a smaller size, or %s",
			memory.Amount(need), memory.Amount(available), memory.Remedy())
	}
	return nil
}

// usualBudget halves DefaultBudget until history leaves three quarters of the available memory for the work.
func usualBudget(available int64) int {
	const leastBudget = 16 << 20
	budget := DefaultBudget
	for available > 0 && int64(budget) > available/4 && budget > leastBudget {
		budget /= 2
	}
	return budget
}
