package rainfall

import "github.com/gully/gully/sim/internal/process"

//go:generate go run -C ../../../../scripts/avo . rainfall ../../sim/internal/process/rainfall/kernel_amd64.s

// sensed is what one loop over a block hands to the next.
//
//nolint:unused // only the assembly touches the fields
type sensed struct {
	slopeX, slopeY, here, highest, bedrock [lanes]int32
	share, volume                          [lanes]float32
}

// stepBlocks is rules.step for whole blocks. The step is cut into three loops, as the processor
// cannot look far enough ahead to overlap one block's whole chain with the next one's.
func stepBlocks(r *rules, next rows, blocks []block, strays []uint8, heights, bedrock []int32, crowds []uint8) {
	if len(blocks) == 0 {
		return
	}
	countAVX2(&blocks[0], len(blocks), &crowds[0])
	var notes [16]sensed // small enough to stay in the first-level cache
	for i := 0; i < len(blocks); i += len(notes) {
		n := min(len(notes), len(blocks)-i)
		senseAVX2(r, &blocks[i], &notes[0], n, &heights[0], &crowds[0], &process.Shares[0])
		for j := 0; r.looseness > 0 && j < n; j++ {
			for lane, cell := range &blocks[i+j].cell {
				notes[j].bedrock[lane] = bedrock[cell]
			}
		}
		moveAVX2(r, &blocks[i], &notes[0], n)
		exchangeAVX2(r, &blocks[i], &notes[0], n, &heights[0], &strays[i], next.from, next.to)
	}
}

func erodeBlocks(blocks []block, heights []int32, crowds []uint8) {
	if len(blocks) > 0 {
		erodeAVX2(&blocks[0], len(blocks), &heights[0], &crowds[0])
	}
}

//go:noescape
func countAVX2(blocks *block, n int, crowds *uint8)

//go:noescape
func senseAVX2(r *rules, blocks *block, notes *sensed, n int, heights *int32, crowds *uint8, shares *float32)

//go:noescape
func moveAVX2(r *rules, blocks *block, notes *sensed, n int)

//go:noescape
func exchangeAVX2(r *rules, blocks *block, notes *sensed, n int, heights *int32, strays *uint8, from, to int32)

//go:noescape
func erodeAVX2(blocks *block, n int, heights *int32, crowds *uint8)
