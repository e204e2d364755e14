package main

import "github.com/mmcloughlin/avo/operand"

// These three loops are rainfall's restrain, with the parts of terrain that it calls.

// ifLayer skips body if one of the batch's slices is empty.
func (k rain) ifLayer(name, label string, body func()) {
	unlessZero(k.batch.field(name).Offset(8), label, body)
}

// locateBeds looks up the rock under each drop, and the beds that its fall goes through.
func (k rain) locateBeds() func() {
	bedrock, levels, shift := k.layer("bedrock"), k.layer("levels"), k.layer("shift")
	perUnit, risen := rockNumber(k.batch, perUnit), rockNumber(k.batch, risen)
	return func() {
		here, uplift := load(k.scratch.field("here")), load(float(0xff))
		rock := leastInt(gather(k.block.field("behind"), bedrock)[0], here)
		store(k.scratch.field("sediment"), mul(toFloat(subInt(here, rock)), k.scratch.field("share")))
		k.ifLayer("levels", "levelled", func() {
			words := gather(k.block.field("behind"), levels)[0]
			store(k.scratch.field("levels"), words)
			asm.VMOVAPS(levelOf(words, upliftBit), uplift)
		})
		k.ifLayer("column", "bedded", func() {
			bed := sub(sub(mul(toFloat(rock), perUnit), gather(k.block.field("behind"), shift)[0]), mul(uplift, risen))
			bed = withinColumns(bed)
			span := greatest(mul(toFloat(subInt(here, k.scratch.field("lowest"))), perUnit), float(1))
			store(k.scratch.field("span"), span)
			for end, bed := range []op{bed, greatest(sub(bed, span), float(-farthestBed))} {
				whole := roundDown(bed)
				store(k.scratch.field("slices").Offset(4*lanes*end), and(toInt(whole), bits(columnSlices-1)))
				store(k.scratch.field("within").Offset(4*lanes*end), sub(bed, whole))
			}
		})
	}
}

// excess is terrain.Masks.Excess at the top of the span, which is end 0, or at its foot.
func (k rain) excess(column operand.Mem, end int) op {
	low, high := pairsAt(k.scratch.field("slices").Offset(4*lanes*end), column.Base)
	return add(low[0], mul(sub(high[0], low[0]), k.scratch.field("within").Offset(4*lanes*end)))
}

// harden notes what the rock allows. Without a lock that is what the drop takes.
func (k rain) harden() func() {
	column, mean := k.layer("column"), rockNumber(k.batch, mean)
	return func() {
		erodibility := load(float(1))
		unlessZero(k.batch.field("Rock").Offset(4*hardening), "yielded", func() {
			hardness := levelOf(load(k.scratch.field("levels")), hardnessBit)
			asm.VMOVAPS(recip(add(mul(hardness, rockNumber(k.batch, hardening)), float(1))), erodibility)
		})
		k.ifLayer("column", "judged", func() {
			perSpan := recip(load(k.scratch.field("span")))
			ofBeds := add(mean, mul(sub(k.excess(column, 0), k.excess(column, 1)), perSpan))
			asm.VMULPS(least(greatest(ofBeds, float(leastErodibility)), float(1)), erodibility, erodibility)
		})
		asked, loose := load(k.block.field("taken")), load(k.scratch.field("sediment"))
		amount := toFloat(asked)
		amount = choose(greater(amount, loose), add(loose, mul(sub(amount, loose), erodibility)), amount)
		store(k.scratch.field("amount"), amount)
		asm.CMPQ(k.batch.field("lockHeights"), operand.U8(0))
		asm.JNE(operand.LabelRef("next"))
		taken := leastInt(greatestInt(toInt(amount), zero()), asked)
		store(k.block.field("taken"), taken)
		store(k.block.field("load"), addInt(subInt(taken, asked), k.block.field("load")))
		asm.Label("next")
	}
}

func (k rain) lock() func() {
	anchor, leeway, levels := k.layer("lockHeights"), k.layer("leeway"), k.layer("levels")
	perQuantum, maxLoad, evaporation := k.batch.all("perQuantum"), k.r.all("maxLoad"), k.r.all("evaporation")
	none := zero()
	return func() {
		words := gather(k.block.field("behind"), anchor, leeway, levels)
		units := toInt(least(mul(words[1], perQuantum), float(maxLeeway)))
		risen := subInt(load(k.scratch.field("here")), words[0])
		below := mul(toFloat(greatestInt(addInt(units, risen), none)), k.scratch.field("share"))
		lessAbove := sub(none, mul(toFloat(greatestInt(subInt(units, risen), none)), k.scratch.field("share")))
		asked := load(k.block.field("taken"))
		amount := toFloat(asked)
		unlessZero(k.batch.field("hard"), "hardened", func() { asm.VMOVDQU(k.scratch.field("amount"), amount) })
		freedom := mul(toFloat(and(words[2], bits(0xff))), float(1.0/255))
		allowed := toInt(least(greatest(mul(amount, freedom), lessAbove), below))
		water := load(k.block.field("water"))
		ended := equalInt(water, bits(1<<31))
		taken := choose(ended, toInt(lessAbove), allowed)
		taken = leastInt(greatestInt(taken, leastInt(asked, none)), greatestInt(asked, none))

		carried := addInt(subInt(taken, asked), k.block.field("load"))
		most := toInt(mul(mul(mul(toFloat(addInt(water, evaporation)), float(1.0/(1<<30))), maxLoad), float(4)))
		spilt := and(greatestInt(subInt(carried, most), none), without(ended, greaterInt(taken, asked)))
		store(k.block.field("taken"), taken)
		store(k.block.field("load"), subInt(carried, spilt))
		wide := binary(asm.VPADDQ)
		store(k.batch.field("spilt"), wide(wide(binary(asm.VPUNPCKLDQ)(spilt, none),
			binary(asm.VPUNPCKHDQ)(spilt, none)), k.batch.field("spilt")))
	}
}
