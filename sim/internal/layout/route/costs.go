package route

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/heap"
	"github.com/gully/gully/sim/internal/layout"
)

// Costs are in metres of road on level ground.
const (
	waterToll = 40   // for each metre through water
	shoreToll = 6    // and so near to it that the bed would touch it
	edgeToll  = 2    // and along the edge of the map
	slopeToll = 1.2  // times the square of the hillside's slope
	cliffToll = 60   // times the square of the slope beyond cliffSlope
	earthToll = 1.0  // for a metre of road whose cut or fill is half as deep as its bed is wide
	turnToll  = 0.11 // times the length of a step and the square of the headings that it turns by

	// climbToll is for the length that a road adds to gain height, with its bends and earthworks.
	climbToll = 3

	cliffSlope = 0.85
	// wetDepth is that from which water counts, in metres. A film of rain does not.
	wetDepth = 0.05
)

// earthCost is that of each metre of road with some depth of cut or fill.
func (s *site) earthCost(depth float64) float64 {
	share := math.Abs(depth) / (s.half / 2)
	return float64(earthToll * share * (1 + share))
}

// survey fills in the ground and the tolls.
func (s *site) survey() {
	g := s.squares
	s.ground, s.toll = make([]float32, g.Width*g.Height), make([]float32, g.Width*g.Height)
	wet := make([]bool, len(s.ground))
	for i := range s.ground {
		s.ground[i], wet[i] = s.sound(i%g.Width, i/g.Width)
	}
	step := g.Step()
	shore := int(min(math.Ceil((s.half+s.land.Cell)/step.East), 8))
	for y := range g.Height {
		for x := range g.Width {
			west, east, north, south := max(x-1, 0), min(x+1, g.Width-1), max(y-1, 0), min(y+1, g.Height-1)
			slope := layout.Point{
				East:  float64(s.ground[y*g.Width+east]-s.ground[y*g.Width+west]) / (float64(east-west) * step.East),
				South: float64(s.ground[south*g.Width+x]-s.ground[north*g.Width+x]) / (float64(south-north) * step.South),
			}.Length()
			cliff := max(slope-cliffSlope, 0)
			toll := 1 + float64(slopeToll*slope*slope) + float64(cliffToll*cliff*cliff)
			if wet[y*g.Width+x] {
				toll += waterToll
			} else if isNear(wet, g, x, y, shore) {
				toll += shoreToll
			}
			at, size := s.corner.Add(g.Centre(x, y)), s.land.Grid.Size
			if min(at.East, at.South, size.East-at.East, size.South-at.South) < 3*s.half {
				toll += edgeToll
			}
			s.toll[y*g.Width+x] = float32(toll)
		}
	}
	s.tollEarlierLegs()
}

// tollEarlierLegs keeps a road from running into itself.
func (s *site) tollEarlierLegs() {
	if len(s.Before) < 2 {
		return
	}
	curve, _ := layout.Curve(s.Before, false)
	line := layout.NewPath(curve)
	room := max(2.5*s.half, s.step)
	for i := range s.toll {
		at := s.corner.Add(s.squares.Centre(i%s.squares.Width, i/s.squares.Width))
		if spot, distance := line.Nearest(at, room); distance < room && spot.Of(line.Along) < line.Length()-float64(room/2) {
			s.toll[i] += waterToll
		}
	}
}

// sound returns the mean height in a square, and whether any of it is wet. It looks at a few places, however fine the
// land's cells are.
func (s *site) sound(x, y int) (height float32, isWet bool) {
	land, step := &s.land, s.squares.Step()
	count := int(min(step.East/land.Grid.Step().East, 2)) + 1
	var sum float64
	for i := range count * count {
		offset := func(n int) float64 { return float64((float64(n)+0.5)/float64(count)) - 0.5 }
		at := s.corner.Add(s.squares.Centre(x, y)).Add(
			layout.Point{East: float64(offset(i%count) * step.East), South: float64(offset(i/count) * step.South)})
		ground := land.Grid.Sample(land.Heights, at)
		var depth float64
		if land.Water != nil {
			depth = land.WaterGrid.Sample(land.Water, at)
		}
		isWet = isWet || depth > wetDepth || ground <= land.Sea
		sum += max(ground+depth, land.Sea)
	}
	return float32(sum / float64(count*count)), isWet
}

func isNear(marked []bool, g layout.Grid, x, y, reach int) bool {
	for row := max(y-reach, 0); row <= min(y+reach, g.Height-1); row++ {
		if slices.Contains(marked[row*g.Width+max(x-reach, 0):row*g.Width+min(x+reach+1, g.Width)], true) {
			return true
		}
	}
	return false
}

// estimate fills in the cost from each square to the end, for a road that may turn on the spot. It climbs any slope,
// by as much more length as its grade needs.
func (s *site) estimate() {
	g := s.squares
	s.togo = slices.Repeat([]float32{math.MaxFloat32}, len(s.ground))
	type move struct {
		x, y   int
		length float64
	}
	var moves []move
	for i := range 25 {
		if x, y := i%5-2, i/5-2; x%2 != 0 || y%2 != 0 {
			moves = append(moves, move{x, y, g.Centre(x, y).Distance(g.Centre(0, 0))})
		}
	}
	var open heap.Min[float32, int32]
	end := s.square(s.To.Point)
	s.togo[end] = 0
	open.Push(0, int32(end))
	grade := max(s.grade, leastGrade)
	for len(open) > 0 {
		cost, from := open.Pop()
		if cost > s.togo[from] {
			continue
		}
		fromX, fromY := int(from)%g.Width, int(from)/g.Width
		for _, m := range moves {
			x, y := fromX+m.x, fromY+m.y
			if x < 0 || y < 0 || x >= g.Width || y >= g.Height || s.togo[y*g.Width+x] <= cost {
				continue
			}
			to, middle := y*g.Width+x, (fromY+m.y/2)*g.Width+fromX+m.x/2
			toll := float64(s.toll[from]+s.toll[to]+s.toll[middle]) / 3
			added := max(math.Abs(float64(s.ground[to]-s.ground[from]))/grade-m.length, 0)
			total := cost + float32(float64(m.length*toll)+float64(added*climbToll*(2+min(toll, 4))/4))
			if total < s.togo[to] {
				s.togo[to] = total
				open.Push(total, int32(to))
			}
		}
	}
}
