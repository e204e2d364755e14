package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// flowSteps are flow.steps: east, then south.
var flowSteps = [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}}

const (
	perDiagonal = math.Sqrt2 / 2
	wholeShare  = 1 << 15
)

func drainage() {
	findWays("steepestAVX2", false)
	findWays("descendingAVX2", true)
	enqueueReceivers()
	splitWater()
	passAmounts()
	measureSlopes()
	passLoads()
	prefetchItems()
}

func perDistances(name string) op {
	return load(byLane(name, func(k int) uint32 { return math.Float32bits([]float32{perDiagonal, 1}[k%2]) }))
}

// plane is an array with an item for each cell, by the addresses of its first cell and of those north and south of
// that.
type plane struct {
	rows [3]register
	size int
}

func newPlane(name string, size int) plane {
	p, stride := plane{[3]register{asm.GP64(), argument(name), asm.GP64()}, size}, argument("stride")
	asm.IMUL3Q(operand.U32(size), stride, stride)
	asm.MOVQ(p.rows[1], p.rows[0])
	asm.SUBQ(stride, p.rows[0])
	asm.LEAQ(memory{Base: p.rows[1], Index: stride, Scale: 1}, p.rows[2])
	return p
}

// at is the item some way east and south of a cell. For items of 16 bytes, cell is doubled.
func (p plane) at(cell register, east, south int) memory {
	return memory{Base: p.rows[1+south], Index: cell, Scale: uint8(min(p.size, 8)), Disp: east * p.size}
}

// around has a cell's neighbours in its lanes.
func (p plane) around(cell register) op {
	both, south := asm.YMM(), asm.XMM()
	asm.VMOVDQU(p.at(cell, -1, -1), both.AsX())
	asm.VPBLENDD(u8(8), p.at(cell, -4, 0), both.AsX(), both.AsX())
	asm.VMOVDQU(p.at(cell, -1, 1), south)
	asm.VPBLENDD(u8(8), p.at(cell, -2, 0), south, south)
	asm.VINSERTI128(u8(1), south, both, both)
	return both
}

// eachListed runs body for each of the argument n cells, with its place among them.
func eachListed(body func(cell, i reg.GPVirtual)) {
	cells, i, cell := argument("cells"), counter(), asm.GP64()
	repeat(1, func() {
		asm.MOVL(wordAt(cells, i), cell.As32())
		body(cell, i)
		asm.INCQ(i)
	})
}

// findWays does a row of at least one vector. The last overlaps the one before.
func findWays(name string, multiple bool) {
	function(name, "func(ways, level *byte, stride, n int, sea int32)")
	ways, level, sea, last, x := argument("ways"), newPlane("level", 4), allOf("sea"), argument("n"), asm.GP64()
	asm.SUBQ(u8(lanes), last)
	asm.MOVQ(operand.I32(-lanes), x)
	asm.Label("loop")
	advance(x, lanes)
	asm.CMPQ(x, last)
	asm.CMOVQGT(last, x)
	own, found, best := load(level.at(x, 0, 0)), zero(), zero()
	for k, step := range flowSteps {
		other := level.at(x, step[0], step[1])
		if multiple {
			found = or(found, and(greaterInt(own, other), bits(1<<k)))
			continue
		}
		slope := toFloat(subInt(own, other))
		if k%2 == 0 {
			slope = mul(slope, float(perDiagonal))
		}
		found, best = greatestInt(found, and(greater(slope, best), bits(1<<k))), greatest(slope, best)
	}
	words := packWords(and(found, greaterInt(own, sea)))
	asm.VPACKUSWB(words, words, words)
	asm.VMOVQ(words, memory{Base: ways}.Idx(x, 1))
	asm.CMPQ(x, last)
	asm.JL(label("loop"))
	finish()
}

func packWords(v op) op {
	words := highHalf(v)
	asm.VPACKUSDW(words, lowHalf(v), words)
	return words
}

// enqueueReceivers has no branch: a step's bit is borrowed from what the receiver waits for, and the borrow out of that
// keeps it in the queue.
func enqueueReceivers() {
	function("enqueueAVX2", "func(next, cells *byte, n int, ways, waiting *byte, stride int) (added int)")
	next, ways, waiting, added := argument("next"), argument("ways"), newPlane("waiting", 1), counter()
	eachListed(func(cell, _ reg.GPVirtual) {
		own, other := asm.GP32(), asm.GP64()
		asm.MOVBLZX(memory{Base: ways}.Idx(cell, 1), own)
		asm.MOVB(u8(0x80), waiting.at(cell, 0, 0))
		for _, step := range flowSteps {
			asm.LEAQ(waiting.at(cell, step[0], step[1]), other)
			asm.SUBQ(waiting.rows[1], other)
			asm.MOVL(other.As32(), wordAt(next, added))
			asm.SHRL(u8(1), own)
			asm.SBBB(u8(0), waiting.at(cell, step[0], step[1]))
			asm.ADCQ(u8(0), added)
		}
	})
	asm.Store(added, asm.Return("added"))
	asm.RET()
}

// totals are flow.sum8 of four vectors, in the lanes of a half.
func totals(a, b, c, d op) op {
	pairs := fixed(asm.VHADDPS)
	all := pairs(pairs(a, b), pairs(c, d))
	sums := highHalf(all)
	asm.VADDPS(sums, lowHalf(all), sums)
	return sums
}

// isotropy is flow.Network.isotropy, in the lanes of a half.
func isotropy(focus, gain op) op {
	const leastFocus, mostFocus = 0.25, 0.36
	held, factor := asm.XMM(), asm.XMM()
	asm.VMAXPS(float(leastFocus), focus, held)
	asm.VMINPS(float(mostFocus), held, held)
	asm.VMOVUPS(float(mostFocus), factor)
	asm.VSUBPS(held, factor, factor)
	asm.VMULPS(lowHalf(gain), factor, factor)
	asm.VADDPS(float(1), factor, factor)
	return factor
}

// lastOf has the last lane of a half in all four.
func lastOf(half op) op {
	last := asm.XMM()
	asm.VPSHUFD(u8(0xff), half, last)
	return last
}

func storeDescent(b record, i register, sums, factor op) {
	asm.VMULPS(factor, sums, sums)
	asm.VMOVSS(sums, b.field("Nearness").Idx(i, 4))
	asm.VEXTRACTPS(u8(1), sums, b.field("Slope").Idx(i, 4))
}

// splitWater divides in a second loop, as one long chain for each cell would leave the processor few to overlap.
func splitWater() {
	function("splitAVX2", "func(b, cells *byte, n int, kept, level, ways *byte, stride int, gain float32)")
	b, level, ways, shares := record{"Batch", argument("b")}, newPlane("level", 4), argument("ways"), asm.GP64()
	perDistance := perDistances("splitDistance")
	stepBits := load(byLane("stepBits", func(k int) uint32 { return 1 << k }))
	asm.LEAQ(b.field("shares"), shares)
	kept := argument("kept")
	eachListed(func(cell, _ reg.GPVirtual) {
		own := asm.YMM()
		asm.VPBROADCASTB(memory{Base: ways}.Idx(cell, 1), own)
		slope := mul(toFloat(subInt(broadcast(level.at(cell, 0, 0)), level.around(cell))), perDistance)
		weights := and(greatest(slope, float(0.5)), equalInt(and(own, stepBits), stepBits))
		store(memory{Base: shares}, weights)
		// The shares replace these below.
		asm.VMOVDQU(totals(mul(weights, perDistance), mul(weights, slope), weights, mul(weights, weights)),
			memory{Base: kept})
		advance(shares, 32)
		advance(kept, 16)
	})

	i, n, gain := asm.GP64(), argument("n"), floatArgument("gain")
	asm.XORQ(i, i)
	asm.LEAQ(b.field("shares"), shares)
	kept = argument("kept")
	asm.Label("divide")
	sum, sums := greatest(broadcast(memory{Base: kept, Disp: 8}), float(1e-6)), asm.XMM()
	asm.VMOVDQU(memory{Base: kept}, sums)
	asm.VDIVPS(lowHalf(sum), sums, sums)
	focus := lastOf(sums)
	asm.VDIVPS(lowHalf(sum), focus, focus)
	storeDescent(b, i, sums, isotropy(focus, gain))
	share := divide(load(memory{Base: shares}), sum)
	store(memory{Base: shares}, share)
	asm.VMOVDQU(packWords(toInt(mul(share, float(wholeShare)))), memory{Base: kept})
	advance(shares, 32)
	advance(kept, 16)
	asm.INCQ(i)
	asm.CMPQ(i, n)
	asm.JL(label("divide"))
	finish()
}

func passAmounts() {
	function("passAmountsAVX2", "func(b, cells *byte, n int, amounts, to *byte, stride int)")
	amounts, to, shares := argument("amounts"), newPlane("to", 16), asm.GP64()
	asm.LEAQ(record{"Batch", argument("b")}.field("shares"), shares)
	eachListed(func(cell, _ reg.GPVirtual) {
		from := asm.XMM()
		asm.VMOVUPS(memory{Base: amounts}, from)
		asm.ADDQ(cell, cell)
		for k, step := range flowSteps {
			sum := asm.XMM()
			asm.VBROADCASTSS(memory{Base: shares, Disp: 4 * k}, sum)
			asm.VMULPS(from, sum, sum)
			asm.VADDPS(to.at(cell, step[0], step[1]), sum, sum)
			asm.VMOVUPS(sum, to.at(cell, step[0], step[1]))
		}
		advance(shares, 32)
		advance(amounts, 16)
	})
	finish()
}

func measureSlopes() {
	function("measureSlopesAVX2", "func(b, cells *byte, n int, kept, level, heights *byte, stride int, gain float32)")
	b := record{"Batch", argument("b")}
	kept := argument("kept")
	level := newPlane("level", 4)
	heights := argument("heights")
	perDistance, gain := perDistances("descendDistance"), floatArgument("gain")
	eachListed(func(cell, i reg.GPVirtual) {
		asm.PREFETCHT0(memory{Base: kept, Disp: -16 * 128}) // upstream, the batches go backwards
		shares := toFloat(unary(asm.VPMOVZXWD)(memory{Base: kept}))
		near, squares := mul(shares, perDistance), mul(shares, shares)
		fall := subInt(broadcast(wordAt(heights, cell)), level.around(cell))
		sums := totals(near, mul(near, toFloat(fall)), squares, squares)
		asm.VMULPS(float(1.0/wholeShare), sums, sums)
		focus := lastOf(sums)
		asm.VMULPS(float(1.0/wholeShare), focus, focus)
		asm.VMOVSS(focus, b.field("focus").Idx(i, 4))
		storeDescent(b, i, sums, isotropy(focus, gain))
		advance(kept, 16)
	})
	finish()
}

func passLoads() {
	function("passLoadsAVX2", "func(cells *byte, n int, kept, loads, to, ways, offsets *byte, stride int)")
	kept, loads := argument("kept"), argument("loads")
	to := newPlane("to", 8)
	ways, offsets := argument("ways"), argument("offsets")
	eachListed(func(cell, i reg.GPVirtual) {
		left, part := asm.GP64(), asm.GP64()
		asm.MOVQ(memory{Base: loads}.Idx(i, 8), left)
		for k, step := range flowSteps {
			asm.MOVWQZX(memory{Base: kept, Disp: 2 * k}, part)
			asm.IMULQ(memory{Base: loads}.Idx(i, 8), part)
			asm.SHRQ(u8(15), part)
			asm.ADDQ(part, to.at(cell, step[0], step[1]))
			asm.SUBQ(part, left)
		}
		asm.MOVBLZX(memory{Base: ways}.Idx(cell, 1), part.As32())
		asm.ORL(operand.U32(0x80), part.As32()) // with no way down, nothing is left
		asm.TZCNTL(part.As32(), part.As32())
		asm.ADDL(wordAt(offsets, part), cell.As32())
		asm.ADDQ(left, to.at(cell, 0, 0))
		advance(kept, 16)
	})
	asm.RET()
}

func prefetchItems() {
	function("prefetchAVX2", "func(array, cells *byte, n, offset, size int)")
	array, offset, size := argument("array"), argument("offset"), argument("size")
	asm.IMULQ(size, offset)
	asm.ADDQ(offset, array)
	eachListed(func(cell, _ reg.GPVirtual) {
		asm.IMULQ(size, cell)
		asm.PREFETCHT0(memory{Base: array}.Idx(cell, 1))
	})
	asm.RET()
}
