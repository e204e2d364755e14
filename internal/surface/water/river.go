package water

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heap"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
)

const (
	// riverWidth is the metres of width for the root of each square metre drained: 7 m for 1 km², and 70 m for 100.
	// That is more than nature has, so that rivers show on a whole map.
	riverWidth = 0.007
	// shortestBranch is a share of the map's longer side. A shorter one is only the edge of a wider stream.
	shortestBranch = 0.04
	// faintestBraid is a share of the flow at a spring. A river that has begun goes on through cells with that little.
	faintestBraid = 0.2
)

// reach is the piece of a river that leaves one cell. Lengths are shares of the map's longer side, and
// positions count from its north-west corner.
type reach struct {
	cell        int
	next, main  int // the reach below, and the longest above; its own index if there is none
	x, y, width float32
	strength    float32 // from 0 at the spring to 1
}

// traceRivers finds the rivers that drain more than spring square metres. The flow layer is the mean of
// courses that have wandered, so each river is one line through them, as wide as the most that has gathered above.
func traceRivers(ground grid.Map, flow []float32, spring float64) []reach {
	side := float32(gridmath.Side(ground))
	least := float32(spring / ground.CellSize)
	reaches := linkReaches(ground, flow, faintestBraid*least)
	lengths, amounts := make([]float32, len(reaches)), make([]float32, len(reaches))
	for n := len(reaches) - 1; n >= 0; n-- {
		r := &reaches[n]
		amounts[n] = max(amounts[n], discharge(ground, flow, r.cell))
		lengths[n]++
		r.x, r.y = (float32(r.cell%ground.Width)+0.5)/side, (float32(r.cell/ground.Width)+0.5)/side
		r.width = riverWidth * portable.Sqrt(amounts[n]/float32(ground.CellSize)) / side
		if r.next != n {
			amounts[r.next] = max(amounts[r.next], amounts[n])
			if lengths[n] > lengths[r.next] {
				lengths[r.next] = lengths[n]
				reaches[r.next].main = n
			}
		}
	}
	for n := range reaches {
		r := &reaches[n]
		if reaches[r.next].main == n {
			lengths[n] = lengths[r.next] // of its whole branch
		}
		r.strength = portable.Ease((amounts[n]/least-0.5)/2) * portable.Ease(lengths[n]/(shortestBranch*side)-1)
	}
	smoothCourses(reaches)
	return reaches
}

// discharge adds up the flow across a river at a cell, along the row or the column, whichever crosses it better.
// Routing over a flat spreads a river over several cells of a large map.
func discharge(ground grid.Map, flow []float32, cell int) float32 {
	const previewSide = 400
	half := max(gridmath.Side(ground)/previewSide-1, 0)
	x, y := cell%ground.Width, cell/ground.Width
	var row, column float32
	for at := max(x-half, 0); at <= min(x+half, ground.Width-1); at++ {
		row += flow[y*ground.Width+at]
	}
	for at := max(y-half, 0); at <= min(y+half, ground.Height-1); at++ {
		column += flow[at*ground.Width+x]
	}
	return min(row, column)
}

// linkReaches joins the cells with at least that flow to the lowest that they touch, along the path with the
// strongest flow. Each reach comes after the one below it.
func linkReaches(ground grid.Map, flow []float32, least float32) []reach {
	// With a dry cell beyond each border, no step needs a check.
	stride := ground.Width + 2
	open := make([]bool, stride*(ground.Height+2))
	count := 0
	var pits []int // a mouth must be lower than its neighbours
	for y := range ground.Height {
		for x, amount := range flow[y*ground.Width:][:ground.Width] {
			if amount >= least {
				open[(y+1)*stride+x+1] = true
				count++
				if isPit(ground, flow, least, x, y) {
					pits = append(pits, y*ground.Width+x)
				}
			}
		}
	}
	slices.SortStableFunc(pits, func(a, b int) int { return cmp.Compare(ground.Values[a], ground.Values[b]) })
	placeOf := func(cell int) int { return cell + stride + 1 + 2*int(uint32(cell)/uint32(ground.Width)) }
	reaches := make([]reach, 0, count)
	type link struct{ cell, next int32 }
	var front heap.Min[float64, link] // by the cost of the way up from the mouth
	for _, mouth := range pits {
		if place := placeOf(mouth); open[place] {
			open[place] = false
			front.Push(0, link{int32(mouth), int32(len(reaches))})
		}
		for len(front) > 0 {
			cost, c := front.Pop()
			n := len(reaches)
			reaches = append(reaches, reach{cell: int(c.cell), next: int(c.next), main: n})
			place := placeOf(int(c.cell))
			for k := range gridmath.Neighbours {
				if way := &gridmath.Neighbours[k]; open[place+way.Y*stride+way.X] {
					i := int(c.cell) + way.Y*ground.Width + way.X
					open[place+way.Y*stride+way.X] = false
					front.Push(cost+1/float64(way.Nearness*flow[i]), link{int32(i), int32(n)})
				}
			}
		}
	}
	return reaches
}

// isPit reports whether no neighbour with at least that flow is lower.
func isPit(ground grid.Map, flow []float32, least float32, x, y int) bool {
	height := ground.Values[y*ground.Width+x]
	for row := max(y-1, 0); row <= min(y+1, ground.Height-1); row++ {
		for i := row*ground.Width + max(x-1, 0); i <= row*ground.Width+min(x+1, ground.Width-1); i++ {
			if flow[i] >= least && ground.Values[i] < height {
				return false
			}
		}
	}
	return true
}

// smoothCourses takes the grid's steps out.
func smoothCourses(reaches []reach) {
	old := make([]struct{ x, y float32 }, len(reaches))
	for range 3 {
		for n := range old {
			old[n].x, old[n].y = reaches[n].x, reaches[n].y
		}
		for n := range old {
			if r := &reaches[n]; r.next != n && r.main != n {
				r.x, r.y = (old[r.main].x+2*r.x+old[r.next].x)/4, (old[r.main].y+2*r.y+old[r.next].y)/4
			}
		}
	}
}

// RiverShare is how much of a texel a river hides, given its cover and the slopes. Water does not climb its banks, and
// a torrent is hidden among its rocks.
func RiverShare(cover uint8, east, south float32) float32 {
	return float32(cover) * (1.0 / 255) / (1 + float32(5*(float32(east*east)+float32(south*south))))
}

// Streams are the rivers that a flow map shows.
type Streams struct {
	reaches []reach
	wraps   bool
}

// TraceStreams takes the square metres that must have drained for one to begin.
func TraceStreams(ground grid.Map, flow []float32, spring float64, wraps bool) *Streams {
	if !wraps {
		return &Streams{reaches: traceRivers(ground, flow, spring)}
	}
	// Those beside a border are traced twice, and the twin in the margin fades out.
	margin, side := marginOf(ground), float32(gridmath.Side(ground))
	wide := surround(ground, margin)
	reaches := traceRivers(wide, surround(gridmath.With(ground, flow), margin).Values, spring)
	scale, shift := float32(gridmath.Side(wide))/side, float32(margin)/side
	for n := range reaches {
		r := &reaches[n]
		r.x, r.y, r.width = float32(r.x*scale)-shift, float32(r.y*scale)-shift, r.width*scale
		beyond := max(-r.x, -r.y, r.x-float32(ground.Width)/side, r.y-float32(ground.Height)/side)
		r.strength *= portable.Ease(1.2 - 3*beyond/shift)
	}
	return &Streams{reaches, true}
}

// Bytes is the memory that they take.
func (s *Streams) Bytes() int { return len(s.reaches) * int(reflect.TypeFor[reach]().Size()) }

// Draw returns the share of each texel that they cover, out of 255. One is fainter while it is narrower than a texel.
func (s *Streams) Draw(width, height int) []uint8 {
	cover := make([]uint8, width*height)
	side := float32(max(width, height))
	for _, r := range s.reaches {
		if r.strength == 0 {
			continue
		}
		x0, y0 := float32(r.x*side)-0.5, float32(r.y*side)-0.5
		radius := float32(r.width * side / 2)
		dx, dy := float32((s.reaches[r.next].x-r.x)*side), float32((s.reaches[r.next].y-r.y)*side)
		ink := 255 * r.strength * min(2*radius, 1)
		edge := max(radius, 0.5) + 0.5
		perSquare := 1 / max(float32(dx*dx)+float32(dy*dy), 1e-9)
		span := func(from, by float32, count int) (first, last int) {
			first, last = int(math.Ceil(float64(from+min(by, 0)-edge))), int(from+max(by, 0)+edge)
			if s.wraps {
				return max(first, -count), last
			}
			return max(first, 0), min(last, count-1)
		}
		left, right := span(x0, dx, width)
		top, bottom := span(y0, dy, height)
		for y := top; y <= bottom; y++ {
			row := cover[(y+height)%height*width:][:width]
			for x := left; x <= right; x++ {
				px, py := float32(x)-x0, float32(y)-y0
				along := portable.Clamp((float32(px*dx)+float32(py*dy))*perSquare, 0, 1)
				px, py = px-float32(along*dx), py-float32(along*dy)
				level := uint8(ink * portable.Clamp(edge-portable.Length(px, py), 0, 1))
				row[(x+width)%width] = max(row[(x+width)%width], level)
			}
		}
	}
	return cover
}
