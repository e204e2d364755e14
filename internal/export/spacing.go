package export

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gully/gully/internal/grid"
)

// Measures are what an engine's values depend on, beside the plan. All are in metres.
type Measures struct {
	Cell     float64
	Range    grid.Range
	SeaLevel float64 // -Inf if there is no sea
	Surveyed bool    // whether each cell has its place on the Earth
}

func (t Terrain) Measures() Measures {
	place, _ := t.place()
	return Measures{t.Heightmap().CellSize, rangeOf(t.Snapshot), t.SeaLevel(), place != nil}
}

// spacing is the metres from one of the terrain's samples to the next in the engine.
//
// An engine that puts samples on corners has one quad fewer than the terrain has cells, so it can keep the cell size or
// the width, but not both. It keeps the rounder number, which is likely the one that was meant: 4032 m on 2017 samples
// has them 2 m apart. Surveyed ground keeps its cell size, unless the other spacing is rounder itself.
func (p *Plan) spacing(m Measures) float64 {
	if !p.engine.vertices || p.wraps { // a wrapping terrain has its first edge again, and so keeps both
		return m.Cell
	}
	width := m.Cell * float64(p.across.cells)
	spread := width / float64(p.across.cells-1)
	digits := significantDigits(m.Cell)
	if significantDigits(spread) < digits || !m.Surveyed && significantDigits(width) < digits {
		return roundToDigits(spread, 12)
	}
	return m.Cell
}

// significantDigits counts up to 6, as in a number that someone may have typed, and gives 7 for any other.
func significantDigits(value float64) int {
	const most = 6
	for count := 1; count <= most; count++ {
		if math.Abs(roundToDigits(value, count)-value) <= 1e-10*value {
			return count
		}
	}
	return most + 1
}

func roundToDigits(value float64, digits int) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64) // it has just been formatted
	return value
}

// offerRoundSpacing names the width that gives a round spacing, if the terrain has none and is free to change.
func (p *Plan) offerRoundSpacing(m Measures) []string {
	spacing := p.spacing(m)
	if !p.engine.vertices || m.Surveyed || significantDigits(spacing) <= 3 {
		return nil
	}
	round := roundToDigits(spacing, 2)
	return []string{fmt.Sprintf("the samples are %.6g m apart; for a round %g m, make the terrain %.8g m wide",
		spacing, round, round*float64(p.across.covered-1))}
}
