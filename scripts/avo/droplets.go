package main

import "github.com/mmcloughlin/avo/operand"

func droplets() {
	const brushStride = 2 * lanes
	function("digAVX2", "func(heights, weights *byte, n, stride, side int, depth int32)")
	heights, weights, stride, side, depth := argument("heights"), argument("weights"), argument("stride"), argument("side"), allOf("depth")
	dig := func(offset int) {
		cells := operand.Mem{Base: heights, Disp: offset}
		store(cells, subInt(load(cells), mulInt(depth, operand.Mem{Base: weights, Disp: offset})))
	}
	repeat(1, func() {
		dig(0)
		asm.CMPQ(side, operand.U8(lanes))
		asm.JLE(operand.LabelRef("narrow"))
		dig(4 * lanes)
		asm.Label("narrow")
		asm.LEAQ(operand.Mem{Base: heights}.Idx(stride, 4), heights)
		asm.ADDQ(operand.U8(4*brushStride), weights)
	})
	finish()
}
