package main

import "github.com/mmcloughlin/avo/reg"

// sweep runs along arrays of words that are arguments.
type sweep struct{ at register }

func newSweep() sweep { return sweep{counter()} }

// array is the present vector of an argument.
func (s sweep) array(name string) memory { return wordAt(argument(name), s.at) }

func (s sweep) each(body func()) {
	repeat(lanes, func() {
		body()
		advance(s.at, lanes)
	})
}

// slices is a Go struct of slices, read at one index.
type slices struct {
	record
	index reg.GPVirtual
}

func newSlices(kind, name string) slices { return slices{record{kind, argument(name)}, counter()} }

func (s slices) at(name string) memory { return wordAt(s.array(name), s.index) }

// each runs body for every vector below the argument n. body may jump to the label "next".
func (s slices) each(body func()) {
	n := argument("n")
	asm.Label("loop")
	body()
	asm.Label("next")
	advance(s.index, lanes)
	asm.CMPQ(s.index, n)
	asm.JL(label("loop"))
}

// laneOf loads one lane of a field as an index.
func laneOf(field memory, lane int) reg.GPVirtual {
	index := asm.GP64()
	asm.MOVL(field.Offset(4*lane), index.As32())
	return index
}

func wordAt(array, index register) memory { return memory{Base: array}.Idx(index, 4) }

func wordsOf(array register) func(index register) memory {
	return func(index register) memory { return wordAt(array, index) }
}

// wordsAt loads a word from each place for each lane's index. Broadcasts and blends beat the gather instruction.
func wordsAt(indices memory, places ...func(index register) memory) []op {
	words := make([]op, len(places))
	for lane := range lanes {
		index := laneOf(indices, lane)
		for i, place := range places {
			if word := broadcast(place(index)); lane == 0 {
				words[i] = word
			} else {
				asm.VPBLENDD(u8(1<<lane), word, words[i], words[i])
			}
		}
	}
	return words
}

// pairsAt is wordsAt for a word and the one after it.
func pairsAt(indices memory, arrays ...register) (first, second []op) {
	halves := make([][2]op, len(arrays))
	for lane := range lanes {
		at, half, place := laneOf(indices, lane), lane/2%2, lane/4*2+lane%2
		for i, array := range arrays {
			pair := asm.YMM()
			asm.VPBROADCASTQ(wordAt(array, at), pair)
			if place == 0 {
				halves[i][half] = pair
			} else {
				asm.VPBLENDD(u8(3<<(2*place)), pair, halves[i][half], halves[i][half])
			}
		}
	}
	for _, h := range halves {
		even, odd := asm.YMM(), asm.YMM()
		asm.VSHUFPS(u8(0x88), h[1], h[0], even)
		asm.VSHUFPS(u8(0xdd), h[1], h[0], odd)
		first, second = append(first, even), append(second, odd)
	}
	return first, second
}

func lookUp(table memory, index op) op {
	result, all := zero(), load(bits(1<<32-1))
	asm.VGATHERDPS(all, table.Idx(index.(register), 4), result)
	return result
}

// longSum adds ints up in 64 bits.
type longSum struct{ quads op }

func (l longSum) add(words op) {
	for half := range 2 {
		part, wide := asm.XMM(), asm.YMM()
		asm.VEXTRACTI128(u8(half), words, part)
		asm.VPMOVSXDQ(part, wide)
		asm.VPADDQ(wide, l.quads, l.quads)
	}
}

func (l longSum) store(to memory) {
	asm.VMOVQ(acrossLanes(asm.VPADDQ, l.quads, 0x4e), to)
}
