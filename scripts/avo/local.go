package main

import "github.com/mmcloughlin/avo/operand"

// localPitch and localPlane are pitch and cells of package local.
const (
	localPitch = 272
	localPlane = localPitch*localPitch + 16
	tiny       = 1e-6
)

var localAround = [8]int{
	-1, 1, -localPitch, localPitch, -localPitch - 1, localPitch + 1, -localPitch + 1, localPitch - 1,
}

// cursor is a place in a local.window. to and from are the same place as seen from the side that is written, and the
// one that is read.
type cursor struct {
	here, to, from record
	r              record
}

func (c cursor) at(name string) memory { return c.here.field(name) }

// level is that which the last lowerWater wrote, k cells on.
func (c cursor) level(k int) memory { return c.at("level").Offset(4 * (localPlane + k)) }

func (c cursor) isHeld() op { return greaterInt(load(bits(heldRock+1)), c.at("bedrock")) }

func localKernel(name string, body func(c cursor)) {
	function(name+"AVX2", "func(w, r *byte, side, first, n int)")
	here, to, from, side := asm.GP64(), asm.GP64(), asm.GP64(), argument("side")
	asm.LEAQ(wordAt(argument("w"), argument("first")), here)
	asm.IMUL3Q(operand.U32(4*localPlane), side, side)
	asm.LEAQ(memory{Base: here}.Idx(side, 1), to)
	asm.LEAQ(memory{Base: here, Disp: 4 * localPlane}, from)
	asm.SUBQ(side, from)
	c := cursor{record{"window", here}, record{"window", to}, record{"window", from}, record{"rules", argument("r")}}
	repeat(lanes, func() {
		body(c)
		for _, pointer := range []register{here, to, from} {
			advance(pointer, 4*lanes)
		}
	})
	finish()
}

// sums adds up two terms over the straight neighbours, and over the diagonal ones.
func sums(terms func(k int) (a, b op)) (as, bs [2]op) {
	for j, k := range localAround {
		a, b := terms(k)
		if j%4 > 0 {
			a, b = add(as[j/4], a), add(bs[j/4], b)
		}
		as[j/4], bs[j/4] = a, b
	}
	return as, bs
}

func weighed(sum [2]op, diagonal float32) op { return add(sum[0], mul(sum[1], float(diagonal))) }

func local() {
	localKernel("sharpen", sharpen)
	localKernel("raiseWater", func(c cursor) {
		top := c.from.load("level")
		for _, k := range localAround {
			top = greatestInt(top, c.from.field("level").Offset(4*k))
		}
		c.to.store("level", choose(c.isHeld(), c.at("heights"), top))
	})
	localKernel("lowerWater", func(c cursor) {
		low := subInt(c.from.load("level"), bits(1))
		for _, k := range localAround {
			low = leastInt(low, c.from.field("level").Offset(4*k))
		}
		c.to.store("level", greatestInt(addInt(low, bits(1)), c.at("heights")))
	})
	localKernel("findReceivers", findReceivers)
	localKernel("gather", gatherArea)
	localKernel("prepare", prepareCut)
	localKernel("cut", cut)
	hardenByStrata()
}

// hardenByStrata is terrain.Rock.Erodibility where there are no other masks.
func hardenByStrata() {
	function("hardenAVX2", "func(w, s *byte, first, n int)")
	w, s := record{"window", asm.GP64()}, record{"strata", argument("s")}
	asm.LEAQ(wordAt(argument("w"), argument("first")), w.pointer)
	column, shift, plain := s.array("column"), s.array("shift"), s.array("plain")
	excess := func(bed op) op {
		whole := roundDown(bed)
		slice := sliceOf(whole)
		low, high := lookUp(memory{Base: column}, slice), lookUp(memory{Base: column, Disp: 4}, slice)
		return add(low, mul(sub(bed, whole), sub(high, low)))
	}
	repeat(lanes, func() {
		bedrock, perUnit := w.load("bedrock"), s.all("perUnit")
		fall := sub(mul(recip(greatest(w.load("nearness"), float(tiny))), w.field("slope")),
			toFloat(subInt(w.load("heights"), bedrock)))
		bed := withinColumns(sub(sub(mul(toFloat(bedrock), perUnit), memory{Base: shift}), s.all("risen")))
		span := greatest(mul(fall, perUnit), float(1))
		mean := add(mul(sub(excess(bed), excess(footOf(bed, span))), recip(span)), s.all("mean"))
		w.store("erodibility", shownBeds(s, mean, func() op { return memory{Base: plain} }))
		advance(w.pointer, 4*lanes)
		advance(shift, 4*lanes)
		advance(plain, 4*lanes)
	})
	finish()
}

func sharpen(c cursor) {
	area, brook, none := c.at("area"), c.r.all("brook"), zero()
	high := load(area)
	low := high
	for _, k := range localAround {
		other := load(area.Offset(4 * k))
		low, high = choose(greater(other, high), area.Offset(-4*k), low), greatest(other, high)
	}
	own := greatest(sub(load(area), brook), none)
	low = between(sub(low, brook), none, own)
	span := sub(greatest(sub(high, brook), none), low)
	share := mul(sub(mul(sub(own, low), recip(add(span, float(1)))), float(0.45)), float(1/(0.8-0.45)))
	store(c.at("trunk"), add(low, mul(between(share, none, float(1)), span)))
}

func findReceivers(c cursor) {
	const justUnderOne = 0.999999
	level, heights, none := load(c.level(0)), load(c.at("heights")), zero()
	top := heights
	falls, drops := sums(func(k int) (fall, drop op) {
		other := load(c.at("heights").Offset(4 * k))
		fall, top = toFloat(greatestInt(subInt(level, c.level(k)), none)), greatestInt(top, other)
		return fall, mul(fall, toFloat(subInt(heights, other)))
	})
	held, sum := c.isHeld(), weighed(falls, perDiagonal)
	perFall := choose(held, none, and(greater(sum, none), recip(sum)))
	store(c.at("perFall"), perFall)
	store(c.at("deepest"),
		choose(held, none, mul(least(toFloat(subInt(heights, c.r.all("shore"))), c.at("below")), float(justUnderOne))))
	store(c.at("highest"),
		choose(held, none, mul(least(toFloat(subInt(top, heights)), c.at("above")), float(-justUnderOne))))
	store(c.at("slope"), mul(weighed(drops, 0.5), perFall))
	store(c.at("nearness"), mul(weighed(falls, 0.5), perFall))
	c.to.store("sent", mul(least(load(c.at("area")), c.r.all("brook")), perFall))
	c.to.store("extra", none)
}

func gatherArea(c cursor) {
	level := load(c.level(0))
	areas, nears := sums(func(k int) (area, near op) {
		rise := toFloat(subInt(greatestInt(level, c.level(k)), level))
		return mul(rise, c.from.field("sent").Offset(4*k)), mul(rise, c.from.field("extra").Offset(4*k))
	})
	area, near := add(weighed(areas, perDiagonal), c.at("rain")), add(weighed(nears, perDiagonal), c.at("rain"))
	store(c.at("area"), area)
	store(c.at("near"), near)
	c.to.store("sent", mul(area, c.at("perFall")))
	c.to.store("extra", mul(near, c.at("perFall")))
}

func prepareCut(c cursor) {
	area, nearness, exponent := add(load(c.at("area")), c.at("trunk")), load(c.at("nearness")), c.r.all("exponent")
	whole := log2(greatest(area, float(tiny)))
	capped := least(whole, c.r.all("logMaxArea"))
	power := mul(least(mul(c.r.all("onePower"), exp2(mul(capped, exponent))), float(1e9)), c.at("freedom"))

	bare, soft := mul(power, c.at("erodibility")), mul(power, c.r.all("softness"))
	sediment := toFloat(subInt(load(c.at("heights")), c.at("bedrock")))
	covered := mul(mul(sediment, add(mul(soft, nearness), float(1))),
		recip(greatest(mul(soft, c.at("slope")), float(tiny))))
	power = add(bare, mul(between(covered, float(0), float(1)), sub(soft, bare)))

	inverse, square := recip(add(mul(power, nearness), float(1))), mul(area, area)
	settling := mul(mul(c.r.all("deposition"), recip(greatest(load(c.at("near")), float(tiny)))),
		exp2(mul(sub(capped, whole), exponent)))
	store(c.at("area"), area)
	store(c.at("gain"), mul(power, inverse))
	store(c.at("settling"), mul(settling, inverse))
	store(c.at("bed"), mul(mul(mul(square, recip(add(square, float(1e8)))), power), c.r.all("bedSlope")))
	store(c.at("bedLimit"), mul(recip(greatest(nearness, float(tiny))), float(0.9)))
	c.to.store("sent", zero())
	c.to.store("extra", zero())
}

func cut(c cursor) {
	level, none := load(c.level(0)), zero()
	loads, lowerings := sums(func(k int) (load, lowering op) {
		step := toFloat(subInt(level, c.level(k)))
		fall := greatest(step, none)
		return mul(sub(fall, step), c.from.field("sent").Offset(4*k)), mul(fall, c.from.field("extra").Offset(4*k))
	})
	carried := weighed(loads, perDiagonal)
	slope := add(mul(weighed(lowerings, 0.5), c.at("perFall")), c.at("slope"))
	lowering := sub(mul(greatest(sub(slope, c.r.all("leastSlope")), least(slope, none)), c.at("gain")),
		mul(carried, c.at("settling")))
	lowering = add(lowering, between(sub(mul(slope, c.at("bedLimit")), mul(lowering, float(0.9))), none, c.at("bed")))
	lowering = between(lowering, greatest(sub(none, carried), c.at("highest")), c.at("deepest"))
	c.to.store("sent", mul(add(carried, lowering), c.at("perFall")))
	c.to.store("extra", lowering)
}
