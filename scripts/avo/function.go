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

func argument(name string) register { return asm.Load(asm.Param(name), asm.GP64()) }

// pointee is what an argument points to.
func pointee(name string) memory { return memory{Base: argument(name)} }

// counter is a register that starts at 0.
func counter() reg.GPVirtual {
	count := asm.GP64()
	asm.XORQ(count, count)
	return count
}

func advance(r register, by int) { asm.ADDQ(u8(by), r) }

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
	pointer register
}

func (r record) field(name string) memory {
	return memory{Symbol: operand.Symbol{Name: r.kind + "_" + name}, Base: r.pointer}
}

func (r record) load(name string) op         { return load(r.field(name)) }
func (r record) store(name string, value op) { store(r.field(name), value) }

// all is a scalar field in every lane.
func (r record) all(name string) op { return broadcast(r.field(name)) }

// array is the address of a slice in a record.
func (r record) array(name string) register {
	address := asm.GP64()
	asm.MOVQ(r.field(name), address)
	return address
}

func (r record) advance() { asm.LEAQ(r.field("_size"), r.pointer) }

// unlessNil runs body if the record has that slice.
func unlessNil(r record, name string, body func()) {
	asm.CMPQ(r.field(name), u8(0))
	asm.JE(label("no" + name))
	body()
	asm.Label("no" + name)
}

// withArray runs body if an array is not nil.
func withArray(array memory, name string, body func()) {
	asm.TESTQ(array.Base, array.Base)
	asm.JZ(label(name))
	body()
	asm.Label(name)
}

// skipIfClear jumps if no bit of a vector is set.
func skipIfClear(vector op, to label) {
	asm.VPTEST(vector, vector)
	asm.JZ(to)
}

// repeat runs body until the argument n, which is above 0, has been counted down by step each time.
func repeat(step int, body func()) { repeatAt("loop", step, body) }

// repeatAt is repeat for a function with several loops.
func repeatAt(name string, step int, body func()) {
	n := argument("n")
	asm.Label(name)
	body()
	asm.SUBQ(u8(step), n)
	asm.JG(label(name))
}

func finish() {
	asm.VZEROUPPER()
	asm.RET()
}

// unlessZero skips body if a 32-bit word is 0. That may be the length of a slice.
func unlessZero(word memory, name string, body func()) {
	asm.CMPL(word, u8(0))
	asm.JE(label(name))
	body()
	asm.Label(name)
}
