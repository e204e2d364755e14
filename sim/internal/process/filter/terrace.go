package filter

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Terrace divides the heights into beds, and gathers each bed's rise in a riser. The heights between beds stay where
// they are, so treads are level. Noise moves each riser within its bed, so that treads swell and pinch out. A riser is
// never narrower than the grid can show, and beds that are too thin for it fade out.
var Terrace = declare(process.Process{
	Name:  "terrace",
	Label: "Terrace",
	Help:  "Cuts slopes into steps: benches of rock, or terraced fields.",
	Bytes: 20,
	Params: []param.Param{
		{Key: "step", Label: "Step height", Unit: "m", Min: 0.001, Max: 1e5, SliderMin: 1, SliderMax: 1000, Log: true,
			Auto: "a twelfth of the ground's relief", Help: "How far it is up from one tread to the next, on average."},
		{Key: "sharpness", Label: "Sharpness", Max: 1, Default: 0.6,
			Help: "From the slope as it is at 0 to level treads between walls at 1."},
		{Key: "uneven", Label: "Unevenness", Max: 1, Default: 0.7,
			Help: "How much the steps differ in height: at 0 the treads lie at whole multiples of the step."},
		{Key: "wander", Label: "Wander", Max: 1, Default: 0.6,
			Help: "How far each edge strays from its contour line, so that treads swell, pinch out and fade."},
		length("size", "Wander size", "a tenth of the map", "How far it is from one bay of an edge to the next."),
		{Key: "scree", Label: "Scree", Max: 1, Default: 0.35,
			Help: "How much of each step is buried by a slope at its foot: 0 for the walls of fields."},
		{Key: "offset", Label: "Offset", Unit: "m", Min: -1e5, Max: 1e5, SliderMin: -200, SliderMax: 200,
			Help: "Moves all the treads up or down."},
		seedParam,
	},
	Resolve: func(values param.Values, g *terrain.Grid, _ int) { values.Suggest("size", roundLength(g.Side()/10)) },
	Filter: process.Filter{
		Apply: terrace,
		Fit: func(values param.Values, heights grid.Range) {
			values.Suggest("step", roundLength((heights.High-heights.Low)/12))
		},
		Cells: func(param.Values, float64) float64 { return math.Inf(1) }, // a riser is as fine as the grid
	},
}, 90)

const (
	// thinnestRiser is its share of the slope at full sharpness.
	thinnestRiser = 0.06
	// riserCells is the least width of a riser, below which it would show the grid.
	riserCells = 2.4
	// grainShare of the finest relief lies over the steps. The rest frays their edges.
	grainShare = 0.8
	// Beds fade out between these widths on the ground, in cells.
	faintBed, clearBed = 1.5, 4
)

// beds are the steps of a terrace.
type beds struct {
	key                      uint32
	base, step               float64 // metres; bed 0 begins near base
	sharpness, uneven, scree float64
}

// bed is the ground between two treads.
type bed struct {
	bottom, top float64
	// cos and sin mix two kinds of noise, so that each bed has a pattern of its own.
	cos, sin float64
}

// random is from -1 to 1.
func (b *beds) random(number float64, use uint32) float64 {
	return float64(float64(portable.Key(b.key, uint32(int64(number)), use))/(1<<31)) - 1
}

// tread is the height at which a bed begins.
func (b *beds) tread(number float64) float64 {
	const furthest = 0.42 // steps, so that no bed vanishes
	return b.base + float64(b.step*(number+float64(furthest*b.uneven*b.random(number, 0))))
}

func (b *beds) at(height float64) bed {
	number := math.Floor((height - b.base) / b.step)
	if height < b.tread(number) {
		number--
	} else if height >= b.tread(number+1) {
		number++
	}
	const goldenAngle = 137.5 // degrees, which keeps the patterns of neighbouring beds apart
	sin, cos := portable.SinCos(math.Mod(number*goldenAngle, 360))
	return bed{b.tread(number), b.tread(number + 1), cos, sin}
}

// spot is what a cell's step depends on.
type spot struct {
	height float64 // without the grain
	grain  float64 // metres: the relief that is too fine for an edge to follow
	fall   float64 // metres from cell to cell
	sway   float64 // metres up or down the slope, by which an edge can stray there
	u, v   float64 // noise
}

// profile gives the terraced height of a cell in a bed.
func (b *beds) profile(in bed, at spot) float64 {
	thickness := in.top - in.bottom
	up := (at.height - in.bottom) / thickness
	perCell := at.fall / thickness
	stray := float64(at.u*in.cos) + float64(at.v*in.sin)
	weakness := ease(float64(at.v*in.cos)-float64(at.u*in.sin)) * min(2*at.sway/thickness, 1)
	sharpness := float64(b.sharpness * (1 - float64(0.9*weakness)))

	width := within(mix(1, thinnestRiser, float64(sharpness*(2-sharpness))), min(riserCells*perCell, 1), 1)
	stray = float64(stray * 3 * at.sway / thickness)
	foot := float64((1 - width) * (0.5 + float64(0.5*stray/math.Sqrt(1+float64(stray*stray)))))
	wall := ease((up - foot) / width)
	toLip := within(up/(foot+width), 0, 1)
	scree := ease(toLip * toLip)
	stepped := mix(wall, scree, b.scree)

	clear := ease((1/max(perCell, 1e-9) - faintBed) / (clearBed - faintBed))
	flatness := float64(sharpness * (2 - sharpness))
	rise := float64((stepped-up)*thickness) - float64(at.grain*sharpness)
	return at.height + at.grain + float64(clear*flatness*rise)
}

func terrace(in process.FilterInputs) {
	const bedKey, firstKey, secondKey, gain = 0xbed, 0x7e44, 0x7e45, 0.45
	g := newGround(in)
	values := in.Values
	b := &beds{
		key:  portable.Key(in.Seed, bedKey, uint32(values[seedParam.Key])),
		base: values["offset"] - g.Datum, step: values["step"],
		sharpness: values["sharpness"], uneven: values["uneven"], scree: values["scree"],
	}
	size := min(values["size"], g.Side()) / g.CellSize
	smooth := g.heights()
	g.blur(smooth, size/12)
	broadFalls := g.falls(smooth, size/12)
	smooth = g.heights()
	g.blur(smooth, min(b.step/6/g.CellSize, size/12))
	falls := g.falls(smooth, 1)
	sway := float64(values["wander"] * size / 8)
	first, second := g.newFractal(firstKey, values["size"], gain), g.newFractal(secondKey, values["size"], gain)
	sea := float64(float64(g.Sea) * g.Quantum)
	hasCoast := g.HasCoast()
	g.dull(func(float64) float64 { return 1 - b.sharpness })
	g.Reshape(g.byShare(func() func(y int) cellRule {
		u, v, scratch := make([]float32, g.Columns), make([]float32, g.Columns), make([]float32, g.Columns)
		var last bed // neighbours are mostly in the same one
		return func(y int) cellRule {
			first.row(u, scratch, y)
			second.row(v, scratch, y)
			mean, fall, broadFall := g.row(smooth, y), g.row(falls, y), g.row(broadFalls, y)
			return func(x int, height float64) float64 {
				grain := float64(grainShare * float64(float32(height)-mean[x]))
				at := spot{height: height - grain, grain: grain, fall: float64(fall[x]),
					sway: sway * float64(broadFall[x]), u: float64(u[x]), v: float64(v[x])}
				if at.height < last.bottom || at.height >= last.top {
					last = b.at(at.height)
				}
				if !hasCoast {
					return b.profile(last, at)
				}
				in := last
				if in.bottom < sea && at.height > sea { // the lowest bed begins at the shore
					in.bottom = sea
				}
				return max(b.profile(in, at), mix(sea, height, 0.05))
			}
		}
	}))
}

// falls returns how many metres some heights fall from cell to cell, blurred by a deviation in cells.
func (g *ground) falls(heights plane, deviation float64) plane {
	p, last := make(plane, len(heights)), g.Columns-1
	g.Pool.Rows(g.Rows, g.Columns, func(_, from, to int) {
		for y := from; y < to; y++ {
			north, south := g.row(heights, g.along(y-1, g.Rows)), g.row(heights, g.along(y+1, g.Rows))
			f := falling{g.row(p, y), north, g.row(heights, y), south}
			f.set(0, g.along(-1, g.Columns), 1)
			measureFallRow(&f, 1, last)
			f.set(last, last-1, g.along(last+1, g.Columns))
		}
	})
	g.blur(p, deviation)
	return p
}

type falling struct{ falls, north, here, south []float32 }

//gully:kernel
func measureFall(f *falling, x int) { f.set(x, x-1, x+1) }

func (f *falling) set(x, west, east int) {
	f.falls[x] = portable.Length(f.here[east]-f.here[west], f.south[x]-f.north[x]) / 2
}
