package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// function begins a function. Pointers are all *byte in its signature: only names and sizes matter.
func function(name, signature string) {
	asm.Function(name)
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr(signature)
}

func argument(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// allOf is a 32-bit argument in every lane.
func allOf(name string) op {
	low := asm.XMM()
	asm.VMOVD(asm.Load(asm.Param(name), asm.GP32()), low)
	return broadcast(low)
}

func floatArgument(name string) op { return broadcast(asm.Load(asm.Param(name), asm.XMM())) }

// record is a pointer to a Go struct.
type record struct {
	kind    string
	pointer reg.Register
}

func (r record) field(name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: r.kind + "_" + name}, Base: r.pointer}
}

// all is a scalar field in every lane.
func (r record) all(name string) op { return broadcast(r.field(name)) }

// array is the address of a slice in a record.
func (r record) array(name string) reg.Register {
	address := asm.GP64()
	asm.MOVQ(r.field(name), address)
	return address
}

func (r record) advance() {
	asm.LEAQ(r.field("_size"), r.pointer)
}

// unlessNil runs body if the record has that slice.
func unlessNil(r record, name string, body func()) {
	asm.CMPQ(r.field(name), operand.U8(0))
	asm.JE(operand.LabelRef("no" + name))
	body()
	asm.Label("no" + name)
}

// withArray runs body if an array is not nil.
func withArray(array operand.Mem, label string, body func()) {
	asm.TESTQ(array.Base, array.Base)
	asm.JZ(operand.LabelRef(label))
	body()
	asm.Label(label)
}

// repeat runs body until the argument n, which is above 0, has been counted down by step each time.
func repeat(step int, body func()) {
	n := argument("n")
	asm.Label("loop")
	body()
	asm.SUBQ(operand.U8(step), n)
	asm.JG(operand.LabelRef("loop"))
}

func finish() {
	asm.VZEROUPPER()
	asm.RET()
}

// unlessZero skips body if a 32-bit word is 0. That may be the length of a slice.
func unlessZero(word operand.Mem, label string, body func()) {
	asm.CMPL(word, operand.U8(0))
	asm.JE(operand.LabelRef(label))
	body()
	asm.Label(label)
}
