package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 8

// The kinds of operand.
type (
	op       = operand.Op // any of the others
	register = reg.Register
	memory   = operand.Mem
	label    = operand.LabelRef
	u8       = operand.U8
)

// Arithmetic on eight lanes, with the operands in the order of the Go kernels. Only b may be in memory.
var (
	add, sub, mul      = binary(asm.VADDPS), binary(asm.VSUBPS), binary(asm.VMULPS)
	divide, squareRoot = binary(asm.VDIVPS), unary(asm.VSQRTPS)
	least, greatest    = binary(asm.VMINPS), binary(asm.VMAXPS)
	greater            = withMode(asm.VCMPPS, 0x1e)
	toFloat, toInt     = unary(asm.VCVTDQ2PS), unary(asm.VCVTTPS2DQ)

	addInt, subInt, mulInt           = binary(asm.VPADDD), binary(asm.VPSUBD), binary(asm.VPMULLD)
	leastInt, greatestInt, leastUint = binary(asm.VPMINSD), binary(asm.VPMAXSD), binary(asm.VPMINUD)
	equalInt, greaterInt             = binary(asm.VPCMPEQD), binary(asm.VPCMPGTD)

	and, or, flipBits = fixed(asm.VPAND), fixed(asm.VPOR), fixed(asm.VPXOR)
	without           = fixed(asm.VPANDN)   // b in the lanes where a is clear
	pick              = binary(asm.VPERMPS) // the lanes of b that a names
)

func shiftLeft(a op, by int) op   { return binary(asm.VPSLLD)(a, u8(by)) }
func shiftRight(a op, by int) op  { return binary(asm.VPSRLD)(a, u8(by)) }
func shiftSigned(a op, by int) op { return binary(asm.VPSRAD)(a, u8(by)) }

// fixed is binary for an instruction that has only one form.
func fixed(instruction func(b, a, result op)) func(a, b op) op {
	return binary(func(o ...op) { instruction(o[0], o[1], o[2]) })
}

// withMode is binary for an instruction that takes an immediate first.
func withMode(instruction func(...op), mode u8) func(a, b op) op {
	return fixed(func(b, a, result op) { instruction(mode, b, a, result) })
}

func binary(instruction func(...op)) func(a, b op) op {
	return func(a, b op) op {
		result := asm.YMM()
		instruction(b, a, result)
		return result
	}
}

func unary(instruction func(...op)) func(a op) op {
	return func(a op) op {
		result := asm.YMM()
		instruction(a, result)
		return result
	}
}

func load(from memory) op { return unary(func(o ...op) { asm.VMOVDQU(o[0], o[1]) })(from) }

func store(to memory, value op) { asm.VMOVDQU(value, to) }

func broadcast(from op) op { return unary(asm.VPBROADCASTD)(from) }

func zero() op {
	result := asm.YMM()
	asm.VPXOR(result, result, result)
	return result
}

// choose takes yes in the lanes where mask is set.
func choose(mask, yes, no op) op {
	result := asm.YMM()
	asm.VBLENDVPS(mask, yes, no, result)
	return result
}

var constants = map[uint32]memory{}

// bits is a constant in every lane.
func bits(word uint32) memory {
	if _, ok := constants[word]; !ok {
		name := fmt.Sprintf("all%08x", word)
		asm.StaticGlobal(name)
		asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := range lanes / 2 {
			asm.AddDatum(8*i, operand.U64(uint64(word)<<32|uint64(word)))
		}
		constants[word] = operand.NewDataAddr(operand.NewStaticSymbol(name), 0)
	}
	return constants[word]
}

func float(value float32) memory { return bits(math.Float32bits(value)) }

// signs spreads each lane's sign over it.
func signs(a op) op { return shiftSigned(a, 31) }

func signsOf(a op) reg.GPVirtual {
	set := asm.GP64()
	asm.VMOVMSKPS(a, set.As32())
	return set
}

func roundDown(x op) op {
	return unary(func(o ...op) { asm.VROUNDPS(u8(9), o[0], o[1]) })(x)
}

func between(value, low, high op) op    { return least(greatest(value, low), high) }
func betweenInt(value, low, high op) op { return leastInt(greatestInt(value, low), high) }
func squared(x op) op                   { return mul(x, x) }

// squaredLength is x² + y².
func squaredLength(x, y op) op { return add(squared(x), squared(y)) }

func lowHalf(v op) op { return v.(reg.VecVirtual).AsX() }

func highHalf(v op) op {
	high := asm.XMM()
	asm.VEXTRACTF128(u8(1), v, high)
	return high
}

// acrossLanes folds a vector into its first element: its halves, and then by each shuffle.
func acrossLanes(instruction func(...op), vector op, shuffles ...uint8) op {
	low, high := asm.XMM(), asm.XMM()
	asm.VEXTRACTI128(u8(0), vector, low)
	asm.VEXTRACTI128(u8(1), vector, high)
	instruction(high, low, low)
	for _, order := range shuffles {
		asm.VPSHUFD(u8(order), low, high)
		instruction(high, low, low)
	}
	return low
}

// byLane is a constant with a word of its own in each lane.
func byLane(name string, word func(k int) uint32) memory {
	asm.StaticGlobal(name)
	asm.DataAttributes(attr.RODATA | attr.NOPTR)
	for k := range lanes {
		asm.AddDatum(4*k, operand.U32(word(k)))
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(name), 0)
}

func laneNumbers() memory { return byLane("ascending", func(k int) uint32 { return uint32(k) }) }

const perDiagonal = math.Sqrt2 / 2
