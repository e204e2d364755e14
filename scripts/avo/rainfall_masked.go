package main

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
		here, uplift := k.scratch.load("here"), load(float(0xff))
		rock := leastInt(gather(k.block.field("behind"), bedrock)[0], here)
		k.scratch.store("sediment", mul(toFloat(subInt(here, rock)), k.scratch.field("share")))
		k.ifLayer("levels", "levelled", func() {
			words := gather(k.block.field("behind"), levels)[0]
			k.scratch.store("levels", words)
			asm.VMOVAPS(levelOf(words, upliftBit), uplift)
		})
		k.ifLayer("column", "bedded", func() {
			bed := sub(sub(mul(toFloat(rock), perUnit), gather(k.block.field("behind"), shift)[0]), mul(uplift, risen))
			bed = withinColumns(bed)
			span := greatest(mul(toFloat(subInt(here, k.scratch.field("lowest"))), perUnit), float(1))
			k.scratch.store("span", span)
			for end, bed := range []op{bed, footOf(bed, span)} {
				whole := roundDown(bed)
				store(k.scratch.field("slices").Offset(4*lanes*end), sliceOf(whole))
				store(k.scratch.field("within").Offset(4*lanes*end), sub(bed, whole))
			}
		})
	}
}

// excess is terrain.Masks.Excess at the top of the span, which is end 0, or at its foot.
func (k rain) excess(column memory, end int) op {
	low, high := pairsAt(k.scratch.field("slices").Offset(4*lanes*end), column.Base)
	return add(low[0], mul(sub(high[0], low[0]), k.scratch.field("within").Offset(4*lanes*end)))
}

// harden notes what the rock allows. Without a lock that is what the drop takes.
func (k rain) harden() func() {
	column, mean := k.layer("column"), rockNumber(k.batch, mean)
	return func() {
		erodibility := load(float(1))
		unlessZero(k.batch.field("Rock").Offset(4*hardening), "yielded", func() {
			hardness := levelOf(k.scratch.load("levels"), hardnessBit)
			asm.VMOVAPS(recip(add(mul(hardness, rockNumber(k.batch, hardening)), float(1))), erodibility)
		})
		k.ifLayer("column", "judged", func() {
			perSpan := recip(k.scratch.load("span"))
			ofBeds := add(mean, mul(sub(k.excess(column, 0), k.excess(column, 1)), perSpan))
			applyBeds(k.batch, erodibility, ofBeds, func() op {
				return gather(k.block.field("behind"), k.layer("plain"))[0]
			})
		})
		asked, loose := k.block.load("taken"), k.scratch.load("sediment")
		amount := toFloat(asked)
		amount = resisted(amount, loose, erodibility)
		k.scratch.store("amount", amount)
		asm.CMPQ(k.batch.field("lockHeights"), u8(0))
		asm.JNE(label("next"))
		taken := betweenInt(toInt(amount), zero(), asked)
		k.block.store("taken", taken)
		k.block.store("load", addInt(subInt(taken, asked), k.block.field("load")))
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
		risen := subInt(k.scratch.load("here"), words[0])
		below := mul(toFloat(greatestInt(addInt(units, risen), none)), k.scratch.field("share"))
		lessAbove := sub(none, mul(toFloat(greatestInt(subInt(units, risen), none)), k.scratch.field("share")))
		asked := k.block.load("taken")
		amount := toFloat(asked)
		unlessZero(k.batch.field("hard"), "hardened", func() { asm.VMOVDQU(k.scratch.field("amount"), amount) })
		freedom := mul(toFloat(and(words[2], bits(0xff))), float(1.0/255))
		allowed := toInt(between(mul(amount, freedom), lessAbove, below))
		water := k.block.load("water")
		ended := equalInt(water, bits(1<<31))
		taken := choose(ended, toInt(lessAbove), allowed)
		taken = leastInt(greatestInt(taken, leastInt(asked, none)), greatestInt(asked, none))

		carried := addInt(subInt(taken, asked), k.block.field("load"))
		most := toInt(mul(mul(mul(toFloat(addInt(water, evaporation)), float(1.0/(1<<30))), maxLoad), float(4)))
		spilt := and(greatestInt(subInt(carried, most), none), without(ended, greaterInt(taken, asked)))
		k.block.store("taken", taken)
		k.block.store("load", subInt(carried, spilt))
		wide := binary(asm.VPADDQ)
		k.batch.store("spilt", wide(wide(binary(asm.VPUNPCKLDQ)(spilt, none),
			binary(asm.VPUNPCKHDQ)(spilt, none)), k.batch.field("spilt")))
	}
}
