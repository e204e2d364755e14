package mask

import (
	"slices"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// leastRelief, as a share of the longer side, gives a plain something to measure beds and leeway by.
const leastRelief = 0.02

// Ground is what a run starts from, on one grid.
type Ground struct {
	heightmap.Map
	Frame   Frame
	Wrap    bool
	Relief  float64 // metres; the same on every grid of a run
	Aspect  float64 // of the ground, which the cells only approximate
	Seed    uint32
	Workers *crew.Crew
}

// Source is what one mask is made from.
type Source struct {
	Values param.Values
	Image  *heightmap.Map // nil if there is none
}

func (s Source) isOn() bool {
	return s.Image != nil || s.hasAny("above", "below", "steeper", "gentler")
}

func (s Source) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { _, ok := s.Values[key]; return ok })
}

// Build works the masks out for a ground. It returns nil if they are all off.
func Build(g Ground, sources [Count]Source, strata param.Values) *terrain.MaskMaps {
	if strata["contrast"] == 0 && !slices.ContainsFunc(sources[:], Source.isOn) {
		return nil
	}
	maps := &terrain.MaskMaps{Start: g.Values, Strength: sources[Hardness].Values["strength"]}
	for kind, levels := range [Count]*[]uint8{Rain: &maps.Rain, Hardness: &maps.Hardness, Uplift: &maps.Uplift} {
		switch s := sources[kind]; {
		case !s.isOn():
		case kind == Lock:
			maps.Freedom, maps.Leeway = g.lock(g.whiteness(s, true), s.Values["feather"])
		default:
			white := g.whiteness(s, false)
			g.feather(white, s.Values["feather"])
			*levels = toLevels(white)
		}
	}
	if strata["contrast"] > 0 {
		maps.Strata = g.strata(strata)
	}
	return maps
}

// whiteness is a mask from 0 to 1, before its feather. With keepWhite, a cell is white if any of its pixels is.
func (g *Ground) whiteness(s Source, keepWhite bool) []float32 {
	invert := float32(s.Values["invert"])
	var white []float32
	switch {
	case s.Image == nil:
		white = slices.Repeat([]float32{1}, len(g.Values))
	case keepWhite:
		white = g.stretch(s.Image, 1-invert)
	default:
		white = g.stretch(s.Image, -1)
	}
	g.limitHeights(white, s.Values)
	if s.hasAny("steeper", "gentler") {
		g.limitSlopes(white, s.Values)
	}
	for i := 0; invert == 1 && i < len(white); i++ {
		white[i] = 1 - white[i]
	}
	return white
}

func toLevels(shares []float32) []uint8 {
	levels := make([]uint8, len(shares))
	for i, share := range shares {
		levels[i] = uint8(float32(min(max(share, 0), 1)*terrain.White) + 0.5)
	}
	return levels
}

// side is the longer one, in metres.
func (g *Ground) side() float64 { return float64(max(g.Width, g.Height)) * g.CellSize }

// stature is the relief, or what stands for it on a plain.
func (g *Ground) stature() float64 { return max(g.Relief, leastRelief*g.side()) }

// within returns the cell that stands for one up to a map away along an axis.
func (g *Ground) within(at, cells int) int {
	if g.Wrap && (at < 0 || at >= cells) {
		return (at + cells) % cells
	}
	return min(max(at, 0), cells-1)
}
