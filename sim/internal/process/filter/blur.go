package filter

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Blur gives each cell the mean of the ground around it, weighted by a Gaussian whose deviation is half the radius.
var Blur = declare(process.Process{
	Name:  "blur",
	Label: "Blur",
	Help:  "Smooths away all that is smaller than a radius.",
	Bytes: 12,
	Params: []param.Param{
		length("radius", "Radius", "a hundredth of the map", "How far around each point the ground is averaged."),
		formsParam("Whether it rounds ridges and fills valleys, or does just one of the two."),
	},
	Resolve: radiusOf(100),
	Filter:  process.Filter{Apply: blur, Cells: cellsForRadius},
}, 40)

// Sharpen adds to each cell a multiple of its height above the blurred ground.
var Sharpen = declare(process.Process{
	Name:  "sharpen",
	Label: "Sharpen",
	Help:  "Makes ridges and gullies stand out, by raising the one and deepening the other.",
	Bytes: 12,
	Params: []param.Param{
		length("radius", "Radius", "a hundredth of the map", "The size up to which forms are made stronger."),
		{Key: "amount", Label: "Amount", Unit: "×", Max: 8, SliderMin: 0, SliderMax: 3, Default: 0.7,
			Help: "How much those forms gain: at 1 they are twice as tall."},
		formsParam("Whether it raises ridges and deepens valleys, or does just one of the two."),
	},
	Resolve: radiusOf(100),
	Filter:  process.Filter{Apply: sharpen, Cells: cellsForRadius},
}, 40)

// The choices of formsParam.
const (
	onlyRidges = 1 + iota
	onlyValleys
)

func formsParam(help string) param.Param {
	return param.Param{Key: "forms", Label: "Forms", Choices: []string{"both", "ridges", "valleys"}, Help: help}
}

// radiusOf makes the automatic radius the map's side over a number.
func radiusOf(parts float64) func(values param.Values, g *terrain.Grid, turns int) {
	return func(values param.Values, g *terrain.Grid, _ int) {
		values.Suggest("radius", roundLength(g.Side()/parts))
	}
}

func cellsForRadius(values param.Values, side float64) float64 { return 2 * side / values["radius"] }

func blur(in process.FilterInputs) {
	g := newGround(in)
	g.dull(func(float64) float64 { return 0 })
	g.scaleForms(-1)
}

func sharpen(in process.FilterInputs) { newGround(in).scaleForms(in.Values["amount"]) }

// scaleForms adds gain times the forms that are smaller than the radius.
func (g *ground) scaleForms(gain float64) {
	radius := g.in.Values["radius"] / g.CellSize
	forms := g.in.Values["forms"]
	smooth := g.heights()
	// A slope that is carried on beyond an edge could take a mean out of the ground's range.
	span := grid.Map{Values: smooth}.Range()
	g.blur(smooth, radius/2)
	inland := g.inland(radius)
	sea := float64(float64(g.Sea) * g.Quantum)
	g.reshape(func(y int) cellRule {
		means := g.row(smooth, y)
		return func(x int, height float64) float64 {
			form := float64(float32(height) - float32(within(float64(means[x]), span.Low, span.High)))
			if forms == onlyRidges && form < 0 || forms == onlyValleys && form > 0 {
				return height
			}
			rise := float64(gain * form)
			switch {
			case rise > 0 && inland != nil: // the coast stays, so the land behind it must not become a wall
				rise = float64(rise * float64(inland[y*g.Columns+x]))
			case rise < 0 && gain > 0 && inland != nil: // nor a flat at the sea's level
				rise = max(rise, float64(0.75*(sea-height)))
			}
			return height + rise
		}
	})
}
