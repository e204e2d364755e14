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

// grainShare of the finest relief lies over the steps. The rest frays their edges.
const grainShare = 0.8

func terrace(in process.FilterInputs) {
	const bedKey, firstKey, secondKey, gain = 0xbed, 0x7e44, 0x7e45, 0.45
	g := newGround(in)
	values := in.Values
	size := min(values["size"], g.Side()) / g.CellSize
	shared := terracing{
		beds:  newBeds(portable.Key(in.Seed, bedKey, uint32(values[seedParam.Key])), values, g.Datum),
		sway:  float32(values["wander"] * size / 8),
		means: g.heights(), hasCoast: g.HasCoast(),
	}
	g.blur(shared.means, size/12)
	shared.broadFalls = g.falls(shared.means, size/12)
	shared.means = g.heights()
	g.blur(shared.means, min(values["step"]/6/g.CellSize, size/12))
	shared.falls = g.falls(shared.means, 1)
	first, second := g.newFractal(firstKey, values["size"], gain), g.newFractal(secondKey, values["size"], gain)
	g.dull(func(float32) float32 { return 1 - shared.sharpness })
	g.Reshape(g.byShare(func(s *shaping) func(y int) {
		t := shared
		t.shaping, t.sea = s, g.seaLevel()
		t.u, t.v = make([]float32, g.Columns), make([]float32, g.Columns)
		scratch := make([]float32, g.Columns)
		return func(y int) {
			first.row(t.u, scratch, y)
			second.row(t.v, scratch, y)
			terraceCellRow(&t, 0, g.Columns, y)
		}
	}))
}

type terracing struct {
	*shaping
	*beds
	means, falls, broadFalls plane
	u, v                     []float32 // a row of noise
	sway                     float32   // cells
	sea                      float32
	hasCoast                 bool
}

//gully:kernel
func terraceCell(t *terracing, x, y int) {
	cell, height := y*t.Columns+x, t.metres(x, y)
	grain := float32(grainShare * (height - t.means[cell]))
	in := t.bedAt(height - grain)
	if depth := height - grain - t.sea; t.hasCoast && depth > 0 { // the lowest bed begins at the shore
		in.below = portable.Least(in.below, depth)
	}
	rise := t.rise(in, spot{grain, t.falls[cell], float32(t.sway * t.broadFalls[cell]), t.u[x], t.v[x]})
	if t.hasCoast {
		rise = portable.Greatest(rise, 0.95*(t.sea-height))
	}
	t.raise(x, rise)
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
