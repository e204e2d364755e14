package route

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/heap"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/earthwork"
)

const (
	// A move is so many steps that all turn alike. A state has as many squares each way, so a move mostly leaves it.
	stepsInMove = 2
	// bearings is how many headings are told apart in one place.
	bearings = 16
)

// turns are in headings for each step.
var turns = [...]int{0, -1, 1, -2, 2, -4, 4, -sharpest, sharpest}

// directions has the way of each half heading, as an arc's chord lies between the headings at its ends.
var directions = func() (ways [2 * headings]layout.Point) {
	for i := range ways {
		ways[i] = layout.Point{East: 1}.Turned(float64(i) * 360 / float64(len(ways)))
	}
	return ways
}()

// stop is the end of a way.
type stop struct {
	at            layout.Point
	height, cost  float32
	before        int32 // -1 at the start
	heading, turn int8  // turn is that of its last steps
	hasArrived    bool
}

// advance takes one step.
func (s *stop) advance(turn int, length float64) {
	s.at = s.at.Add(directions[(2*int(s.heading)+turn)&(2*headings-1)].Times(length))
	s.heading, s.turn = (s.heading+int8(turn))&(headings-1), int8(turn)
}

// searcher is a search that is under way.
type searcher struct {
	*site
	rises  [len(turns)]float64 // the most for a step
	across int                 // places that are told apart, from west to east
	stops  []stop
	open   heap.Min[float32, int32]
	// best has the least promise that has come to each state, and is below 0 once the search has gone on from there.
	best []float32
	// nearest is the stop with the least cost to go, which stands in if no way arrives.
	nearest     int32
	nearestRest float64
}

// search returns the ends of the steps of a cheap way.
func (s *site) search(ctx context.Context) ([]layout.Point, error) {
	s.survey()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.estimate()
	r := s.newSearcher()
	for moves := 0; len(r.open) > 0; moves++ {
		if moves%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		_, index := r.open.Pop()
		if r.stops[index].hasArrived {
			return r.wayTo(index), nil
		}
		r.goOn(index)
	}
	return s.descend(r.wayTo(r.nearest)), nil
}

func (s *site) heightAt(end layout.Knot) float64 {
	if end.HasHeight {
		return end.Height
	}
	return s.sample(s.ground, end.Point)
}

func (s *site) newSearcher() *searcher {
	r := &searcher{site: s, across: s.squares.Width/stepsInMove + 1, nearestRest: math.Inf(1)}
	r.best = slices.Repeat([]float32{math.MaxFloat32}, bearings*r.across*(s.squares.Height/stepsInMove+1))
	for i, turn := range turns {
		curvature := math.Abs(float64(turn)) * 2 * math.Pi / headings / s.step
		r.rises[i] = s.step * s.grade * earthwork.EaseInBend(curvature, s.Width, s.land.Cell)
	}
	var ahead layout.Point
	if last := len(s.Before) - 1; last > 0 {
		ahead = s.Before[last].Sub(s.Before[last-1])
	}
	for heading := 0; heading < headings; heading += headings / bearings {
		if directions[2*heading].Dot(ahead) >= 0.3*ahead.Length() {
			r.add(stop{at: s.From.Point, height: float32(s.heightAt(s.From)), before: -1, heading: int8(heading)}, 0)
		}
	}
	return r
}

func (r *searcher) stateOf(way *stop) int {
	x, y := r.position(way.at)
	bearing := (int(way.heading) + headings/bearings/2) % headings / (headings / bearings)
	return (y/stepsInMove*r.across+x/stepsInMove)*bearings + bearing
}

// goOn adds each move to a way, unless the search has gone on from its state before.
func (r *searcher) goOn(index int32) {
	from := r.stops[index]
	state := r.stateOf(&from)
	if r.best[state] < 0 {
		return
	}
	crowding, touches := r.crowding(&from)
	if touches {
		r.best[state] = math.MaxFloat32 // so that another way may come there
		return
	}
	r.best[state] = -1
	from.cost += float32(crowding)
	from.before = index
	r.arrive(from)
	for i, turn := range turns {
		r.move(from, turn, r.rises[i])
	}
}

func (r *searcher) move(way stop, turn int, rise float64) {
	var places [stepsInMove]layout.Point
	for i := range places {
		way.advance(turn, r.step)
		if places[i] = way.at; !r.isInside(way.at) {
			return
		}
	}
	if r.best[r.stateOf(&way)] < 0 {
		return
	}
	height := float64(way.height)
	var depth, cost float64
	for _, at := range places {
		ground := r.sample(r.ground, at)
		height = min(max(ground, height-rise), height+rise)
		depth = ground - height
		cost += float64(r.toll[r.square(at)]) + r.earthCost(depth) + float64(turnToll*float64(turn*turn))
	}
	way.height, way.cost = float32(height), way.cost+float32(cost*r.step)
	r.add(way, depth)
}

// add queues a way that ends at some depth, unless one with more promise has come to its state. That counts the cost
// to go, or on a hillside the lowest way in each state would win, and none would climb.
func (r *searcher) add(way stop, depth float64) {
	rest := r.sample(r.togo, way.at) + r.debt(depth)
	promise := way.cost + float32(rest)
	state := r.stateOf(&way)
	if promise >= r.best[state] {
		return
	}
	r.best[state] = promise
	if rest < r.nearestRest {
		r.nearest, r.nearestRest = int32(len(r.stops)), rest
	}
	r.open.Push(promise, int32(len(r.stops)))
	r.stops = append(r.stops, way)
}

// debt is the cost of getting back to the ground from some depth: the length that it takes, with its earthworks.
func (s *site) debt(depth float64) float64 {
	toll := layout.Mix(1, climbToll, min(math.Abs(depth)/s.half, 1)) + s.earthCost(depth/2)
	return float64(math.Abs(depth) / max(s.grade, leastGrade) * toll)
}

// arrive queues a straight move to the end, if that lies just ahead of a way.
func (r *searcher) arrive(way stop) {
	ahead := r.To.Sub(way.at)
	length := ahead.Length()
	if length > 2*stepsInMove*r.step || length < r.step || directions[2*int(way.heading)].Dot(ahead) < 0.8*length {
		return
	}
	miss := max(math.Abs(float64(way.height)-r.heightAt(r.To))-float64(r.grade*length), 0)
	cost := float64(length*float64(r.toll[r.square(r.To.Point)])) + float64(2*r.debt(miss))
	if back := -ahead.Dot(r.Onward); back > 0 { // it would have to turn round first
		const turnRound = 100 // steps
		cost += turnRound * r.step * back / (length * r.Onward.Length())
	}
	r.open.Push(way.cost+float32(cost), int32(len(r.stops)))
	r.stops = append(r.stops, stop{at: r.To.Point, before: way.before, hasArrived: true})
}

// crowding is the cost of the earthworks where a way has come so near to an earlier leg that the bank between them
// would be too steep. It also reports whether the two touch.
func (r *searcher) crowding(end *stop) (cost float64, touches bool) {
	const turnBack, looksBack = headings / 2 / sharpest / stepsInMove, 24 // moves
	var excess float64
	index := end.before
	for back := 1; index >= 0 && back < looksBack; back++ {
		earlier := &r.stops[index]
		index = earlier.before
		offset := earlier.at.Sub(end.at)
		room := float64(2*r.half) + math.Abs(float64(end.height-earlier.height))
		if back <= turnBack || offset.Dot(offset) >= room*room {
			continue
		}
		distance := offset.Length()
		if distance < 2.2*r.half {
			return 0, true
		}
		excess = max(excess, room-distance)
	}
	return float64(2 * stepsInMove * r.step * r.earthCost(excess/2)), false
}

// wayTo returns the ends of the steps up to a stop.
func (r *searcher) wayTo(index int32) (way []layout.Point) {
	for ; index >= 0; index = r.stops[index].before {
		end := r.stops[index]
		way = append(way, end.at)
		if end.before < 0 {
			break
		}
		middle := r.stops[end.before]
		if end.hasArrived {
			middle.at = middle.at.Towards(end.at, 0.5)
		} else {
			middle.advance(int(end.turn), r.step)
		}
		way = append(way, middle.at)
	}
	slices.Reverse(way)
	return way
}

// descend follows the estimate downhill from the end of a way that has not arrived, as on a map too narrow to turn on.
func (s *site) descend(way []layout.Point) []layout.Point {
	g := s.squares
	for at := s.square(way[len(way)-1]); ; {
		next := at
		for i := range 25 {
			x, y := at%g.Width+i%5-2, at/g.Width+i/5-2
			if x >= 0 && y >= 0 && x < g.Width && y < g.Height && s.togo[y*g.Width+x] < s.togo[next] {
				next = y*g.Width + x
			}
		}
		if next == at || s.togo[next] == 0 {
			return append(way, s.To.Point)
		}
		at = next
		way = append(way, s.corner.Add(g.Centre(at%g.Width, at/g.Width)))
	}
}
