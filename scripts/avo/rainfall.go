package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func rainfall() {
	crowdCells()
	overBatch("sense", func(k rain) func() { return k.sense(false) })
	overBatch("senseRock", func(k rain) func() { return k.sense(true) })
	overBatch("push", rain.push)
	overBatch("move", rain.move)
	overBatch("fall", rain.fall)
	overBatch("loadSediment", rain.loadSediment)
	overBatch("exchange", rain.exchange)
	overBatch("sample", rain.sample)
	overBatch("locateBeds", rain.locateBeds)
	overBatch("harden", rain.harden)
	overBatch("lock", rain.lock)
	erodeCells()
	prefetchCells()
}

// rain is the arguments of a loop over a batch of blocks.
type rain struct{ r, batch, block, scratch record }

// overBatch writes such a loop. begin loads what is constant, and returns the body.
func overBatch(name string, begin func(rain) func()) {
	function(name+"AVX2", "func(r, b, blocks *byte, n int)")
	k := rain{
		record{"rules", argument("r")}, record{"batch", argument("b")}, record{"block", argument("blocks")},
		record{"blockScratch", asm.GP64()},
	}
	asm.MOVQ(k.batch.field("scratch"), k.scratch.pointer)
	body := begin(k)
	repeat(1, func() {
		body()
		k.block.advance()
		k.scratch.advance()
	})
	finish()
}

// layer is the start of one of the batch's slices.
func (k rain) layer(name string) operand.Mem {
	start := asm.GP64()
	asm.MOVQ(k.batch.field(name), start)
	return operand.Mem{Base: start}
}

// transpose turns four registers, each with the three cells around two drops, into the west, middle and east cells of
// all eight.
func transpose(rows [4]op) (west, middle, east op) {
	low, high := binary(asm.VPUNPCKLDQ), binary(asm.VPUNPCKHDQ)
	first, second := binary(asm.VPUNPCKLQDQ), binary(asm.VPUNPCKHQDQ)
	a, c := low(rows[0], rows[1]), high(rows[0], rows[1])
	b, d := low(rows[2], rows[3]), high(rows[2], rows[3])
	east = first(c, d)
	return first(a, b), second(a, b), east
}

// sense notes the lowest neighbour as well if there is hard rock.
func (k rain) sense(hard bool) func() {
	middle, crowds := k.layer("heights"), k.layer("crowds")
	north, south := operand.Mem{Base: asm.GP64()}, operand.Mem{Base: asm.GP64()}
	asm.MOVLQSX(k.r.field("stride"), north.Base)
	asm.LEAQ(middle.Idx(north.Base, 4), south.Base)
	asm.NEGQ(north.Base)
	asm.LEAQ(middle.Idx(north.Base, 4), north.Base)
	return func() {
		var rows [3][4]op
		crowd := zero().(reg.VecVirtual)
		for pair := range 4 {
			first, second := laneOf(k.block.field("cell"), pair), laneOf(k.block.field("cell"), pair+4)
			for i, row := range []operand.Mem{north, middle, south} {
				cells := asm.YMM()
				asm.VBROADCASTI128(row.Offset(-4).Idx(first, 4), cells)
				asm.VINSERTI128(operand.U8(1), row.Offset(-4).Idx(second, 4), cells, cells)
				rows[i][pair] = cells
			}
			asm.VPINSRB(operand.U8(pair), crowds.Idx(first, 1), crowd.AsX(), crowd.AsX())
			asm.VPINSRB(operand.U8(pair+4), crowds.Idx(second, 1), crowd.AsX(), crowd.AsX())
		}
		asm.VMOVQ(crowd.AsX(), k.scratch.field("crowd"))

		northWest, up, northEast := transpose(rows[0])
		southWest, down, southEast := transpose(rows[2])
		falling, rising := subInt(northWest, southEast), subInt(southWest, northEast) // along the diagonals
		top := greatestInt(greatestInt(greatestInt(northWest, northEast), greatestInt(southWest, southEast)),
			greatestInt(up, down))
		west, here, east := transpose(rows[1])
		across, along := subInt(west, east), subInt(up, down)
		store(k.scratch.field("slopeX"), addInt(addInt(falling, rising), addInt(across, across)))
		store(k.scratch.field("slopeY"), addInt(subInt(falling, rising), addInt(along, along)))
		store(k.scratch.field("here"), here)
		store(k.scratch.field("highest"), greatestInt(greatestInt(top, here), greatestInt(west, east)))
		if hard {
			store(k.scratch.field("lowest"), leastInt(leastInt(up, down), leastInt(west, east)))
		}
	}
}

func (k rain) push() func() {
	steepness, density := k.r.all("steepness"), k.r.all("density")
	return func() {
		volume := mul(toFloat(k.block.field("water")), float(1.0/(1<<30)))
		store(k.scratch.field("volume"), volume)
		mass := mul(volume, density)
		forceX := mul(toFloat(k.scratch.field("slopeX")), steepness)
		forceY := mul(toFloat(k.scratch.field("slopeY")), steepness)
		push := rsqrt(mul(add(add(mul(forceX, forceX), mul(forceY, forceY)), float(1.359556)), mul(mass, mass)))
		store(k.scratch.field("pushX"), mul(forceX, push))
		store(k.scratch.field("pushY"), mul(forceY, push))
	}
}

func (k rain) move() func() {
	keep, maxSpeed, minReach, stride := k.r.all("keep"), k.r.all("maxSpeed"), k.r.all("minReach"), k.r.all("stride")
	minSpeed, firstCell := sub(zero(), maxSpeed), addInt(stride, bits(1))
	maxReachX, maxReachY := k.r.all("maxReachX"), k.r.all("maxReachY")
	return func() {
		axis := func(name, capital string) (at, v op) {
			v = least(greatest(add(load(k.scratch.field("push"+capital)), k.block.field("v"+name)), minSpeed), maxSpeed)
			at, v = addInt(toInt(mul(v, float(1<<cellBits))), k.block.field(name)), mul(v, keep)
			store(k.block.field("v"+name), v)
			return at, v
		}
		x, vx := axis("x", "X")
		y, vy := axis("y", "Y")
		store(k.scratch.field("square"), add(add(mul(vx, vx), mul(vy, vy)), float(1e-12)))
		unlessZero(k.r.field("wrapX"), "wrapped", func() {
			wrap := func(at, span op) { asm.VPMINUD(leastUint(addInt(at, span), subInt(at, span)), at, at) }
			wrap(x, k.r.all("wrapX"))
			wrap(y, k.r.all("wrapY"))
		})
		store(k.block.field("x"), x)
		store(k.block.field("y"), y)
		reach := func(at, most op) op {
			return binary(asm.VPSRAD)(leastInt(greatestInt(at, minReach), most), operand.U8(cellBits))
		}
		store(k.block.field("behind"), load(k.block.field("cell")))
		store(k.block.field("cell"),
			addInt(mulInt(reach(y, maxReachY), stride), addInt(reach(x, maxReachX), firstCell)))
	}
}

func (k rain) fall() func() {
	heights := k.layer("heights")
	shore := addInt(k.r.all("sea"), bits(1))
	none := zero()
	jammed := load(bits(math.MaxUint8))
	whole := load(float(1 << cellBits))
	return func() {
		square := load(k.scratch.field("square"))
		store(k.scratch.field("speed"), mul(square, rsqrt(square)))
		there := gather(k.block.field("cell"), heights)[0]
		store(k.scratch.field("fall"),
			toFloat(greatestInt(subInt(load(k.scratch.field("here")), greatestInt(there, shore)), none)))

		// process.Shares: the quotient is exact enough to have the right whole part.
		crowd := unary(asm.VPMOVZXBD)(k.scratch.field("crowd"))
		parts := divide(whole, toFloat(crowd))
		asm.VROUNDPS(operand.U8(9), parts, parts) // downwards
		store(k.scratch.field("share"), mul(and(parts, greaterInt(jammed, crowd)), float(1.0/(1<<cellBits))))
	}
}

// loadSediment looks the sediment up, for exchange to loosen.
func (k rain) loadSediment() func() {
	bedrock := k.layer("bedrock")
	return func() {
		sediment := subInt(load(k.scratch.field("here")), gather(k.block.field("behind"), bedrock)[0])
		store(k.scratch.field("sediment"), mul(toFloat(sediment), k.scratch.field("share")))
	}
}

func (k rain) exchange() func() {
	r, block, scratch := k.r, k.block, k.scratch
	strays := k.layer("strays")
	shore := addInt(r.all("sea"), bits(1))
	maxLoad, deposition, maxPile := r.all("maxLoad"), r.all("deposition"), r.all("maxPile")
	// With the sign flipped, one signed comparison tests both ends of a range.
	biasX := load(bits(1 << 31))
	biasY := subInt(biasX, k.batch.all("from"))
	lastX, lastY := addInt(r.all("spanX"), bits(1<<31-1)), addInt(subInt(k.batch.all("to"), bits(1)), biasY)
	return func() {
		volume, fall := load(scratch.field("volume")), load(scratch.field("fall"))
		carried := toFloat(block.field("load"))
		capacity := least(mul(mul(volume, scratch.field("speed")), fall), maxLoad)
		wanted := mul(mul(volume, deposition), sub(capacity, carried))
		unlessZero(r.field("looseness"), "loosened", func() {
			asm.VMOVAPS(loosen(r, wanted, load(scratch.field("sediment"))), wanted)
		})
		spare := sub(mul(mul(volume, maxLoad), float(4)), carried)
		here, bite := load(scratch.field("here")), mul(r.all("bite"), scratch.field("share"))
		lessRoom := sub(toFloat(subInt(here, scratch.field("highest"))), maxPile)
		taken := toInt(least(least(greatest(wanted, mul(lessRoom, bite)), mul(fall, bite)), spare))

		water, mask := load(block.field("water")), asm.GP32()
		dry, drowned := greaterInt(r.all("dryBelow"), water), greaterInt(shore, here)
		ended := or(dry, drowned)
		outside := or(greaterInt(addInt(biasX, block.field("x")), lastX),
			greaterInt(addInt(biasY, block.field("y")), lastY))
		asm.VMOVMSKPS(or(ended, outside), mask)
		asm.MOVB(mask.As8(), strays)
		asm.INCQ(strays.Base)
		taken = without(drowned, choose(dry, subInt(zero(), block.field("load")), taken))
		store(block.field("taken"), taken)
		store(block.field("load"), addInt(taken, block.field("load")))
		store(block.field("water"), choose(ended, bits(1<<31), subInt(water, r.all("evaporation"))))
	}
}

func (k rain) sample() func() {
	const fullRunoff, longestRun = 64, 16
	runoff := k.layer("runoff")
	return func() {
		water := toFloat(greatestInt(zero(), k.block.field("water")))
		store(k.scratch.field("runoff"), toInt(mul(mul(water, float(1.0*fullRunoff/(1<<30))),
			least(load(k.scratch.field("speed")), float(longestRun)))))
		for lane := range lanes {
			asm.ADDL(laneOf(k.scratch.field("runoff"), lane).As32(),
				runoff.Idx(laneOf(k.block.field("behind"), lane), 4))
		}
	}
}
