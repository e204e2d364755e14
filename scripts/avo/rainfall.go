package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const cellBits = 16

func rainfall() {
	count()
	sense()
	move()
	exchange()
	erode()
}

// scalar loads one lane of a field as an index.
func scalar(field operand.Mem, lane int) reg.GPVirtual {
	index := asm.GP64()
	asm.MOVL(field.Offset(4*lane), index.As32())
	return index
}

// gather loads a word for each lane. Broadcasts and blends beat the gather instruction.
func gather(address func(lane int) operand.Mem) op {
	result := broadcast(address(0))
	for lane := 1; lane < lanes; lane++ {
		asm.VPBLENDD(operand.U8(1<<lane), broadcast(address(lane)), result, result)
	}
	return result
}

func count() {
	function("countAVX2", "func(blocks *byte, n int, crowds *byte)")
	block, crowds := record{"block", argument("blocks")}, argument("crowds")
	repeat(1, func() {
		for lane := range lanes {
			at, crowd := operand.Mem{Base: crowds}.Idx(scalar(block.field("cell"), lane), 1), asm.GP32()
			asm.MOVBLZX(at, crowd)
			asm.CMPB(crowd.As8(), operand.U8(math.MaxUint8))
			asm.ADCL(operand.U8(0), crowd)
			asm.MOVB(crowd.As8(), at)
		}
		block.advance()
	})
	asm.RET()
}

// transpose turns four registers, each with the three cells around two drops, into the west, middle and east cells of all eight.
func transpose(rows [4]op) (west, middle, east op) {
	low, high := binary(asm.VPUNPCKLDQ), binary(asm.VPUNPCKHDQ)
	first, second := binary(asm.VPUNPCKLQDQ), binary(asm.VPUNPCKHQDQ)
	a, b := low(rows[0], rows[1]), low(rows[2], rows[3])
	return first(a, b), second(a, b), first(high(rows[0], rows[1]), high(rows[2], rows[3]))
}

func sense() {
	function("senseAVX2", "func(r, blocks, notes *byte, n int, heights, crowds, shares *byte)")
	r, block, note := record{"rules", argument("r")}, record{"block", argument("blocks")}, record{"sensed", argument("notes")}
	middle, crowds, shares := argument("heights"), argument("crowds"), argument("shares")
	north, south := asm.GP64(), asm.GP64()
	asm.MOVLQSX(r.field("stride"), north)
	asm.LEAQ(operand.Mem{Base: middle}.Idx(north, 4), south)
	asm.NEGQ(north)
	asm.LEAQ(operand.Mem{Base: middle}.Idx(north, 4), north)
	repeat(1, func() {
		// Each row is folded into the sums before the next is loaded, to stay within sixteen registers.
		around := func(row reg.Register) (across, along, here, top op) {
			var pairs [4]op
			for lane := range pairs {
				pair := asm.YMM()
				asm.VBROADCASTI128(operand.Mem{Base: row, Disp: -4}.Idx(scalar(block.field("cell"), lane), 4), pair)
				asm.VINSERTI128(operand.U8(1), operand.Mem{Base: row, Disp: -4}.Idx(scalar(block.field("cell"), lane+4), 4), pair, pair)
				pairs[lane] = pair
			}
			west, here, east := transpose(pairs)
			return subInt(west, east), addInt(addInt(west, east), addInt(here, here)), here, greatestInt(greatestInt(west, here), east)
		}
		northX, northY, _, northTop := around(north)
		southX, southY, _, southTop := around(south)
		store(note.field("slopeY"), subInt(northY, southY))
		outerX, outerTop := addInt(northX, southX), greatestInt(northTop, southTop)
		middleX, _, here, middleTop := around(middle)
		store(note.field("slopeX"), addInt(outerX, addInt(middleX, middleX)))
		store(note.field("here"), here)
		store(note.field("highest"), greatestInt(outerTop, middleTop))
		store(note.field("share"), gather(func(lane int) operand.Mem {
			crowd := scalar(block.field("cell"), lane)
			asm.MOVBLZX(operand.Mem{Base: crowds}.Idx(crowd, 1), crowd.As32())
			return operand.Mem{Base: shares}.Idx(crowd, 4)
		}))
		block.advance()
		note.advance()
	})
	finish()
}

func move() {
	function("moveAVX2", "func(r, blocks, notes *byte, n int)")
	r, block, note := record{"rules", argument("r")}, record{"block", argument("blocks")}, record{"sensed", argument("notes")}
	steepness, keep, maxSpeed, minReach := r.all("steepness"), r.all("keep"), r.all("maxSpeed"), r.all("minReach")
	minSpeed := sub(zero(), maxSpeed)
	repeat(1, func() {
		volume := mul(toFloat(block.field("water")), float(1.0/(1<<30)))
		store(note.field("volume"), volume)
		mass := mul(volume, r.all("density"))
		forceX, forceY := mul(toFloat(note.field("slopeX")), steepness), mul(toFloat(note.field("slopeY")), steepness)
		push := rsqrt(mul(add(add(mul(forceX, forceX), mul(forceY, forceY)), float(1.359556)), mul(mass, mass)))
		axis := func(force op, name, capital string) (cell op) {
			v := least(greatest(add(mul(force, push), block.field("v"+name)), minSpeed), maxSpeed)
			at, span := addInt(toInt(mul(v, float(1<<cellBits))), block.field(name)), r.all("wrap"+capital)
			at = leastUint(at, leastUint(addInt(at, span), subInt(at, span)))
			store(block.field(name), at)
			store(block.field("v"+name), mul(v, keep))
			reach := leastInt(greatestInt(at, minReach), r.all("maxReach"+capital))
			return addInt(binary(asm.VPSRAD)(reach, operand.U8(cellBits)), bits(1))
		}
		column, row := axis(forceX, "x", "X"), axis(forceY, "y", "Y")
		store(block.field("behind"), load(block.field("cell")))
		store(block.field("cell"), addInt(mulInt(row, r.all("stride")), column))
		block.advance()
		note.advance()
	})
	finish()
}

func exchange() {
	function("exchangeAVX2", "func(r, blocks, notes *byte, n int, heights, strays *byte, from, to int32)")
	r, block, note := record{"rules", argument("r")}, record{"block", argument("blocks")}, record{"sensed", argument("notes")}
	heights, strays := argument("heights"), argument("strays")
	shore := addInt(r.all("sea"), bits(1))
	from, lastY, lastX, none := allOf("from"), subInt(allOf("to"), bits(1)), subInt(r.all("spanX"), bits(1)), zero()
	repeat(1, func() {
		there := gather(func(lane int) operand.Mem {
			return operand.Mem{Base: heights}.Idx(scalar(block.field("cell"), lane), 4)
		})
		vx, vy := load(block.field("vx")), load(block.field("vy"))
		square := add(add(mul(vx, vx), mul(vy, vy)), float(1e-12))
		speed := mul(square, rsqrt(square))
		here, volume, carried := load(note.field("here")), load(note.field("volume")), load(block.field("load"))
		fall := toFloat(greatestInt(subInt(here, greatestInt(there, shore)), none))
		capacity := least(mul(mul(volume, speed), fall), r.all("maxLoad"))
		wanted := mul(mul(volume, r.all("deposition")), sub(capacity, toFloat(carried)))
		wanted = loosen(r, wanted, mul(toFloat(subInt(here, note.field("bedrock"))), note.field("share")))
		room := add(toFloat(subInt(load(note.field("highest")), here)), r.all("heap"))
		bounded := least(greatest(wanted, mul(sub(none, room), note.field("share"))), mul(fall, note.field("share")))
		taken := toInt(least(bounded, sub(mul(mul(volume, r.all("maxLoad")), float(4)), toFloat(carried))))

		water := load(block.field("water"))
		dry, drowned := greaterInt(r.all("dryBelow"), water), greaterInt(shore, here)
		taken = choose(drowned, none, choose(dry, subInt(none, carried), taken))
		dry = or(dry, drowned)
		store(block.field("taken"), taken)
		store(block.field("load"), addInt(carried, taken))
		store(block.field("water"), choose(dry, bits(1<<31), subInt(water, r.all("evaporation"))))

		// Only the sign bits count.
		x, y, mask := load(block.field("x")), load(block.field("y")), asm.GP32()
		asm.VMOVMSKPS(or(or(or(x, subInt(lastX, x)), or(subInt(y, from), subInt(lastY, y))), dry), mask)
		asm.MOVB(mask.As8(), operand.Mem{Base: strays})
		asm.INCQ(strays)
		block.advance()
		note.advance()
	})
	finish()
}

func erode() {
	function("erodeAVX2", "func(blocks *byte, n int, heights, crowds *byte)")
	block, heights, crowds := record{"block", argument("blocks")}, argument("heights"), argument("crowds")
	repeat(1, func() {
		for lane := range lanes {
			behind := scalar(block.field("behind"), lane)
			asm.SUBL(scalar(block.field("taken"), lane).As32(), operand.Mem{Base: heights}.Idx(behind, 4))
			asm.MOVB(operand.U8(0), operand.Mem{Base: crowds}.Idx(behind, 1))
		}
		block.advance()
	})
	asm.RET()
}
