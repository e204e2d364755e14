package route

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/heap"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/earthwork"
)

// mostSteps is how many ways a full search goes on from, which bounds its time and memory.
const mostSteps = 250_000

// bearings is how many headings are told apart in one square.
const bearings = 16

var turns = [...]int{0, -1, 1, -3, 3, -sharpest, sharpest}

// directions has the way of each half heading, as an arc's chord lies between the headings at its ends.
var directions = func() (ways [2 * headings]layout.Point) {
	for i := range ways {
		ways[i] = layout.Point{East: 1}.Turned(float64(i) * 360 / float64(len(ways)))
	}
	return ways
}()

// stop is the end of a way.
type stop struct {
	at           layout.Point
	height, cost float64
	before       int32 // -1 at the start
	state        int32 // its square and bearing, or arrived
	heading      int32
}

const arrived = -1

// searcher is one try.
type searcher struct {
	*site
	haste    float64 // the weight of the estimate; above 1 it gives up some thrift for speed
	goal     float64 // the height at the end
	stops    []stop
	cheapest []float32 // for each state, and below 0 once the search has gone on from it
	open     heap.Min[float32, int32]
	rises    [len(turns)]float64
}

// search returns the ends of the arcs of a cheap way.
func (s *site) search(ctx context.Context) ([]layout.Point, error) {
	s.survey()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.estimate()
	budget := max(int(mostSteps*s.Effort), 2000)
	for _, haste := range []float64{1.25, 2, 5} {
		way, err := s.newSearcher(haste).run(ctx, budget)
		if way != nil || err != nil {
			return way, err
		}
		budget = budget * 2 / 3
	}
	return s.descend(), nil
}

func (s *site) heightAt(end layout.Knot) float64 {
	if end.HasHeight {
		return end.Height
	}
	return s.sample(s.ground, end.Point)
}

func (s *site) newSearcher(haste float64) *searcher {
	r := &searcher{site: s, haste: haste, goal: s.heightAt(s.To)}
	r.cheapest = slices.Repeat([]float32{math.MaxFloat32}, bearings*len(s.ground))
	for i, turn := range turns {
		curvature := math.Abs(float64(turn)) * 2 * math.Pi / headings / s.step
		r.rises[i] = s.step * s.grade * earthwork.EaseInBend(curvature, s.Width, s.land.Cell)
	}
	for heading := 0; heading < headings; heading += headings / bearings {
		if directions[2*heading].Dot(s.Heading) >= 0.8*s.Heading.Length() {
			r.add(stop{at: s.From.Point, height: s.heightAt(s.From), before: -1, heading: int32(heading)})
		}
	}
	return r
}

// run returns no way if it finds none within some steps.
func (r *searcher) run(ctx context.Context, steps int) (way []layout.Point, _ error) {
	for len(r.open) > 0 && steps > 0 {
		_, index := r.open.Pop()
		from := r.stops[index]
		if from.state == arrived {
			for ; index >= 0; index = r.stops[index].before {
				way = append(way, r.stops[index].at)
			}
			slices.Reverse(way)
			return way, nil
		}
		if r.cheapest[from.state] < 0 || r.crowdsItself(&from) {
			continue
		}
		r.cheapest[from.state] = -1
		if steps--; steps%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		r.arrive(&from, index)
		for i, turn := range turns {
			next := stop{before: index, heading: (from.heading + int32(turn) + headings) % headings}
			next.at = from.at.Add(directions[(2*int(from.heading)+turn+2*headings)%(2*headings)].Times(r.step))
			square, isInside := r.square(next.at)
			if !isInside || r.cheapest[stateOf(square, next.heading)] < 0 {
				continue
			}
			ground := r.sample(r.ground, next.at)
			next.height = min(max(ground, from.height-r.rises[i]), from.height+r.rises[i])
			perMetre := float64(r.toll[square]) + r.earthCost(ground-next.height) + float64(turnToll*float64(turn*turn))
			next.cost = from.cost + float64(perMetre*r.step)
			r.add(next)
		}
	}
	return nil, nil
}

func stateOf(square int, heading int32) int32 {
	return int32(square)*bearings + (heading+headings/bearings/2)%headings/(headings/bearings)
}

// add queues a way, unless a cheaper one has come to its state.
func (r *searcher) add(next stop) {
	square, _ := r.square(next.at)
	next.state = stateOf(square, next.heading)
	worth := next.cost + r.debt(next.height-r.sample(r.ground, next.at))
	if float32(worth) >= r.cheapest[next.state] {
		return
	}
	r.cheapest[next.state] = float32(worth)
	r.open.Push(float32(worth+float64(r.haste*r.sample(r.togo, next.at))), int32(len(r.stops)))
	r.stops = append(r.stops, next)
}

// debt is what it will cost to get back to the ground from some depth: the length that takes, and its earthworks.
func (s *site) debt(depth float64) float64 {
	return float64(math.Abs(depth) / max(s.grade, 0.005) * (1 + s.earthCost(depth/2)))
}

// arrive queues the last step to the end, if that lies just ahead.
func (r *searcher) arrive(from *stop, index int32) {
	way := r.To.Sub(from.at)
	length := way.Length()
	if length > 2.2*r.step || length < 0.5*r.step || directions[2*from.heading].Dot(way) < 0.85*length {
		return
	}
	square, _ := r.square(r.To.Point)
	miss := max(math.Abs(from.height-r.goal)-float64(r.grade*length), 0)
	cost := from.cost + float64(length*float64(r.toll[square])) + float64(2*r.debt(miss))
	r.open.Push(float32(cost), int32(len(r.stops)))
	r.stops = append(r.stops, stop{at: r.To.Point, before: index, state: arrived})
}

// crowdsItself reports whether a way has come too near to an earlier leg for a bank to fit between them.
func (r *searcher) crowdsItself(end *stop) bool {
	const bend, looksBack = 4, 48 // steps: the tightest turn back takes so many
	index := end.before
	for back := 1; index >= 0 && back < looksBack; back++ {
		earlier := &r.stops[index]
		way := earlier.at.Sub(end.at)
		room := float64(2.2*r.half) + math.Abs(end.height-earlier.height)
		if back > bend && way.Dot(way) < room*room && room < float64(back)*r.step/2 {
			return true
		}
		index = earlier.before
	}
	return false
}

// descend follows the estimate downhill, for land on which the search has found nothing.
func (s *site) descend() []layout.Point {
	g := s.squares
	way := []layout.Point{s.From.Point}
	for at, _ := s.square(s.From.Point); ; {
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
