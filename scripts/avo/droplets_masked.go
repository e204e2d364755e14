package main

import "math"

func resistDroplets() {
	b := batchFunction("resistAVX2", "m *byte")
	r, drops, scratch, m := b.r, b.drops, b.scratch, record{"masks", argument("m")}
	b.each(func() {
		origin := scratch.load("origin")
		bedrock, erodibility, uplift := leastInt(origin, scratch.field("rock")), load(float(1)), load(float(0xff))
		unlessNil(m, "levels", func() {
			levels := wordsAt(drops.field("cell"), wordsOf(m.array("levels")))[0]
			asm.VMOVAPS(levelOf(levels, upliftBit), uplift)
			hardening := rockNumber(m, hardening)
			yielding := recip(add(mul(levelOf(levels, hardnessBit), hardening), float(1)))
			asm.VMOVAPS(choose(equalInt(hardening, zero()), erodibility, yielding), erodibility)
		})
		unlessNil(m, "column", func() {
			shift := wordsAt(drops.field("cell"), wordsOf(m.array("shift")))[0]
			bed := sub(sub(mul(toFloat(bedrock), rockNumber(m, perUnit)), shift), mul(uplift, rockNumber(m, risen)))
			bed = withinColumns(bed)
			span := greatest(mul(rockNumber(m, perUnit), scratch.field("fall")), float(1))
			applyBeds(m, erodibility, meanOfBeds(m, scratch.field("index"), bed, span), func() op {
				return wordsAt(drops.field("cell"), wordsOf(m.array("plain")))[0]
			})
		})
		allowed := scratch.load("allowed")
		loose := mul(toFloat(subInt(origin, bedrock)), mul(r.all("spread"), scratch.field("share")))
		b.note("allowed", resisted(allowed, loose, erodibility))
	})
}

// leewayUnits is a leeway as terrain.Bounds has it.
func leewayUnits(m record, metres op) op {
	return toInt(least(mul(m.all("perQuantum"), metres), float(maxLeeway)))
}

func lockDroplets() {
	b := batchFunction("lockAVX2", "m, heights *byte")
	r, drops, scratch, m, heights := b.r, b.drops, b.scratch, record{"masks", argument("m")}, argument("heights")
	freedom := func(levels op) op { return mul(toFloat(and(levels, bits(0xff))), float(1.0/0xff)) }
	b.each(func() {
		cell := wordsAt(drops.field("cell"), wordsOf(m.array("leeway")),
			wordsOf(m.array("lockHeights")), wordsOf(m.array("levels")))
		below := greatestInt(addInt(leewayUnits(m, cell[0]), subInt(scratch.load("origin"), cell[1])), zero())
		part := mul(r.all("spread"), scratch.field("share"))
		allowed := b.note("allowed", least(mul(freedom(cell[2]), scratch.field("allowed")), mul(toFloat(below), part)))
		digsBeside := and(greater(r.all("nearLeeway"), cell[0]),
			greaterInt(toInt(mul(allowed, r.all("perWeight"))), zero()))
		b.note("scalar", or(or(digsBeside, scratch.field("border")), scratch.field("scalar")))

		toLay := scratch.load("toLay")
		b.note("index", addInt(r.all("stride"), drops.field("corner")))
		for _, row := range []memory{drops.field("corner"), scratch.field("index")} {
			pair := func(array register) [2]op {
				west, east := pairsAt(row, array)
				return [2]op{west[0], east[0]}
			}
			leeway, anchor := pair(m.array("leeway")), pair(m.array("lockHeights"))
			height, levels := pair(heights), pair(m.array("levels"))
			for i := range 2 {
				above := greatestInt(subInt(addInt(anchor[i], leewayUnits(m, leeway[i])), height[i]), zero())
				toLay = least(toLay,
					least(mul(freedom(levels[i]), scratch.field("toLay")), mul(toFloat(above), scratch.field("share"))))
			}
		}
		b.note("toLay", toLay)
	})
}

// eachFree calls body for each register of a disc's n rows, with a function that finds its cells in an array, and their
// scaled weights.
func eachFree(m record, body func(at func(array register) memory, weight op)) {
	weights, first, stride, side := argument("weights"), argument("first"), argument("stride"), argument("n")
	levels := m.array("levels")
	repeat(1, func() {
		for _, offset := range []int{0, 4 * lanes} {
			at := func(array register) memory { return wordAt(array, first).Offset(offset) }
			scaled := addInt(mulInt(and(load(at(levels)), bits(0xff)), memory{Base: weights, Disp: offset}),
				bits(0xff/2))
			body(at, shiftRight(mulInt(scaled, bits(0x8081)), 23)) // over 255, exactly
			if offset == 0 {
				asm.CMPQ(side, u8(lanes))
				asm.JLE(label("narrow"))
			}
		}
		asm.Label("narrow")
		asm.ADDQ(stride, first)
		advance(weights, 4*discStride)
	})
}

func weighDisc() {
	function("discWeightAVX2", "func(m, heights, weights *byte, first, stride, n int, sign int32) (total, most int32)")
	m, heights, sign := record{"masks", argument("m")}, argument("heights"), allOf("sign")
	anchor, leeway, total, most := m.array("lockHeights"), m.array("leeway"), zero(), asm.YMM()
	upper := func(a op) op {
		half := asm.XMM()
		asm.VEXTRACTI128(u8(1), a, half)
		return half
	}
	toDouble := unary(asm.VCVTDQ2PD)
	asm.VCVTDQ2PD(bits(math.MaxInt32), most)
	eachFree(m, func(at func(register) memory, weight op) {
		risen := mulInt(subInt(load(at(heights)), at(anchor)), sign)
		room := greatestInt(addInt(leewayUnits(m, at(leeway)), risen), zero())
		asm.VPADDD(weight, total, total)
		// In float64 the whole part of the quotient is exact. Without weight it is infinite or NaN, and the minimum
		// passes over it.
		for _, half := range []func(op) op{lowHalf, upper} {
			asm.VMINPD(most, binary(asm.VDIVPD)(toDouble(half(room)), toDouble(half(weight))), most)
		}
	})
	whole, sum := asm.XMM(), asm.XMM()
	asm.VCVTTPD2DQY(most, whole)
	asm.VPADDD(upper(total), lowHalf(total), sum)
	for i, fold := range []func(...op){asm.VPADDD, asm.VPMINSD} {
		values, result := []op{sum, whole}[i], asm.GP32()
		for _, swap := range []uint8{0x4e, 0xb1} {
			other := asm.XMM()
			asm.VPSHUFD(u8(swap), values, other)
			fold(other, values, values)
		}
		asm.VMOVD(values, result)
		asm.Store(result, asm.ReturnIndex(i))
	}
	finish()
}

func digFreeDisc() {
	function("digFreeAVX2", "func(m, heights, weights *byte, first, stride, n int, depth int32)")
	heights, depth := argument("heights"), allOf("depth")
	eachFree(record{"masks", argument("m")}, func(at func(register) memory, weight op) {
		store(at(heights), subInt(load(at(heights)), mulInt(depth, weight)))
	})
	finish()
}
