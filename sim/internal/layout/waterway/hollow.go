package waterway

import (
	"errors"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heap"
	"github.com/gully/gully/sim/internal/layout"
)

const (
	// hollowCells is the longer side of the finest grid that hollows are looked for on, and closedCells the same
	// with their gorges closed.
	hollowCells, closedCells = 768, 384
	// longestWalk is how far downhill from a place its hollow may begin, as a share of the map's longer side.
	longestWalk = 0.08
	// A hollow covers leastHollow cells. It is plain to see if it is plainDepth cell widths deep, and else a dip.
	leastHollow, plainDepth, dipDepth = 9, 0.1, 0.005
)

// gorgeWidths are those of the outlets that a lake may close, as shares of the map's longer side.
var gorgeWidths = []float64{0.02, 0.05}

var (
	errOffMap   = errors.New("that place is not on the map; click in a hollow on it, or draw the lake's shore instead")
	errInSea    = errors.New("that place is in the sea; click in a hollow on land, or draw the lake's shore instead")
	errNoHollow = errors.New("water runs off from there, so it is no hollow; draw the lake's shore instead")
)

// Hollow is the lake that would fill one.
type Hollow struct {
	Outline      []layout.Knot
	Level, Depth float64
}

// FindHollow looks for one at a place, or a little downhill of it. sea is -Inf if there is none.
func FindHollow(heights grid.Map, sea float64, at layout.Point) (Hollow, error) {
	x, y := at.East/heights.CellSize, at.South/heights.CellSize
	if !(x >= 0 && y >= 0 && x <= float64(heights.Width) && y <= float64(heights.Height)) {
		return Hollow{}, errOffMap
	}
	column, row := min(int(x), heights.Width-1), min(int(y), heights.Height-1)
	if heights.Values[row*heights.Width+column] <= float32(sea) {
		return Hollow{}, errInSea
	}
	factor := (max(heights.Width, heights.Height) + hollowCells - 1) / hollowCells
	ground := lowestOfBlocks(heights, factor)
	start := row/factor*ground.Width + column/factor

	asItIs := newFlooding(ground, ground, sea)
	if h, found := asItIs.hollowBelow(start, plainDepth); found {
		return h, nil
	}
	// The shores of a closed hollow are rough anyway, so a smaller grid will do.
	factor = (max(heights.Width, heights.Height) + closedCells - 1) / closedCells
	ground = lowestOfBlocks(heights, factor)
	closedStart := row/factor*ground.Width + column/factor
	for _, share := range gorgeWidths {
		radius := max(int(share*float64(max(ground.Width, ground.Height))/2), 1)
		// Closing a plain valley leaves slight dips all along it.
		f := newFlooding(ground, closed(ground, radius), sea)
		if h, found := f.hollowBelow(closedStart, float64(radius)*plainDepth); found {
			return h, nil
		}
	}
	if h, found := asItIs.hollowBelow(start, dipDepth); found {
		return h, nil
	}
	return Hollow{}, errNoHollow
}

// lowestOfBlocks shrinks a map so that no notch in a rim is lost.
func lowestOfBlocks(m grid.Map, factor int) grid.Map {
	if factor == 1 {
		return m
	}
	small := grid.Map{
		Width: (m.Width + factor - 1) / factor, Height: (m.Height + factor - 1) / factor,
		CellSize: m.CellSize * float64(factor),
	}
	small.Values = slices.Repeat([]float32{math.MaxFloat32}, small.Width*small.Height)
	for y := range m.Height {
		row, lowest := m.Values[y*m.Width:][:m.Width], small.Values[y/factor*small.Width:][:small.Width]
		for x := range lowest {
			lowest[x] = min(lowest[x], slices.Min(row[x*factor:min((x+1)*factor, m.Width)]))
		}
	}
	return small
}

// closed fills all that is too narrow for a square of that radius to fit in.
func closed(m grid.Map, radius int) grid.Map {
	// Each sweep takes the greatest along the rows and transposes. A change of sign makes the last two take the least.
	for sweep := range 4 {
		next := grid.Map{Width: m.Height, Height: m.Width, CellSize: m.CellSize, Values: make([]float32, len(m.Values))}
		sense := float32(1 - sweep%2*2)
		for y := range m.Height {
			row := m.Values[y*m.Width:][:m.Width]
			for x := range row {
				greatest := row[x]
				for _, value := range row[max(x-radius, 0):min(x+radius+1, m.Width)] {
					if value > greatest {
						greatest = value
					}
				}
				next.Values[x*next.Width+y] = sense * greatest
			}
		}
		m = next
	}
	return m
}

// flooding is ground whose every hollow is full.
type flooding struct {
	grid.Map           // what holds the water
	ground   []float32 // what lies under that
	levels   []float32
}

// newFlooding lets water leave at the border and into the sea.
func newFlooding(ground, holding grid.Map, sea float64) *flooding {
	f := &flooding{Map: holding, ground: ground.Values, levels: slices.Clone(holding.Values)}
	seen := make([]bool, len(f.levels))
	var front heap.Min[float32, int32]
	for cell, height := range ground.Values {
		if f.isBorder(cell) || height <= float32(sea) {
			seen[cell] = true
			front.Push(f.levels[cell], int32(cell))
		}
	}
	for len(front) > 0 {
		level, cell := front.Pop()
		for _, offset := range f.offsets() {
			// A step off the side lands on the border, which has been seen.
			if other := int(cell) + offset; other >= 0 && other < len(seen) && !seen[other] {
				seen[other] = true
				f.levels[other] = max(f.levels[other], level)
				front.Push(f.levels[other], int32(other))
			}
		}
	}
	return f
}

func (f *flooding) isBorder(cell int) bool {
	x, y := cell%f.Width, cell/f.Width
	return min(x, y) == 0 || x == f.Width-1 || y == f.Height-1
}

// offsets lead to the neighbours, and the first four to those that share a side.
func (f *flooding) offsets() [8]int {
	return [8]int{1, f.Width, -1, -f.Width, f.Width + 1, f.Width - 1, -f.Width - 1, -f.Width + 1}
}

// hollowBelow walks downhill from a cell to the first hollow that is so many cell widths deep.
func (f *flooding) hollowBelow(cell int, leastDepth float64) (_ Hollow, found bool) {
	isWet := make([]bool, len(f.levels))
	for range int(longestWalk*float64(max(f.Width, f.Height))) + 2 {
		if f.isBorder(cell) {
			break
		}
		if level := f.levels[cell]; level > f.Values[cell] && !isWet[cell] {
			cells := f.gather(cell, isWet)
			var held, depth float32
			for _, wet := range cells {
				held, depth = max(held, level-f.Values[wet]), max(depth, level-f.ground[wet])
			}
			if len(cells) >= leastHollow && float64(held) >= leastDepth*f.CellSize {
				outline, found := simplified(f.shore(slices.Min(cells), level))
				return Hollow{outline, float64(level), float64(depth)}, found
			}
		}
		cell = f.lowestAround(cell)
	}
	return Hollow{}, false
}

// lowestAround returns the cell itself in a pit.
func (f *flooding) lowestAround(cell int) int {
	lowest := cell
	for _, offset := range f.offsets() {
		if f.ground[cell+offset] < f.ground[lowest] {
			lowest = cell + offset
		}
	}
	return lowest
}

func (f *flooding) isUnder(cell int, level float32) bool {
	return f.levels[cell] == level && f.Values[cell] < level
}

// gather lists and marks the cells of the water that a cell lies under.
func (f *flooding) gather(first int, isWet []bool) []int {
	cells, offsets := []int{first}, f.offsets()
	isWet[first] = true
	for n := 0; n < len(cells); n++ {
		for _, offset := range offsets[:4] {
			if other := cells[n] + offset; !isWet[other] && f.isUnder(other, f.levels[first]) {
				isWet[other] = true
				cells = append(cells, other)
			}
		}
	}
	return cells
}

// shore follows the outer edge of some water clockwise from its first cell. It has a point between each wet cell and
// the dry one beside it, where the ground comes up to the level.
func (f *flooding) shore(first int, level float32) (points []layout.Point) {
	const north = 3
	offsets := f.offsets()
	centre := func(cell int) layout.Point {
		return layout.Point{East: float64(cell%f.Width) + 0.5, South: float64(cell/f.Width) + 0.5}.Times(f.CellSize)
	}
	for cell, out := first, north; len(points) == 0 || cell != first || out != north; {
		dry := cell + offsets[out]
		share := float64(level-f.Values[cell]) / max(float64(f.Values[dry]-f.Values[cell]), 1e-30)
		points = append(points, centre(cell).Towards(centre(dry), min(max(share, 0.05), 0.95)))
		switch ahead := cell + offsets[(out+1)%4]; {
		case !f.isUnder(ahead, level):
			out = (out + 1) % 4
		case f.isUnder(ahead+offsets[out], level):
			cell, out = ahead+offsets[out], (out+3)%4
		default:
			cell = ahead
		}
	}
	return points
}

// simplified returns an outline of few enough points for an artist to move, which does not cross itself.
// It drops the point that makes the smallest triangle with its neighbours, again and again.
func simplified(points []layout.Point) (_ []layout.Knot, found bool) {
	const mostAtFirst, most, spacing = 1000, 40, 3 // spacing is the least mean count of points that one stands for
	goal := min(max(len(points)/spacing, 6), most)
	var knots []layout.Knot
	for i := 0; i < len(points); i += len(points)/mostAtFirst + 1 {
		knots = append(knots, layout.Knot{Point: points[i]})
	}
	for len(knots) >= 3 {
		if len(knots) <= goal {
			if tidy, err := layout.Lake.Tidy(knots); err == nil {
				return tidy, true
			}
		}
		least, area := 0, math.Inf(1)
		for i, k := range knots {
			before, after := knots[(i+len(knots)-1)%len(knots)], knots[(i+1)%len(knots)]
			if own := math.Abs(before.Sub(k.Point).Cross(after.Sub(k.Point))); own < area {
				least, area = i, own
			}
		}
		knots = slices.Delete(knots, least, least+1)
	}
	return nil, false
}
