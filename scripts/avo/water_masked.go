package main

import "github.com/mmcloughlin/avo/reg"

// bedRock is a pointer to water's hardRock, and the index of a vector in its arrays.
type bedRock struct {
	slices
	spill memory
}

func newBedRock() bedRock {
	return bedRock{
		slices{record{"hardRock", argument("rock")}, argument("first").(reg.GPVirtual)}, asm.AllocLocal(4 * lanes),
	}
}

// erodibility is terrain.Rock's. ofCell loads an array's values for the cells in question.
func (b bedRock) erodibility(height, fall op, ofCell func(array string) op) op {
	number := func(word int) op { return rockNumber(b.record, word) }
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
		applyBeds(b.record, erodibility, meanOfBeds(b.record, b.spill, bed, span), func() op { return ofCell("plain") })
	})
	return erodibility
}

func limitBanks() {
	function("limitBanksAVX2", "func(rock, slid *byte, first, across, n int)")
	rock, slid, across, none := newBedRock(), pointee("slid"), argument("across"), zero()
	repeat(lanes, func() {
		soft := load(slid)
		skipIfClear(soft, "next")
		both := func(array string) (a, b op) {
			at := asm.GP64()
			asm.LEAQ(rock.at(array), at)
			return load(memory{Base: at}), load(wordAt(at, across))
		}
		ofDonor := func(array string) op {
			a, b := both(array)
			return choose(soft, b, a)
		}
		a, b := both("heights")
		donor, receiver := choose(soft, b, a), choose(soft, a, b)
		hard := toInt(mul(toFloat(soft), rock.erodibility(donor, toFloat(subInt(donor, receiver)), ofDonor)))
		bedrock := ofDonor("bedrock")
		loose := and(shiftSigned(greatestInt(subInt(donor, bedrock), none), 2), onLand(bedrock))
		store(slid, leastInt(greatestInt(soft, leastInt(hard, subInt(none, loose))), greatestInt(hard, loose)))
		asm.Label("next")
		advance(slid.Base, 4*lanes)
		advance(rock.index, lanes)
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
	oldHeights := wordAt(argument("oldHeights"), c.index)
	heights, loads := c.at("height"), c.at("load")
	c.each(func() {
		height := load(oldHeights)
		asked := greatestInt(subInt(height, heights), none)
		skipIfClear(asked, "held")
		bedrock := leastInt(height, rock.at("bedrock"))
		erodibility := rock.erodibility(bedrock, none, func(array string) op { return load(rock.at(array)) })
		amount, loose := toFloat(asked), toFloat(subInt(height, bedrock))
		amount = resisted(amount, loose, erodibility)
		refused := subInt(asked, leastInt(toInt(add(amount, dither)), asked))
		store(heights, addInt(refused, heights))
		store(loads, subInt(load(loads), refused))
		asm.Label("held")
		advance(rock.index, lanes)
	})
	finish()
}
