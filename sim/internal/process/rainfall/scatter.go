package rainfall

import "github.com/gully/gully/sim/internal/process"

// These change the cell of each drop of a block. Drops that follow each other are often on one cell, and the second
// would wait for the first one's store. So they go through the block's four quarters at once.

const quarter = blockDrops / 4

// count adds the first drops of a block to the crowds.
func (k *block) count(drops int, crowds []uint8) {
	if drops < blockDrops {
		for _, cell := range k.cell[:drops] {
			join(crowds, cell)
		}
		return
	}
	for i := range quarter {
		join(crowds, k.cell[i])
		join(crowds, k.cell[i+quarter])
		join(crowds, k.cell[i+2*quarter])
		join(crowds, k.cell[i+3*quarter])
	}
}

func join(crowds []uint8, cell int32) {
	if crowd := crowds[cell]; crowd < process.Jammed {
		crowds[cell] = crowd + 1
	}
}

// disperse clears the crowds that the first drops of a block have left.
func (k *block) disperse(drops int, crowds []uint8) {
	if drops < blockDrops {
		for _, cell := range k.behind[:drops] {
			crowds[cell] = 0
		}
		return
	}
	for i := range quarter {
		crowds[k.behind[i]] = 0
		crowds[k.behind[i+quarter]] = 0
		crowds[k.behind[i+2*quarter]] = 0
		crowds[k.behind[i+3*quarter]] = 0
	}
}

// erode takes from the ground what the first drops of a block have taken.
func (k *block) erode(drops int, heights []int32) {
	if drops < blockDrops {
		for i, cell := range k.behind[:drops] {
			heights[cell] -= k.taken[i]
		}
		return
	}
	for i := range quarter {
		heights[k.behind[i]] -= k.taken[i]
		heights[k.behind[i+quarter]] -= k.taken[i+quarter]
		heights[k.behind[i+2*quarter]] -= k.taken[i+2*quarter]
		heights[k.behind[i+3*quarter]] -= k.taken[i+3*quarter]
	}
}
