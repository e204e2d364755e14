package main

import "github.com/mmcloughlin/avo/operand"

const (
	rowHeight             = 0.8660254037844386
	halfStride, rowStride = 0x9e3779b1, 0x85ebca77
)

func noise() {
	wave()
	sample()
	addScaled()
	addOctave()
}

// lattice is a simplex, and the sines of its gradients.
type lattice struct {
	record
	sines  memory
	coarse register // whether a lane is likely to stay in its triangle
	kept   memory   // each lane's last triangle, and then the gradients at its corners
}

// The vectors of lattice.kept.
const keptTriangle, keptEast, keptSouth, keptVectors = 0, 3, 6, 9

func newLattice() lattice {
	const size = 4 * lanes
	l := lattice{
		record{"simplex", argument("s")}, pointee("sines"),
		asm.Load(asm.Param("coarse"), asm.GP8()), memory{Base: asm.GP64()},
	}
	asm.LEAQ(asm.AllocLocal(size*(keptVectors+1)).Offset(size), l.kept.Base)
	asm.ANDQ(operand.I8(-size), l.kept.Base)
	store(l.keeps(keptTriangle), load(bits(1<<32-1))) // NaN, which no triangle has
	return l
}

func (l lattice) keeps(vector int) memory { return l.kept.Offset(4 * lanes * vector) }

func wave() {
	function("waveAVX2", "func(s, sines, values *byte, n int, column, row int32, coarse bool)")
	counting := laneNumbers()
	values := argument("values")
	x, y := toFloat(addInt(allOf("column"), counting)), toFloat(allOf("row"))
	l := newLattice()
	repeat(lanes, func() {
		store(memory{Base: values}, l.at(x, y))
		asm.VADDPS(float(lanes), x, x)
		advance(values, 4*lanes)
	})
	finish()
}

func sample() {
	function("sampleAVX2", "func(s, sines, values, x, y *byte, n int, coarse bool)")
	s := newSweep()
	values, x, y, l := s.array("values"), s.array("x"), s.array("y"), newLattice()
	s.each(func() { store(values, l.at(load(x), load(y))) })
	finish()
}

func addScaled() {
	function("addScaledAVX2", "func(out, a, b *byte, n int, factor float32)")
	s := newSweep()
	out, a, b, factor := s.array("out"), s.array("a"), s.array("b"), floatArgument("factor")
	s.each(func() { store(out, add(mul(factor, b), a)) })
	finish()
}

func addOctave() {
	function("addOctaveAVX2", "func(sum, weight, smooth *byte, n int, amplitude, ridged float32, first bool)")
	s := newSweep()
	sums, weights, smooths := s.array("sum"), s.array("weight"), s.array("smooth")
	// Both are loaded before any other vector is touched, as an SSE load after that would stall some processors.
	amplitude, ridged := asm.Load(asm.Param("amplitude"), asm.XMM()), asm.Load(asm.Param("ridged"), asm.XMM())
	first := asm.Load(asm.Param("first"), asm.GP8())
	amplitudes, ridgeds := broadcast(amplitude), broadcast(ridged)
	s.each(func() {
		smooth := load(smooths)
		ridge := mul(smooth, float(0.7))
		asm.TESTB(first, first)
		asm.JNE(label("folded"))
		crest := sub(load(float(1)), and(smooth, bits(1<<31-1)))
		asm.VMULPS(weights, sub(mul(mul(crest, crest), float(2)), float(0.7)), ridge)
		asm.Label("folded")
		sum := add(mul(amplitudes, add(smooth, mul(ridgeds, sub(ridge, smooth)))), sums)
		store(sums, sum)
		store(weights, between(add(mul(sum, float(0.7)), float(0.55)), float(0.05), float(1)))
	})
	finish()
}

func (l lattice) axis(name string, x, y op) op {
	part := func(n int) op { return broadcast(l.field(name).Offset(4 * n)) }
	return add(mul(part(0), x), add(mul(part(1), y), part(2)))
}

func (l lattice) at(x, y op) op {
	u, v := l.axis("i", x, y), l.axis("j", x, y)
	i, j := roundDown(u), roundDown(v)
	di, dj := sub(u, i), sub(v, j)
	dx, dy := add(di, mul(dj, float(0.5))), mul(dj, float(rowHeight))
	near := greater(load(float(1)), add(di, dj))
	far := func(step op) op { return without(near, step) }

	asm.TESTB(l.coarse, l.coarse)
	asm.JE(label("moved"))
	moved := or(or(flipBits(i, l.keeps(keptTriangle)), flipBits(j, l.keeps(keptTriangle+1))),
		flipBits(near, l.keeps(keptTriangle+2)))
	skipIfClear(moved, "known")
	for n, part := range []op{i, j, near} {
		store(l.keeps(keptTriangle+n), part)
	}
	asm.Label("moved")
	l.findGradients(l.points(add(add(i, i), j), j, far))
	asm.Label("known")

	corner := func(n int, dx, dy op) op {
		fade := greatest(sub(load(float(0.75)), squaredLength(dx, dy)), float(0))
		fade = mul(fade, fade)
		return mul(mul(fade, fade), add(mul(dx, l.keeps(keptEast+n)), mul(dy, l.keeps(keptSouth+n))))
	}
	sum := add(corner(0, sub(dx, float(1)), dy), corner(1, sub(dx, float(0.5)), sub(dy, float(rowHeight))))
	return mul(add(sum, corner(2, sub(dx, far(float(1.5))), sub(dy, far(float(rowHeight))))), float(16.2))
}

// points returns the keys of a triangle's corners. far keeps a step in the lanes whose triangle is the far one.
func (l lattice) points(half, row op, far func(step op) op) [3]op {
	keys := [3]op{asm.YMM(), asm.YMM(), asm.YMM()}
	ofHalf := func(half op) op { return mulInt(toInt(half), bits(halfStride)) }
	ofRow := func(row op) op { return addInt(mulInt(toInt(row), bits(rowStride)), l.all("key")) }
	asm.CMPL(l.field("rows"), u8(0))
	asm.JNE(label("wrapping"))
	step := func(halves, rows uint32) op { return bits(halves*halfStride + rows*rowStride) }
	first := addInt(ofHalf(half), ofRow(row))
	asm.VPADDD(step(2, 0), first, keys[0])
	asm.VPADDD(step(1, 1), first, keys[1])
	asm.VPADDD(far(step(3, 1)), first, keys[2])
	asm.JMP(label("keyed"))

	asm.Label("wrapping")
	modulo := func(n op, period, inverse string) op {
		return sub(n, mul(l.all(period), roundDown(mul(add(n, float(0.5)), l.all(inverse)))))
	}
	along := func(step op) op { return ofHalf(modulo(add(half, step), "halves", "perHalf")) }
	upper, lower := ofRow(modulo(row, "rows", "perRow")), ofRow(modulo(add(row, float(1)), "rows", "perRow"))
	asm.VPADDD(along(float(2)), upper, keys[0])
	asm.VPADDD(along(float(1)), lower, keys[1])
	asm.VPADDD(along(far(float(3))), addInt(upper, far(subInt(lower, upper))), keys[2])
	asm.Label("keyed")
	return keys
}

// findGradients looks them up in one quadrant: of a hash's top five bits, the first turns its gradient round and the
// second mirrors it.
func (l lattice) findGradients(hashes [3]op) {
	mix := func(by int, factor uint32) {
		for n, hash := range hashes {
			hashes[n] = mulInt(flipBits(hash, shiftRight(hash, by)), bits(factor))
		}
	}
	mix(16, 0x7feb352d)
	mix(15, 0x846ca68b) // the last step of portable.Hash leaves the top bits alone
	sines := load(l.sines)
	lookUp := func(i, sign op) op {
		return flipBits(pick(i, sines), and(sign, bits(1<<31)))
	}
	for n, hash := range hashes {
		mirrored := shiftSigned(addInt(hash, hash), 31)
		i := flipBits(shiftRight(hash, 27), mirrored)
		store(l.keeps(keptEast+n), lookUp(i, hash))
		store(l.keeps(keptSouth+n), lookUp(flipBits(i, bits(7)), flipBits(hash, mirrored)))
	}
}
