package export

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/vector"
	"github.com/gully/gully/sim"
)

// Bytes is roughly the most memory that Write takes, with a snapshot that has the request's layers.
func (p *Plan) Bytes() int64 {
	const (
		value       = 4 // bytes of a height, a layer's cell or a pixel
		perTriangle = 120
		maskMaps    = 8 // that one mask is worked out from, with the layers that its rules are of
	)
	cells := int64(p.across.cells) * int64(p.down.cells)
	samples := int64(p.across.samples) * int64(p.down.samples)
	width, height := p.tileSize()
	tile := int64(width) * int64(height)
	layers := int64(2 + p.LayerCount()) // with the heights and the water
	need := value * layers * cells
	var perSample int64 // maps take turns in one buffer
	if len(p.writtenMaps()) > 0 || !p.across.isPlain() || !p.down.isPlain() {
		perSample = value
	}
	if slices.ContainsFunc(p.writtenMaps(), isWeightMap) {
		perSample = max(perSample, int64(heldWeights(len(p.Materials), int(samples))))
	}
	need += perSample * samples
	if slices.Contains(p.writtenMaps(), waterMap) { // it is copied
		need += value * cells
	}
	if len(p.WantedMasks()) > 0 {
		need += value * maskMaps * cells
	}
	if p.TracesVectors() {
		need += vector.Bytes(cells)
	}
	if p.IsTiled() {
		need += value * tile
	}
	switch {
	case p.IsMesh():
		need += perTriangle * min(int64(p.triangleBudget()), 2*samples) * tile / samples
	case p.extension() == ".exr" && p.engine.rgb: // the file is packed in memory
		need += 3 * value * tile
	case p.extension() == ".exr":
		need += value * tile
	}
	if p.IsPainted() || p.hasScript() { // a script's water has the colours of the colour map
		hasColours := slices.Contains(p.writtenMaps(), colourMap) || p.hasScript()
		need += surface.TextureBytes(p.Recipe, p.palette(), p.Painted, p.across.cells, p.down.cells, p.wraps, hasColours)
	}
	return need
}

// LayerCount is the most grids that the request's Layers stand for. The materials are taken to use all named masks.
func (r Request) LayerCount() int {
	names := r.Layers()
	if r.Recipe != nil && slices.Contains(names, sim.MaterialLayers) {
		sections := r.Recipe.NamedMasks()
		for _, m := range r.Recipe.Materials() {
			sections = append(sections, m.Section)
		}
		for _, rule := range r.Recipe.ScatterRules() {
			sections = append(sections, rule.Section)
			names = append(names, field.Flow.Name) // which keeps its points out of rivers
		}
		names = slices.Concat(names, surface.RuledLayers(r.Recipe, sections), surface.PresetLayers(r.Recipe))
	}
	return len(slices.DeleteFunc(sim.Layers(), func(layer string) bool { return !slices.Contains(names, layer) }))
}
