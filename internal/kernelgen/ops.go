package kernelgen

import "math"

// kind is what the 32 bits of a step stand for. Only a shader needs to know.
type kind uint8

const (
	intKind kind = iota
	floatKind
	maskKind // all ones or all zeros
)

// op is something that a step does, with its spelling for each target.
type op struct {
	kind     kind
	commutes bool
	// fold works it out for constants. It may be nil.
	fold func(a, b uint32) uint32
	// glsl has {f0} for the first argument as a float, and likewise i for an int, u for a uint and b for a bool.
	glsl string
	avx2 string
	neon neonOp
}

// neonOp is a mnemonic with its arrangement, and its word for the registers 0.
type neonOp struct {
	name, shape string
	word        uint32
}

func onFloats(f func(a, b float32) float32) func(a, b uint32) uint32 {
	return func(a, b uint32) uint32 {
		return math.Float32bits(f(math.Float32frombits(a), math.Float32frombits(b)))
	}
}

func maskOf(condition bool) uint32 {
	if condition {
		return math.MaxUint32
	}
	return 0
}

// The ops that are one instruction.
var (
	floatAdd = &op{floatKind, true, onFloats(func(a, b float32) float32 { return a + b }),
		"{f0} + {f1}", "VADDPS", neonOp{"fadd", "4s", 0x4e20d400}}
	floatSubtract = &op{floatKind, false, onFloats(func(a, b float32) float32 { return a - b }),
		"{f0} - {f1}", "VSUBPS", neonOp{"fsub", "4s", 0x4ea0d400}}
	floatMultiply = &op{floatKind, true, onFloats(func(a, b float32) float32 { return a * b }),
		"{f0} * {f1}", "VMULPS", neonOp{"fmul", "4s", 0x6e20dc00}}
	floatDivide = &op{floatKind, false, nil, "quotient({f0}, {f1})", "VDIVPS", neonOp{"fdiv", "4s", 0x6e20fc00}}
	floatRoot   = &op{floatKind, false, nil, "squareRoot({f0})", "VSQRTPS", neonOp{"fsqrt", "4s", 0x6ea1f800}}
	floatFloor  = &op{floatKind, false, nil, "floor({f0})", "VROUNDPS $9,", neonOp{"frintm", "4s", 0x4e219800}}
	// Only x86 picks between two zeros, or a NaN and a number, as portable.Least does.
	floatLeast    = &op{kind: floatKind, avx2: "VMINPS"}
	floatGreatest = &op{kind: floatKind, avx2: "VMAXPS"}

	floatAbove   = &op{maskKind, false, nil, "{f0} > {f1}", "VCMPPS $30,", neonOp{"fcmgt", "4s", 0x6ea0e400}}
	floatAtLeast = &op{maskKind, false, nil, "{f0} >= {f1}", "VCMPPS $29,", neonOp{"fcmge", "4s", 0x6e20e400}}
	floatEqual   = &op{maskKind, true, nil, "{f0} == {f1}", "VCMPPS $0,", neonOp{"fcmeq", "4s", 0x4e20e400}}

	toFloat = &op{floatKind, false, func(a, _ uint32) uint32 { return math.Float32bits(float32(int32(a))) },
		"float({i0})", "VCVTDQ2PS", neonOp{"scvtf", "4s", 0x4e21d800}}
	toInt = &op{intKind, false, nil, "int({f0})", "VCVTTPS2DQ", neonOp{"fcvtzs", "4s", 0x4ea1b800}}

	add = &op{intKind, true, func(a, b uint32) uint32 { return a + b },
		"{i0} + {i1}", "VPADDD", neonOp{"add", "4s", 0x4ea08400}}
	subtract = &op{intKind, false, func(a, b uint32) uint32 { return a - b },
		"{i0} - {i1}", "VPSUBD", neonOp{"sub", "4s", 0x6ea08400}}
	multiply = &op{intKind, true, func(a, b uint32) uint32 { return a * b },
		"{i0} * {i1}", "VPMULLD", neonOp{"mul", "4s", 0x4ea09c00}}
	least = &op{intKind, true, func(a, b uint32) uint32 { return uint32(min(int32(a), int32(b))) },
		"min({i0}, {i1})", "VPMINSD", neonOp{"smin", "4s", 0x4ea06c00}}
	greatest = &op{intKind, true, func(a, b uint32) uint32 { return uint32(max(int32(a), int32(b))) },
		"max({i0}, {i1})", "VPMAXSD", neonOp{"smax", "4s", 0x4ea06400}}
	unsignedLeast = &op{intKind, true, func(a, b uint32) uint32 { return min(a, b) },
		"int(min({u0}, {u1}))", "VPMINUD", neonOp{"umin", "4s", 0x6ea06c00}}
	unsignedGreatest = &op{intKind, true, func(a, b uint32) uint32 { return max(a, b) },
		"int(max({u0}, {u1}))", "VPMAXUD", neonOp{"umax", "4s", 0x6ea06400}}
	above = &op{maskKind, false, func(a, b uint32) uint32 { return maskOf(int32(a) > int32(b)) },
		"{i0} > {i1}", "VPCMPGTD", neonOp{"cmgt", "4s", 0x4ea03400}}
	equal = &op{maskKind, true, func(a, b uint32) uint32 { return maskOf(a == b) },
		"{i0} == {i1}", "VPCMPEQD", neonOp{"cmeq", "4s", 0x6ea08c00}}

	and = &op{intKind, true, func(a, b uint32) uint32 { return a & b },
		"{i0} & {i1}", "VPAND", neonOp{"and", "16b", 0x4e201c00}}
	or = &op{intKind, true, func(a, b uint32) uint32 { return a | b },
		"{i0} | {i1}", "VPOR", neonOp{"orr", "16b", 0x4ea01c00}}
	xor = &op{intKind, true, func(a, b uint32) uint32 { return a ^ b },
		"{i0} ^ {i1}", "VPXOR", neonOp{"eor", "16b", 0x6e201c00}}
	both      = &op{maskKind, true, and.fold, "{b0} && {b1}", and.avx2, and.neon}
	either    = &op{maskKind, true, or.fold, "{b0} || {b1}", or.avx2, or.neon}
	differing = &op{maskKind, true, xor.fold, "{b0} != {b1}", xor.avx2, xor.neon}

	// NEON shifts right by a negative count.
	shiftLeft = &op{intKind, false, func(a, b uint32) uint32 { return a << b },
		"{i0} << {i1}", "VPSLLVD", neonOp{"ushl", "4s", 0x6ea04400}}
	shiftRight = &op{intKind, false, func(a, b uint32) uint32 { return uint32(int32(a) >> b) },
		"{i0} >> {i1}", "VPSRAVD", neonOp{"sshl", "4s", 0x4ea04400}}
	unsignedShiftRight = &op{intKind, false, func(a, b uint32) uint32 { return a >> b },
		"int({u0} >> {i1})", "VPSRLVD", neonOp{"ushl", "4s", 0x6ea04400}}

	// These have their count in the step's number.
	fixedShiftLeft          = &op{glsl: "{i0} << {n}", avx2: "VPSLLD", neon: neonOp{"shl", "4s", 0x4f005400}}
	fixedShiftRight         = &op{glsl: "{i0} >> {n}", avx2: "VPSRAD", neon: neonOp{"sshr", "4s", 0x4f000400}}
	fixedUnsignedShiftRight = &op{glsl: "int({u0} >> {n})", avx2: "VPSRLD", neon: neonOp{"ushr", "4s", 0x6f000400}}
	fixedShifts             = map[*op]*op{
		shiftLeft: fixedShiftLeft, shiftRight: fixedShiftRight, unsignedShiftRight: fixedUnsignedShiftRight,
	}
)

// The ops that each target spells in its own way.
var (
	constant = new(op) // the step's number
	argument = new(op) // the one of that number
	field    = new(op) // at the step's path, of that many bytes
	length   = new(op) // of the step's array
	counter  = new(op) // how far along the row each lane is

	choose = new(op) // by a mask, the second argument if it is clear and the third if it is set
	divide = &op{glsl: "{i0} / {i1}"}
	lookUp = new(op) // in the step's table

	load          = new(op) // at an index: from the array in a shader, and lane by lane from the stream in a vector
	store         = new(op) // likewise; the arguments are the index, the value, and in a vector perhaps a mask
	addTo         = new(op) // as store
	loadVector    = new(op) // from the stream, at the offset
	loadOne       = new(op) // likewise, into every lane
	saveVector    = new(op)
	prefetch      = new(op) // from a stream of its own, which may lie beyond its array
	prefetchLanes = new(op) // at an index
	skip          = new(op) // the loop's end reads a gap from the stream, at the offset
	loadBlock     = new(op) // that many neighbours at an index
	blockPart     = new(op) // the one of that number
	firstLane     = new(op) // in every lane
	loadPicked    = new(op) // a vector from the index in the first argument, whose lanes the second one picks

	freshLanes = new(op) // a mask that leaves out the overlap of a row's last round
	addToTotal = new(op) // at the offset in the results' lanes
	raiseTotal = new(op) // likewise, to the greater of the two

	enter       = new(op) // runs the step's region
	roundNumber = new(op) // of a shader's loop, up to its argument
)

// The numbers of the arguments.
const (
	firstColumn = iota // in a shader, the cell's own
	rowNumber
	cellCount
)

// totalOps are what each op that changes a total does to it.
var totalOps = map[*op]*op{addToTotal: add, raiseTotal: unsignedGreatest}

func (o *op) writes() bool { return o == store || o == addTo || o == saveVector || totalOps[o] != nil }

// acts reports whether the op is kept though it has no result.
func (o *op) acts() bool { return o.writes() || o == prefetch || o == prefetchLanes || o == skip }

func (o *op) reads() bool {
	return o == load || o == loadVector || o == loadOne || o == loadBlock || o == loadPicked
}
