package source

import "math"

// snapSeaToFlat notes whether the sea's level is that of a flat in the source. It then takes the flat's very height,
// as the rounding of a level that was typed or scaled would leave the flat a hair above the sea.
func (g *Ground) snapSeaToFlat() {
	g.flatSea = float32(math.Inf(-1))
	if g.source == nil || !g.HasSea() {
		return
	}
	const rounding = 1e-6 // of the heights' size; several times that of a float32
	low, high := g.Values["height_min"], g.Values["height_max"]
	for _, level := range g.source.FlatLevels() {
		metres := float64(level)
		if low != g.zero || high != g.full {
			metres = float64(float32(low + float64((float64(level)-g.zero)*g.heightScale())))
		}
		if math.Abs(metres-g.Sea()) <= rounding*max(math.Abs(low), math.Abs(high)) {
			g.flatSea = level
			g.Values["sea"] = metres
		}
	}
}
