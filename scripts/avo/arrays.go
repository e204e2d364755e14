package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sweep runs along arrays of words that are arguments.
type sweep struct{ at reg.Register }

func newSweep() sweep {
	s := sweep{asm.GP64()}
	asm.XORQ(s.at, s.at)
	return s
}

// array is the present vector of an argument.
func (s sweep) array(name string) operand.Mem {
	return operand.Mem{Base: argument(name), Index: s.at, Scale: 4}
}

func (s sweep) each(body func()) {
	repeat(lanes, func() {
		body()
		asm.ADDQ(operand.U8(lanes), s.at)
	})
}

// arraysAt returns arguments that point to arrays, at one index, and a function that moves that on.
func arraysAt(names ...string) (arrays []operand.Mem, next func()) {
	index := asm.GP64()
	asm.XORQ(index, index)
	for _, name := range names {
		arrays = append(arrays, operand.Mem{Base: argument(name)}.Idx(index, 4))
	}
	return arrays, func() { asm.ADDQ(operand.U8(lanes), index) }
}

// slices is a Go struct of slices, read at one index.
type slices struct {
	record
	index reg.GPVirtual
}

func newSlices(kind, name string) slices {
	s := slices{record{kind, argument(name)}, asm.GP64()}
	asm.XORQ(s.index, s.index)
	return s
}

func (s slices) at(name string) operand.Mem {
	first := asm.GP64()
	asm.MOVQ(s.field(name), first)
	return operand.Mem{Base: first}.Idx(s.index, 4)
}

// each runs body for every vector below the argument n. body may jump to the label "next".
func (s slices) each(body func()) {
	n := argument("n")
	asm.Label("loop")
	body()
	asm.Label("next")
	asm.ADDQ(operand.U8(lanes), s.index)
	asm.CMPQ(s.index, n)
	asm.JL(operand.LabelRef("loop"))
}

// laneOf loads one lane of a field as an index.
func laneOf(field operand.Mem, lane int) reg.GPVirtual {
	index := asm.GP64()
	asm.MOVL(field.Offset(4*lane), index.As32())
	return index
}

func wordAt(array, index reg.Register) operand.Mem { return operand.Mem{Base: array}.Idx(index, 4) }

func wordsOf(array reg.Register) func(index reg.Register) operand.Mem {
	return func(index reg.Register) operand.Mem { return wordAt(array, index) }
}

// wordsAt loads a word from each place for each lane's index. Broadcasts and blends beat the gather instruction.
func wordsAt(indices operand.Mem, places ...func(index reg.Register) operand.Mem) []op {
	words := make([]op, len(places))
	for lane := range lanes {
		index := laneOf(indices, lane)
		for i, place := range places {
			if word := broadcast(place(index)); lane == 0 {
				words[i] = word
			} else {
				asm.VPBLENDD(operand.U8(1<<lane), word, words[i], words[i])
			}
		}
	}
	return words
}

// pairsAt is wordsAt for a word and the one after it.
func pairsAt(indices operand.Mem, arrays ...reg.Register) (first, second []op) {
	halves := make([][2]op, len(arrays))
	for lane := range lanes {
		at, half, place := laneOf(indices, lane), lane/2%2, lane/4*2+lane%2
		for i, array := range arrays {
			pair := asm.YMM()
			asm.VPBROADCASTQ(wordAt(array, at), pair)
			if place == 0 {
				halves[i][half] = pair
			} else {
				asm.VPBLENDD(operand.U8(3<<(2*place)), pair, halves[i][half], halves[i][half])
			}
		}
	}
	for _, h := range halves {
		even, odd := asm.YMM(), asm.YMM()
		asm.VSHUFPS(operand.U8(0x88), h[1], h[0], even)
		asm.VSHUFPS(operand.U8(0xdd), h[1], h[0], odd)
		first, second = append(first, even), append(second, odd)
	}
	return first, second
}

func lookUp(table operand.Mem, index op) op {
	result, all := zero(), load(bits(1<<32-1))
	asm.VGATHERDPS(all, table.Idx(index.(reg.Register), 4), result)
	return result
}

// longSum adds ints up in 64 bits.
type longSum struct{ quads op }

func (l longSum) add(words op) {
	for half := range 2 {
		part, wide := asm.XMM(), asm.YMM()
		asm.VEXTRACTI128(operand.U8(half), words, part)
		asm.VPMOVSXDQ(part, wide)
		asm.VPADDQ(wide, l.quads, l.quads)
	}
}

func (l longSum) store(to operand.Mem) {
	asm.VMOVQ(acrossLanes(asm.VPADDQ, l.quads, 0x4e), to)
}
