// Package lake keeps standing water level while the ground under it changes.
//
// A stored depth would tilt with the ground, and hang on a cliff where a dam has gone. So lakes are lifted off the
// terrain before any process but water changes it, and poured back into the hollows afterwards. Water that finds no
// hollow is lost.
package lake

import (
	"math"

	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/terrain"
)

// IsLevel reports whether water that deep stands still, if its surface falls by so many metres to a neighbour's.
func IsLevel(depth, fall, cellSize float64) bool {
	const steepest, ripple = 0.002, 0.1 // m/m, and a share of the depth
	return fall < max(steepest*cellSize, ripple*depth)
}

// Lifted is the standing water of a terrain, kept on the grid that it was taken from. It never changes.
type Lifted struct {
	width, height int
	// amounts has the depth of the water, in metres. With fillHollows it has the room left above the water instead.
	fillHollows bool
	amounts     []float32
	// sink is the water's surface over the lowest cell, in metres, on a map with no outlet.
	sink float64
}

// Bytes is its memory. It may be nil.
func (l *Lifted) Bytes() int {
	if l == nil {
		return 0
	}
	return 4 * len(l.amounts)
}

// Lift takes the standing water off a terrain in main memory, and leaves the streams. With fillHollows, Pour will fill
// new hollows too.
func Lift(g *terrain.Terrain, fillHollows bool) *Lifted {
	l := &Lifted{width: g.Width, height: g.Height, fillHollows: fillHollows, amounts: make([]float32, g.Width*g.Height)}
	network := flood(g)
	if sink := network.Sink; sink >= 0 {
		l.sink = g.Datum + float64(float64(g.Heights[sink])*g.Quantum) + float64(g.Water[sink])
	}
	type taken struct {
		cell  int32
		depth float32
	}
	var all []taken
	l.eachHollow(g, network, func(cells []int32, brim int32) {
		for _, cell := range cells {
			room := float32(float64(brim-g.Heights[cell]) * g.Quantum)
			var depth float32
			if isStanding(g, cell) {
				depth = min(g.Water[cell], room)
				all = append(all, taken{cell, depth})
			}
			if x, y := g.Position(int(cell)); x >= 0 && x < g.Width && y >= 0 && y < g.Height {
				l.amounts[y*g.Width+x] = depth
				if fillHollows {
					l.amounts[y*g.Width+x] = room - depth
				}
			}
		}
	})
	for _, t := range all {
		g.Water[t.cell] -= t.depth
	}
	return l
}

func flood(g *terrain.Terrain) *flow.Network {
	network := flow.New(g)
	network.Flood(flow.Never)
	return network
}

func isStanding(g *terrain.Terrain, cell int32) bool {
	depth := float64(g.Water[cell])
	fall := 0.0
	eachNeighbour(g, cell, func(other int32) {
		fall = max(fall, float64(float64(g.Heights[cell]-g.Heights[other])*g.Quantum)+depth-float64(g.Water[other]))
	})
	return depth > 0 && IsLevel(depth, fall, g.CellSize)
}

// eachNeighbour visits the live cells around one. At an edge that does not wrap, some come twice.
func eachNeighbour(g *terrain.Terrain, cell int32, visit func(other int32)) {
	x, y := int(cell)%g.Stride-1, int(cell)/g.Stride-1
	for down := -1; down <= 1; down++ {
		for across := -1; across <= 1; across++ {
			visit(int32(g.Index(g.Fold(x+across, y+down))))
		}
	}
}

// eachHollow visits the cells of each hollow, with the height at which it spills.
func (l *Lifted) eachHollow(g *terrain.Terrain, network *flow.Network, visit func(cells []int32, brim int32)) {
	lowest := int32(math.MinInt32)
	if network.Sink >= 0 {
		lowest = int32(min(max(math.Round((l.sink-g.Datum)/g.Quantum), -1<<29), 1<<29))
	}
	seen := make([]bool, g.Len())
	var cells []int32
	gather := func(cell int32) {
		if !seen[cell] && max(network.Level[cell], lowest) > g.Heights[cell] && g.Bedrock[cell] != terrain.Held {
			seen[cell] = true
			cells = append(cells, cell)
		}
	}
	for y := range g.Rows {
		for first := int32(g.Index(0, y)); first < int32(g.Index(g.Columns, y)); first++ {
			cells = cells[:0]
			gather(first)
			for n := 0; n < len(cells); n++ { //nolint:intrange // gather appends to cells
				eachNeighbour(g, cells[n], gather)
			}
			if len(cells) > 0 {
				visit(cells, max(network.Level[first], lowest))
			}
		}
	}
}

// Pour adds the lakes to water, which has the streams of a terrain in main memory, laid out as its heights are.
// The terrain may be finer than the one that they were lifted from.
func (l *Lifted) Pour(g *terrain.Terrain, water []float32) {
	l.eachHollow(g, flood(g), func(cells []int32, brim int32) {
		capacity := volumeBelow(g, cells, brim)
		volume := 0.0
		for _, cell := range cells {
			x, y := g.Position(int(cell))
			column := (2*min(max(x, 0), g.Width-1) + 1) * l.width / (2 * g.Width)
			row := (2*min(max(y, 0), g.Height-1) + 1) * l.height / (2 * g.Height)
			volume += float64(l.amounts[row*l.width+column])
		}
		if l.fillHollows {
			volume = capacity - volume
		}
		if volume <= 0 {
			return
		}
		level := brim
		if volume < capacity {
			level = levelOf(g, cells, brim, volume)
		}
		// A river that runs through a lake raises all of its surface alike.
		head := float32(math.MaxFloat32)
		for _, cell := range cells {
			if g.Heights[cell] < level {
				head = min(head, water[cell])
			}
		}
		for _, cell := range cells {
			if g.Heights[cell] < level {
				water[cell] = float32(float64(level-g.Heights[cell])*g.Quantum) + head
			}
		}
	})
}

// volumeBelow is what some cells hold up to a level, in metres times cells.
func volumeBelow(g *terrain.Terrain, cells []int32, level int32) float64 {
	var units int64
	for _, cell := range cells {
		units += int64(max(level-g.Heights[cell], 0))
	}
	return float64(units) * g.Quantum
}

// levelOf is the highest that a volume fills a hollow to.
func levelOf(g *terrain.Terrain, cells []int32, brim int32, volume float64) int32 {
	low, high := brim, brim
	for _, cell := range cells {
		low = min(low, g.Heights[cell])
	}
	for high-low > 1 {
		if middle := low + (high-low)/2; volumeBelow(g, cells, middle) > volume {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}
