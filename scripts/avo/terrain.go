package main

import "github.com/mmcloughlin/avo/operand"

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
	return toFloat(and(binary(asm.VPSRLD)(levels, operand.U8(bit)), bits(0xff)))
}

func withinColumns(bed op) op { return between(bed, float(-farthestBed), float(farthestBed)) }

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
