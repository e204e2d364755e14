package kernelgen

import (
	"math"
	"math/bits"
)

type target uint8

const (
	shaderTarget target = iota
	avx2Target
	neonTarget
)

// shape is all that decides a step's result, so two steps of one shape are one.
type shape struct {
	op     *op
	kind   kind
	args   [3]*step
	number uint32
	table  [8]uint32
	path   *path
	array  *array
	stream *stream
	offset int // in the stream
	writes int // for a load, how many stores came before
}

// step works out 32 bits for each cell, or stores them.
type step struct {
	shape
	order   int
	uniform bool    // the same all along a row
	home    *region // nil if it is uniform
	inner   *region // of enter

	live    bool
	escapes bool // it is used after its region has ended
}

func (s *step) arguments() []*step {
	n := 0
	for n < len(s.args) && s.args[n] != nil {
		n++
	}
	return s.args[:n]
}

func (s *step) is(number uint32) bool { return s.op == constant && s.number == number }

// region is the steps on one side of a condition. Where the condition fails, their results are never chosen, so a jump
// may leave them out.
type region struct {
	parent    *region
	steps     []*step
	known     map[shape]*step
	condition *step
	clustered bool
	mask      *step // the cells that get here, if the row does
	gate      *step // uniform, and true if any cell meets the condition
	guard     *step // all the gates on the way here
	round     *step // set if it is the body of a shader's loop
}

// program is a kernel as steps.
type program struct {
	target    target
	uniforms  []*step
	body      *region
	arrays    []*array
	streams   []*stream
	declines  *step // negative if a row cannot run in vectors
	results   []result
	totals    *stream // of the results' lanes
	totalRows int     // in that stream

	unchecked, wholeVectors bool // as its kernel says

	current   *region
	known     map[shape]*step // the uniform steps
	stretched map[*step]bool  // the indices that kernel.Stretched has marked
	count     int
	writes    int
}

func newProgram(t target) *program {
	p := &program{target: t, known: map[shape]*step{}, stretched: map[*step]bool{}}
	p.body = &region{known: map[shape]*step{}, mask: p.truth(true), guard: p.truth(true)}
	p.current = p.body
	return p
}

// insert returns the step of a shape, which it adds unless it is there to be used.
func (p *program) insert(s shape, uniform bool) *step {
	if found := p.known[s]; found != nil {
		return found
	}
	for r := p.current; r != nil; r = r.parent {
		if found := r.known[s]; found != nil {
			return found
		}
	}
	p.count++
	added := &step{shape: s, order: p.count, uniform: uniform}
	if uniform {
		p.known[s] = added
		p.uniforms = append(p.uniforms, added)
		return added
	}
	added.home = p.current
	p.current.steps = append(p.current.steps, added)
	if s.op.writes() {
		p.writes++
	} else if s.op != enter {
		p.current.known[s] = added
	}
	return added
}

// derive inserts a step that depends on nothing but its arguments.
func (p *program) derive(s shape) *step {
	uniform := true
	for _, arg := range s.args {
		uniform = uniform && (arg == nil || arg.uniform)
	}
	return p.insert(s, uniform)
}

func (p *program) constant(k kind, number uint32) *step {
	return p.insert(shape{op: constant, kind: k, number: number}, true)
}

func (p *program) whole(n int) *step       { return p.constant(intKind, uint32(n)) }
func (p *program) float(f float32) *step   { return p.constant(floatKind, math.Float32bits(f)) }
func (p *program) truth(isTrue bool) *step { return p.constant(maskKind, maskOf(isTrue)) }
func (p *program) not(mask *step) *step    { return p.apply(differing, mask, p.truth(true)) }
func (p *program) isNonZero(n *step) *step { return p.not(p.apply(equal, n, p.whole(0))) }
func (p *program) argument(n uint32) *step {
	return p.insert(shape{op: argument, number: n}, p.target != shaderTarget)
}
func (p *program) times(s *step, n int) *step { return p.apply(multiply, s, p.whole(n)) }

// negated returns the mask that this is the opposite of, or nil.
func negated(mask *step) *step {
	if mask.op == differing && mask.args[1].is(math.MaxUint32) {
		return mask.args[0]
	}
	return nil
}

func (p *program) applyTo(o *op, a *step) *step {
	if a.op == constant && o.fold != nil {
		return p.constant(o.kind, o.fold(a.number, 0))
	}
	return p.derive(shape{op: o, kind: o.kind, args: [3]*step{a}})
}

func (p *program) apply(o *op, a, b *step) *step {
	if a.op == constant && b.op == constant && o.fold != nil {
		return p.constant(o.kind, o.fold(a.number, b.number))
	}
	if o.commutes && b.op != constant && (a.op == constant || a.order > b.order) {
		a, b = b, a
	}
	if b.op == constant {
		if simpler := p.withConstant(o, a, b); simpler != nil {
			return simpler
		}
	}
	if p.target == neonTarget && (o == shiftRight || o == unsignedShiftRight) {
		b = p.apply(subtract, p.whole(0), b)
	}
	return p.derive(shape{op: o, kind: o.kind, args: [3]*step{a, b}})
}

// withConstant returns a cheaper form of an op whose second argument is a constant, or nil.
func (p *program) withConstant(o *op, a, b *step) *step {
	const ones = math.MaxUint32
	n := b.number
	fixedShift := fixedShifts[o]
	switch {
	case n == 0 && (o == add || o == subtract || o == or || o == xor || o == either || o == differing),
		n == 0 && fixedShift != nil, n == ones && (o == and || o == both), o == floatMultiply && b == p.float(1):
		return a
	case n == 0 && (o == multiply || o == and || o == both), n == ones && o == either:
		return b
	case n == ones && o == differing:
		return negated(a)
	case o == multiply && bits.OnesCount32(n) == 1:
		return p.apply(shiftLeft, a, p.whole(bits.TrailingZeros32(n)))
	case fixedShift != nil:
		return p.derive(shape{op: fixedShift, args: [3]*step{a}, number: n})
	case o == divide && a.op == constant && n != 0:
		return p.whole(int(int32(a.number) / int32(n)))
	}
	return nil
}

func (p *program) choose(mask, yes, no *step) *step {
	switch {
	case yes == no, mask.is(math.MaxUint32):
		return yes
	case mask.is(0):
		return no
	case yes.kind == maskKind:
		if no.is(0) {
			return p.apply(both, mask, yes)
		} else if yes.is(math.MaxUint32) {
			return p.apply(either, mask, no)
		}
	}
	if opposite := negated(mask); opposite != nil {
		return p.choose(opposite, no, yes)
	}
	if no.is(0) && p.target != shaderTarget {
		return p.apply(and, mask, yes)
	}
	return p.derive(shape{op: choose, kind: max(yes.kind, no.kind), args: [3]*step{mask, no, yes}})
}

// extreme is portable.Least or portable.Greatest.
func (p *program) extreme(o *op, a, b *step) *step {
	switch {
	case p.target == avx2Target:
		return p.apply(o, a, b)
	case o == floatLeast:
		return p.choose(p.apply(floatAbove, b, a), a, b)
	}
	return p.choose(p.apply(floatAbove, a, b), a, b)
}

// within has job add the steps that count only where a condition holds.
func (p *program) within(condition *step, clustered bool, job func()) {
	outer := p.current
	r := &region{
		parent: outer, known: map[shape]*step{}, condition: condition, clustered: clustered,
		mask: outer.mask, gate: p.implied(condition, true),
	}
	r.guard = p.apply(both, outer.guard, r.gate)
	if !condition.uniform {
		r.mask = p.apply(both, outer.mask, condition)
	}
	p.insert(shape{op: enter}, false).inner = r
	p.current = r
	job()
	p.current = outer
}

// implied returns a uniform mask that is set if any cell's condition has that truth.
func (p *program) implied(condition *step, truth bool) *step {
	switch {
	case condition.uniform && truth:
		return condition
	case condition.uniform:
		return p.not(condition)
	case negated(condition) != nil:
		return p.implied(negated(condition), !truth)
	case condition.op != both && condition.op != either:
		return p.truth(true)
	}
	joined := either
	if (condition.op == both) == truth {
		joined = both
	}
	return p.apply(joined, p.implied(condition.args[0], truth), p.implied(condition.args[1], truth))
}
