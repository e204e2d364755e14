package run

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// Maps are heights in metres and layers on one grid: what a snapshot holds.
type Maps struct {
	Heights grid.Map
	Span    grid.Range // of the heights
	Layers  map[string][]float32
	Springs []process.Spring
	Works   *Works      // nil unless they have been laid
	Basis   Basis       // of the scatter rules and the materials
	Cache   *mask.Cache // of what has been measured on them; nil for none
}

// NewMaps returns heights with no layers yet.
func NewMaps(heights grid.Map) Maps {
	return Maps{Heights: heights, Span: heights.Range(), Layers: map[string][]float32{}}
}

// NeedWater adds a dry layer of water if there is none, and returns the layer.
func (m Maps) NeedWater() []float32 {
	if m.Layers[field.Water.Name] == nil {
		m.Layers[field.Water.Name] = make([]float32, len(m.Heights.Values))
	}
	return m.Layers[field.Water.Name]
}

// Flood gives uneroded or enlarged ground its sea.
func (m Maps) Flood(sea float64) {
	shore := terrain.Shore(sea)
	if m.Span.Low >= float64(shore) {
		return
	}
	water := m.NeedWater()
	for i, height := range m.Heights.Values {
		if height < shore {
			water[i] = float32(max(sea-float64(height), 0))
		}
	}
}

func (m Maps) addChange(uneroded grid.Map, workers *pool.Pool) {
	change := make([]float32, len(m.Heights.Values))
	workers.Rows(len(change), 1, func(_, from, to int) {
		for i := from; i < to; i++ {
			change[i] = m.Heights.Values[i] - uneroded.Values[i]
		}
	})
	m.Layers[field.Change.Name] = change
}

// Reduced picks cells for a grid with at most that many along its longer side.
func (m Maps) Reduced(side int) Maps {
	from := m.Heights
	to := pyramid.Shape(float64(side), float64(from.Width)/float64(from.Height))
	if side >= max(from.Width, from.Height) || min(to.Width, to.Height) < grid.MinSide {
		return m
	}
	reduce := func(values []float32) []float32 {
		small := make([]float32, 0, to.Width*to.Height)
		for y := range to.Height {
			row := values[(2*y+1)*from.Height/(2*to.Height)*from.Width:]
			for x := range to.Width {
				small = append(small, row[(2*x+1)*from.Width/(2*to.Width)])
			}
		}
		return small
	}
	cellSize := from.CellSize * float64(from.Width) / float64(to.Width)
	small := NewMaps(grid.Map{Width: to.Width, Height: to.Height, Values: reduce(from.Values), CellSize: cellSize})
	small.Works = m.Works
	small.Basis = m.Basis
	for name, values := range m.Layers {
		if values != nil {
			small.Layers[name] = reduce(values)
		}
	}
	return small
}

// Maps returns the terrain on the last level's grid, with its water, some layers and some of mask.Kinds.
func (r *Run) Maps(layers []*field.Field, masks []int) Maps {
	m, depths := r.storedMaps(layers)
	if !r.Moment.Schedule.IsLast(r.Moment.At) {
		m = r.enlarge(m, depths)
	}
	r.layWorks(&m)
	if slices.Contains(layers, field.Change) {
		m.addChange(r.paintedLast(), r.pool())
	}
	for _, kind := range masks {
		m.Layers[mask.Kinds[kind].Name+recipe.MaskSuffix] = r.painter().MaskLayer(kind, &r.masks.last,
			r.groundForMask(kind))
	}
	m.Springs = r.state.marks.Springs
	m.Basis = r.basis(m.Works)
	return m
}

// groundForMask returns the last level's uneroded ground, up to date if a mask's rules are judged on it.
func (r *Run) groundForMask(kind int) grid.Map {
	if r.origin().MaskSources()[kind].HasRules() {
		return r.paintedLast()
	}
	return r.lastGround().Map
}

// LevelMaps is Maps on the grid of the level that is running.
func (r *Run) LevelMaps(layers []*field.Field) Maps {
	m, _ := r.storedMaps(layers)
	r.layWorks(&m)
	if slices.Contains(layers, field.Change) {
		m.addChange(r.paintedPresent(), r.pool())
	}
	m.Basis = r.basis(m.Works)
	return m
}

// storedMaps is LevelMaps without the change. depths is the water on the land, or nil if there has never been any.
func (r *Run) storedMaps(layers []*field.Field) (m Maps, depths []float32) {
	t := r.terrain
	if r.Moment.At == schedule.Start && len(r.state.marks.Strokes) > 0 { // the terrain gets them with the first step
		m = NewMaps(r.paintedPresent())
		m.Flood(r.origin().Ground.Sea())
	} else {
		depths = r.state.lakes.depths(t)
		m = NewMaps(grid.Map{Width: t.Width, Height: t.Height, Values: r.surface(depths), CellSize: t.CellSize})
		m.Layers[field.Water.Name] = t.AddSea(depths)
	}
	if slices.Contains(layers, field.Water) {
		m.NeedWater()
	}
	layers = slices.DeleteFunc(slices.Clone(layers), func(f *field.Field) bool {
		return f == field.Water || f == field.Change
	})
	if len(layers) > 0 {
		t.Sync()
	}
	for _, f := range layers {
		if r.state.anchor == nil {
			m.Layers[f.Name] = t.Layer(f)
			continue
		}
		m.Layers[f.Name] = r.state.tones.layer(t, f)
		if f == field.Flow && r.Moment.Schedule[:r.Moment.At.Level+1].HasRivers() {
			traceRivers(t, r.state.marks.Springs, m.Layers[f.Name])
		}
	}
	return m, depths
}

// enlarge takes the maps of a coarse level to the last level's grid.
func (r *Run) enlarge(coarse Maps, depths []float32) Maps {
	heights := r.paintedLast()
	step := r.pyramidStep(heights)
	if r.Moment.At != schedule.Start {
		step.Levelled = r.painter().Levelled(step.Coarse)
		heights.Values = step.Enlarge(coarse.Heights.Values)
	}
	m := NewMaps(heights)
	for name, values := range coarse.Layers {
		if name != field.Water.Name {
			m.Layers[name] = step.Resample(values)
		}
	}
	// The sea is laid afresh, along the finer coast.
	if depths != nil {
		m.Layers[field.Water.Name] = step.EnlargeWater(coarse.Heights.Values, depths, heights.Values)
	} else if coarse.Layers[field.Water.Name] != nil {
		m.NeedWater()
	}
	m.Flood(r.origin().Ground.Sea())
	return m
}
