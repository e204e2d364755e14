// Package thing has the trees, bushes and rocks that stand on the points of scatter rules: their shapes, which of them
// a camera needs, and how they look from above. Lengths are in scene space.
package thing

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/sim"
)

// Thing is as the shaders read it.
type Thing struct {
	X, Y, Height float32
	Sunk         float32  // the metres of water that it stands in
	Colour       [3]uint8 // the roots of its albedo
	Turn         uint8    // of 256, anticlockwise
	slope        [2]int8  // of the ground, to the east and south, in slopeSteps
}

const slopeSteps = 32 // to 1 m/m

// Grove is the things of one rule, sorted into square chunks of the map.
type Grove struct {
	Shape  *Shape
	Girth  float32 // a thing's radius over its height
	Things []Thing

	tallest       float32
	west, north   float32 // of the map
	side          float32 // of a chunk
	columns, rows int
	chunks        []chunk // row by row
}

type chunk struct {
	first, end int32   // in Things
	low, high  float32 // the metres of the ground under them
}

// Plant returns a grove for each of a snapshot's rules that has points, from the lowest to the tallest.
func Plant(ctx context.Context, snapshot *sim.Snapshot) (groves []*Grove, err error) {
	if snapshot.Recipe() == nil {
		return nil, nil
	}
	for _, rule := range snapshot.Recipe().ScatterRules() {
		points, err := snapshot.Scatter(ctx, rule.Section)
		if err != nil {
			return nil, err
		}
		if len(points) > 0 {
			groves = append(groves, newGrove(snapshot, rule, points))
		}
	}
	slices.SortStableFunc(groves, func(a, b *Grove) int { return cmp.Compare(a.tallest, b.tallest) })
	return groves, nil
}

func newGrove(snapshot *sim.Snapshot, rule sim.ScatterRule, points []sim.Instance) *Grove {
	const perChunk, mostChunks = 16, 192 // the latter along a side
	ground, water := snapshot.Heightmap(), snapshot.Layer(field.Water.Name)
	cells := max(ground.Width, ground.Height)
	perMetre := 1 / (float64(cells) * ground.CellSize)
	across := min(int(math.Sqrt(float64(len(points))/perChunk))+1, mostChunks)
	g := &Grove{
		Shape: shapes[rule.Shape](), Girth: float32(rule.Width / rule.Height / 2), Things: make([]Thing, len(points)),
		west: -float32(ground.Width) / float32(2*cells), north: -float32(ground.Height) / float32(2*cells),
		side: 1 / float32(across), columns: (across*ground.Width-1)/cells + 1, rows: (across*ground.Height-1)/cells + 1,
	}
	chunkOf := func(p sim.Instance) *chunk {
		column, row := int(p.East*perMetre*float64(across)), int(p.South*perMetre*float64(across))
		return &g.chunks[min(row, g.rows-1)*g.columns+min(column, g.columns-1)]
	}
	g.chunks = slices.Repeat([]chunk{{low: math.MaxFloat32, high: -math.MaxFloat32}}, g.columns*g.rows)
	for _, p := range points {
		chunkOf(p).end++
	}
	var count int32
	for i := range g.chunks {
		c := &g.chunks[i]
		c.first, c.end, count = count, count, count+c.end
	}
	ramp := rampOf(rule)
	for _, p := range points {
		t := Thing{
			X: g.west + float32(p.East*perMetre), Y: g.north + float32(p.South*perMetre),
			Height: float32(rule.Height * p.Scale * perMetre), Turn: uint8(p.Rotation * 256 / 360),
			Colour: ramp[uint8(int(p.Rotation*10+0.5)*157)], // which has nothing to do with its neighbours'
		}
		x := min(max(int(p.East/ground.CellSize), 1), ground.Width-2)
		y := min(max(int(p.South/ground.CellSize), 1), ground.Height-2)
		at := y*ground.Width + x
		for axis, step := range [2]int{1, ground.Width} {
			rise := (ground.Values[at+step] - ground.Values[at-step]) / float32(2*ground.CellSize)
			t.slope[axis] = int8(portable.Clamp(rise*slopeSteps, -math.MaxInt8, math.MaxInt8))
		}
		if water != nil {
			t.Sunk = water[at]
		}
		if float64(t.Sunk) > rule.Height*p.Scale { // the water is not clear
			t.Height = 0
		}
		c := chunkOf(p)
		g.Things[c.end] = t
		c.end++
		c.low, c.high = min(c.low, float32(p.Height)), max(c.high, float32(p.Height))
		g.tallest = max(g.tallest, t.Height)
	}
	return g
}

// rampOf returns the colours that things may have. Even with one colour, some are a little lighter than others.
func rampOf(rule sim.ScatterRule) (roots [256][3]uint8) {
	ramp := colour.NewRamp(rule.Ramp()...)
	for i := range roots {
		c := ramp.At(float32(i) / 255).Scaled(0.88 + 0.24*float32(i%8)/7)
		for n, light := range [3]float32{c.R, c.G, c.B} {
			roots[i][n] = uint8(255*portable.Sqrt(portable.Saturate(light)) + 0.5)
		}
	}
	return roots
}

// each visits the things of all the chunks that a rectangle touches, some at a time.
func (g *Grove) each(west, north, east, south float32, visit func(things []Thing)) {
	left, right := span((west-g.west)/g.side-1, (east-g.west)/g.side, 0, g.columns)
	top, bottom := span((north-g.north)/g.side-1, (south-g.north)/g.side, 0, g.rows)
	for row := top; row < bottom && left < right; row++ {
		visit(g.Things[g.chunks[row*g.columns+left].first:g.chunks[row*g.columns+right-1].end])
	}
}

// Light is what things are lit by.
type Light struct {
	Sun           [3]float32 // the way to it
	Sunlight, Sky colour.RGB
	Exaggeration  float32
	// Sunny has the share of the sun that hills leave to each texel of the map, out of 255.
	Sunny         []uint8
	Width, Height int
}
