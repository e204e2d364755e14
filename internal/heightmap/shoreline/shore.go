package shoreline

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// cliffFactor is how many times the usual rise between cells makes a cliff.
// A natural shore rises by less than the usual.
const cliffFactor = 4

// shoreCell is a cell of ground beside one that is outside.
type shoreCell struct {
	x, y    int
	outer   int     // the index of the cell that is outside
	drop    float64 // between the ground and the level outside
	isCliff bool    // whether that is far more than the ground's own slope explains
	isTorn  bool    // whether one of the next two cells inland is far higher or lower
}

// shore is where the ground ends.
type shore struct {
	cells []shoreCell
	rise  float64 // the mean difference between neighbours inland
	mean  float64 // the ground's mean height over the level outside
}

// shoreOf finds the ground beside the cells that are outside and that isOuter accepts.
func shoreOf(m grid.Map, outside []bool, level float32, isOuter func(value float32) bool) (s shore) {
	isGround := func(x, y int) bool {
		return x >= 0 && y >= 0 && x < m.Width && y < m.Height && !outside[y*m.Width+x] &&
			!grid.IsVoid(m.Values[y*m.Width+x])
	}
	var pairs float64
	m.EachSample(1, func(i int) {
		if x, y := i%m.Width, i/m.Width; isGround(x, y) && isGround(x+1, y) && isGround(x, y+1) {
			s.rise += math.Abs(float64(m.Values[i+1]-m.Values[i])) + math.Abs(float64(m.Values[i+m.Width]-m.Values[i]))
			s.mean += 2 * float64(m.Values[i]-level)
			pairs += 2
		}
	})
	s.rise /= max(pairs, 1)
	s.mean /= max(pairs, 1)
	for i, isOutside := range outside {
		if !isOutside || !isOuter(m.Values[i]) {
			continue
		}
		x, y := i%m.Width, i/m.Width
		for _, way := range [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if !isGround(x+way[0], y+way[1]) {
				continue
			}
			// The heights of the first four cells inland. The last is repeated where the ground ends sooner.
			var inland [4]float64
			for n, depth := 0, 1; n < len(inland); n++ {
				inland[n] = float64(m.Values[i+depth*(way[0]+way[1]*m.Width)] - level)
				if isGround(x+(depth+1)*way[0], y+(depth+1)*way[1]) {
					depth++
				}
			}
			s.cells = append(s.cells, newShoreCell(x+way[0], y+way[1], i, inland, s.rise))
		}
	}
	return s
}

// newShoreCell also looks at the third cell inland, as resampling may have blurred a cliff over the first two.
func newShoreCell(x, y, outer int, inland [4]float64, usualRise float64) shoreCell {
	first, third := math.Abs(inland[0]), math.Abs(inland[2])
	firstRise, thirdRise := math.Abs(inland[1]-inland[0]), math.Abs(inland[3]-inland[2])
	return shoreCell{
		x: x, y: y, outer: outer, drop: first,
		isCliff: first > cliffFactor*max(usualRise, firstRise) || third > 2*cliffFactor*max(usualRise, thirdRise),
		isTorn:  isTear(inland[0], inland[1], usualRise) || isTear(inland[1], inland[2], usualRise),
	}
}

// isTear reports whether neighbours differ as they do if one has been blended with the level outside, from which both
// are measured.
func isTear(outer, inner, usualRise float64) bool {
	const leastBlend = 0.03
	return math.Abs(inner-outer) > max(cliffFactor*usualRise, leastBlend*math.Abs(inner))
}

func (s shore) share(test func(c shoreCell) bool) float64 {
	count := 0
	for _, c := range s.cells {
		if test(c) {
			count++
		}
	}
	return float64(count) / float64(max(len(s.cells), 1))
}

// cliffHeight is the median drop of the cliffs, or 0 if there are none.
func (s shore) cliffHeight() float64 {
	var drops []float64
	for _, c := range s.cells {
		if c.isCliff {
			drops = append(drops, c.drop)
		}
	}
	if len(drops) == 0 {
		return 0
	}
	slices.Sort(drops)
	return drops[len(drops)/2]
}

// followsTiles reports whether the shore runs along whole rows and columns, and along both, as the edge of a mosaic
// does.
func (s shore) followsTiles() bool {
	const shortestEdge = 16 // cells
	rows, columns := map[int]int{}, map[int]int{}
	for _, c := range s.cells {
		rows[c.y]++
		columns[c.x]++
	}
	isInRow := func(c shoreCell) bool { return rows[c.y] >= shortestEdge }
	isInColumn := func(c shoreCell) bool { return columns[c.x] >= shortestEdge }
	return s.share(isInRow) > 0 && s.share(isInColumn) > 0 &&
		s.share(func(c shoreCell) bool { return isInRow(c) || isInColumn(c) }) > 0.95
}
