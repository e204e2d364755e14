package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
)

const (
	cellBits = 16 // process.CellBits
	oneCell  = 1 << cellBits
	jammed   = math.MaxUint8
)

func droplets() {
	placeDroplets()
	crowdDroplets()
	senseDroplets()
	moveDroplets()
	exchangeDroplets()
	resistDroplets()
	lockDroplets()
	commitDroplets()
	stopDroplets()
	listDroplets()
	layCorners()
	digDiscs()
	weighDisc()
	digFreeDisc()
}

// dropBatch is the arguments that the kernels of a step share.
type dropBatch struct{ r, drops, scratch record }

func batchFunction(name, more string) dropBatch {
	function(name, "func(r, drops, scratch *byte, n int, "+more+")")
	return dropBatch{record{"rules", argument("r")}, record{"batch", asm.GP64()}, record{"scratch", asm.GP64()}}
}

// each runs the bodies in turn, each over all the drops, with drops and scratch at one register after another.
// The processor overlaps short loops far better than one long chain of results.
func (b dropBatch) each(bodies ...func()) {
	for i, body := range bodies {
		asm.Load(asm.Param("drops"), b.drops.pointer)
		asm.Load(asm.Param("scratch"), b.scratch.pointer)
		repeatAt(fmt.Sprint("pass", i), lanes, func() {
			body()
			advance(b.drops.pointer, 4*lanes)
			advance(b.scratch.pointer, 4*lanes)
		})
	}
	finish()
}

// note stores a value, and returns it.
func (b dropBatch) note(name string, value op) op {
	b.scratch.store(name, value)
	return value
}

// rowBelow is an array from its second row on.
func rowBelow(r record, array register) register {
	below := asm.GP64()
	asm.MOVLQSX(r.field("stride"), below)
	asm.LEAQ(wordAt(array, below), below)
	return below
}

// dropCell is rules.cellAt.
func dropCell(r record, x, y op) op {
	whole := func(position op) op { return addInt(shiftSigned(position, cellBits), bits(1)) }
	return addInt(mulInt(whole(y), r.all("stride")), whole(x))
}

// fromCentres measures a position from the centre of a cell, as corner does.
func fromCentres(position memory) op { return subInt(load(position), bits(oneCell/2)) }

func pastCorner(position memory) op {
	return mul(toFloat(and(fromCentres(position), bits(oneCell-1))), float(1.0/oneCell))
}

// sampleAt is rules.sample, for the four corners north and south. at has the position.
func sampleAt(at record, west, east []op, origin op) (height op, slopeX func() op, slopeY op) {
	u := pastCorner(at.field("x"))
	northRise, southRise := toFloat(subInt(east[0], west[0])), toFloat(subInt(east[1], west[1]))
	upper := add(toFloat(subInt(west[0], origin)), mul(u, northRise))
	lower := add(toFloat(subInt(west[1], origin)), mul(u, southRise))
	v := pastCorner(at.field("y"))
	slopeY = sub(lower, upper)
	return add(upper, mul(v, slopeY)), func() op { return add(northRise, mul(v, sub(southRise, northRise))) }, slopeY
}

func placeDroplets() {
	b := batchFunction("placeAVX2", "within *byte")
	r, drops, window := b.r, b.drops, record{"window", argument("within")}
	within := func(position op, first, live string) op {
		offset, cells := subInt(shiftSigned(position, cellBits), window.all(first)), r.all(live)
		return leastUint(offset, leastUint(addInt(offset, cells), subInt(offset, cells)))
	}
	b.each(func() {
		x, y := drops.load("x"), drops.load("y")
		drops.store("cell", dropCell(r, x, y))
		drops.store("spot",
			addInt(mulInt(within(y, "north", "rows"), window.all("width")), within(x, "west", "columns")))
		drops.store("corner", dropCell(r, subInt(x, bits(oneCell/2)), subInt(y, bits(oneCell/2))))
	})
}

func crowdDroplets() {
	function("crowdAVX2", "func(spots *byte, n int, crowds *byte)")
	spots, crowds := argument("spots"), argument("crowds")
	repeat(lanes, func() {
		for lane := range lanes {
			at, crowd := memory{Base: crowds}.Idx(laneOf(memory{Base: spots}, lane), 1), asm.GP32()
			asm.MOVBLZX(at, crowd)
			asm.CMPB(crowd.As8(), u8(jammed))
			asm.ADCL(u8(0), crowd)
			asm.MOVB(crowd.As8(), at)
		}
		advance(spots, 4*lanes)
	})
	asm.RET()
}

// noteCorners gathers the four heights from each north-west one.
func (b dropBatch) noteCorners(cells memory, heights, below register) {
	west, east := pairsAt(cells, heights, below)
	b.note("northWest", west[0])
	b.note("northEast", east[0])
	b.note("southWest", west[1])
	b.note("southEast", east[1])
}

func (b dropBatch) corners() (west, east []op) {
	at := func(name string) op { return b.scratch.load(name) }
	return []op{at("northWest"), at("southWest")}, []op{at("northEast"), at("southEast")}
}

// noteUnder gathers the bedrock under each drop, and its crowd.
func (b dropBatch) noteUnder(bedrock, crowds register) {
	b.note("rock", wordsAt(b.drops.field("cell"), wordsOf(bedrock))[0])
	crowd := wordsAt(b.drops.field("spot"), func(spot register) memory {
		return memory{Base: crowds}.Idx(spot, 1)
	})[0]
	b.note("index", and(crowd, bits(jammed)))
}

// noteShare is process.Shares of the crowd. The quotient never rounds up to a whole number.
func (b dropBatch) noteShare() op {
	crowd := b.scratch.load("index")
	share := toFloat(toInt(divide(load(float(oneCell)), toFloat(greatestInt(crowd, bits(1))))))
	return b.note("share", without(equalInt(crowd, bits(jammed)), mul(share, float(1.0/oneCell))))
}

// mark sets a bit of the scratch for each drop whose lane has its sign set. sets moves on by a byte for each register.
func mark(sets record, name string, value op) { asm.MOVB(signsOf(value).As8(), sets.field(name)) }

// nearEdge has its sign set where a position is within a margin of 0 or of the last one.
func nearEdge(position, last, margin op) op {
	return or(subInt(position, margin), subInt(subInt(last, margin), position))
}

func stopDroplets() {
	b := batchFunction("stopAVX2", "bedrock, crowds *byte")
	r, drops, scratch, sets := b.r, b.drops, b.scratch, record{"scratch", argument("scratch")}
	bedrock, crowds := argument("bedrock"), argument("crowds")
	b.each(func() { b.noteUnder(bedrock, crowds) }, func() {
		carried, weight := drops.load("load"), r.all("wideWeight")
		scalar := or(greaterInt(carried, toInt(mul(r.all("mound"), b.noteShare()))),
			equalInt(load(bits(heldRock)), scratch.field("rock")))
		amount := without(scalar, carried)

		// The quotient in float32 is at most 1 off, either way.
		depth := subInt(toInt(divide(toFloat(amount), toFloat(weight))), bits(1))
		for range 2 {
			depth = subInt(depth, greaterInt(subInt(amount, mulInt(depth, weight)), subInt(weight, bits(1))))
		}
		b.note("dug", subInt(zero(), depth))
		b.note("laid", subInt(amount, mulInt(depth, weight)))

		margin := load(bits(widestReach * oneCell))
		near := func(name, span string) op {
			return nearEdge(b.note(name, drops.load(name)), subInt(r.all(span), bits(1)), margin)
		}
		mark(sets, "borderBits",
			without(equalInt(amount, zero()), b.note("border", or(near("x", "spanX"), near("y", "spanY")))))
		mark(sets, "scalarBits", scalar)
		asm.INCQ(sets.pointer)
	})
}

func senseDroplets() {
	b := batchFunction("senseAVX2", "heights, bedrock, crowds *byte")
	r, drops := b.r, b.drops
	heights, bedrock, crowds := argument("heights"), argument("bedrock"), argument("crowds")
	below := rowBelow(r, heights)
	b.each(func() {
		b.noteCorners(drops.field("corner"), heights, below)
		b.noteUnder(bedrock, crowds)
	}, func() {
		b.noteShare()

		// The drop's cell is the corner that it is nearest to.
		west, east := b.corners()
		pastHalf := func(name string) op {
			return shiftLeft(fromCentres(drops.field(name)), 32-cellBits)
		}
		eastern := pastHalf("x")
		origin := b.note("origin",
			choose(pastHalf("y"), choose(eastern, east[1], west[1]), choose(eastern, east[0], west[0])))
		b.note("top", toFloat(subInt(greatestInt(greatestInt(west[0], east[0]), greatestInt(west[1], east[1])),
			origin)))
		here, slopeX, slopeY := sampleAt(drops, west, east, origin)
		b.note("here", here)
		inertia, pull := r.all("inertia"), r.all("pull")
		b.note("dx", sub(mul(inertia, drops.field("dx")), mul(slopeX(), pull)))
		b.note("dy", sub(mul(inertia, drops.field("dy")), mul(slopeY, pull)))
	})
}

// fetcher returns a part of a pass that brings the next batch's cells of an array into the cache.
func fetcher(cells string, array register) func() {
	next := record{"batch", argument("next")}
	return func() {
		for lane := range lanes {
			asm.PREFETCHT0(wordAt(array, laneOf(next.field(cells), lane)))
		}
		advance(next.pointer, 4*lanes)
	}
}

func moveDroplets() {
	const tinySquare, turnedRound = 1e-14, -0.95
	b := batchFunction("moveAVX2", "next, bedrock, runoff *byte")
	r, drops, scratch := b.r, b.drops, b.scratch
	bedrock, runoff := fetcher("cell", argument("bedrock")), fetcher("cell", argument("runoff"))
	lastX, lastY := subInt(r.all("spanX"), bits(1)), subInt(r.all("spanY"), bits(1))
	margin := shiftLeft(greatestInt(r.all("reach"), bits(1)), cellBits)
	b.each(func() {
		bedrock()
		dx, dy := scratch.load("dx"), scratch.load("dy")
		square := squaredLength(dx, dy)
		slow := greater(r.all("minEnergy"), drops.field("energy"))
		b.note("scalar", or(or(equalInt(load(bits(heldRock)), scratch.field("rock")), slow),
			greater(load(float(tinySquare)), square)))
		b.note("scale", rsqrt(square))
	}, func() {
		runoff()
		dx, dy := scratch.load("dx"), scratch.load("dy")
		energy, scale := drops.load("energy"), scratch.load("scale")
		turn := mul(add(mul(dx, drops.field("dx")), mul(dy, drops.field("dy"))), scale)
		b.note("energy", choose(greater(load(float(turnedRound)), turn), mul(energy, float(0.5)), energy))

		// Only the signs count in these tests.
		fromX, fromY := drops.load("x"), drops.load("y")
		b.note("border", or(nearEdge(fromX, lastX, margin), nearEdge(fromY, lastY, margin)))
		x := addInt(fromX, toInt(mul(b.note("dx", mul(dx, scale)), float(oneCell))))
		y := addInt(fromY, toInt(mul(b.note("dy", mul(dy, scale)), float(oneCell))))
		scalar := b.note("scalar", or(or(or(x, subInt(lastX, x)), or(y, subInt(lastY, y))), scratch.field("scalar")))
		x, y = b.note("x", choose(scalar, fromX, x)), b.note("y", choose(scalar, fromY, y))
		b.note("index", dropCell(r, subInt(x, bits(oneCell/2)), subInt(y, bits(oneCell/2))))
	})
}

func exchangeDroplets() {
	b := batchFunction("exchangeAVX2", "next, heights *byte")
	r, drops, scratch, heights := b.r, b.drops, b.scratch, argument("heights")
	below := rowBelow(r, heights)
	north, south := fetcher("corner", heights), fetcher("corner", below)
	b.each(func() {
		b.noteCorners(scratch.field("index"), heights, below)
		energy := scratch.load("energy")
		b.note("speed", mul(energy, rsqrt(energy)))
	}, func() {
		north()
		west, east := b.corners()
		there, _, _ := sampleAt(scratch, west, east, scratch.load("origin"))
		b.note("there", there)
	}, func() {
		south()
		none, carried, there := zero(), toFloat(drops.field("load")), scratch.load("there")
		fall := b.note("fall", sub(scratch.load("here"), there))
		capacity := least(mul(mul(mul(r.all("capacity"), greatest(fall, r.all("minFall"))), scratch.field("speed")),
			r.all("water")), r.all("maxLoad"))
		capacity = and(capacity, greater(fall, none))
		digs, share, spread := greater(capacity, carried), scratch.load("share"), r.all("spread")

		sediment := mul(mul(toFloat(subInt(scratch.load("origin"), scratch.field("rock"))), spread), share)
		wanted := loosen(r, mul(r.all("erosion"), sub(capacity, carried)), sediment)
		allowed := least(fall, mul(mul(between(sub(none, there), none, fall), spread), share))
		b.note("allowed", and(digs, least(wanted, allowed)))

		room := add(sub(greatest(scratch.load("top"), there), scratch.field("here")), r.all("maxPile"))
		b.note("toLay", without(digs, least(mul(r.all("deposition"), sub(carried, capacity)), mul(room, share))))
	})
}

func commitDroplets() {
	b := batchFunction("commitAVX2", "runoff *byte, from, to int32")
	r, drops, scratch := b.r, b.drops, b.scratch
	runoff, from, last := argument("runoff"), allOf("from"), subInt(allOf("to"), bits(1))
	sets := record{"scratch", argument("scratch")}
	b.each(func() {
		scalar, carried := signs(scratch.load("scalar")), drops.load("load")
		dug := b.note("dug", without(scalar, toInt(mul(r.all("perWeight"), scratch.field("allowed")))))
		laid := b.note("laid", without(scalar, leastInt(toInt(scratch.field("toLay")), carried)))
		drops.store("load", subInt(addInt(carried, mulInt(dug, r.all("totalWeight"))), laid))
		keep := func(name string, value op) { drops.store(name, choose(scalar, drops.field(name), value)) }
		keep("energy", add(scratch.load("energy"), mul(r.all("gravity"), scratch.field("fall"))))
		keep("dx", scratch.load("dx"))
		keep("dy", scratch.load("dy"))
		x, y := scratch.load("x"), scratch.load("y")
		b.note("x", drops.load("x"))
		b.note("y", drops.load("y"))
		keep("x", x)
		keep("y", y)

		mark(sets, "scalarBits", scalar)
		mark(sets, "borderBits", without(equalInt(or(dug, laid), zero()), scratch.field("border")))
		mark(sets, "movedBits", or(subInt(y, from), subInt(last, y)))
		asm.INCQ(sets.pointer)

		b.note("index", without(scalar, r.all("runoff")))
	}, func() {
		for lane := range lanes {
			asm.ADDL(laneOf(scratch.field("index"), lane).As32(), wordAt(runoff, laneOf(drops.field("cell"), lane)))
		}
	})
}

func listDroplets() {
	b := batchFunction("listAVX2", "discs, corners, packing *byte")
	drops, scratch, packing := b.drops, b.scratch, argument("packing")
	discs, corners := record{"digs", argument("discs")}, record{"deposits", argument("corners")}
	// pack returns the order that brings the lanes with an amount to the front, and where they go in a list, which
	// grows by them.
	pack := func(list record, amount op) (order op, at register) {
		set, order, at := signsOf(or(equalInt(amount, zero()), scratch.field("border"))), asm.YMM(), asm.GP64()
		asm.XORL(operand.U32(1<<lanes-1), set.As32())
		asm.VPMOVZXBD(memory{Base: packing}.Idx(set, lanes), order)
		asm.MOVQ(list.field("count"), at)
		asm.POPCNTQ(set, set)
		asm.ADDQ(set, list.field("count"))
		return order, at
	}
	permute := binary(asm.VPERMD)
	split := func(amount, past op) (first, second op) {
		second = toInt(mul(toFloat(amount), past))
		return subInt(amount, second), second
	}
	b.each(func() {
		dug := scratch.load("dug")
		order, at := pack(discs, dug)
		store(wordAt(discs.array("cells"), at), permute(order, drops.field("cell")))
		store(wordAt(discs.array("depths"), at), permute(order, dug))

		laid := scratch.load("laid")
		order, at = pack(corners, laid)
		store(wordAt(corners.array("cells"), at), permute(order, drops.field("corner")))
		order = binary(asm.VPERMQ)(order, u8(0xd8)) // as unpacking keeps to each half
		north, south := split(permute(order, laid), permute(order, pastCorner(scratch.field("y"))))
		u := permute(order, pastCorner(scratch.field("x")))
		for i, name := range []string{"north", "south"} {
			west, east := split([]op{north, south}[i], u)
			pairs := memory{Base: corners.array(name)}.Idx(at, 8)
			store(pairs, binary(asm.VPUNPCKLDQ)(west, east))
			store(pairs.Offset(4*lanes), binary(asm.VPUNPCKHDQ)(west, east))
		}
	})
}
