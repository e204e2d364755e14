package rainfall

import (
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/process"
)

// These change the cell of each drop, which no vector instruction helps with. Their assembly is by hand: it checks no
// index, and so has under half of Go's instructions. It goes through the four quarters of a list at once, as drops that
// follow each other are often on one cell, and the second would wait for the first one's store.

// quarterOf is a quarter of the cells that the assembly takes. Go takes the rest.
func quarterOf(cells []int32) int {
	if simd.On() {
		return len(cells) / 4
	}
	return 0
}

// countOn adds a drop to the crowd on each cell.
func countOn(crowds []uint8, cells []int32) {
	quarter := quarterOf(cells)
	if quarter > 0 {
		countQuarters(&crowds[0], &cells[0], quarter)
	}
	for _, cell := range cells[4*quarter:] {
		if crowd := crowds[cell]; crowd < process.Jammed {
			crowds[cell] = crowd + 1
		}
	}
}

// erodeOn lowers each cell by what a drop has taken, and clears its crowd.
func erodeOn(heights []int32, crowds []uint8, cells, taken []int32) {
	quarter := quarterOf(cells)
	if quarter > 0 {
		erodeQuarters(&heights[0], &cells[0], quarter, &taken[0], &crowds[0])
	}
	for i := 4 * quarter; i < len(cells); i++ {
		heights[cells[i]] -= taken[i]
		crowds[cells[i]] = 0
	}
}
