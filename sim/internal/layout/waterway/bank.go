package waterway

import "github.com/gully/gully/sim/internal/layout"

// Slopes of the ground beside water, in m/m.
const (
	shoreRise  = 0.03 // the least, as far as the ground has to hold the water
	beachSlope = 0.08 // the most, right at the water or the floor
	cutSlope   = 0.75 // the most, further off
	fillSlope  = 0.3  // of the far side of ground that had to be raised
)

// mostReach is the share of the map's longer side that banks may reach over.
const mostReach = 0.2

// bankReach is how far banks need to make up for ground that lies so many metres too high or too low.
func bankReach(above, below, cell float64) float64 {
	return float64(4*cell) + float64(2.5*max(above/cutSlope, below/fillSlope))
}

// bank describes a place beside water. All is in metres.
type bank struct {
	level               float64
	away                float64 // from the water's edge, and below 0 in the water
	out                 float64 // from the edge of the level floor, if there is one
	lowFloor, highFloor float64 // how far that may lie above the water
	hold                float64 // how far out the ground has to stay above the water
	toe                 float64 // the length over which a slope sets in
	reach               float64
	rough               float64 // noise from -1 to 1
}

// bounds are what water asks of the ground at one place. They may be interpolated.
type bounds struct {
	low, high   float64
	under, over float64 // how far ground that lies beyond them may stay so, which keeps some of its relief
	grip        float64 // 1 near the water, and 0 where the ground is left alone
	away, level float64
}

func (b bank) bounds() bounds {
	out := max(b.out, 0)
	bend := func(metres, toe float64) float64 { return metres * metres / (metres + toe) }
	cut := float64(cutSlope * (1 - float64(0.35*b.rough)) * bend(out, b.toe))
	fall := float64(fillSlope * (1 - float64(0.35*b.rough)) * bend(max(out-b.hold, 0), 2*b.toe))
	rise := float64(shoreRise * min(out, b.hold))
	return bounds{
		low:   b.level + b.lowFloor + rise - fall,
		high:  b.level + b.highFloor + float64(beachSlope*out) + cut,
		under: fall / 3, over: cut / 3,
		grip: 1 - layout.SmoothStep((out/b.reach-0.4)/0.6),
		away: b.away, level: b.level,
	}
}

// fit returns what becomes of ground at a height.
func (b *bounds) fit(height float64) float64 {
	if excess := height - b.high; excess > 0 {
		return height - float64(b.grip*excess*excess/(excess+b.over))
	}
	if lack := b.low - height; lack > 0 {
		return height + float64(b.grip*lack*lack/(lack+b.under))
	}
	return height
}

func (b *bounds) towards(other *bounds, share float64) bounds {
	return bounds{
		layout.Mix(b.low, other.low, share), layout.Mix(b.high, other.high, share),
		layout.Mix(b.under, other.under, share), layout.Mix(b.over, other.over, share),
		layout.Mix(b.grip, other.grip, share), layout.Mix(b.away, other.away, share),
		layout.Mix(b.level, other.level, share),
	}
}

// strideFor is how many cells apart smooth values may be worked out, if they have no forms under some metres.
// It divides the side of a tile.
func strideFor(g layout.Grid, metres float64) int {
	stride := 1
	for stride < layout.TileSide/2 && float64(2*stride)*g.Step().East <= 1.1*metres {
		stride *= 2
	}
	return stride
}

// eachBounds visits the cells of a tile. It works the bounds out for every so many, and interpolates them between.
func eachBounds(t layout.Tile, stride int, boundsAt func(layout.Point) bounds,
	visit func(cell int, at layout.Point, b bounds),
) {
	if stride == 1 {
		for cell, at := range t.Cells {
			visit(cell, at, boundsAt(at))
		}
		return
	}
	const most = layout.TileSide/2 + 1
	var lattice [most][most]bounds
	columns, rows := (t.Columns-1)/stride+2, (t.Rows-1)/stride+2
	for y := range rows {
		for x := range columns {
			offset := layout.Point{East: float64(float64(x*stride) * t.Step.East), South: float64(float64(y*stride) * t.Step.South)}
			lattice[y][x] = boundsAt(t.Box.Min.Add(offset))
		}
	}
	var row [most]bounds
	var x, y int
	perStride := 1 / float64(stride)
	for cell, at := range t.Cells {
		for k := 0; x == 0 && k < columns; k++ {
			row[k] = lattice[y/stride][k].towards(&lattice[y/stride+1][k], float64(y%stride)*perStride)
		}
		left := int(float64(x) * perStride)
		visit(cell, at, row[left].towards(&row[left+1], float64(x-left*stride)*perStride))
		if x++; x == t.Columns {
			x, y = 0, y+1
		}
	}
}
