package render

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/heightmap"
)

// riverWidth is the metres of width for the root of each square metre drained: 7 m for 1 km², and 70 m for 100.
// That is about twice what nature has, so that rivers show on a whole map.
const riverWidth = 0.007

const shortestRiver = 0.04 // of the map's longer side

// reach is the piece of a river that leaves one cell. Lengths are shares of the map's longer side, from its north-west corner.
type reach struct {
	x, y, width float32
	strength    float32 // from 0 at the spring to 1
	network     int     // the first reach that was found of all that join this one
	next, main  int     // the reach below, and the greatest above; its own index if there is none
}

// traceRivers follows the flow downhill from each channel that drains more than spring square metres.
func traceRivers(ground heightmap.Map, flow []float32, spring float64) []reach {
	width, height, side := ground.Width, ground.Height, float32(max(ground.Width, ground.Height))
	least := float32(spring / ground.CellSize)
	var reaches []reach
	found := map[int]int{}
	for start, amount := range flow {
		if x, y := start%width, start/width; amount < least || x == 0 || y == 0 || x == width-1 || y == height-1 || !isChannel(flow, width, start) {
			continue
		}
		first, network := len(reaches), len(reaches)
		for i, above := start, -1; i >= 0; i = downstream(ground, flow, i, least) {
			n, known := found[i]
			if !known {
				n, found[i] = len(reaches), len(reaches)
				reaches = append(reaches, reach{
					x: (float32(i%width) + 0.5) / side, y: (float32(i/width) + 0.5) / side, next: n, main: n,
					width:    riverWidth * sqrt(flow[i]/float32(ground.CellSize)) / side,
					strength: ease((flow[i]/least - 0.5) / 2),
				})
			}
			if r := &reaches[n]; above >= 0 {
				if reaches[above].next = n; r.main == n || reaches[above].width > reaches[r.main].width {
					r.main = above
				}
			}
			if above = n; known {
				if n < first {
					network = reaches[n].network
				}
				break
			}
		}
		for n := first; n < len(reaches); n++ {
			reaches[n].network = network
		}
	}
	fadeStubs(reaches, shortestRiver*side)
	smoothCourses(reaches)
	return reaches
}

// fadeStubs hides networks with fewer reaches than least: they are eddies in a sheet of water.
func fadeStubs(reaches []reach, least float32) {
	sizes := make([]float32, len(reaches))
	for _, r := range reaches {
		sizes[r.network]++
	}
	for n, r := range reaches {
		reaches[n].strength *= ease(sizes[r.network]/least - 1)
	}
}

// smoothCourses takes the grid's steps out.
func smoothCourses(reaches []reach) {
	for range 3 {
		old := slices.Clone(reaches)
		for n, r := range old {
			if r.next != n && r.main != n {
				reaches[n].x, reaches[n].y = (old[r.main].x+2*r.x+old[r.next].x)/4, (old[r.main].y+2*r.y+old[r.next].y)/4
			}
		}
	}
}

// isChannel tells a cell whose flow stands out on both sides from one in a sheet of water.
func isChannel(flow []float32, width, i int) bool {
	for _, way := range neighbours[:4] {
		if step := way.y*width + way.x; flow[i] > flow[i+step]+flow[i-step] {
			return true
		}
	}
	return false
}

// downstream is the neighbour with the most flow, of those that are lower or carry the river on across a flat or a pit.
// It is -1 where the river ends.
func downstream(ground heightmap.Map, flow []float32, i int, least float32) int {
	x, y := i%ground.Width, i/ground.Width
	if x == 0 || y == 0 || x == ground.Width-1 || y == ground.Height-1 {
		return -1
	}
	best, most := -1, least/2
	for _, way := range neighbours {
		other := i + way.y*ground.Width + way.x
		rise := ground.Values[other] - ground.Values[i]
		climbsOut := flow[other] > flow[i] && (flow[other] < 1.02*flow[i] || rise < 0.02*float32(ground.CellSize))
		if flow[other] > most && (rise < 0 || climbsOut) {
			best, most = other, flow[other]
		}
	}
	return best
}

// drawRivers sets the share of each texel that rivers cover, out of 255. One narrower than a texel is fainter.
func drawRivers(cover []uint8, width int, reaches []reach) {
	clear(cover)
	height := len(cover) / width
	side := float32(max(width, height))
	for _, r := range reaches {
		x0, y0, radius := r.x*side-0.5, r.y*side-0.5, r.width*side/2
		dx, dy := (reaches[r.next].x-r.x)*side, (reaches[r.next].y-r.y)*side
		ink, edge := 255*r.strength*min(2*radius, 1), max(radius, 0.5)+0.5
		perSquare := 1 / max(dx*dx+dy*dy, 1e-9)
		span := func(from, by float32, count int) (first, last int) {
			return max(int(math.Ceil(float64(from+min(by, 0)-edge))), 0), min(int(from+max(by, 0)+edge), count-1)
		}
		left, right := span(x0, dx, width)
		top, bottom := span(y0, dy, height)
		for y := top; y <= bottom; y++ {
			for x := left; x <= right; x++ {
				px, py := float32(x)-x0, float32(y)-y0
				along := clamp((px*dx+py*dy)*perSquare, 0, 1)
				px, py = px-along*dx, py-along*dy
				cover[y*width+x] = max(cover[y*width+x], uint8(ink*clamp(edge-sqrt(px*px+py*py), 0, 1)))
			}
		}
	}
}
