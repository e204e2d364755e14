package main

import "github.com/mmcloughlin/avo/reg"

// loadRow leaves each bed's slice in an array, for integrate.
func loadRow() {
	function("loadRowAVX2", "func(rock, cells, slices *byte, first, n int)")
	rock, cells, first := record{"hardRock", argument("rock")}, newSlices("row", "cells"), argument("first")
	ofRock := func(name string) memory {
		array := rock.array(name)
		withArray(memory{Base: array}, name, func() { asm.LEAQ(wordAt(array, first), array) })
		return wordAt(array, cells.index)
	}
	number := func(word int) op { return rockNumber(rock, word) }
	perUnit, risen, hardening := number(perUnit), number(risen), number(hardening)
	bedrocks, levels, shift := ofRock("bedrock"), ofRock("levels"), ofRock("shift")
	heights, spare, hardness, beds := cells.at("heights"), cells.at("spare"), cells.at("hardness"), cells.at("beds")
	slices := wordAt(argument("slices"), cells.index)
	lifted, lowest, highest := mul(risen, float(0xff)), load(float(-farthestBed)), load(float(farthestBed))
	held, wrap := load(bits(heldRock)), load(bits(columnSlices-1))
	overlapping(cells.index, func() {
		height, bedrock := load(heights), load(bedrocks)
		store(spare, toFloat(and(shiftSigned(subInt(height, bedrock), 2), greaterInt(bedrock, held))))
		withArray(levels, "even", func() {
			asm.VMULPS(levelOf(load(levels), upliftBit), risen, lifted)
			withArray(hardness, "soft", func() {
				store(hardness, add(mul(levelOf(load(levels), hardnessBit), hardening), float(1)))
			})
		})
		withArray(beds, "uniform", func() {
			bed := between(sub(sub(mul(toFloat(height), perUnit), shift), lifted), lowest, highest)
			store(beds, bed)
			store(slices, and(toInt(roundDown(bed)), wrap))
		})
	})
	finish()
}

func integrate() {
	function("integrateAVX2", "func(rock, cells, slices *byte, n int)")
	rock := record{"hardRock", argument("rock")}
	cells := newSlices("row", "cells")
	column := rock.array("column")
	mean := rockNumber(rock, mean)
	beds, integrals := cells.at("beds"), cells.at("integrals")
	slices := wordAt(argument("slices"), cells.index)
	overlapping(cells.index, func() {
		lows, highs := pairsAt(slices, column)
		bed, low, high := load(beds), lows[0], highs[0]
		store(integrals, add(mul(bed, mean), add(low, mul(sub(bed, roundDown(bed)), sub(high, low)))))
	})
	finish()
}

// segment is the Go struct, at the vector whose place in it is `at` cells from its start.
type segment struct {
	record
	at reg.GPVirtual
}

func newSegment() segment { return segment{record{"segment", argument("s")}, asm.GP64()} }

// pair returns an array's west and north faces.
func (s segment) pair(name string) [2]memory {
	return [2]memory{s.field(name).Idx(s.at, 4), s.field(name+"+4*const_segmentCells").Idx(s.at, 4)}
}

// eachSteep runs body for the vectors that findSteep found, of which there must be one, with x at their first cell.
func (s segment) eachSteep(x register, body func()) {
	steep, from, last, rest := asm.GP64(), asm.GP64(), argument("n"), asm.GP64()
	asm.MOVQ(s.field("steep"), steep)
	asm.MOVQ(s.field("from"), from)
	asm.SUBQ(u8(lanes), last)
	asm.Label("loop")
	asm.XORL(s.at.As32(), s.at.As32())
	asm.BSFQ(steep, s.at)
	asm.SHLQ(u8(3), s.at)
	asm.LEAQ(memory{Base: from}.Idx(s.at, 1), x)
	asm.CMPQ(x, last)
	asm.CMOVQGT(last, x)
	body()
	asm.LEAQ(memory{Base: steep, Disp: -1}, rest)
	asm.ANDQ(rest, steep)
	asm.JNZ(label("loop"))
}

// findSteep leaves the last vector in the lowest bit of steep.
func findSteep() {
	function("findSteepAVX2", "func(r, f, s *byte, n int)")
	r, f, s, steep := record{"rules", argument("r")}, newSlices("window", "f"), newSegment(), asm.GP64()
	heights := rowsOf(f, "heights")
	moved := [2]memory{f.at("west"), f.at("north")}
	resting := r.all("resting")
	none := zero()
	asm.MOVQ(s.field("from"), f.index)
	asm.XORQ(s.at, s.at)
	asm.XORQ(steep, steep)
	overlapping(f.index, func() {
		drops, squares := gradients(heights, true)
		for i := range moved {
			store(s.pair("drops")[i], drops[i])
			store(s.pair("squares")[i], squares[i])
			store(moved[i], none)
		}
		asm.NEGL(steepLanes(squares, resting))
		asm.ADCQ(steep, steep)
		advance(s.at, lanes)
	})
	asm.MOVQ(steep, s.field("steep"))
	finish()
}

func harden() {
	function("hardenAVX2", "func(f, s *byte, n int)")
	f, s, level, one := newSlices("window", "f"), newSegment(), load(float(1e-6)), load(float(1))
	beds, integrals := rowsOf(f, "beds"), rowsOf(f, "integrals")
	s.eachSteep(f.index, func() {
		_, ofBeds := gradients(beds, false)
		_, ofIntegrals := gradients(integrals, false)
		for i, hardness := range s.pair("hardness") {
			ratio := divide(add(ofBeds[i], level), add(ofIntegrals[i], level))
			store(hardness, between(squareRoot(ratio), one, float(1/leastErodibility)))
		}
	})
	finish()
}

// fadeBeds follows harden where the strata have a mask.
func fadeBeds() {
	function("fadeBedsAVX2", "func(f, s *byte, n int)")
	f, s, one := newSlices("window", "f"), newSegment(), load(float(1))
	here, above := f.at("here+row_plain"), f.at("above+row_plain")
	s.eachSteep(f.index, func() {
		for i, other := range [2]memory{here, above.Offset(4)} {
			plain, hardness := mul(add(load(other), here.Offset(4)), float(0.5)), load(s.pair("hardness")[i])
			store(s.pair("hardness")[i], divide(hardness, mixed(one, hardness, plain)))
		}
	})
	finish()
}

// rockFaces is bound by arithmetic, so it also fetches what the next loadRow will read.
func rockFaces(name string, l law) {
	function(name, "func(r, f, s *byte, n int)")
	r, f, s := record{"rules", argument("r")}, newSlices("window", "f"), newSegment()
	one, none, rate, maxHardness, talus := load(float(1)), zero(), r.all("rate"), r.all("maxHardness"), r.all("talus")
	moved := [2]memory{f.at("west"), f.at("north")}
	spareAbove, spareHere := f.at("above+row_spare"), f.at("here+row_spare")
	fetched := counter()
	s.eachSteep(f.index, func() {
		for i := range 3 {
			array := asm.GP64()
			asm.MOVQ(s.field("prefetch").Offset(8*i), array)
			asm.PREFETCHT1(memory{Base: array}.Idx(fetched, 1))
		}
		advance(fetched, 48)
		drops, squares := [2]op{load(s.pair("drops")[0]), load(s.pair("drops")[1])}, s.pair("squares")
		ofDonors := func(above, here memory) [2]op {
			return [2]op{
				choose(drops[0], here.Offset(4), load(here)), choose(drops[1], here.Offset(4), load(above.Offset(4))),
			}
		}
		var hardness, standing [2]op
		for i := 0; l != creepLaw && i < 2; i++ {
			standing[i] = divide(talus, squareRoot(add(one, squares[i])))
		}
		if l != looseLaw {
			hardness = [2]op{load(s.pair("hardness")[0]), load(s.pair("hardness")[1])}
			here := f.at("here+row_hardness")
			withArray(here, "soft", func() {
				for i, factor := range ofDonors(f.at("above+row_hardness"), here) {
					asm.VMULPS(factor, hardness[i], hardness[i])
				}
			})
		}
		spare := ofDonors(spareAbove, spareHere)
		for i, drop := range drops {
			full := mul(rate, and(drop, bits(1<<31-1)))
			var soft, given op
			switch l {
			case creepLaw:
				nearness := mul(r.all("perCritical"), squares[i])
				capped := least(hardness[i], maxHardness)
				slack := r.all("slack")
				soft = divide(full, greatest(sub(one, nearness), slack))
				given = greatest(divide(full,
					mul(greatest(sub(one, divide(nearness, mul(capped, capped))), slack), hardness[i])), spare[i])
			case talusLaw:
				soft = mul(full, sub(one, standing[i]))
				given = greatest(mul(full, sub(one, mul(standing[i], least(hardness[i], maxHardness)))), spare[i])
			case looseLaw:
				soft, given = mul(full, sub(one, standing[i])), spare[i]
			}
			amount := toInt(greatest(least(soft, given), none))
			asm.VPSIGND(drop, amount, amount)
			store(moved[i], amount)
		}
	})
	finish()
}
