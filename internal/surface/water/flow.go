package water

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
)

const (
	floodLevels = 1 << 16
	// Water crosses a hollow up to this share of the relief deep, as it may be a fault in the data.
	crossable = 0.012
)

// EstimateFlow stands in for the flow layer: the area that drains through each metre of width.
func EstimateFlow(ground grid.Map, wraps bool) []float32 {
	if wraps {
		margin := marginOf(ground)
		wide := surround(ground, margin)
		return unsurround(gridmath.With(wide, EstimateFlow(wide, false)), margin)
	}
	order, outlets, sunk := flood(ground)
	width := ground.Width
	heights := ground.Values
	flow := make([]float32, len(heights))
	done := make([]bool, len(heights))
	cell := float32(ground.CellSize)
	// Less water than this spreads over a slope, and more keeps to one channel.
	gathered := 0.0004 * float32(len(heights)) * cell
	for n := len(order) - 1; n >= 0; n-- {
		i := int(order[n])
		flow[i] += cell
		done[i] = true
		if outlets[i] < 0 {
			continue
		}
		var weights [8]float32
		var total, steepest float32
		outlet := int(outlets[i])
		for k, way := range gridmath.Neighbours {
			other := i + way.Y*width + way.X
			if fall := (heights[i] - heights[other]) * way.Nearness; fall > 0 && !done[other] {
				weights[k] = float32(fall * fall * fall)
				total += weights[k]
				if fall > steepest {
					steepest, outlet = fall, other
				}
			}
		}
		switch {
		case sunk[i]:
			flow[i] = min(flow[i], gathered)
		case total < 1e-20 || flow[i] > gathered:
			flow[outlet] += flow[i]
		default:
			share := flow[i] / total
			for k, way := range gridmath.Neighbours {
				flow[i+way.Y*width+way.X] += float32(share * weights[k])
			}
		}
	}
	return flow
}

// flood visits the cells from the border inwards, always the lowest that it has reached. Each drains to the
// outlet that it was reached from, which is -1 on the border. sunk marks those that lie deep in a hollow.
func flood(ground grid.Map) (order, outlets []int32, sunk []bool) {
	const unseen = -2
	width := ground.Width
	count := len(ground.Values)
	span := ground.Range()
	low, perMetre := float32(span.Low), float32((floodLevels-1)/max(span.High-span.Low, 1e-9))
	order = make([]int32, 0, count)
	outlets = make([]int32, count)
	sunk = make([]bool, count)

	// Each level has a queue, linked through next. In heads and next, cells count from 1, and 0 is the end.
	heads, tails := make([]int32, floodLevels), make([]int32, floodLevels)
	next := make([]int32, count)
	lowest := 0
	reach := func(i, from int) {
		level := int(portable.Clamp((ground.Values[i]-low)*perMetre, 0, floodLevels-1))
		if heads[level] == 0 {
			heads[level] = int32(i + 1)
		} else {
			next[tails[level]] = int32(i + 1)
		}
		tails[level] = int32(i)
		outlets[i] = int32(from)
		lowest = min(lowest, level)
	}
	for y := range ground.Height {
		for x := range width {
			outlets[y*width+x] = unseen
			if x == 0 || y == 0 || x == width-1 || y == ground.Height-1 {
				reach(y*width+x, -1)
			}
		}
	}
	for water := 0; len(order) < count; {
		for heads[lowest] == 0 {
			lowest++
		}
		i := int(heads[lowest] - 1)
		heads[lowest] = next[i]
		water = max(water, lowest)
		order = append(order, int32(i))
		sunk[i] = float32(water-lowest) > crossable*floodLevels
		for _, way := range gridmath.Neighbours {
			// A step off the side lands on the border, which is never unseen.
			if other := i + way.Y*width + way.X; other >= 0 && other < count && outlets[other] == unseen {
				reach(other, i)
			}
		}
	}
	return order, outlets, sunk
}
