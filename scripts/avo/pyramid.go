package main

import "github.com/mmcloughlin/avo/operand"

func pyramidKernels() {
	addFilteredRow("addRowAVX2", func(row memory) op { return row })
	addFilteredRow("addHeightsAVX2", func(row memory) op { return toFloat(row) })
	slopes()
	locatePlaces()
	sampleLinear()
	sampleCreased()
	blendSegment()
}

func addFilteredRow(name string, read func(memory) op) {
	function(name, "func(sums, row *byte, n int, weight uint32)")
	s, weight := newSweep(), allOf("weight")
	sums, row := s.array("sums"), s.array("row")
	s.each(func() { store(sums, add(mul(weight, read(row)), sums)) })
	finish()
}

func slopes() {
	function("slopesAVX2", "func(sum, out, heights *byte, n, stride int, perQuantum uint32)")
	s, stride, perQuantum, total := newSweep(), argument("stride"), allOf("perQuantum"), longSum{zero()}
	out, heights, north, south := s.array("out"), s.array("heights"), s.array("heights"), s.array("heights")
	asm.SHLQ(u8(2), stride)
	asm.SUBQ(stride, north.Base)
	asm.ADDQ(stride, south.Base)
	s.each(func() {
		height := load(heights)
		term := func(other memory) op { return squared(sub(load(other), height)) }
		sum := add(add(add(term(heights.Offset(-4)), term(heights.Offset(4))), term(north)), term(south))
		square := mul(sum, float(0.5))
		slope := mul(square, rsqrt(square))
		store(out, slope)
		total.add(toInt(least(mul(slope, perQuantum), float(tallestHeight))))
	})
	total.store(pointee("sum"))
	finish()
}

// vectorOf is the present vector of a run that is a field of a struct. The name may add up offsets.
func (s sweep) vectorOf(base register, name string) memory {
	return memory{Symbol: operand.Symbol{Name: name}, Base: base, Index: s.at, Scale: 4}
}

func locatePlaces() {
	function("locateAVX2",
		"func(p, across, meanderX, meanderY *byte, n int, down, stride, origin int32, meander uint32)")
	s, p := newSweep(), argument("p")
	across, meanderX, meanderY := s.array("across"), s.array("meanderX"), s.array("meanderY")
	down, stride, origin, meander := allOf("down"), allOf("stride"), allOf("origin"), allOf("meander")
	s.each(func() {
		x, y := addInt(toInt(mul(meander, meanderX)), across), addInt(toInt(mul(meander, meanderY)), down)
		cell := addInt(addInt(mulInt(shiftSigned(y, 16), stride), shiftSigned(x, 16)), origin)
		store(s.vectorOf(p, "places_cell"), cell)
		store(s.vectorOf(p, "places_u"), placeFraction(x))
		store(s.vectorOf(p, "places_v"), placeFraction(y))
	})
	finish()
}

// planeReader reads a field at eight places. Plain loads and shuffles are quicker than gathers.
type planeReader struct {
	sweep
	places, row, stride register
	cells               [lanes]register
}

func newPlaneReader() *planeReader {
	r := &planeReader{sweep: newSweep(), places: argument("p"), row: argument("values"), stride: argument("stride")}
	asm.SHLQ(u8(2), r.stride)
	return r
}

// each has no register to spare for a counter.
func (r *planeReader) each(body func(u, v memory)) {
	asm.Label("loop")
	for i := range r.cells {
		r.cells[i] = asm.GP64()
		asm.MOVLQSX(r.vectorOf(r.places, "places_cell").Offset(4*i), r.cells[i])
	}
	body(r.vectorOf(r.places, "places_u"), r.vectorOf(r.places, "places_v"))
	advance(r.at, lanes)
	asm.CMPQ(r.at, operand.NewParamAddr("n", 24))
	asm.JL(label("loop"))
	finish()
}

// south moves on by some rows, which may be below 0.
func (r *planeReader) south(rows int) {
	for range rows {
		asm.ADDQ(r.stride, r.row)
	}
	for range -rows {
		asm.SUBQ(r.stride, r.row)
	}
}

func shuffledWords(order u8, a, b op) op { return withMode(asm.VSHUFPS, order)(a, b) }

// pairs loads four cells for each of two places in each half of a vector. They begin that far east of the place.
func (r *planeReader) pairs(first, east int) (a, b op) {
	both := func(lane int) op {
		at := func(lane int) memory {
			return memory{Base: r.row, Index: r.cells[lane], Scale: 4, Disp: 4 * east}
		}
		result := asm.YMM()
		asm.VBROADCASTF128(at(lane), result)
		asm.VINSERTF128(u8(1), at(lane+4), result, result)
		return result
	}
	return both(first), both(first + 1)
}

// two gives each place's cell and the one to its east.
func (r *planeReader) two() (west, east op) {
	low, high := binary(asm.VUNPCKLPS)(r.pairs(0, 0)), binary(asm.VUNPCKLPS)(r.pairs(2, 0))
	return shuffledWords(0x44, low, high), shuffledWords(0xee, low, high)
}

// four begins at the cell to the west.
func (r *planeReader) four() [4]op {
	var west, east [2]op
	for i := range west {
		a, b := r.pairs(2*i, -1)
		west[i], east[i] = binary(asm.VUNPCKLPS)(a, b), binary(asm.VUNPCKHPS)(a, b)
	}
	return [4]op{
		shuffledWords(0x44, west[0], west[1]), shuffledWords(0xee, west[0], west[1]),
		shuffledWords(0x44, east[0], east[1]), shuffledWords(0xee, east[0], east[1]),
	}
}

func sampleLinear() {
	function("linearAVX2", "func(out, p, values *byte, n, stride int)")
	r := newPlaneReader()
	out := r.array("out")
	r.each(func(u, v memory) {
		along := func() op {
			west, east := r.two()
			return mixed(west, east, u)
		}
		north := along()
		r.south(1)
		store(out, mixed(north, along(), v))
		r.south(-1)
	})
}

func catmullRom(row [4]op, t memory) op {
	b := row[1]
	a, c, d := sub(row[0], b), sub(row[2], b), sub(row[3], b)
	higher := sub(add(add(mul(sub(sub(d, a), mul(c, float(3))), t), add(a, a)), mul(c, float(4))), d)
	return add(b, mul(mul(load(float(0.5)), t), add(sub(c, a), mul(higher, t))))
}

func sampleCreased() {
	function("creasedAVX2", "func(out, p, values *byte, n, stride int)")
	r, out := newPlaneReader(), argument("out")
	kept := asm.AllocLocal(4 * 4 * lanes) // the rows' splines, for lack of registers
	spline := func(row int) memory { return kept.Offset(4 * lanes * row) }
	r.each(func(u, v memory) {
		read := func(row, step int) [4]op {
			r.south(step)
			cells := r.four()
			store(spline(row), catmullRom(cells, u))
			return cells
		}
		north, south := read(1, 0), read(2, 1)
		nw, ne, sw, se := north[1], north[2], south[1], south[2]
		store(r.vectorOf(out, "samples_low"), least(least(nw, ne), least(sw, se)))
		store(r.vectorOf(out, "samples_high"), greatest(greatest(nw, ne), greatest(sw, se)))
		above := read(0, -2)
		falling, rising := squared(sub(add(sub(above[0], nw), se), nw)), squared(sub(add(sub(above[3], ne), sw), ne))
		below := read(3, 3)
		r.south(-2)
		falling = add(falling, squared(sub(add(sub(nw, se), below[3]), se)))
		rising = add(rising, squared(sub(add(sub(ne, sw), below[0]), sw)))
		choice := mul(sub(rising, falling), recip(add(add(rising, falling), float(1e-20))))
		twist := sub(add(sub(nw, ne), se), sw)
		across := load(u)
		both := mul(across, v)
		fold := choose(greater(zero(), choice), sub(both, greatest(sub(add(across, v), float(1)), float(0))),
			sub(least(across, v), both))
		cubic := catmullRom([4]op{load(spline(0)), load(spline(1)), load(spline(2)), load(spline(3))}, v)
		store(r.vectorOf(out, "samples_value"), add(cubic, mul(mul(choice, twist), fold)))
	})
}

func blendSegment() {
	function("blendAVX2", "func(b, p *byte, n int)")
	s, b, p := newSweep(), record{"blending", argument("b")}, argument("p")
	of := func(name string) memory { return s.vectorOf(p, "segment_"+name) }
	within := func(samples string, value op) op {
		return least(greatest(value, of(samples+"+samples_low")), of(samples+"+samples_high"))
	}
	usual, perUsual, one := b.all("usual"), b.all("perUsual"), load(float(1))
	s.each(func() {
		steep, worn := least(mul(perUsual, of("slope")), one), least(mul(perUsual, of("wear")), one)
		bare := mul(mul(usual, recip(add(usual, mul(load(float(4)), of("sediment"))))), of("erodibility"))
		finer := sub(load(of("fine")), within("smoothed", load(of("smoothed+samples_value"))))
		patch := greatest(add(one, mul(load(float(1.2)), of("patches"))), float(0))
		bumps := mul(mul(least(load(of("slope")), b.all("roughest")), steep), mul(patch, of("grain")))
		rough := add(mul(mul(mul(bare, b.all("roughness")), bumps), sub(one, of("crisp"))), of("heights+samples_value"))
		detail := mul(mul(mul(bare, b.all("detail")), finer), mixed(one, mul(steep, steep), worn))
		store(of("height"), add(within("heights", rough), mixed(detail, finer, of("crisp"))))
		store(of("wear"), mul(load(float(0.4)), of("wear")))
	})
	finish()
}
