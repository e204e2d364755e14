package earthwork

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// ford is where a road runs through a river.
type ford struct {
	water int
	road  *work
	// These are the road's stations whose bed covers the middle of the river. They are level, as its line may wind
	// across them either way.
	first, last  int
	bed, surface float64 // the river's lowest there
	under        cover
	// lift is for a station that only passes the river: how far below the bed it may lie without a wall between them.
	lift float64
}

func (f ford) height() float64 { return f.road.heights[f.first] + f.lift }

// cover is a part of a river's middle, in metres from its source. If it is empty, from is the greater.
type cover struct{ from, to float64 }

var noCover = cover{math.Inf(1), math.Inf(-1)}

func (c cover) with(other cover) cover { return cover{min(c.from, other.from), max(c.to, other.to)} }

// findFords lowers a road to a river's bed wherever its own bed would cover the middle of the river.
func (v visit) findFords(banks []bank, inFord []bool) {
	w, end := v.work, len(banks)-1
	covers := make([]cover, len(banks))
	for i, b := range banks {
		covers[i] = v.riverUnder(i, b)
		if room := b.distance - w.half(v.cell()) - v.thalweg(); covers[i] == noCover && !math.IsInf(room, 1) {
			along := b.spot.Of(v.water.line.Along)
			v.shores.passes = append(v.shores.passes, ford{water: v.number, road: w, first: i, last: i,
				bed: b.spot.Of(v.water.bed), under: cover{along, along}, lift: float64(hastySlope * max(room, 0))})
		}
	}
	// The round end of a bed has the grade of the last piece.
	covers[1] = covers[1].with(covers[0])
	covers[end-1] = covers[end-1].with(covers[end])
	for first := 0; first <= end; first++ {
		if covers[first] == noCover {
			continue
		}
		last := first
		for last < end && covers[last+1] != noCover {
			last++
		}
		v.addFords(first, last, covers, banks)
		for first > 0 && banks[first-1].gap < 0 {
			first--
		}
		wetEnd := last
		for wetEnd < end && banks[wetEnd+1].gap < 0 {
			wetEnd++
		}
		for i := first; i <= wetEnd; i++ {
			inFord[i] = true
			bed := banks[i].spot.Of(v.water.bed)
			v.shores.wading = append(v.shores.wading, wish{w.node(i), max(w.ground[i], bed)})
		}
		first = last
	}
}

// addFords makes one of some stations. But where they run along the river for long, each is a ford of its own, so that
// the road falls with the river.
func (v visit) addFords(first, last int, covers []cover, banks []bank) {
	const longBeds, leastCosine = 8, 0.9
	w, river := v.work, v.water
	isLong := w.line.Along[last]-w.line.Along[first] > longBeds*w.half(v.cell())
	runsAlong := func(i int) bool {
		segment := banks[i].spot.Segment
		flow := unit(river.line.Points[segment+1].Sub(river.line.Points[segment]))
		return isLong && i > 0 && i+2 < len(banks) && math.Abs(flow.Dot(w.tangents[i])) > leastCosine
	}
	all := noCover
	for i := first; i <= last; i++ {
		if all = all.with(covers[i]); i < last && !runsAlong(i) {
			continue
		}
		lowest := river.line.SpotAt(all.to)
		v.shores.fords = append(v.shores.fords, ford{water: v.number, road: w, first: first, last: i,
			bed: lowest.Of(river.bed), surface: lowest.Of(river.surface), under: all})
		first, all = i+1, noCover
	}
}

// riverUnder is the part of the river's middle that a station's cross-section covers.
func (v visit) riverUnder(station int, b bank) cover {
	w, line := v.work, v.water.line
	under := noCover
	half := w.half(v.cell())
	reach := v.thalweg() + (b.surface-b.spot.Of(v.water.bed)+freeboard)/hastySlope
	if b.distance >= half+reach || !w.onMap[station] {
		return under
	}
	probe := func(at layout.Point, reach float64) {
		if spot, distance := line.Nearest(at.Sub(v.shift), reach); distance < reach {
			along, spread := spot.Of(line.Along), math.Sqrt(float64(reach*reach)-float64(distance*distance))
			under = under.with(cover{along - spread, along + spread})
		}
	}
	if station == 0 || station+1 == len(w.heights) { // the bed has a round end
		probe(w.line.Points[station], half+reach)
	}
	steps := int(min(2*half/reach, 64)) + 1
	for step := -steps; step <= steps; step++ {
		probe(w.across(station, half*float64(step)/float64(steps)), reach)
	}
	return under
}

// fordHeights gives each ford the height of its river's bed, or less where a bound or a ford upstream is lower.
func (s shores) fordHeights(n *network) (wishes []wish) {
	var height float64
	for i, f := range s.fords {
		if i == 0 || f.water != s.fords[i-1].water {
			height = math.Inf(1)
		}
		height = min(height, n.high[f.road.node(f.first)])
		wishes = append(wishes, wish{f.road.node(f.first), min(height, f.bed)})
	}
	return wishes
}

// ramps asks each road to climb out of its fords at once, so that the river does not run down it.
func (s shores) ramps(n *network) (wishes []wish) {
	for _, f := range s.fords {
		dry := f.surface + freeboard
		for _, end := range [][2]int{{f.first, -1}, {f.last, 1}} {
			for i := end[0] + end[1]; i >= 0 && i < len(f.road.heights); i += end[1] {
				node := f.road.node(i)
				wishes = append(wishes, wish{node, dry})
				if n.high[node] >= dry || n.high[node] < n.high[node-end[1]] {
					break
				}
			}
		}
	}
	return wishes
}

// wetBox holds the cells that a ford and its ramps put under water, on a bed that reaches half to each side.
func (f ford) wetBox(half float64) layout.Box {
	first, last := f.first, f.last
	heights := f.road.heights
	for first > 0 && heights[first] < f.surface && heights[first-1] >= heights[first]-1e-6 {
		first--
	}
	for last+1 < len(heights) && heights[last] < f.surface && heights[last+1] >= heights[last]-1e-6 {
		last++
	}
	depth := max(f.surface-f.height(), 0)
	return layout.BoxAround(f.road.line.Points[first : last+1]...).Grown(float64(2*half) + depth/f.road.slope)
}

// part is the stretch of a river's line that a ford covers, with a margin.
func (f ford) part(river *Water, margin float64) *layout.Path {
	line := river.line
	from, to := line.SpotAt(f.under.from-margin), line.SpotAt(f.under.to+margin)
	return layout.NewPath(line.Points[from.Segment : to.Segment+2])
}

// deepen cuts a river's bed down to a ford, and on from it until the bed is as low by itself. So the river never
// rises, also where the ford had to be lower than its bed, or coarse cells have made it shallow.
func (f ford) deepen(m Maps, river *Water) {
	line, cell := river.line, cellOf(m.Grid)
	floor := func(along float64) float64 { return f.height() + float64(f.road.slope*max(f.under.from-along, 0)) }
	depthAt := func(i int) float64 { return max(m.Grid.Sample(m.Heights, line.Points[i])-floor(line.Along[i]), 0) }
	first := line.SpotAt(f.under.from).Segment
	last := first + 1
	for first > 0 && depthAt(first) > 0 {
		first--
	}
	for last+1 < len(line.Points) && depthAt(last) > 0 {
		last++
	}
	var deepest float64 // below the water, which an earlier ford's cut has not changed
	for i := first; i <= last; i++ {
		if depthAt(i) > 0 {
			deepest = max(deepest, river.surface[i]-floor(line.Along[i]))
		}
	}
	if deepest == 0 {
		return
	}
	middle := float64(math.Sqrt2 * cell)
	reach := middle + float64(2*deepest/shoreSlope)
	part := layout.NewPath(line.Points[first : last+1])
	m.Grid.EachNear(part, reach, func(index int, spot layout.Spot, distance float64) {
		was := float64(m.Heights[index])
		spot.Segment += first
		side := floor(spot.Of(line.Along)) + float64(shoreSlope*max(distance-middle, 0))
		height := max(min(was, side), was-float64(shoreSlope*(reach-distance)))
		surface := was + float64(m.Water[index])
		if m.Water[index] == 0 {
			surface = min(surface, spot.Of(river.surface))
		}
		m.Heights[index] = float32(height)
		m.Water[index] = float32(max(surface-float64(m.Heights[index]), 0))
	})
}
