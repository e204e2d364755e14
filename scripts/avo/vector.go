package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 8

// op is a register, a memory operand or an immediate.
type op = operand.Op

// Arithmetic on eight lanes, with the operands in the order of the Go kernels. Only b may be in memory.
var (
	add, sub, mul   = binary(asm.VADDPS), binary(asm.VSUBPS), binary(asm.VMULPS)
	least, greatest = binary(asm.VMINPS), binary(asm.VMAXPS)

	addInt, subInt, mulInt = binary(asm.VPADDD), binary(asm.VPSUBD), binary(asm.VPMULLD)
	leastInt, greatestInt  = binary(asm.VPMINSD), binary(asm.VPMAXSD)
	leastUint, greaterInt  = binary(asm.VPMINUD), binary(asm.VPCMPGTD)
	and                    = binary(func(operands ...op) { asm.VPAND(operands[0], operands[1], operands[2]) })
	greater                = binary(func(operands ...op) {
		asm.VCMPPS(operand.U8(0x1e), operands[0], operands[1], operands[2])
	})
	or = binary(func(operands ...op) { asm.VPOR(operands[0], operands[1], operands[2]) })

	divide, squareRoot = binary(asm.VDIVPS), unary(asm.VSQRTPS)

	toFloat, toInt = unary(asm.VCVTDQ2PS), unary(asm.VCVTTPS2DQ)
)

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

func load(from operand.Mem) op {
	result := asm.YMM()
	asm.VMOVDQU(from, result)
	return result
}

func store(to operand.Mem, value op) { asm.VMOVDQU(value, to) }

func broadcast(from op) op {
	result := asm.YMM()
	asm.VPBROADCASTD(from, result)
	return result
}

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

var constants = map[uint32]operand.Mem{}

// bits is a constant in every lane.
func bits(word uint32) operand.Mem {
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

func float(value float32) operand.Mem { return bits(math.Float32bits(value)) }

// without is b in the lanes where mask is clear.
var without = binary(func(operands ...op) { asm.VPANDN(operands[0], operands[1], operands[2]) })

var flipBits = binary(func(o ...op) { asm.VPXOR(o[0], o[1], o[2]) })

func equalInt(a, b op) op { return binary(asm.VPCMPEQD)(a, b) }

// signs spreads each lane's sign over it.
func signs(a op) op { return binary(asm.VPSRAD)(a, operand.U8(31)) }

func signsOf(a op) reg.GPVirtual {
	set := asm.GP64()
	asm.VMOVMSKPS(a, set.As32())
	return set
}

func roundDown(x op) op {
	return unary(func(o ...op) { asm.VROUNDPS(operand.U8(9), o[0], o[1]) })(x)
}

func between(value, low, high op) op { return least(greatest(value, low), high) }

func lowHalf(v op) op { return v.(reg.VecVirtual).AsX() }

func highHalf(v op) op {
	high := asm.XMM()
	asm.VEXTRACTF128(operand.U8(1), v, high)
	return high
}

// acrossLanes folds a vector into its first element: its halves, and then by each shuffle.
func acrossLanes(instruction func(...op), vector op, shuffles ...uint8) op {
	low, high := asm.XMM(), asm.XMM()
	asm.VEXTRACTI128(operand.U8(0), vector, low)
	asm.VEXTRACTI128(operand.U8(1), vector, high)
	instruction(high, low, low)
	for _, order := range shuffles {
		asm.VPSHUFD(operand.U8(order), low, high)
		instruction(high, low, low)
	}
	return low
}

// byLane is a constant with a word of its own in each lane.
func byLane(name string, word func(k int) uint32) operand.Mem {
	asm.StaticGlobal(name)
	asm.DataAttributes(attr.RODATA | attr.NOPTR)
	for k := range lanes {
		asm.AddDatum(4*k, operand.U32(word(k)))
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(name), 0)
}
