package flow

import "math"

// wayFinding is some cells in a row, from the index first on.
type wayFinding struct {
	ways          []uint8 // of those cells alone
	level         []int32
	first, stride int
	sea           int32
	multiple      bool
}

// findWay takes no account of the edges.
//
//gully:kernel
func findWay(f *wayFinding, x int) {
	cell := f.first + x
	var around [8]int32
	for k := range 8 {
		around[k] = f.level[cell+steps[k][1]*f.stride+steps[k][0]]
	}
	f.ways[x] = waysDown(f.level[cell], f.sea, &around, f.multiple)
}

// waysDown has a bit for each step to a lower level, or unless multiple for the first of the steepest.
func waysDown(level, sea int32, around *[8]int32, multiple bool) uint8 {
	var ways int32
	if multiple {
		for k := range 8 {
			ways |= (around[k] - level) >> 31 & (1 << k)
		}
	} else {
		var most int32 // slopes above 0 sort as their bits do, which plain Go compares without a branch
		for k := range 8 {
			slope := int32(math.Float32bits(float32(level-around[k]) * perDistance[k]))
			if slope > most {
				ways = 1 << k
			}
			most = max(most, slope)
		}
	}
	if level <= sea {
		return 0
	}
	return uint8(ways)
}

// findWays sets the ways down from one row's cells.
func (n *Network) findWays(ways []uint8, row int32, multiple bool) {
	g := n.terrain
	findWayRow(&wayFinding{ways, n.Level, int(row), g.Stride, g.Sea, multiple}, 0, g.Columns)
}
