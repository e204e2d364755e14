package waterway

import "github.com/gully/gully/sim/internal/layout"

// Slopes of the ground beside water, in m/m.
const (
	shoreRise  = 0.03 // the least, as far as the ground has to hold the water
	beachSlope = 0.08 // the most, right at the water or the floor
	cutSlope   = 0.65 // the most, further off
	fillSlope  = 0.3  // of the far side of ground that had to be raised
)

// mostReach is the share of the map's longer side that banks may reach over.
const mostReach = 0.2

// nearGrains is how many cells of a survey from the water or the floor the ground is always brought within bounds.
const nearGrains = 3

// misfit is how far the ground beside some water lies above and below its bounds at most, in metres. No ground further
// off is moved by much more, so cliffs and hillsides there keep their shape.
type misfit struct {
	above, below  float64
	slopes, count float64 // of the land around
}

func (m *misfit) add(height float64, b bounds) {
	m.above, m.below = max(m.above, height-b.high), max(m.below, b.low-height)
}

// addLand notes how steep the land is, some way out from a place.
func (m *misfit) addLand(s *survey, at, outwards layout.Point, side float64) {
	step := max(s.cell(), side/100)
	at = at.Add(outwards.Times(2 * step))
	rise := func(way layout.Point) float64 { return s.Sample(s.heights, at.Add(way)) - s.Sample(s.heights, at) }
	m.slopes += layout.Point{East: rise(layout.Point{East: step}), South: rise(layout.Point{South: step})}.Length() / step
	m.count++
}

// allowance is how far banks may move the ground, and over what distance that fades, in metres.
type allowance struct {
	cut, fill, cutReach, fillReach float64
	steepness                      float64 // a factor on the slopes of banks, which are gentler in gentle land
}

// allowance leaves a margin for what a survey with such cells has missed. side is the map's longer.
func (m misfit) allowance(cell, side float64) allowance {
	const margin, addedSlope = 1.3, 0.4
	const gentlest, steepLand, deepCut = 0.2, 0.4, 0.03 // the last two are m/m, and a share of the side
	a := allowance{steepness: m.slopes / max(m.count, 1) / steepLand}
	a.steepness = min(max(a.steepness, max(m.above, m.below)/(deepCut*side), gentlest), 1)
	a.cut = float64(margin*m.above) + float64(a.steepness*cell*0.5)
	a.fill = float64(margin*m.below) + float64(a.steepness*cell*0.25)
	reach := func(metres float64) float64 {
		return float64(nearGrains*cell) + min(metres/a.steepness, mostReach*side)
	}
	a.cutReach, a.fillReach = reach(a.cut/addedSlope), reach(a.fill/fillSlope)
	return a
}

// reach is how far from a line the ground may be cut and filled, in metres.
type reach struct{ cut, fill float64 }

func (r reach) most() float64 { return max(r.cut, r.fill) }

func (r reach) plus(metres float64) reach { return reach{r.cut + metres, r.fill + metres} }

// bank describes a place beside water. All is in metres.
type bank struct {
	allowance
	level               float64
	away                float64 // from the water's edge, and below 0 in the water
	out                 float64 // from the edge of the level floor, if there is one
	lowFloor, highFloor float64 // how far that may lie above the water
	hold                float64 // how far out the ground has to stay above the water
	toe                 float64 // the length over which a slope sets in
	near                float64 // how far out the bounds count whatever the allowance
	rough               float64 // noise from -1 to 1
}

// bounds are what water asks of the ground at one place. They may be interpolated.
type bounds struct {
	low, high   float64
	under, over float64 // how far ground that lies beyond them may stay so, which keeps some of its relief
	fill, cut   float64 // the most that it may be moved
	grip        float64 // the share of the way that it is moved all the same: 1 at the water, and 0 a little off
	away, level float64
}

// unbounded moves nothing.
var unbounded = bounds{}

func (b bank) bounds() bounds {
	out := max(b.out, 0)
	beyond := max(out-b.hold, 0)
	bend := func(metres, toe float64) float64 { return metres * metres / (metres + toe) }
	// Spurs and hollows grow with the distance, but no larger than the noise's own forms, or they would be steep.
	roughened := func(metres float64) float64 {
		return float64(metres * (1 - 2.4*b.rough*b.toe/(float64(8*b.toe)+metres)))
	}
	cut := float64(b.steepness * cutSlope * bend(roughened(out), b.toe))
	fall := float64(b.steepness * fillSlope * bend(roughened(beyond), 2*b.toe))
	return bounds{
		low:   b.level + b.lowFloor + float64(shoreRise*min(out, b.hold)) - fall,
		high:  b.level + b.highFloor + float64(max(b.steepness*beachSlope, shoreRise)*out) + cut,
		under: fall / 3, over: cut / 3,
		fill: b.fill * (1 - layout.SmoothStep(beyond/b.fillReach)),
		cut:  b.cut * (1 - layout.SmoothStep(out/b.cutReach)),
		grip: 1 - layout.SmoothStep(out/b.near),
		away: b.away, level: b.level,
	}
}

func (b *bounds) isIdle() bool { return b.cut == 0 && b.fill == 0 && b.grip == 0 }

// fit returns what becomes of ground at a height.
func (b *bounds) fit(height float64) float64 {
	move := func(excess, slack, most float64) float64 {
		metres := excess * excess / (excess + slack)
		return layout.Mix(min(metres, most), metres, b.grip)
	}
	if height > b.high {
		return height - move(height-b.high, b.over, b.cut)
	}
	if height < b.low {
		return height + move(b.low-height, b.under, b.fill)
	}
	return height
}

func (b *bounds) towards(other *bounds, share float64) bounds {
	return bounds{
		layout.Mix(b.low, other.low, share), layout.Mix(b.high, other.high, share),
		layout.Mix(b.under, other.under, share), layout.Mix(b.over, other.over, share),
		layout.Mix(b.fill, other.fill, share), layout.Mix(b.cut, other.cut, share),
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

// span is some bounds to the west and the east of a cell, and the share of the way between them at which it lies.
type span struct {
	west, east *bounds
	share      float64
}

func (s span) bounds() bounds { return s.west.towards(s.east, s.share) }

func (s span) low() float64 { return layout.Mix(s.west.low, s.east.low, s.share) }

func (s span) high() float64 { return layout.Mix(s.west.high, s.east.high, s.share) }

func (s span) away() float64 { return layout.Mix(s.west.away, s.east.away, s.share) }

// eachSpan visits the cells of a tile. It works the bounds out for every so many, and interpolates them between.
func eachSpan(t layout.Tile, stride int, boundsAt func(layout.Point) bounds, visit func(int, layout.Point, span)) {
	const most = layout.TileSide/2 + 1
	if stride == 1 {
		own := new(bounds)
		for cell, at := range t.Cells {
			*own = boundsAt(at)
			visit(cell, at, span{own, own, 0})
		}
		return
	}
	var lattice [most][most]bounds
	columns, rows := (t.Columns-1)/stride+2, (t.Rows-1)/stride+2
	row := make([]bounds, columns)
	for y := range rows {
		for x := range columns {
			offset := layout.Point{East: float64(x * stride), South: float64(y * stride)}
			offset = layout.Point{East: float64(offset.East * t.Step.East), South: float64(offset.South * t.Step.South)}
			lattice[y][x] = boundsAt(t.Box.Min.Add(offset))
		}
	}
	var x, y int
	perStride := 1 / float64(stride)
	for cell, at := range t.Cells {
		for k := 0; x == 0 && k < columns; k++ {
			row[k] = lattice[y/stride][k].towards(&lattice[y/stride+1][k], float64(y%stride)*perStride)
		}
		west := int(float64(x) * perStride)
		visit(cell, at, span{&row[west], &row[west+1], float64(x-west*stride) * perStride})
		if x++; x == t.Columns {
			x, y = 0, y+1
		}
	}
}
