package run

import (
	"maps"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/param"
)

// sawWhite has the masks that stages have worked out, and whether each has ever had any white. It is only for the
// notes, and is never changed in place, as checkpoints share it.
type sawWhite map[string]bool

// maskOnTerrain works a named mask or an object out on the terrain as it stands, from 0 to 1. It comes between turns,
// or while one is suspended, and changes nothing that the run's bits depend on. The values are the caller's.
func (r *Run) maskOnTerrain(name string) []float32 {
	t := r.terrain
	m := Maps{Heights: grid.Map{Width: t.Width, Height: t.Height, CellSize: t.CellSize}}
	switch needs := mask.NeedsOf(r.origin(), name); {
	case needs.Layers != nil:
		m, _ = r.storedMaps(needs.Layers)
		if slices.Contains(needs.Layers, field.Change) {
			m.addChange(r.paintedPresent(), r.pool())
		}
	case needs.FollowsGround:
		m.Heights.Values = r.surface(nil)
	}
	white := r.masksOn(m, name)[name]
	if !r.state.sawWhite[name] {
		saw := sawWhite{}
		maps.Copy(saw, r.state.sawWhite)
		saw[name] = !mask.IsBlack(white)
		r.state.sawWhite = saw
	}
	return white
}

// maskOnUneroded is maskOnTerrain for the present level's uneroded ground, on which every layer is 0.
func (r *Run) maskOnUneroded(name string) []float32 {
	return r.masksOn(Maps{Heights: r.paintedPresent()}, name)[name]
}

func (r *Run) masksOn(m Maps, names ...string) map[string][]float32 {
	m.Basis.Uplift = r.terrain.FullUplift
	return evaluatorOn(r.painter(), &r.Moment, m).Masks(names...)
}

// evaluatorOn takes the maps of a moment, and a painter that has its strokes.
func evaluatorOn(painter paint.Painter, moment *history.Moment, m Maps) *mask.Evaluator {
	on := painter.Evaluator(m.Heights)
	on.Layers, on.Cache = m.Layers, m.Cache
	on.Beds = func(cells *mask.Builder) []mask.Beds { return bedsOn(cells, painter, m.Basis.Uplift) }
	if preview := m.Basis.Preview; preview != nil {
		on.Preview = &mask.Preview{Map: preview.Heights, Layers: preview.Layers}
	}
	laid := m.Basis.LaidObjects(moment)
	if m.Works != nil {
		laid = m.Works.Objects
	}
	on.Library = laidLibrary{on.Library, laid}
	size := on.Cells.Size
	on.Works = func() []layout.Object { return slices.Concat(laid, paintedRoadObjects(moment, size)) }
	return on
}

// WithNamedMasks returns the maps that get gives for some layers, with named masks and objects that are judged on them.
// Layers that only their rules need are left out again.
func (r *Run) WithNamedMasks(names []string, layers []*field.Field, get func(layers []*field.Field) Maps) Maps {
	// The water is always there if there is any.
	extra := slices.DeleteFunc(mask.NeedsOf(r.origin(), names...).Layers, func(f *field.Field) bool {
		return f == field.Water || slices.Contains(layers, f)
	})
	m := get(slices.Concat(layers, extra))
	if len(names) > 0 {
		maps.Copy(m.Layers, r.masksOn(m, names...))
	}
	for _, f := range extra {
		delete(m.Layers, f.Name)
	}
	return m
}

// paintedRoadObjects are the PaintedRoads, as masks take roads.
func paintedRoadObjects(moment *history.Moment, size layout.Point) (roads []layout.Object) {
	for _, road := range PaintedRoads(moment, size) {
		var knots []layout.Knot
		for _, point := range slices.Compact(slices.Clone(road.Path.Points)) {
			knots = append(knots, layout.Knot{Point: point})
		}
		if len(knots) > 1 {
			roads = append(roads, layout.Object{Kind: layout.Road, Knots: knots, Values: param.Values{"width": road.Width}})
		}
	}
	return roads
}
