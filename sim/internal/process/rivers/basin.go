package rivers

import (
	"math"
	"sort"
)

// basin collects the cells of a lake and the sediment that reaches them.
type basin struct {
	beds    []*node
	load    int64
	surplus float32 // the first sweep's guess at the load less the room
}

// room is what raises the floor to a level.
func (b *basin) room(level int32) (volume int64) {
	for _, bed := range b.beds {
		volume += int64(max(min(level, bed.level)-bed.height, 0))
	}
	return volume
}

// fill lays the load down from the bottom up, no higher than each cell's level, empties the basin, and returns what it had no room for.
func (b *basin) fill() (left int64) {
	left = b.load
	if left > 0 && len(b.beds) > 0 {
		low, level := int32(math.MaxInt32), int32(math.MinInt32)
		for _, bed := range b.beds {
			low, level = min(low, bed.height), max(level, bed.level)
		}
		if b.room(level) > left {
			level = low + int32(sort.Search(int(level-low), func(rise int) bool { return b.room(low+int32(rise)+1) > left }))
		}
		left -= b.room(level)
		for _, bed := range b.beds {
			top := min(level, bed.level)
			if left > 0 && bed.height <= top && top < bed.level { // what is less than one more layer
				top, left = top+1, left-1
			}
			bed.height = max(bed.height, top)
		}
	}
	b.beds, b.load = b.beds[:0], 0
	return left
}
