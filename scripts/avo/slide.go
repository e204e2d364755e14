package main

func slide() {
	faces("talusAVX2", talusLaw)
	faces("creepAVX2", creepLaw)
	rockFaces("rockTalusAVX2", talusLaw)
	rockFaces("rockCreepAVX2", creepLaw)
	rockFaces("looseAVX2", looseLaw)
	loadRow()
	integrate()
	findSteep()
	harden()
	fadeBeds()
	apply()
	steepest()
}

type law int

const (
	talusLaw law = iota
	creepLaw
	looseLaw
)

// ahead is how many bytes of a row are fetched before their turn.
const ahead = 2048

// overlapping runs body for x, x + 8 and so on, and lastly for the eight cells before the argument n, which is at least
// 8. body may jump to the label "next".
func overlapping(x register, body func()) {
	last := argument("n")
	asm.SUBQ(u8(lanes), last)
	asm.CMPQ(x, last)
	asm.CMOVQGT(last, x)
	asm.Label("loop")
	body()
	asm.Label("next")
	advance(x, lanes)
	asm.CMPQ(x, last)
	asm.JLE(label("loop"))
	asm.SUBQ(u8(lanes), x)
	asm.CMPQ(x, last)
	asm.MOVQ(last, x)
	asm.JL(label("loop"))
}

// rowsOf returns a field of the rows above, here and below.
func rowsOf(f slices, name string) [3]memory {
	return [3]memory{f.at("above+row_" + name), f.at("here+row_" + name), f.at("below+row_" + name)}
}

func gradients(rows [3]memory, whole bool) (drops, squares [2]op) {
	minus, plus, asFloat := sub, add, func(a op) op { return a }
	if whole {
		minus, plus, asFloat = subInt, addInt, toFloat
	}
	above, here, below := rows[0], rows[1], rows[2]
	nw, n, w := load(above), load(above.Offset(4)), load(here)
	drops = [2]op{asFloat(minus(w, here.Offset(4))), asFloat(minus(n, here.Offset(4)))}
	alongs := [2]op{
		plus(minus(nw, below), minus(n, below.Offset(4))), plus(minus(nw, above.Offset(8)), minus(w, here.Offset(8))),
	}
	for i, drop := range drops {
		tilt := mul(asFloat(alongs[i]), float(0.25))
		squares[i] = squaredLength(drop, tilt)
	}
	return drops, squares
}

// steepLanes is not 0 if talus may move something in any lane.
func steepLanes(squares [2]op, resting op) register {
	some := asm.GP32()
	asm.VMOVMSKPS(greater(greatest(squares[0], squares[1]), resting), some)
	return some
}

func faces(name string, l law) {
	function(name, "func(r, f *byte, n int)")
	r, f := record{"rules", argument("r")}, newSlices("window", "f")
	heights := rowsOf(f, "heights")
	moved := [2]memory{f.at("west"), f.at("north")}
	rate := r.all("rate")
	one := load(float(1))
	if l == creepLaw {
		perCritical, slack := r.all("perCritical"), r.all("slack")
		overlapping(f.index, func() {
			asm.PREFETCHT0(heights[2].Offset(ahead))
			drops, squares := gradients(heights, true)
			for i, drop := range drops {
				store(moved[i], toInt(divide(mul(rate, drop), greatest(sub(one, mul(squares[i], perCritical)), slack))))
			}
		})
	} else {
		talus, resting, none := r.all("talus"), r.all("resting"), zero()
		overlapping(f.index, func() {
			asm.PREFETCHT0(heights[2].Offset(ahead))
			drops, squares := gradients(heights, true)
			some := steepLanes(squares, resting)
			asm.TESTL(some, some)
			asm.JNZ(label("steep"))
			store(moved[0], none)
			store(moved[1], none)
			asm.JMP(label("next"))
			asm.Label("steep")
			for i, drop := range drops {
				store(moved[i], toInt(mul(mul(rate, drop),
					greatest(sub(one, divide(talus, squareRoot(add(squares[i], one)))), none))))
			}
		})
	}
	finish()
}

func apply() {
	function("applyAVX2", "func(r, next, heights, west, north, south *byte, n int, sums *byte, coast bool)")
	r := record{"rules", argument("r")}
	lift, shore := r.all("lift"), addInt(r.all("sea"), bits(1))
	x, changed, low, high := asm.GP64(), zero(), zero(), zero()
	asm.XORQ(x, x)
	row := func(name string) memory { return memory{Base: argument(name)}.Idx(x, 4) }
	next, heights, west, north, south := row("next"), row("heights"), row("west"), row("north"), row("south")
	n := argument("n")
	each := func(name string, finish func(here, gain, raised op) op) {
		asm.Label(name)
		gain, here := subInt(addInt(subInt(load(west), west.Offset(4)), north), south), load(heights)
		asm.VPOR(gain, changed, changed)
		store(next, finish(here, gain, addInt(addInt(here, lift), gain)))
		advance(x, lanes)
		asm.CMPQ(x, n)
		asm.JL(label(name))
	}
	asm.CMPB(asm.Load(asm.Param("coast"), asm.GP8()), u8(0))
	asm.JNE(label("coastal"))
	each("inland", func(_, _, raised op) op { return raised })
	asm.JMP(label("done"))
	each("coastal", func(here, gain, raised op) op {
		inSea := greaterInt(shore, here)
		lostToSea := and(gain, inSea)
		asm.VPADDD(and(lostToSea, bits(0xffff)), low, low)
		asm.VPADDD(shiftSigned(lostToSea, 16), high, high)
		return choose(inSea, here, raised)
	})
	asm.Label("done")
	sums := record{"laneSums", argument("sums")}
	some := asm.GP32()
	asm.VMOVMSKPS(equalInt(changed, zero()), some)
	asm.XORB(u8(0xff), some.As8())
	asm.MOVL(some, sums.field("changed"))
	sums.store("low", low)
	sums.store("high", high)
	finish()
}

func steepest() {
	function("steepestAVX2", "func(f, most *byte, n int)")
	f := newSlices("window", "f")
	heights, most := rowsOf(f, "heights"), [2]op{zero(), zero()}
	overlapping(f.index, func() {
		drops, squares := gradients(heights, true)
		for i, drop := range drops {
			asm.VMAXPS(least(squares[i], mul(mul(drop, drop), float(2))), most[i], most[i])
		}
	})
	out := pointee("most")
	store(out, most[0])
	store(out.Offset(4*lanes), most[1])
	finish()
}
