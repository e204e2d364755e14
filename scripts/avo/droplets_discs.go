package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/reg"
)

const (
	widestReach = 7
	discStride  = 2 * lanes
)

// digDiscs has a loop for each reach. A disc's north and south halves are alike, so one product serves two rows.
func digDiscs() {
	function("digAVX2", "func(heights, cells, depths *byte, n int, weights *byte, stride, reach int)")
	heights, cells, depths, n := argument("heights"), argument("cells"), argument("depths"), argument("n")
	weights, stride, given := argument("weights"), argument("stride"), argument("reach")
	asm.SHLQ(u8(2), stride)
	for reach := range widestReach + 1 {
		side, loop, wider := 2*reach+1, fmt.Sprint("reach", reach), fmt.Sprint("beyond", reach)
		if reach < widestReach {
			asm.CMPQ(given, u8(reach))
			asm.JG(label(wider))
		}
		// Half a register straddles fewer cache lines.
		vector := func() reg.VecVirtual {
			if side <= lanes/2 {
				return asm.XMM()
			}
			return asm.YMM()
		}
		asm.Label(loop)
		depth, north, south := vector(), asm.GP64(), asm.GP64()
		asm.VPBROADCASTD(memory{Base: depths}, depth)
		asm.LEAQ(wordAt(heights, laneOf(memory{Base: cells}, 0)).Offset(-4*reach), north)
		for j := reach; j >= 0; j-- {
			rows := []register{north}
			if j == reach-1 {
				asm.LEAQ(memory{Base: north}.Idx(stride, 1), south)
			} else if j < reach {
				asm.ADDQ(stride, south)
			}
			if j < reach {
				asm.SUBQ(stride, north)
				rows = append(rows, south)
			}
			for i := 0; i < side; i += lanes {
				taken := vector()
				asm.VPMULLD(memory{Base: weights, Disp: 4 * (j*discStride + i)}, depth, taken)
				for _, row := range rows {
					at, height := memory{Base: row, Disp: 4 * i}, vector()
					asm.VMOVDQU(at, height)
					asm.VPSUBD(taken, height, height)
					asm.VMOVDQU(height, at)
				}
			}
		}
		advance(cells, 4)
		advance(depths, 4)
		asm.DECQ(n)
		asm.JG(label(loop))
		finish()
		if reach < widestReach {
			asm.Label(wider)
		}
	}
}

func layCorners() {
	function("layAVX2", "func(heights, cells, north, south *byte, n, stride int)")
	rows := [2]register{argument("heights"), argument("stride")}
	pairs := [2]register{argument("north"), argument("south")}
	cells := argument("cells")
	asm.LEAQ(wordAt(rows[0], rows[1]), rows[1])
	n := argument("n")
	asm.Label("loop")
	cell := laneOf(wordAt(cells, n).Offset(-4), 0)
	for i, row := range rows {
		heights, amounts := asm.XMM(), asm.XMM()
		asm.VMOVQ(wordAt(row, cell), heights)
		asm.VMOVQ(memory{Base: pairs[i], Disp: -8}.Idx(n, 8), amounts)
		asm.VPADDD(amounts, heights, heights)
		asm.VMOVQ(heights, wordAt(row, cell))
	}
	asm.DECQ(n)
	asm.JG(label("loop"))
	asm.RET()
}
