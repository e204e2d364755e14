package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	film    = 1e-6
	trickle = 1e-12
)

func water() {
	waterFaces()
	waterCells()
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

func grip(r record, depth op) (carrying, exposure op) {
	ratio := least(mul(depth, r.all("perShelter")), float(32))
	square := mul(ratio, ratio)
	return least(ratio, float(1)), recip(add(mul(square, square), float(1)))
}

func waterFaces() {
	function("facesAVX2", "func(r, f *byte, n int)")
	r, f, none := record{"rules", argument("r")}, newSlices("faceRun", "f"), zero()
	repeat(lanes, func() {
		a, b, old := load(f.at("depthA")), load(f.at("depthB")), load(f.at("old"))
		units := toFloat(subInt(load(f.at("heightA")), f.at("heightB")))
		step := mul(units, r.all("quantum"))
		fall := add(step, sub(a, b))
		depth := greatest(greatest(add(a, least(step, none)), sub(b, greatest(step, none))), float(film))

		cross := mul(add(add(add(load(f.at("cross0")), f.at("cross1")), f.at("cross2")), f.at("cross3")), float(0.25))
		square := add(add(mul(old, old), mul(cross, cross)), float(trickle*trickle))
		strength := mul(square, rsqrt(square))
		carrying, exposure := grip(r, greatest(a, b))
		store(f.at("slid"), toInt(mul(units, least(mul(mul(mul(strength, r.all("undercut")), carrying), exposure), float(0.125)))))
		rough := mul(r.all("friction"), strength)
		root := rcbrt(depth)
		cube := mul(mul(root, root), root)
		drag := mul(rough, mul(mul(cube, cube), root))
		pushed := add(add(old, mul(mul(r.all("push"), least(depth, r.all("deepest"))), fall)), mul(drag, old))
		head := mul(depth, float(9.81))
		wave := mul(head, rsqrt(head))
		q := mul(pushed, recip(add(add(add(drag, drag), float(1)), mul(wave, r.all("calm")))))

		forwards := greater(q, none)
		donor, carried := choose(forwards, a, b), choose(forwards, f.at("loadA"), load(f.at("loadB")))
		downhill := choose(forwards, least(fall, step), sub(none, greatest(fall, step)))
		limit := mul(least(donor, depth), least(mul(wave, float(3)), r.all("maxSpeed")))
		q = least(greatest(q, sub(none, limit)), limit)
		q = and(q, greater(greatest(q, sub(none, q)), float(trickle)))
		store(f.at("discharge"), q)
		store(f.at("descent"), mul(q, greatest(downhill, none)))
		store(f.at("moved"), toInt(mul(toFloat(carried), mul(mul(q, r.all("perCell")), recip(add(donor, float(film)))))))
		asm.ADDQ(operand.U8(lanes), f.index)
	})
	finish()
}

func waterCells() {
	function("cellsAVX2", "func(r, c *byte, n int)")
	r, c, none := record{"rules", argument("r")}, newSlices("cellRun", "c"), zero()
	around := func(name string) (west, east, north, south op) {
		return load(c.at(name + "X")), load(c.at(name + "X").Offset(4)), load(c.at(name + "North")), load(c.at(name + "South"))
	}
	outwards := func(west, east, north, south op) op {
		return sub(add(sub(greatest(east, none), least(west, none)), greatest(south, none)), least(north, none))
	}
	repeat(lanes, func() {
		west, east, north, south := around("moved")
		height, carried := load(c.at("height")), subInt(addInt(subInt(addInt(west, c.at("load")), east), north), south)
		land := greaterInt(height, r.all("sea"))
		west, east, north, south = around("slid")
		slid := subInt(addInt(subInt(west, east), north), south)
		height, carried = addInt(height, and(slid, land)), addInt(carried, choose(land, none, slid))
		west, east, north, south = around("discharge")
		depth := add(add(mul(r.all("perCell"), sub(add(sub(west, east), north), south)), r.all("gain")), c.at("depth"))
		depth = and(and(depth, greater(depth, float(trickle))), land)
		store(c.at("depth"), depth)
		alongX, alongY, outflow := add(west, east), add(north, south), outwards(west, east, north, south)
		square := add(add(mul(alongX, alongX), mul(alongY, alongY)), float(trickle*trickle))
		store(c.at("flow"), add(mul(mul(square, rsqrt(square)), r.all("flowUnit")), c.at("flow")))

		descent := outwards(around("descent"))
		most := least(mul(depth, r.all("holds")), r.all("maxLoad"))
		carrying, exposure := grip(r, depth)
		spare := sub(least(mul(mul(descent, r.all("capacity")), carrying), most), toFloat(carried))
		laid := least(mul(spare, r.all("deposition")), sub(most, toFloat(carried)))
		dug := loosen(r, mul(mul(spare, r.all("erosion")), exposure), toFloat(subInt(height, c.at("bedrock"))))
		dug = least(least(dug, spare), mul(mul(descent, r.all("cut")), recip(add(outflow, float(trickle)))))
		wanted := toInt(choose(greater(spare, none), add(dug, r.all("dither")), sub(laid, r.all("dither"))))
		taken := and(leastInt(greatestInt(wanted, subInt(none, carried)), subInt(subInt(height, r.all("sea")), bits(1))), land)
		store(c.at("height"), subInt(height, taken))
		store(c.at("load"), addInt(carried, taken))
		asm.ADDQ(operand.U8(lanes), c.index)
	})
	finish()
}
