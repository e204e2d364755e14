package main

import (
	"math"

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
	r, batch, block := record{"rules", argument("r")}, record{"batch", argument("b")}, argument("blocks")
	k := rain{r, batch, record{"block", block}, record{"blockScratch", batch.array("scratch")}}
	body := begin(k)
	repeat(1, func() {
		body()
		k.block.advance()
		k.scratch.advance()
	})
	finish()
}

// layer is the start of one of the batch's slices.
func (k rain) layer(name string) memory { return memory{Base: k.batch.array(name)} }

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
	north, south := memory{Base: asm.GP64()}, memory{Base: asm.GP64()}
	asm.MOVLQSX(k.r.field("stride"), north.Base)
	asm.LEAQ(middle.Idx(north.Base, 4), south.Base)
	asm.NEGQ(north.Base)
	asm.LEAQ(middle.Idx(north.Base, 4), north.Base)
	return func() {
		var rows [3][4]op
		crowd := zero().(reg.VecVirtual)
		for pair := range 4 {
			first, second := laneOf(k.block.field("cell"), pair), laneOf(k.block.field("cell"), pair+4)
			for i, row := range []memory{north, middle, south} {
				cells := asm.YMM()
				asm.VBROADCASTI128(row.Offset(-4).Idx(first, 4), cells)
				asm.VINSERTI128(u8(1), row.Offset(-4).Idx(second, 4), cells, cells)
				rows[i][pair] = cells
			}
			asm.VPINSRB(u8(pair), crowds.Idx(first, 1), crowd.AsX(), crowd.AsX())
			asm.VPINSRB(u8(pair+4), crowds.Idx(second, 1), crowd.AsX(), crowd.AsX())
		}
		asm.VMOVQ(crowd.AsX(), k.scratch.field("crowd"))

		northWest, up, northEast := transpose(rows[0])
		southWest, down, southEast := transpose(rows[2])
		falling, rising := subInt(northWest, southEast), subInt(southWest, northEast) // along the diagonals
		top := greatestInt(greatestInt(greatestInt(northWest, northEast), greatestInt(southWest, southEast)),
			greatestInt(up, down))
		west, here, east := transpose(rows[1])
		across, along := subInt(west, east), subInt(up, down)
		k.scratch.store("slopeX", addInt(addInt(falling, rising), addInt(across, across)))
		k.scratch.store("slopeY", addInt(subInt(falling, rising), addInt(along, along)))
		k.scratch.store("here", here)
		k.scratch.store("highest", greatestInt(greatestInt(top, here), greatestInt(west, east)))
		if hard {
			k.scratch.store("lowest", leastInt(leastInt(up, down), leastInt(west, east)))
		}
	}
}

func (k rain) push() func() {
	steepness, density := k.r.all("steepness"), k.r.all("density")
	return func() {
		volume := mul(toFloat(k.block.field("water")), float(1.0/(1<<30)))
		k.scratch.store("volume", volume)
		mass := mul(volume, density)
		forceX := mul(toFloat(k.scratch.field("slopeX")), steepness)
		forceY := mul(toFloat(k.scratch.field("slopeY")), steepness)
		push := rsqrt(mul(add(squaredLength(forceX, forceY), float(1.359556)), mul(mass, mass)))
		k.scratch.store("pushX", mul(forceX, push))
		k.scratch.store("pushY", mul(forceY, push))
	}
}

func (k rain) move() func() {
	keep, maxSpeed, minReach, stride := k.r.all("keep"), k.r.all("maxSpeed"), k.r.all("minReach"), k.r.all("stride")
	minSpeed, firstCell := sub(zero(), maxSpeed), addInt(stride, bits(1))
	maxReachX, maxReachY := k.r.all("maxReachX"), k.r.all("maxReachY")
	return func() {
		axis := func(name, capital string) (at, v op) {
			v = between(add(k.scratch.load("push"+capital), k.block.field("v"+name)), minSpeed, maxSpeed)
			at, v = addInt(toInt(mul(v, float(1<<cellBits))), k.block.field(name)), mul(v, keep)
			k.block.store("v"+name, v)
			return at, v
		}
		x, vx := axis("x", "X")
		y, vy := axis("y", "Y")
		k.scratch.store("square", add(squaredLength(vx, vy), float(1e-12)))
		unlessZero(k.r.field("wrapX"), "wrapped", func() {
			wrap := func(at, span op) { asm.VPMINUD(leastUint(addInt(at, span), subInt(at, span)), at, at) }
			wrap(x, k.r.all("wrapX"))
			wrap(y, k.r.all("wrapY"))
		})
		k.block.store("x", x)
		k.block.store("y", y)
		reach := func(at, most op) op {
			return shiftSigned(betweenInt(at, minReach, most), cellBits)
		}
		k.block.store("behind", k.block.load("cell"))
		k.block.store("cell", addInt(mulInt(reach(y, maxReachY), stride), addInt(reach(x, maxReachX), firstCell)))
	}
}

func (k rain) fall() func() {
	heights := k.layer("heights")
	shore := addInt(k.r.all("sea"), bits(1))
	none := zero()
	jammed := load(bits(math.MaxUint8))
	whole := load(float(1 << cellBits))
	return func() {
		square := k.scratch.load("square")
		k.scratch.store("speed", mul(square, rsqrt(square)))
		there := gather(k.block.field("cell"), heights)[0]
		k.scratch.store("fall", toFloat(greatestInt(subInt(k.scratch.load("here"), greatestInt(there, shore)), none)))

		// process.Shares: the quotient is exact enough to have the right whole part.
		crowd := unary(asm.VPMOVZXBD)(k.scratch.field("crowd"))
		parts := divide(whole, toFloat(crowd))
		asm.VROUNDPS(u8(9), parts, parts) // downwards
		k.scratch.store("share", mul(and(parts, greaterInt(jammed, crowd)), float(1.0/(1<<cellBits))))
	}
}

// loadSediment looks the sediment up, for exchange to loosen.
func (k rain) loadSediment() func() {
	bedrock := k.layer("bedrock")
	return func() {
		sediment := subInt(k.scratch.load("here"), gather(k.block.field("behind"), bedrock)[0])
		k.scratch.store("sediment", mul(toFloat(sediment), k.scratch.field("share")))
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
		volume, fall := scratch.load("volume"), scratch.load("fall")
		carried := toFloat(block.field("load"))
		capacity := least(mul(mul(volume, scratch.field("speed")), fall), maxLoad)
		wanted := mul(mul(volume, deposition), sub(capacity, carried))
		unlessZero(r.field("looseness"), "loosened", func() {
			asm.VMOVAPS(loosen(r, wanted, scratch.load("sediment")), wanted)
		})
		spare := sub(mul(mul(volume, maxLoad), float(4)), carried)
		here, bite := scratch.load("here"), mul(r.all("bite"), scratch.field("share"))
		lessRoom := sub(toFloat(subInt(here, scratch.field("highest"))), maxPile)
		taken := toInt(least(least(greatest(wanted, mul(lessRoom, bite)), mul(fall, bite)), spare))

		water, mask := block.load("water"), asm.GP32()
		dry, drowned := greaterInt(r.all("dryBelow"), water), greaterInt(shore, here)
		ended := or(dry, drowned)
		outside := or(greaterInt(addInt(biasX, block.field("x")), lastX),
			greaterInt(addInt(biasY, block.field("y")), lastY))
		asm.VMOVMSKPS(or(ended, outside), mask)
		asm.MOVB(mask.As8(), strays)
		asm.INCQ(strays.Base)
		taken = without(drowned, choose(dry, subInt(zero(), block.field("load")), taken))
		block.store("taken", taken)
		block.store("load", addInt(taken, block.field("load")))
		block.store("water", choose(ended, bits(1<<31), subInt(water, r.all("evaporation"))))
	}
}

func (k rain) sample() func() {
	const fullRunoff, longestRun = 64, 16
	runoff := k.layer("runoff")
	return func() {
		water := toFloat(greatestInt(zero(), k.block.field("water")))
		k.scratch.store("runoff", toInt(mul(mul(water, float(1.0*fullRunoff/(1<<30))),
			least(k.scratch.load("speed"), float(longestRun)))))
		for lane := range lanes {
			asm.ADDL(laneOf(k.scratch.field("runoff"), lane).As32(),
				runoff.Idx(laneOf(k.block.field("behind"), lane), 4))
		}
	}
}
