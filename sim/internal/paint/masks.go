package paint

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/stroke"
	"github.com/gully/gully/sim/internal/terrain"
)

// Mask is a mask on one grid with some strokes on it. It is only a cache, so that the next stroke need not repeat them.
type Mask struct {
	white   []float32 // before the feather; nil while the mask is off
	strokes int       // how many it has
	relief  float64   // that its rules were judged by

	// These are nil until they are asked for, and never changed in place.
	layer *mask.Layer
	shown []float32
}

// Masks are in the order of mask.Kinds, and the strata's comes last.
type Masks [mask.Count + 1]Mask

// sources are in that order too.
func (p Painter) sources() []mask.Source {
	return append(p.Origin.MaskSources(), mask.Source{Use: p.Origin.StrataMask()})
}

// isStale reports whether what lies under the mask's own strokes has changed.
func (m *Mask) isStale(use mask.Use, followsGround bool, relief float64, strokes []*stroke.Stroke) bool {
	changesIt := func(s *stroke.Stroke) bool { return followsGround && s.MovesGround() || use.Has(s.Name) }
	return followsGround && m.relief != relief || slices.ContainsFunc(strokes[m.strokes:], changesIt)
}

// update paints the strokes that the mask lacks. If the mask has rules, the ground must have all the strokes.
func (m *Mask) update(kind int, source mask.Source, on *mask.Evaluator, strokes []*stroke.Stroke) {
	if m.isStale(source.Use, source.HasRules(), on.Relief, strokes) {
		*m = Mask{relief: on.Relief}
	}
	if m.white == nil && source.IsOn() {
		m.white = on.Whiteness(kind, source)
	}
	canvas := brush.Grid{Width: on.Width, Height: on.Height, CellSize: on.CellSize, Wrap: on.Wrap, Pool: on.Pool}
	for _, s := range strokes[m.strokes:] {
		if s.Mask() != kind || len(s.Dabs) == 0 {
			continue
		}
		// Without a mask all the ground gets rain and uplift, so that is what an eraser starts from.
		if m.white == nil && s.Erase && (kind == mask.Rain || kind == mask.Uplift) {
			m.white = slices.Repeat([]float32{1}, len(on.Values))
		} else if m.white == nil {
			m.white = make([]float32, len(on.Values))
		}
		plane := brush.Plane{Width: on.Width, Values: m.white}
		for d := range s.BrushDabs {
			if s.Erase {
				d.Strength = -d.Strength
			}
			canvas.Write(plane, canvas.PaintMask(plane, d, kind == mask.Lock))
		}
		m.layer, m.shown = nil, nil
	}
	m.strokes = len(strokes)
}

// LayMasks puts the masks and the strata on a fresh state. Rules are judged on the uneroded ground of its grid.
//
// The lock keeps the heights in kept, which must not change afterwards.
// The state's own may be others, which Confine then corrects.
func (p Painter) LayMasks(state *terrain.State, uneroded grid.Map, kept []float32) {
	sources := p.sources()
	on := p.Evaluator(uneroded)
	strata := on.Strata(p.Origin.Recipe.Strata().Values)
	anyOn := strata != nil
	layers := make([]mask.Layer, len(sources))
	for kind, source := range sources {
		var m Mask
		m.update(kind, source, on, p.Marks.Strokes)
		if m.white != nil {
			layers[kind] = on.Finish(kind, m.white, source)
			anyOn = true
		}
	}
	if anyOn {
		maps := on.Maps(layers, sources)
		maps.LockMetres = kept
		maps.Strata = strata
		state.SetMasks(maps)
	}
}

// Remask gives a running terrain in main memory the masks as they have been painted.
func (p Painter) Remask(t *terrain.Terrain, cache *Masks, uneroded *Uneroded) {
	if p.Origin.HasMaskRules() {
		p.PaintPending(uneroded)
	}
	sources := p.sources()
	on := p.Evaluator(uneroded.Map)
	layers := make([]mask.Layer, len(sources))
	anyOn := false
	for kind, source := range sources {
		m := &cache[kind]
		m.update(kind, source, on, p.Marks.Strokes)
		if m.white == nil {
			continue
		}
		if m.layer == nil {
			m.layer = new(on.Finish(kind, slices.Clone(m.white), source))
		}
		layers[kind] = *m.layer
		anyOn = true
	}
	if anyOn {
		t.Remask(on.Maps(layers, sources))
	}
}

// MaskLayer returns a mask for showing, from 0 to 1, or nil if it is off.
// If the mask has rules, the ground must have all the strokes.
func (p Painter) MaskLayer(kind int, cache *Masks, uneroded grid.Map) []float32 {
	source := p.Origin.MaskSources()[kind]
	on := p.Evaluator(uneroded)
	m := &cache[kind]
	m.update(kind, source, on, p.Marks.Strokes)
	if m.white != nil && m.shown == nil {
		m.shown = slices.Clone(m.white)
		on.Feather(kind, m.shown, source)
	}
	return m.shown
}

// IsBlack reports whether a mask that is on comes out black everywhere. It takes the ground that MaskLayer does.
func (p Painter) IsBlack(kind int, uneroded grid.Map) bool {
	var m Mask
	m.update(kind, p.Origin.MaskSources()[kind], p.Evaluator(uneroded), p.Marks.Strokes)
	return mask.IsBlack(m.white)
}
