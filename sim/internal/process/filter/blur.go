package filter

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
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
	g.dull(func(float32) float32 { return 0 })
	g.scaleForms(-1)
}

func sharpen(in process.FilterInputs) { newGround(in).scaleForms(in.Values["amount"]) }

// scaleForms adds gain times the forms that are smaller than the radius.
func (g *ground) scaleForms(gain float64) {
	radius := g.in.Values["radius"] / g.CellSize
	smooth := g.heights()
	span := grid.Map{Values: smooth}.Range()
	g.blur(smooth, radius/2)
	inland := g.inland(radius)
	g.Reshape(g.byShare(func(s *shaping) func(y int) {
		f := &formScaling{
			shaping: s, smooth: smooth, inland: inland, low: float32(span.Low), high: float32(span.High),
			gain: float32(gain), sea: g.seaLevel(), forms: int(g.in.Values["forms"]),
		}
		return func(y int) { scaleFormRow(f, 0, g.Columns, y) }
	}))
}

type formScaling struct {
	*shaping
	smooth, inland plane
	low, high      float32 // a slope that is carried on beyond an edge could take a mean out of this range of the ground
	gain, sea      float32
	forms          int
}

//gully:kernel
func scaleForm(f *formScaling, x, y int) {
	at, height := y*f.Columns+x, f.metres(x, y)
	form := height - portable.Clamp(f.smooth[at], f.low, f.high)
	if f.forms == onlyRidges && form < 0 || f.forms == onlyValleys && form > 0 {
		form = 0
	}
	rise := float32(f.gain * form)
	if len(f.inland) > 0 {
		if rise > 0 { // the coast stays, so the land behind it must not become a wall
			rise = float32(rise * f.inland[at])
		} else if f.gain > 0 { // nor a flat at the sea's level
			rise = portable.Greatest(rise, 0.75*(f.sea-height))
		}
	}
	f.raise(x, rise)
}
