package main

import "github.com/mmcloughlin/avo/operand"

func streamPower() {
	gatherNodes()
	lowerNodes()
}

// nodeLanes are eight cells of a batch.
type nodeLanes struct {
	law                    record
	cells                  register
	nearness, slope        memory
	area, inflow, feedback op
}

// eachVector runs body on the argument n cells. i is the place of the first of the eight.
func eachVector(body func(n nodeLanes, i register)) {
	n, i := nodeLanes{law: record{"law", argument("l")}}, asm.GP64()
	cells, nodes := wordAt(argument("cells"), i), pointee("nodes")
	n.nearness = wordAt(argument("nearness"), i)
	n.slope = wordAt(argument("slope"), i)
	asm.XORQ(i, i)
	repeat(lanes, func() {
		node := func(lane int) memory {
			cell := laneOf(cells, lane)
			asm.ADDQ(cell, cell)
			return nodes.Idx(cell, 8)
		}
		var pairs [4]op
		for lane := range pairs {
			pair := asm.YMM()
			asm.VBROADCASTF128(node(lane), pair)
			asm.VINSERTF128(u8(1), node(lane+4), pair, pair)
			pairs[lane] = pair
		}
		amounts := turnHalves(pairs)
		n.cells, n.area, n.inflow, n.feedback = load(cells).(register), amounts[0], amounts[1], amounts[2]
		body(n, i)
		advance(i, lanes)
	})
	finish()
}

// turnHalves transposes the 4×4 words in each half of four vectors.
func turnHalves(v [4]op) [4]op {
	low, high := binary(asm.VUNPCKLPS), binary(asm.VUNPCKHPS)
	lowPair, highPair := binary(asm.VUNPCKLPD), binary(asm.VUNPCKHPD)
	a, b, c, d := low(v[0], v[1]), low(v[2], v[3]), high(v[0], v[1]), high(v[2], v[3])
	return [4]op{lowPair(a, b), highPair(a, b), lowPair(c, d), highPair(c, d)}
}

// of looks up each lane in one of the law's arrays.
func (n nodeLanes) of(array string, index op, offset int) op {
	return lookUp(memory{Base: n.law.array(array), Disp: offset}, index)
}

func (n nodeLanes) growth(area op, name string) op {
	growth := unary(asm.VSQRTPS)(area)
	asm.CMPL(n.law.field("exponent"), operand.U32(0x3f000000)) // 0.5
	asm.JE(label(name))
	asm.VPAND(exp2(mul(n.law.all("exponent"), log2(greatest(area, float(1e-6))))), greater(area, float(0)), growth)
	asm.Label(name)
	return growth
}

// erodibility is terrain.Rock.Erodibility, with fall left to be worked out only if there are strata.
func (n nodeLanes) erodibility(bedrock op, fall func() op) op {
	erodibility, uplift := load(float(1)), load(float(255))
	unlessZero(n.law.field("levels").Offset(8), "levelled", func() {
		levels := n.of("levels", n.cells, 0)
		asm.VMOVAPS(levelOf(levels, upliftBit), uplift)
		unlessZero(n.law.field("Rock").Offset(4*hardening), "yielded", func() {
			asm.VMOVAPS(recip(add(mul(levelOf(levels, hardnessBit), rockNumber(n.law, hardening)), float(1))),
				erodibility)
		})
	})
	unlessZero(n.law.field("column").Offset(8), "bedded", func() {
		excess := func(bed op) op {
			whole := roundDown(bed)
			slice := sliceOf(whole)
			low := n.of("column", slice, 0)
			return add(low, mul(sub(bed, whole), sub(n.of("column", slice, 4), low)))
		}
		bed := sub(sub(mul(toFloat(bedrock), rockNumber(n.law, perUnit)), n.of("shift", n.cells, 0)),
			mul(uplift, rockNumber(n.law, risen)))
		bed = withinColumns(bed)
		span := greatest(mul(fall(), rockNumber(n.law, perUnit)), float(1))
		within := sub(excess(bed), excess(footOf(bed, span)))
		average := add(mul(within, recip(span)), rockNumber(n.law, mean))
		applyBeds(n.law, erodibility, average, func() op { return n.of("plain", n.cells, 0) })
	})
	return erodibility
}

func (n nodeLanes) cutting(heights, growth op) op {
	bedrock := n.of("bedrock", n.cells, 0)
	sediment := toFloat(subInt(heights, bedrock))
	falls := func() op { return greater(load(n.slope), float(0)) }
	erodibility := n.erodibility(bedrock, func() op {
		return and(sub(divide(load(n.slope), n.nearness), sediment), falls())
	})
	power := least(mul(n.law.all("power"), least(growth, n.law.all("maxGrowth"))), float(1e9))
	bare, soft := mul(power, erodibility), mul(power, n.law.all("softness"))
	covered := least(divide(mul(sediment, add(mul(soft, n.nearness), float(1))), mul(soft, n.slope)), float(1))
	return add(bare, and(mul(covered, sub(soft, bare)), and(greater(sediment, float(0)), falls())))
}

func (n nodeLanes) lowering(growth, power op) (lowering, pull, inverse op) {
	slope, maxGrowth := load(n.slope), n.law.all("maxGrowth")
	slope = greatest(sub(slope, n.law.all("leastSlope")), least(slope, float(0)))
	slowing := divide(maxGrowth, greatest(growth, maxGrowth))
	settling := divide(mul(n.law.all("deposition"), slowing), greatest(n.area, float(1e-6)))
	pull = mul(power, n.nearness)
	inverse = divide(load(float(1)), add(add(pull, float(1)), mul(settling, n.feedback)))
	return mul(sub(mul(power, slope), mul(settling, n.inflow)), inverse), pull, inverse
}

func gatherNodes() {
	function("gatherAVX2", "func(l, passed, nodes, cells, nearness, slope *byte, n int)")
	passed := pointee("passed")
	eachVector(func(n nodeLanes, _ register) {
		heights, growth := n.of("heights", n.cells, 0), n.growth(n.area, "grown")
		lowering, pull, inverse := n.lowering(growth, n.cutting(heights, growth))
		dry, gain := equalInt(n.of("level", n.cells, 0), heights), add(n.feedback, float(1))
		outflow, feedback := greatest(add(n.inflow, mul(gain, lowering)), float(0)), mul(gain, mul(pull, inverse))
		for lane, pair := range turnHalves([4]op{n.area, and(dry, outflow), and(dry, feedback), zero()}) {
			asm.VMOVUPS(lowHalf(pair), passed.Offset(16*lane))
			asm.VEXTRACTF128(u8(1), pair, passed.Offset(16*(lane+4)))
		}
		asm.ADDQ(operand.U32(16*lanes), passed.Base)
	})
}

func lowerNodes() {
	function("lowerAVX2", "func(l, lowered, nodes, cells, nearness, slope, lent *byte, n int)")
	lowered, lent := pointee("lowered"), pointee("lent")
	eachVector(func(n nodeLanes, i register) {
		growth := n.growth(n.area, "grown")
		widened := unary(asm.VMOVAPS)(growth)
		unlessZero(n.law.field("widening"), "widened", func() {
			asm.VMAXPS(n.growth(load(lent.Idx(i, 4)), "lent"), growth, widened)
		})
		power := n.cutting(n.of("heights", n.cells, 0), widened)
		lowering, _, _ := n.lowering(growth, power)
		unlessZero(n.law.field("bedSlope"), "sunk", func() {
			square, above := mul(n.area, n.area), sub(divide(load(n.slope), n.nearness), lowering)
			sink := mul(mul(n.law.all("bedSlope"), power), divide(square, add(square, float(1e8))))
			asm.VADDPS(least(greatest(sink, float(0)), greatest(mul(above, float(0.9)), float(0))), lowering, lowering)
		})
		store(lowered.Idx(i, 4), toInt(between(lowering, float(-1<<28), float(1<<28))))
	})
}
