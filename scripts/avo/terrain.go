package main

// The terrain's Held and maxHeight.
const heldRock, tallestHeight = 3 << 30, 1 << 28

const maxLeeway = 1 << 29

const (
	columnSlices     = 2048
	farthestBed      = 1e9
	leastErodibility = 0.1
)

// The words of terrain.Rock, and the bits at which terrain.Levels has each mask. go_asm.h knows only a package's own
// types.
const (
	perUnit, risen, mean, hardening = 0, 1, 2, 3
	hardnessBit, upliftBit          = 16, 24
)

func rockNumber(rock record, word int) op { return broadcast(rock.field("Rock").Offset(4 * word)) }

func levelOf(levels op, bit int) op {
	return toFloat(and(shiftRight(levels, bit), bits(0xff)))
}

func withinColumns(bed op) op { return between(bed, float(-farthestBed), float(farthestBed)) }

// footOf is the bed that lies a span below another.
func footOf(bed, span op) op { return greatest(sub(bed, span), float(-farthestBed)) }

// sliceOf is a whole bed's index in the column.
func sliceOf(whole op) op { return and(toInt(whole), bits(columnSlices-1)) }

// shownBeds is the erodibility that the mean of some beds comes to. plain loads the cells' values of terrain.Masks.Plain,
// and runs only if the record has that array.
func shownBeds(rock record, mean op, plain func() op) op {
	beds := between(mean, float(leastErodibility), float(1))
	unlessNil(rock, "plain", func() { asm.VADDPS(mul(sub(load(float(1)), beds), plain()), beds, beds) })
	return beds
}

// applyBeds multiplies an erodibility, in place, by shownBeds.
func applyBeds(rock record, erodibility, mean op, plain func() op) {
	asm.VMULPS(shownBeds(rock, mean, plain), erodibility, erodibility)
}

// meanOfBeds is the mean erodibility from a bed down through a span. spill is scratch for a vector.
func meanOfBeds(rock record, spill memory, bed, span op) op {
	excess := func(bed op) op {
		whole := roundDown(bed)
		store(spill, sliceOf(whole))
		low, high := pairsAt(spill, rock.array("column"))
		return add(low[0], mul(sub(bed, whole), sub(high[0], low[0])))
	}
	return add(rockNumber(rock, mean), mul(sub(excess(bed), excess(footOf(bed, span))), recip(span)))
}

// resisted is the first half of terrain.Allow.
func resisted(amount, loose, erodibility op) op {
	return choose(greater(amount, loose), add(loose, mul(sub(amount, loose), erodibility)), amount)
}

// onLand is set in the lanes whose bedrock is not held.
func onLand(bedrock op) op { return greaterInt(bedrock, bits(heldRock)) }

// loosen is terrain.Loosen.
func loosen(r record, effort, sediment op) op {
	return add(effort, mul(greatest(least(sediment, mul(effort, r.all("softness"))), float(0)), r.all("looseness")))
}

// mixed is terrain.Mix.
func mixed(a, b, share op) op { return add(a, mul(sub(b, a), share)) }

// placeFraction is terrain.Fraction.
func placeFraction(place op) op { return mul(toFloat(and(place, bits(0xffff))), float(1.0/(1<<16))) }
