package kernelgen

import (
	"fmt"
	"slices"
)

// path leads to something in a kernel's struct.
type path struct {
	name    string  // the fields and the indices, with dots between them
	offsets []int64 // a pointer is followed after each but the last
}

func (p path) child(name any, offset int64) *path {
	p.offsets = slices.Clone(p.offsets)
	p.offsets[len(p.offsets)-1] += offset
	if p.name != "" {
		p.name += "."
	}
	p.name += fmt.Sprint(name)
	return &p
}

func (p path) lastOffset() int64 { return p.offsets[len(p.offsets)-1] }

func (p path) followed() *path {
	p.offsets = append(slices.Clone(p.offsets), 0)
	return &p
}

// array is a slice or a fixed array in a kernel's struct, as a run of units.
type array struct {
	path    *path
	unit    int // bytes: 1 or 4
	scale   int // units in an element
	fixed   int // elements, or 0 in a slice
	written bool
}

// stream is one pointer of the assembly. Accesses whose indices differ by constants share it.
type stream struct {
	array *array // nil for the results' lanes
	base  *step  // uniform; nil if it is reached lane by lane
	shift *step  // uniform; what an unchecked kernel adds to each lane's index
	moves bool   // with the counter

	// These cover the accesses that are kept.
	low, high int   // offsets
	guard     *step // set if any can be reached
	first     *step // the index of the lowest, in the row's first cell
	accesses  int

	// leader is the stream whose pointer this one uses, from that many bytes on. It is nil if it has its own.
	leader *stream
	ahead  int
}

func (s *stream) unit() int {
	if s.array == nil {
		return 4
	}
	return s.array.unit
}

func (p *program) arrayAt(a array) *array {
	for _, known := range p.arrays {
		if known.path.name == a.path.name {
			return known
		}
	}
	p.arrays = append(p.arrays, &a)
	return &a
}

func (p *program) streamOf(a *array, base *step, moves bool) *stream {
	return p.streamLike(stream{array: a, base: base, moves: moves})
}

func (p *program) streamLike(s stream) *stream {
	for _, known := range p.streams {
		if *known == s {
			return known
		}
	}
	p.streams = append(p.streams, &s)
	return &s
}

func (p *program) length(a *array) *step {
	if a.fixed > 0 {
		return p.whole(a.fixed)
	}
	return p.insert(shape{op: length, array: a}, true)
}

func (p *program) field(at *path, bytes int64) *step {
	for _, s := range p.uniforms {
		if s.op == field && s.path.name == at.name {
			return s
		}
	}
	return p.insert(shape{op: field, path: at, number: uint32(bytes)}, true)
}

// affine is an index of the form base + offset + slope × counter.
type affine struct {
	base          *step
	offset, slope int32
}

func (p *program) affineOf(index *step) (affine, bool) {
	scaled := func(s *step, factor int32) (affine, bool) {
		a, ok := p.affineOf(s)
		if !ok {
			return a, false
		}
		return affine{p.times(a.base, int(factor)), a.offset * factor, a.slope * factor}, true
	}
	switch x, y := index.args[0], index.args[1]; {
	case index.op == constant:
		return affine{base: p.whole(0), offset: int32(index.number)}, true
	case index.op == counter:
		return affine{base: p.whole(0), slope: 1}, true
	case index.op == fixedShiftLeft:
		return scaled(x, 1<<index.number)
	case index.op == multiply && y.op == constant:
		return scaled(x, int32(y.number))
	case index.op == add || index.op == subtract:
		a, okA := p.affineOf(x)
		b, okB := p.affineOf(y)
		if !okA || !okB {
			return a, false
		} else if index.op == subtract {
			b.offset, b.slope = -b.offset, -b.slope
		}
		return affine{p.apply(index.op, a.base, b.base), a.offset + b.offset, a.slope + b.slope}, true
	}
	return affine{base: index}, index.uniform
}

// split returns an index as the sum of a step that is not uniform and one that is.
func (p *program) split(index *step) (varying, shift *step) {
	x, y := index.args[0], index.args[1]
	if index.op == add && x.uniform {
		x, y = y, x
	}
	if index.op != add && index.op != subtract || !y.uniform || x.uniform {
		return index, p.whole(0)
	}
	varying, shift = p.split(x)
	return varying, p.apply(index.op, shift, y)
}

// inLanes is an access lane by lane, to that many units. Its index is kept within the array, as a cell that fails a
// condition may have any. An unchecked kernel can read the lanes straight from the array that has them, which is quicker
// than from a vector that has just been stored.
func (p *program) inLanes(o *op, a *array, index *step, units int) shape {
	if p.unchecked && !o.writes() {
		if varying, shift := p.split(index); varying.op != loadVector || varying.stream.unit() == 4 {
			lanes := p.streamLike(stream{array: a, shift: shift})
			return shape{op: o, stream: lanes, number: uint32(units), writes: p.writes, args: [3]*step{varying}}
		}
	}
	last := p.apply(subtract, p.times(p.length(a), a.scale), p.whole(units))
	return shape{
		op: o, stream: p.streamOf(a, nil, false), number: uint32(units), writes: p.writes,
		args: [3]*step{p.apply(unsignedLeast, index, last)},
	}
}

// picked reads the neighbour of that number at a stretched index, for which one vector has what all lanes need.
func (p *program) picked(a *array, index *step, neighbour, count int) shape {
	s := p.inLanes(loadPicked, a, index, map[target]int{avx2Target: 8, neonTarget: 4}[p.target]+count-1)
	start := p.applyTo(firstLane, s.args[0])
	s.args[0], s.args[1] = p.apply(add, start, p.whole(neighbour)), p.picks(p.apply(subtract, index, start))
	return s
}

// picks turns the numbers of lanes into what a shuffle takes. NEON picks bytes.
func (p *program) picks(lanes *step) *step {
	if p.target == neonTarget {
		return p.apply(add, p.times(lanes, 0x04040404), p.whole(0x03020100))
	}
	return lanes
}

// moves reports whether vectors can follow an index along the row.
func (p *program) moves(index *step) bool {
	at, isAffine := p.affineOf(index)
	return isAffine && at.slope == 1
}

// load reads that many neighbouring units.
func (p *program) load(a *array, index *step, count int) (units []*step) {
	if mask, no, yes := index.args[0], index.args[1], index.args[2]; index.op == choose && p.moves(no) && p.moves(yes) {
		units = p.load(a, yes, count)
		for i, other := range p.load(a, no, count) {
			units[i] = p.choose(mask, units[i], other)
		}
		return units
	}
	at, isAffine := p.affineOf(index)
	isStream := isAffine && (at.slope == 0 || at.slope == 1)
	if count == 3 && !isStream { // a pair loads together
		return append(p.load(a, index, 2), p.load(a, p.apply(add, index, p.whole(2)), 1)...)
	}
	for i := range count {
		s := shape{writes: p.writes}
		switch next := p.apply(add, index, p.whole(i)); {
		case p.target == shaderTarget:
			s.op, s.array, s.args[0] = load, a, next
		case isStream:
			s.op = [...]*op{loadOne, loadVector}[at.slope]
			s.stream, s.offset = p.streamOf(a, at.base, at.slope == 1), int(at.offset)+i
		case a.unit == 4 && p.stretched[index]:
			s = p.picked(a, index, i, count)
		case a.unit == 4 && (count == 2 || count == 4):
			s.op, s.number = blockPart, uint32(i)
			s.args[0] = p.insert(p.inLanes(loadBlock, a, index, count), false)
		default:
			s = p.inLanes(load, a, next, 1)
		}
		units = append(units, p.insert(s, false))
	}
	return units
}

// store takes the op store or addTo.
func (p *program) store(o *op, a *array, index, value *step) {
	a.written = true
	mask := p.current.mask
	switch at, isAffine := p.affineOf(index); {
	case p.target == shaderTarget:
		p.insert(shape{op: o, array: a, args: [3]*step{index, value}}, false)
	case o == store && isAffine && at.slope == 1:
		value = p.choose(mask, value, p.load(a, index, 1)[0])
		p.insert(shape{
			op: saveVector, stream: p.streamOf(a, at.base, true), offset: int(at.offset), args: [3]*step{value},
		}, false)
	default:
		s := p.inLanes(o, a, index, 1)
		s.args[1], s.args[2] = value, mask
		p.insert(s, false)
	}
}

// prefetch does nothing in a shader, or with an index that is the same all along a row.
func (p *program) prefetch(a *array, index *step) {
	switch at, isAffine := p.affineOf(index); {
	case p.target == shaderTarget || index.uniform:
	case !isAffine || at.slope != 1:
		p.insert(p.inLanes(prefetchLanes, a, index, 1), false)
	default:
		s := &stream{array: a, base: at.base, moves: true}
		p.streams = append(p.streams, s)
		p.insert(shape{op: prefetch, stream: s, offset: int(at.offset)}, false)
	}
}

// skip does nothing in a shader, under a condition, or with a gap that is not loaded as a vector.
func (p *program) skip(gap *step) {
	if gap.op == loadVector && gap.stream.unit() == 1 && p.current == p.body {
		p.insert(shape{op: skip, stream: gap.stream, offset: gap.offset}, false)
	}
}

// checkStreams finds the extent of each stream, and sets declines unless all lie within their arrays.
func (p *program) checkStreams() {
	p.body.visit(func(access *step) {
		s := access.stream
		if !access.live || s == nil {
			return
		}
		if s.accesses == 0 {
			s.low, s.high, s.guard = access.offset, access.offset, p.truth(false)
		}
		s.accesses++
		s.low, s.high = min(s.low, access.offset), max(s.high, access.offset, int(access.number)-1+access.offset)
		if s.guard != access.home.guard && access.op != prefetch {
			s.guard = p.apply(either, s.guard, access.home.guard)
		}
	})
	p.streams = slices.DeleteFunc(p.streams, func(s *stream) bool { return s.accesses == 0 })
	p.declines = p.whole(0)
	for _, s := range p.streams {
		if s.array == nil {
			continue
		}
		s.first = p.whole(s.low)
		if s.base != nil {
			s.first = p.apply(add, s.base, s.first)
		}
		span := p.whole(s.high - s.low + 1)
		if s.moves {
			span = p.apply(add, p.argument(cellCount), p.whole(s.high-s.low))
		}
		room := p.apply(subtract, p.times(p.length(s.array), s.array.scale), span)
		beyond := p.apply(or, p.apply(or, room, s.first), p.apply(subtract, room, s.first))
		p.declines = p.apply(or, p.declines, p.apply(and, beyond, s.guard))
		if s.shift != nil {
			s.first = s.shift
		}
		keep(s.first)
	}
	keep(p.declines)
	p.sharePointers()
}

// sharePointers lets the fixed arrays of one struct have one pointer, where their indices are the same.
func (p *program) sharePointers() {
	var leaders []*stream
	for _, s := range p.streams {
		if i := slices.IndexFunc(leaders, s.canFollow); i >= 0 {
			s.leader = leaders[i]
			s.ahead = int(s.array.path.lastOffset() - s.leader.array.path.lastOffset())
			s.leader.accesses += s.accesses
		} else {
			leaders = append(leaders, s)
		}
	}
	p.streams = leaders
}

func (s *stream) canFollow(other *stream) bool {
	isFixed := func(s *stream) bool { return s.array != nil && s.array.fixed > 0 && s.base != nil }
	if !isFixed(s) || !isFixed(other) || s.first != other.first || s.moves != other.moves || s.unit() != other.unit() {
		return false
	}
	own, others := s.array.path.offsets, other.array.path.offsets
	return slices.Equal(own[:len(own)-1], others[:len(others)-1])
}

// result is a kernel.Sum or a kernel.Max that a kernel returns.
type result struct {
	name  string // of its field, after a dot; "" if it is all that is returned
	isSum bool
	value *step
}

// accumulate keeps the results in rows of lanes, which interleaved vectors share. A sum takes two rows: its low 32 bits,
// and the sum of all but the low 16 bits of its terms.
func (p *program) accumulate() {
	p.totals = p.streamOf(nil, nil, false)
	fresh := p.insert(shape{op: freshLanes}, false)
	update := func(o *op, value *step) {
		p.insert(shape{op: o, stream: p.totals, offset: p.totalRows * widestVector, args: [3]*step{value}}, false)
		p.totalRows++
	}
	for _, r := range p.results {
		value := p.apply(and, fresh, r.value)
		if r.isSum {
			update(addToTotal, value)
			update(addToTotal, p.apply(shiftRight, value, p.whole(16)))
		} else {
			update(raiseTotal, value)
		}
	}
}
