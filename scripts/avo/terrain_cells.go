package main

import "math"

func terrainKernels() {
	accountCells()
	measureCells()
	shiftCells()
	quantiseCells()
	sampleInherited()
	enforceRows()
	recordRows()
	restrain()
}

func storeExtreme(to memory, instruction func(...op), vector op) {
	asm.VMOVD(acrossLanes(instruction, vector, 0x4e, 0xb1), to)
}

func accountCells() {
	function("accountAVX2", "func(sums, heights, accounted, wear, deposit *byte, n int, quantum uint32)")
	s, sums, quantum := newSweep(), record{"cellStats", argument("sums")}, allOf("quantum")
	heights, accounted, wear, deposit := s.array("heights"), s.array("accounted"), s.array("wear"), s.array("deposit")
	fallen, risen := longSum{zero()}, longSum{zero()}
	s.each(func() {
		height, was := load(heights), load(accounted)
		change := subInt(was, height)
		asm.VPTEST(change, change) // a second Account then reads little, and writes nothing
		asm.JEQ(label("unchanged"))
		fall, rise := greatestInt(change, bits(0)), greatestInt(subInt(height, was), bits(0))
		fallen.add(fall)
		risen.add(rise)
		store(accounted, height)
		store(wear, add(mul(toFloat(fall), quantum), wear))
		store(deposit, add(mul(toFloat(rise), quantum), deposit))
		asm.Label("unchanged")
	})
	fallen.store(sums.field("fall"))
	risen.store(sums.field("rise"))
	finish()
}

func measureCells() {
	function("measureAVX2", "func(sums, heights, bedrock, accounted *byte, n int, risen int32)")
	s, sums, uplift := newSweep(), record{"cellStats", argument("sums")}, allOf("risen")
	heights, bedrock, accounted := s.array("heights"), s.array("bedrock"), s.array("accounted")
	volume, fallen, risen, cells := longSum{zero()}, longSum{zero()}, longSum{zero()}, zero()
	low, high := load(bits(math.MaxInt32)), load(bits(1<<31))
	s.each(func() {
		height, land := load(heights), onLand(load(bedrock))
		fall := and(subInt(addInt(uplift, accounted), height), land)
		asm.VPMINSD(height, low, low)
		asm.VPMAXSD(height, high, high)
		asm.VPSUBD(land, cells, cells)
		volume.add(and(height, land))
		fallen.add(greatestInt(fall, bits(0)))
		risen.add(greatestInt(subInt(zero(), fall), bits(0)))
	})
	land := longSum{zero()}
	land.add(cells)
	volume.store(sums.field("volume"))
	land.store(sums.field("land"))
	fallen.store(sums.field("fall"))
	risen.store(sums.field("rise"))
	storeExtreme(sums.field("low"), asm.VPMINSD, low)
	storeExtreme(sums.field("high"), asm.VPMAXSD, high)
	finish()
}

func shiftCells() {
	function("shiftAVX2",
		"func(sums, heights, bedrock, accounted, metres *byte, n int, perQuantum uint32, floor int32)")
	s := newSweep()
	sums := record{"shiftStats", argument("sums")}
	perQuantum, floor := allOf("perQuantum"), allOf("floor")
	heights, bedrock := s.array("heights"), s.array("bedrock")
	accounted, metres := s.array("accounted"), s.array("metres")
	gain, highest := longSum{zero()}, zero()
	s.each(func() {
		height, rock := load(heights), load(bedrock)
		goal := betweenInt(addInt(height, toInt(mul(perQuantum, metres))), floor, bits(tallestHeight))
		rise := and(subInt(goal, height), onLand(rock))
		height = addInt(height, rise)
		store(heights, height)
		store(bedrock, addInt(rock, rise))
		store(accounted, addInt(rise, accounted))
		gain.add(rise)
		asm.VPMAXSD(height, highest, highest)
	})
	gain.store(sums.field("gain"))
	storeExtreme(sums.field("highest"), asm.VPMAXSD, highest)
	finish()
}

func quantiseCells() {
	function("quantiseAVX2", "func(l, heights, bedrock, worn, metres, sediment, wear *byte, n int)")
	s, l := newSweep(), record{"quantiser", argument("l")}
	heights, bedrock, worn := s.array("heights"), s.array("bedrock"), s.array("worn")
	metres, sediment, wear := s.array("metres"), s.array("sediment"), s.array("wear")
	datum, perQuantum, shore, sea := l.all("datum"), l.all("perQuantum"), l.all("shore"), l.all("sea")
	s.each(func() {
		laid := load(metres)
		wet := greater(shore, laid)
		units := between(mul(sub(laid, datum), perQuantum), float(-tallestHeight/2), float(tallestHeight/2))
		height := greatestInt(toInt(units), addInt(sea, bits(1)))
		rock := subInt(height, toInt(least(mul(perQuantum, sediment), float(tallestHeight))))
		store(heights, choose(wet, sea, height))
		store(bedrock, choose(wet, bits(heldRock), rock))
		store(worn, choose(wet, bits(0), load(wear)))
	})
	finish()
}

func sampleInherited() {
	function("sampleAVX2", "func(h, out, north, south *byte, n int, x int32, v uint32)")
	counting := laneNumbers()
	s := newSweep()
	h := record{"CoarseGrid", argument("h")}
	north, south := argument("north"), argument("south")
	v := allOf("v")
	out, x, last := s.array("out"), addInt(allOf("x"), counting), h.all("lastX")
	upper := func(words op) op { return shiftRight(words, 16) }
	high, low := upper(h.all("ratioX")), and(h.all("ratioX"), bits(0xffff))
	s.each(func() {
		cell := betweenInt(x, bits(0), last)
		odd := addInt(addInt(cell, cell), bits(1))
		place := addInt(addInt(mulInt(odd, high), upper(mulInt(odd, low))), bits(1<<15)) // from the ring on
		west, first, column := upper(place), asm.XMM(), asm.GP64()
		asm.VEXTRACTI128(u8(0), west, first)
		asm.VMOVD(first, column.As32())
		coarse := mixed(load(wordAt(north, column)), load(wordAt(south, column)), v)
		west = subInt(west, broadcast(first))
		store(out, mixed(pick(west, coarse), pick(addInt(west, bits(1)), coarse), placeFraction(place)))
		asm.VPADDD(bits(lanes), x, x)
	})
	finish()
}
