package kernelgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// leastFree is how many registers are never pinned: what the largest step needs at once.
const leastFree = 6

// storeWait is about how long a load waits for a store, as an assembler's cost. A shorter loop runs no faster than that
// if a total is in memory.
const storeWait = 3 * 50

// assemblyFile is a package's kernels for one processor.
type assemblyFile struct {
	machine   func(*listing) machine
	pool      pool
	functions []string
}

// add finds by trial how many totals and uniform values are best kept in registers.
func (f *assemblyFile) add(m *module, k *kernel) error {
	sample := f.machine(nil)
	p, err := translate(m, k, sample.target())
	if err != nil {
		return err
	}
	spare := sample.vectorRegisters() - leastFree
	cheapest := func(totals int) (best *assembler) {
		for pinned := 0; pinned <= min(spare-totals, len(p.uniforms)); pinned++ {
			if a := newAssembler(f, p, k.interleave, totals, pinned); best == nil || a.cost < best.cost {
				best = a
			}
		}
		return best
	}
	best := cheapest(min(p.totalRows, spare))
	if p.totalRows > 0 && best.cost > storeWait*k.interleave {
		if inMemory := cheapest(0); inMemory.cost < best.cost {
			best = inMemory
		}
	}
	var size int
	start := best.aside(func() { size = best.machine.begin(best.slots * sample.lanes() * 4) })
	lines := slices.Concat([]string{fmt.Sprintf("TEXT ·%s(SB), 0, $%d-41", k.helper("Assembly"), size)},
		start, best.lines, best.stubs)
	f.functions = append(f.functions, strings.Join(lines, "\n"))
	return nil
}

func (f *assemblyFile) text() []byte {
	var text strings.Builder
	text.WriteString("#include \"textflag.h\"\n\n")
	for pair := 0; pair < len(f.pool.words); pair += 2 {
		if both := uint64(f.pool.words[pair+1])<<32 | uint64(f.pool.words[pair]); both != 0 {
			fmt.Fprintf(&text, "DATA constants<>+%d(SB)/8, $%#016x\n", 4*pair, both)
		}
	}
	fmt.Fprintf(&text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n\n", 4*len(f.pool.words))
	text.WriteString(strings.Join(f.functions, "\n\n") + "\n")
	return []byte(text.String())
}

// instruction is a step for one of the interleaved vectors. One without a step ends a region.
type instruction struct {
	step          *step
	ordinal       int
	args, results []*vector
}

// assembler writes one function.
type assembler struct {
	*listing
	registers
	interleave   int
	overlaps     bool                // whether the last round may overlap the one before
	vectors      map[*step][]*vector // one for each interleaved vector, or for each part of each
	instructions []instruction
	jumps        []jump // over the regions that have begun
	scratch      [3]address
	gap          address   // of the cells that the loop skips; nowhere if it takes them all
	totals       []*vector // the first rows of the results' lanes, which are in registers
	cost         int       // of the loop, in thirds of an instruction
}

type jump struct {
	label string
	from  moment
}

func newAssembler(f *assemblyFile, p *program, interleave, totals, pinned int) *assembler {
	a := &assembler{
		listing:    &listing{pool: &f.pool, pointers: map[*stream]operand{}},
		interleave: interleave,
		overlaps:   !p.wholeVectors,
		vectors:    map[*step][]*vector{},
	}
	a.machine = f.machine(a.listing)
	a.held = make([]*vector, a.machine.vectorRegisters())
	a.prologue(p)
	a.list(p.body.steps)
	a.readInPlace()
	a.pinTotals(p, totals)
	a.pin(p, pinned)

	cells, last := a.machine.lanes()*interleave, a.newSlot()
	a.scratch = [3]address{a.newSlot(), a.newSlot(), a.newSlot()}
	a.machine.startLoop(cells, last)
	a.cost = -3 * len(a.lines)
	a.run(func(*vector) {})
	a.cost += 3 * len(a.lines)
	a.machine.endLoop(cells, last, a.gap, p.streams)
	for _, total := range a.totals {
		a.machine.store(total.register, total.home)
	}
	a.machine.finish(1)
	return a
}

// prologue leaves in memory the uniform values that are needed later, and sets the pointers.
func (a *assembler) prologue(p *program) {
	a.list(p.uniforms)
	needed := map[*vector]bool{a.vectorOf(p.declines, 0): true}
	for _, s := range p.streams {
		if s.first != nil {
			needed[a.vectorOf(s.first, 0)] = true
		}
	}
	p.body.visit(func(s *step) {
		for _, arg := range s.arguments() {
			if arg.uniform {
				needed[a.vectorOf(arg, 0)] = true
			}
		}
	})
	a.run(func(made *vector) {
		if made.born = -1; needed[made] {
			a.save(made)
		}
	})
	a.machine.decline(a.vectorOf(p.declines, 0).home)

	streams := slices.Clone(p.streams)
	slices.SortStableFunc(streams, func(a, b *stream) int { return b.accesses - a.accesses })
	for i, s := range streams {
		a.pointers[s] = operand{register: i}
		if i >= len(a.machine.pointerRegisters()) {
			a.pointers[s] = operand{-1, a.newSlot()}
		}
		var first address
		if s.first != nil {
			first = a.vectorOf(s.first, 0).home
		}
		a.machine.point(s, first)
	}
}

func (a *assembler) vectorOf(s *step, ordinal int) *vector {
	if s.uniform {
		ordinal = 0
	} else if s.op == blockPart {
		return a.vectors[s.args[0]][ordinal*int(s.args[0].number)+int(s.number)]
	}
	return a.vectors[s][ordinal]
}

// list adds the instructions for some steps.
func (a *assembler) list(steps []*step) {
	lanes := a.machine.lanes()
	for _, s := range steps {
		switch s.op {
		case blockPart:
		case constant:
			home := a.pool.find(slices.Repeat([]uint32{s.number}, lanes), lanes)
			a.vectors[s] = []*vector{{register: -1, home: home, uniform: true, born: -1}}
		case enter:
			i := instruction{step: s}
			if mask := s.arguments()[len(s.arguments())-1]; !mask.uniform {
				for ordinal := range a.interleave {
					i.args = append(i.args, a.vectorOf(mask, ordinal))
				}
			}
			a.append(i)
			a.list(s.inner.steps)
			a.append(instruction{})
		default:
			for ordinal := 0; ordinal == 0 || ordinal < a.interleave && !s.uniform; ordinal++ {
				a.append(a.instructionOf(s, ordinal))
			}
		}
	}
}

func (a *assembler) instructionOf(s *step, ordinal int) instruction {
	i := instruction{step: s, ordinal: ordinal}
	for _, arg := range s.arguments() {
		i.args = append(i.args, a.vectorOf(arg, ordinal))
	}
	results := 1
	if s.op.acts() {
		results = 0
	} else if s.op == loadBlock {
		results = int(s.number)
	}
	for range results {
		i.results = append(i.results, &vector{register: -1, uniform: s.uniform, born: len(a.instructions)})
	}
	a.vectors[s] = append(a.vectors[s], i.results...)
	return i
}

func (a *assembler) append(i instruction) {
	for _, arg := range i.args {
		arg.uses = append(arg.uses, len(a.instructions))
	}
	a.instructions = append(a.instructions, i)
}

func (a *assembler) addressOf(i instruction) address {
	s := i.step.stream
	cell := i.step.offset - s.low
	if i.step.op != loadOne && s.array != nil {
		cell += i.ordinal * a.machine.lanes()
	}
	return address{inStream, cmp.Or(s.leader, s), s.ahead + cell*s.unit()}
}

// readInPlace has a vector that is loaded wait in its array, if nothing is stored before its last use.
func (a *assembler) readInPlace() {
	for n, i := range a.instructions {
		if i.step == nil || i.step.op != loadVector || i.step.escapes {
			continue
		}
		v := i.results[0]
		last := v.uses[len(v.uses)-1]
		isOtherStore := func(other instruction) bool {
			return other.step != nil && other.step.op.writes() && other.step != a.instructions[last].step
		}
		if !slices.ContainsFunc(a.instructions[n:last], isOtherStore) {
			v.home = a.addressOf(i)
		}
	}
}

// pinTotals loads that many rows of the results' lanes.
func (a *assembler) pinTotals(p *program, count int) {
	for row := range count {
		home := address{inStream, p.totals, 4 * widestVector * row}
		total := &vector{register: -1, home: home, uniform: true, born: -1}
		a.fetch(total, 0, nil)
		total.pinned = true
		a.totals = append(a.totals, total)
	}
}

// pin loads the uniform values that are used most.
func (a *assembler) pin(p *program, count int) {
	var candidates []*vector
	for _, s := range p.uniforms {
		if v := a.vectorOf(s, 0); len(v.uses) > 0 {
			candidates = append(candidates, v)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *vector) int { return len(b.uses) - len(a.uses) })
	for _, v := range candidates[:min(count, len(candidates))] {
		a.fetch(v, 0, nil)
		v.pinned = true
	}
}
