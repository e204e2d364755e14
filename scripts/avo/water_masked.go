package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// bedRock is a pointer to water's hardRock, and the index of a vector in its arrays.
type bedRock struct {
	slices
	spill operand.Mem
}

func newBedRock() bedRock {
	return bedRock{
		slices{record{"hardRock", argument("rock")}, argument("first").(reg.GPVirtual)}, asm.AllocLocal(4 * lanes),
	}
}

// erodibility is terrain.Rock's. ofCell loads an array's values for the cells in question.
func (b bedRock) erodibility(height, fall op, ofCell func(array string) op) op {
	number := func(word int) op { return rockNumber(b.record, word) }
	excess := func(bed op) op {
		whole := roundDown(bed)
		store(b.spill, and(toInt(whole), bits(columnSlices-1)))
		low, high := pairsAt(b.spill, b.array("column"))
		return add(low[0], mul(sub(bed, whole), sub(high[0], low[0])))
	}
	erodibility, uplift := load(float(1)), load(float(0xff))
	unlessNil(b.record, "levels", func() {
		levels, hardening := ofCell("levels"), number(hardening)
		asm.VMOVAPS(levelOf(levels, upliftBit), uplift)
		asm.VBLENDVPS(equalInt(hardening, zero()), erodibility,
			recip(add(mul(levelOf(levels, hardnessBit), hardening), float(1))), erodibility)
	})
	unlessNil(b.record, "column", func() {
		bed := sub(sub(mul(toFloat(height), number(perUnit)), ofCell("shift")), mul(uplift, number(risen)))
		bed = withinColumns(bed)
		span := greatest(mul(fall, number(perUnit)), float(1))
		mean := add(number(mean),
			mul(sub(excess(bed), excess(greatest(sub(bed, span), float(-farthestBed)))), recip(span)))
		asm.VMULPS(least(greatest(mean, float(leastErodibility)), float(1)), erodibility, erodibility)
	})
	return erodibility
}

func limitBanks() {
	function("limitBanksAVX2", "func(rock, slid *byte, first, across, n int)")
	rock, slid, across, none := newBedRock(), operand.Mem{Base: argument("slid")}, argument("across"), zero()
	repeat(lanes, func() {
		soft := load(slid)
		asm.VPTEST(soft, soft)
		asm.JZ(operand.LabelRef("next"))
		both := func(array string) (a, b op) {
			at := asm.GP64()
			asm.LEAQ(rock.at(array), at)
			return load(operand.Mem{Base: at}), load(operand.Mem{Base: at}.Idx(across, 4))
		}
		ofDonor := func(array string) op {
			a, b := both(array)
			return choose(soft, b, a)
		}
		a, b := both("heights")
		donor, receiver := choose(soft, b, a), choose(soft, a, b)
		hard := toInt(mul(toFloat(soft), rock.erodibility(donor, toFloat(subInt(donor, receiver)), ofDonor)))
		bedrock := ofDonor("bedrock")
		loose := and(binary(asm.VPSRAD)(greatestInt(subInt(donor, bedrock), none), operand.U8(2)),
			greaterInt(bedrock, bits(heldRock)))
		store(slid, leastInt(greatestInt(soft, leastInt(hard, subInt(none, loose))), greatestInt(hard, loose)))
		asm.Label("next")
		asm.ADDQ(operand.U8(4*lanes), slid.Base)
		asm.ADDQ(operand.U8(lanes), rock.index)
	})
	finish()
}

// limitBed knows no lock.
func limitBed() {
	function("limitBedAVX2", "func(r, rock, c, oldHeights *byte, first, n int)")
	dither := record{"rules", argument("r")}.all("maskDither")
	rock := newBedRock()
	c := newSlices("cellRow", "c")
	none := zero()
	oldHeights := operand.Mem{Base: argument("oldHeights")}.Idx(c.index, 4)
	heights, loads := c.at("height"), c.at("load")
	c.each(func() {
		height := load(oldHeights)
		asked := greatestInt(subInt(height, heights), none)
		asm.VPTEST(asked, asked)
		asm.JZ(operand.LabelRef("held"))
		bedrock := leastInt(height, rock.at("bedrock"))
		erodibility := rock.erodibility(bedrock, none, func(array string) op { return load(rock.at(array)) })
		amount, loose := toFloat(asked), toFloat(subInt(height, bedrock))
		amount = choose(greater(amount, loose), add(loose, mul(sub(amount, loose), erodibility)), amount)
		refused := subInt(asked, leastInt(toInt(add(amount, dither)), asked))
		store(heights, addInt(refused, heights))
		store(loads, subInt(load(loads), refused))
		asm.Label("held")
		asm.ADDQ(operand.U8(lanes), rock.index)
	})
	finish()
}
