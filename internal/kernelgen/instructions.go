package kernelgen

import "slices"

// run emits the listed instructions, and shows a job each result as it is made.
func (a *assembler) run(made func(*vector)) {
	for now, i := range a.instructions {
		switch {
		case i.step == nil:
			a.endRegion()
		case i.step.op == enter:
			a.beginRegion(i, now)
		case i.step.op != loadVector || i.results[0].home.base == nowhere:
			a.emitStep(i, now)
			for _, v := range i.results {
				made(v)
			}
			a.retire(i.results, now)
		}
	}
	a.instructions = nil
}

func (a *assembler) beginRegion(i instruction, now int) {
	var masks []int
	for _, v := range i.args {
		a.fetch(v, now, i.args)
		masks = append(masks, v.register)
	}
	a.retire(i.args, now)
	label := a.newLabel("skip")
	if gate := i.step.args[0]; gate.uniform {
		a.machine.jumpIfZero(a.vectorOf(gate, 0).home, label)
	}
	if masks != nil {
		a.machine.jumpIfClear(masks, label)
	}
	a.jumps = append(a.jumps, jump{label, a.moment(now)})
}

func (a *assembler) endRegion() {
	j := a.jumps[len(a.jumps)-1]
	a.jumps = a.jumps[:len(a.jumps)-1]
	moves := a.aside(func() { a.catchUp(j.from) })
	if moves == nil {
		a.place(j.label)
		return
	}
	back := a.newLabel("join")
	a.place(back)
	a.stubs = slices.Concat(a.stubs, []string{j.label + ":"}, moves, a.aside(func() { a.machine.jump(back) }))
}

func (a *assembler) emitStep(i instruction, now int) {
	o := i.step.op
	args := a.operands(i, now)
	// These write a result before they have read all their arguments.
	early := o == divide || o == load || o == loadBlock
	busy := slices.Concat(i.args, i.results)
	if !early {
		a.retire(i.args, now)
	}
	var results []int
	for _, v := range i.results {
		// NEON chooses in place.
		if reused := slices.IndexFunc(args, a.isFree); reused >= 0 {
			a.hold(v, args[reused].register)
		} else {
			a.takeAround(v, now, busy, args)
		}
		results = append(results, v.register)
	}
	switch o {
	case loadVector:
		a.machine.load(a.addressOf(i), results[0])
	case loadOne:
		a.machine.compute(i.step, i.ordinal, results, []operand{{-1, a.addressOf(i)}})
	case prefetch:
		a.machine.prefetch(a.addressOf(i))
	case prefetchLanes:
		a.machine.prefetchLanes(i.step.stream, args[0])
	case skip:
		if i.ordinal == 0 {
			a.gap = a.addressOf(i)
		}
	case saveVector:
		if a.overlaps {
			a.machine.storeFresh(args[0].register, a.addressOf(i), i.ordinal)
		} else {
			a.machine.store(args[0].register, a.addressOf(i))
		}
	case addToTotal, raiseTotal:
		a.updateTotal(i, args[0])
	case store, addTo:
		a.machine.scatter(i.step, i.ordinal, args, a.scratch)
	default:
		a.machine.compute(i.step, i.ordinal, results, args)
	}
	a.retire(i.args, now)
}

// updateTotal goes by way of one of the machine's own registers if the total has none.
func (a *assembler) updateTotal(i instruction, value operand) {
	update := func(register int) {
		o := &step{shape: shape{op: totalOps[i.step.op]}}
		a.machine.compute(o, 0, []int{register}, []operand{{register: register}, value})
	}
	if row := i.step.offset / widestVector; row < len(a.totals) {
		update(a.totals[row].register)
		return
	}
	own := a.machine.vectorRegisters()
	a.machine.load(a.addressOf(i), own)
	update(own)
	a.machine.store(own, a.addressOf(i))
}

func (a *assembler) isFree(o operand) bool { return o.register >= 0 && a.held[o.register] == nil }

// takeAround is take, but spills nothing into a slot that an operand has just given up.
func (a *assembler) takeAround(v *vector, now int, busy []*vector, args []operand) {
	free := a.freeSlots
	if slices.ContainsFunc(args, func(o operand) bool { return o.register < 0 && o.base == inFrame }) {
		a.freeSlots = nil
		defer func() { a.freeSlots = free }()
	}
	a.take(v, now, busy)
}

// operands loads an instruction's arguments, but for a last one that is better read from memory.
func (a *assembler) operands(i instruction, now int) (args []operand) {
	o := i.step.op
	staysInMemory := func(v *vector) bool {
		return a.machine.readsMemory(o) && v.register < 0 && !v.home.holdsBytes() && (v.uniform || len(v.uses) == 1)
	}
	if o.commutes && staysInMemory(i.args[0]) {
		i.args = []*vector{i.args[1], i.args[0]}
	}
	for n, v := range i.args {
		switch {
		case (o == load || o == loadBlock || o == prefetchLanes) && a.machine.target() == avx2Target:
			args = append(args, operand{-1, a.save(v)}) // it reads its lanes from memory
		case n == len(i.args)-1 && staysInMemory(v):
			args = append(args, operand{-1, v.home})
			a.cost++
		default:
			a.fetch(v, now, i.args)
			args = append(args, operand{register: v.register})
		}
	}
	return args
}
