package sim

import (
	"slices"

	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/mask"
)

// sheet is a mask on one grid with some strokes on it, kept so that the next stroke need not repeat them. It is only a cache.
type sheet struct {
	white   []float32 // before the feather; nil while the mask is off
	strokes int
	relief  float64 // that its rules were judged by

	// These are nil until they are asked for, and never changed in place.
	layer *mask.Layer
	shown []float32
}

// sheets are the masks on the grids of the present level and of the last.
type sheets struct{ present, last [mask.Count]sheet }

// update paints the strokes that the sheet lacks. If the mask has rules, the ground must have all the strokes.
func (h *sheet) update(kind int, source mask.Source, on mask.Ground, strokes []*Stroke) {
	if source.HasRules() && (h.relief != on.Relief || slices.ContainsFunc(strokes[h.strokes:], (*Stroke).movesGround)) {
		*h = sheet{relief: on.Relief}
	}
	if h.white == nil && source.IsOn() {
		h.white = on.Whiteness(kind, source)
	}
	grid := brush.Grid{Width: on.Width, Height: on.Height, CellSize: on.CellSize, Wrap: on.Wrap, Pool: on.Workers}
	for _, s := range strokes[h.strokes:] {
		if s.mask() != kind || len(s.Dabs) == 0 {
			continue
		}
		// Without a mask all the ground gets rain and uplift, so that is what an eraser starts from.
		if h.white == nil && s.Erase && (kind == mask.Rain || kind == mask.Uplift) {
			h.white = slices.Repeat([]float32{1}, len(on.Values))
		} else if h.white == nil {
			h.white = make([]float32, len(on.Values))
		}
		plane := brush.Plane{Width: on.Width, Values: h.white}
		for d := range s.dabs {
			if s.Erase {
				d.Strength = -d.Strength
			}
			grid.Write(plane, grid.Whiten(plane, d, kind == mask.Lock))
		}
		h.layer, h.shown = nil, nil
	}
	h.strokes = len(strokes)
}

// remask gives the running terrain the masks as they have been painted.
func (e *Engine) remask() {
	if !e.unmasked {
		return
	}
	e.unmasked = false
	e.suspend()
	e.ground.MoveTo(nil)
	if e.origin.hasMaskRules() {
		e.paintPresent()
	}
	sources, on, strokes := e.origin.maskSources(), e.origin.forMasks(e.present, e.machine.Pool), e.strokes()[:e.stroked]
	var layers [mask.Count]mask.Layer
	anyOn := false
	for kind := range layers {
		h := &e.sheets.present[kind]
		h.update(kind, sources[kind], on, strokes)
		if h.white == nil {
			continue
		}
		if h.layer == nil {
			layer := on.Finish(kind, slices.Clone(h.white), sources[kind])
			h.layer = &layer
		}
		layers[kind], anyOn = *h.layer, true
	}
	if !anyOn {
		return
	}
	e.ground.Remask(on.Maps(layers, sources))
}

// maskLayer returns a mask at the output size, from 0 to 1, or nil if it is off.
func (e *Engine) maskLayer(kind int) []float32 {
	source, h := e.origin.maskSources()[kind], &e.sheets.last[kind]
	if source.HasRules() {
		e.paintBoth()
	}
	on := e.origin.forMasks(e.last, e.machine.Pool)
	h.update(kind, source, on, e.strokes())
	if h.white != nil && h.shown == nil {
		h.shown = slices.Clone(h.white)
		on.Feather(kind, h.shown, source)
	}
	return h.shown
}
