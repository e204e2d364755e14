// Package filter holds the stages that reshape the ground by a rule, and are no erosion.
//
// Each works out a height for every live cell from the ground as it stands, and the cell moves a share of the way
// there:
//
//	h' = h + strength·freedom·(F(h) - h)
//
// The sea and a fixed border stay. Lengths are in metres, so a filter does the same on any grid that can show it.
package filter

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	strengthKey = "strength"
	// mostLevels is that of a pyramid.
	mostLevels = 10
)

// commonParams follow each filter's own.
var commonParams = []param.Param{
	{Key: strengthKey, Label: "Strength", Max: 1, Default: 1,
		Help: "How much of the filter's change the ground gets."},
	{Key: process.LevelKey, Label: "Level", Min: 1, Max: mostLevels, Whole: true, Optional: true,
		Auto: "it follows from the order of the stages",
		Help: "From coarse to fine, the one level on which the filter runs, so that all finer levels erode its work."},
}

// declare completes a filter that takes about that many nanoseconds for each cell.
func declare(p process.Process, nanoseconds float64) process.Process {
	p.IsFilter = true
	p.Dry = true
	p.Length = strengthKey
	p.HostOnly = "runs on the CPU, as all filters do"
	p.Params = slices.Concat(p.Params, commonParams)
	p.Bytes += 4 + 4 // the new heights, and those that a run keeps to take the filter off again
	p.Cost = func(_ param.Values, g *terrain.Grid) float64 { return nanoseconds * float64(g.Columns*g.Rows) }
	return p
}

// height declares one above zero.
func height(key, label, auto, help string) param.Param {
	return param.Param{Key: key, Label: label, Unit: "m", Min: -1e5, Max: 1e5, SliderMin: -500, SliderMax: 4000,
		Auto: auto, Help: help}
}

// length declares a distance over the map.
func length(key, label, auto, help string) param.Param {
	return param.Param{Key: key, Label: label, Unit: "m", Min: 0.001, Max: 1e7, SliderMin: 1, SliderMax: 5000,
		Log: true, Auto: auto, Help: help}
}

var seedParam = param.Param{Key: "seed", Label: "Variation", Max: 9999, SliderMin: 0, SliderMax: 100, Whole: true,
	Help: "Another number gives another pattern of the same kind."}

// roundLength returns the round number that is nearest to a length above 0, so that an automatic value is easy to read
// and does not change with the size of the grid.
func roundLength(metres float64) float64 {
	metres = max(metres, 0.001)
	decade := 1.0 // in tenths of a millimetre, which keeps it whole
	for 100*decade <= metres*1e4 {
		decade *= 10
	}
	best := 10.0
	for _, digits := range []float64{12, 15, 20, 25, 30, 40, 50, 60, 80, 100} {
		if float64(metres*1e4)/decade > (best+digits)/2 {
			best = digits
		}
	}
	return best * decade / 1e4
}

// Span returns the range of the heights, in metres, where a terrain's masks leave it at least half as free as anywhere.
// The sea counts as its surface.
func Span(t *terrain.Terrain) grid.Range {
	var lowest, highest [terrain.White + 1]int32 // by freedom
	for level := range lowest {
		lowest[level] = math.MaxInt32
		highest[level] = math.MinInt32
	}
	var freest uint8
	masks := t.HostGround()
	for y := range t.Height {
		for cell := t.Cell(0, y); cell < t.Cell(t.Width, y); cell++ {
			level := masks.LevelsAt(cell).Freedom
			freest = max(freest, level)
			lowest[level] = min(lowest[level], t.Heights[cell])
			highest[level] = max(highest[level], t.Heights[cell])
		}
	}
	half := (int(freest) + 1) / 2
	metres := func(units int32) float64 { return t.Datum + float64(float64(units)*t.Quantum) }
	return grid.Range{Low: metres(slices.Min(lowest[half:])), High: metres(slices.Max(highest[half:]))}
}

func mix(a, b, share float64) float64 { return a + float64(share*(b-a)) }
