package relief

import "github.com/gully/gully/internal/grid"

const (
	floodLevels = 1 << 16
	// Water crosses a hollow as shallow as this share of the relief, which may be a fault of the data. It sinks in a deeper one.
	crossable = 0.012
)

// estimateFlow stands in for the flow layer: the area that drains through each metre of width, if rain runs down every slope.
func estimateFlow(ground grid.Map) []float32 {
	order, outlets, sunk := flood(ground)
	width, heights := ground.Width, ground.Values
	flow, done := make([]float32, len(heights)), make([]bool, len(heights))
	cell := float32(ground.CellSize)
	// On a slope water spreads. Once it has gathered, it keeps to one channel.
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
		for k, way := range neighbours {
			other := i + way.y*width + way.x
			if fall := (heights[i] - heights[other]) * way.nearness; fall > 0 && !done[other] {
				weights[k] = fall * fall * fall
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
			for k, way := range neighbours {
				flow[i+way.y*width+way.x] += share * weights[k]
			}
		}
	}
	return flow
}

// flood visits the cells from the border inwards, always the lowest that it has reached. Each drains to the
// outlet that it was reached from, which is -1 on the border. sunk marks those that lie deep in a hollow.
func flood(ground grid.Map) (order, outlets []int32, sunk []bool) {
	const unseen = -2
	width, count, span := ground.Width, len(ground.Values), ground.Range()
	low, perMetre := float32(span.Low), float32((floodLevels-1)/max(span.High-span.Low, 1e-9))
	order, outlets, sunk = make([]int32, 0, count), make([]int32, count), make([]bool, count)

	// A queue for each level, linked through next. Cells are numbered from 1 there.
	heads, tails, next, lowest := make([]int32, floodLevels), make([]int32, floodLevels), make([]int32, count), 0
	reach := func(i, from int) {
		level := int(clamp((ground.Values[i]-low)*perMetre, 0, floodLevels-1))
		if heads[level] == 0 {
			heads[level] = int32(i + 1)
		} else {
			next[tails[level]] = int32(i + 1)
		}
		tails[level], outlets[i], lowest = int32(i), int32(from), min(lowest, level)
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
		heads[lowest], water = next[i], max(water, lowest)
		order, sunk[i] = append(order, int32(i)), float32(water-lowest) > crossable*floodLevels
		for _, way := range neighbours {
			// A step off the side lands on the border, which is never unseen.
			if other := i + way.y*width + way.x; other >= 0 && other < count && outlets[other] == unseen {
				reach(other, i)
			}
		}
	}
	return order, outlets, sunk
}
