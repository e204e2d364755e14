package main

func restrain() {
	function("restrainAVX2",
		"func(moved, heights, lockHeights, leeway, levels *byte, n, across int, perQuantum uint32)")
	a, b, perQuantum, none := asm.GP64(), argument("across"), allOf("perQuantum"), zero()
	asm.XORQ(a, a)
	moved, heights, kept := argument("moved"), argument("heights"), argument("lockHeights")
	leeway, levels := argument("leeway"), argument("levels")
	room := func(cell register) (below, above op) {
		units := toInt(least(mul(perQuantum, wordAt(leeway, cell)), float(maxLeeway)))
		risen := subInt(load(wordAt(heights, cell)), wordAt(kept, cell))
		return greatestInt(addInt(units, risen), none), greatestInt(subInt(units, risen), none)
	}
	quarter := func(units op) op { return shiftSigned(units, 2) }
	freedom := func(cell register) op { return and(load(wordAt(levels, cell)), bits(0xff)) }
	repeat(lanes, func() {
		belowA, aboveA := room(a)
		belowB, aboveB := room(b)
		slowed := toInt(mul(toFloat(wordAt(moved, a)), mul(toFloat(leastInt(freedom(a), freedom(b))), float(1.0/255))))
		store(wordAt(moved, a), leastInt(greatestInt(slowed, subInt(none, quarter(leastInt(aboveA, belowB)))),
			quarter(leastInt(belowA, aboveB))))
		advance(a, lanes)
		advance(b, lanes)
	})
	finish()
}
