package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/reg"
)

// These visit the cell under each of rainfall's drops, a lane at a time.

// gather loads a word of each layer for each lane of indexes. Inserts beat the gather instruction.
func gather(indexes memory, layers ...memory) (words []op) {
	halves := make([][2]reg.VecVirtual, len(layers))
	for lane := range lanes {
		index := laneOf(indexes, lane)
		for i, layer := range layers {
			if half := &halves[i][lane/4]; lane%4 == 0 {
				*half = asm.YMM()
				// This writes the whole register, which would otherwise count as live before it.
				asm.VPBROADCASTD(layer.Idx(index, 4), *half)
			} else {
				asm.VPINSRD(u8(lane%4), layer.Idx(index, 4), (*half).AsX(), (*half).AsX())
			}
		}
	}
	for _, half := range halves {
		asm.VINSERTI128(u8(1), half[1].AsX(), half[0], half[0])
		words = append(words, half[0])
	}
	return words
}

func crowdCells() {
	function("countAVX2", "func(blocks *byte, n int, crowds *byte)")
	block, crowds := record{"block", argument("blocks")}, pointee("crowds")
	var at [lanes]memory
	repeat(1, func() {
		for lane := range at {
			at[lane] = crowds.Idx(laneOf(block.field("cell"), lane), 1)
		}
		for lane := range at {
			asm.INCB(at[lane])
			asm.JZ(label(fmt.Sprint("jammed", lane)))
			asm.Label(fmt.Sprint("counted", lane))
		}
		block.advance()
	})
	asm.RET()
	for lane := range at {
		asm.Label(fmt.Sprint("jammed", lane))
		asm.DECB(at[lane])
		asm.JMP(label(fmt.Sprint("counted", lane)))
	}
}

func erodeCells() {
	function("erodeAVX2", "func(blocks *byte, n int, heights, crowds *byte)")
	block, heights, crowds := record{"block", argument("blocks")}, argument("heights"), argument("crowds")
	repeat(1, func() {
		for first := 0; first < lanes; first += 4 {
			var behind, taken [4]reg.GPVirtual
			for i := range behind {
				behind[i], taken[i] = laneOf(block.field("behind"), first+i), laneOf(block.field("taken"), first+i)
			}
			for i := range behind {
				asm.SUBL(taken[i].As32(), wordAt(heights, behind[i]))
				asm.MOVB(u8(0), memory{Base: crowds}.Idx(behind[i], 1))
			}
		}
		block.advance()
	})
	asm.RET()
}

func prefetchCells() {
	function("prefetchAVX2", "func(blocks *byte, n int, layer *byte, offset int)")
	block, layer := record{"block", argument("blocks")}, pointee("layer")
	asm.LEAQ(layer.Idx(argument("offset"), 4), layer.Base)
	repeat(1, func() {
		for lane := range lanes {
			asm.PREFETCHT0(layer.Idx(laneOf(block.field("cell"), lane), 4))
		}
		block.advance()
	})
	asm.RET()
}
