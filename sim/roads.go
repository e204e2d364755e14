package sim

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/mask"
)

const (
	// widestRoad is a brush's radius. A wider one has banks of its own on any grid, and its cliffs may be meant.
	widestRoad = 0.02
	// A road's dabs must together flatten the ground by at least leastFlattening. About overlappingDabs of them cover a place.
	leastFlattening, overlappingDabs = 0.75, 6
)

// roads are the ground that has been both flattened and locked, with no erosion in between. They are graded from their
// geometry on every grid, so they may be narrower than a cell of the preview. Checkpoints share the lists.
type roads struct {
	dabs  []brush.Dab
	works []roadwork
	open  bool // whether the last road may be carried on: nothing else has been sculpted since
}

// roadwork is what one stroke has added to a road.
type roadwork struct {
	stroke          int // its number among the take's
	first, from, to int // places in the dabs: where the road begins, and what is new
}

// findRoads notes what the latest stroke has added to the roads, and reports whether there is anything.
func (e *Engine) findRoads() bool {
	const lookBack = 4096 // edits; keeps a very long session of painting from slowing down
	latest, known := e.edits[e.made-1], len(e.roads.works)
	if !latest.stroke.locks() && !latest.stroke.mayPave() {
		e.roads.open = e.roads.open && !latest.stroke.movesGround()
		return false
	}
	var flattens, locks []*Stroke
	for n := e.made - 2; n >= max(e.made-lookBack, 0); n-- {
		s := e.edits[n].stroke
		if s == nil {
			continue
		}
		// While a run goes on, a step can come between the two halves of the editor's road tool.
		isOtherHalf := n == e.made-2 && slices.Equal(s.Dabs, latest.stroke.Dabs)
		if e.edits[n].at != latest.at && !isOtherHalf {
			break
		}
		if !s.locks() && !s.mayPave() && (s.movesGround() || s.mask() == mask.Lock) {
			break
		}
		if s.locks() {
			locks = append(locks, s)
		} else if s.mayPave() {
			flattens = append(flattens, s)
		}
	}
	e.roads.dabs, e.roads.works = slices.Clip(e.roads.dabs), slices.Clip(e.roads.works)
	if latest.stroke.locks() {
		for _, s := range slices.Backward(flattens) {
			e.pave(s, []*Stroke{latest.stroke}, locks)
		}
	} else {
		e.pave(latest.stroke, locks, nil)
	}
	return len(e.roads.works) > known
}

func (s *Stroke) locks() bool { return s.mask() == mask.Lock && !s.Erase }

func (s *Stroke) mayPave() bool {
	left := 1.0
	for range overlappingDabs {
		left *= 1 - s.Strength
	}
	return s.Tool == flattenTool && s.Radius <= widestRoad && left <= 1-leastFlattening
}

// pave adds the dabs of a flatten that lie under some locks to the roads, but for those that earlier locks have made road already.
func (e *Engine) pave(flatten *Stroke, locks, earlier []*Stroke) {
	for d := range flatten.dabs {
		if !e.origin.isLocked(d, locks) || e.origin.isLocked(d, earlier) {
			continue
		}
		r := &e.roads
		next, last := len(r.dabs), len(r.works)-1
		switch {
		case !r.open || !e.origin.continues(r.dabs[next-1], d):
			r.works = append(r.works, roadwork{e.stroked, next, next, next + 1})
		case r.works[last].stroke != e.stroked:
			r.works = append(r.works, roadwork{e.stroked, r.works[last].first, next, next + 1})
		default:
			r.works[last].to++
		}
		r.dabs, r.open = append(r.dabs, d), true
	}
}

// distance is that between two places, as a share of the map's longer side.
func (o *origin) distance(a brush.Dab, east, south float64) float64 {
	aspect := o.ground.values["aspect"]
	across, down := (a.East-east)*min(aspect, 1), (a.South-south)/max(aspect, 1)
	return math.Sqrt(float64(across*across) + float64(down*down))
}

func (o *origin) isLocked(d brush.Dab, locks []*Stroke) bool {
	return slices.ContainsFunc(locks, func(lock *Stroke) bool {
		core := lock.Radius * (1 - lock.Falloff/2)
		return slices.ContainsFunc(lock.Dabs, func(at Dab) bool { return o.distance(d, at.East, at.South) <= core })
	})
}

// continues reports whether a dab carries a road on: with the same brush, from its end, and without a step.
func (o *origin) continues(last, d brush.Dab) bool {
	return last.Radius == d.Radius && last.Falloff == d.Falloff && o.distance(last, d.East, d.South) <= d.Radius &&
		math.Abs(last.Height-d.Height) <= d.Radius*o.ground.side()
}

// span is the range of the heights that the latest stroke, which has that number, has added.
func (r *roads) span(stroke int) grid.Range {
	span := grid.Range{Low: math.Inf(1), High: math.Inf(-1)}
	for n := len(r.works) - 1; n >= 0 && r.works[n].stroke == stroke; n-- {
		for _, d := range r.dabs[r.works[n].from:r.works[n].to] {
			span.Low, span.High = min(span.Low, d.Height), max(span.High, d.Height)
		}
	}
	return span
}

// lay does the roadworks of one stroke on some ground, with a grid's Grade or LayBed.
func (r *roads) lay(stroke int, ground brush.Surface, work func(ground brush.Surface, road brush.Road, from int)) {
	n, _ := slices.BinarySearchFunc(r.works, stroke, func(work roadwork, stroke int) int { return work.stroke - stroke })
	for ; n < len(r.works) && r.works[n].stroke == stroke; n++ {
		w := r.works[n]
		work(ground, r.dabs[w.first:w.to], w.from-w.first)
	}
}

// regrade gives enlarged heights the roads as the uneroded ground of their level has them.
func (r *roads) regrade(grid brush.Grid, heights, uneroded []float32) {
	for n, work := range r.works {
		if isWhole := n+1 == len(r.works) || r.works[n+1].first != work.first; isWhole {
			grid.Regrade(brush.Plane{Width: grid.Width, Values: heights}, r.dabs[work.first:work.to], brush.Plane{Width: grid.Width, Values: uneroded})
		}
	}
}
