package kernelgen

import (
	"fmt"
	"math/bits"
	"strconv"
)

// neon keeps the counter in R0, the frame in R1, the last round's counter in R2, the overlap's mask in R3 and the
// constants in R4. R5 to R7, V30 and V31 are scratch. A pointer that has a register moves along with the counter.
type neon struct{ *listing }

func newNEON(l *listing) machine { return neon{l} }

func (neon) target() target       { return neonTarget }
func (neon) lanes() int           { return 4 }
func (neon) vectorRegisters() int { return 30 }
func (neon) readsMemory(*op) bool { return false }

func (neon) pointerRegisters() []string {
	return []string{
		"R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15", "R16", "R17",
		"R19", "R20", "R21", "R22", "R23", "R24", "R25", "R26",
	}
}

// The instructions that no op stands for.
var (
	neonSelect        = neonOp{"bsl", "16b", 0x6e601c00}
	neonInsertIfSet   = neonOp{"bit", "16b", 0x6ea01c00}
	neonInsertIfClear = neonOp{"bif", "16b", 0x6ee01c00}
	neonEvenWords     = neonOp{"uzp1", "4s", 0x4e801800}
	neonOddWords      = neonOp{"uzp2", "4s", 0x4e805800}
	neonToDouble      = neonOp{"scvtf", "2d", 0x4e61d800}
	neonDivideDoubles = neonOp{"fdiv", "2d", 0x6e60fc00}
	neonFromDouble    = neonOp{"fcvtzs", "2d", 0x4ee1b800}
	// neonZips are by whether they take the high halves, and whether in pieces of 64 bits.
	neonZips = map[[2]bool]neonOp{
		{false, false}: {"zip1", "4s", 0x4e803800}, {true, false}: {"zip2", "4s", 0x4e807800},
		{false, true}: {"zip1", "2d", 0x4ec03800}, {true, true}: {"zip2", "2d", 0x4ec07800},
	}
)

// word emits an instruction as a number, as Go's assembler knows few that work on vectors. The mnemonic is given the
// registers: the result's first.
func (m neon) word(word uint32, mnemonic string, registers ...int) {
	var numbers []any
	for i, register := range registers {
		word |= uint32(register) << [...]int{0, 5, 16}[i]
		numbers = append(numbers, register)
	}
	m.emit("WORD $%#08x // %s", word, fmt.Sprintf(mnemonic, numbers...))
}

func (m neon) do(o neonOp, registers ...int) {
	mnemonic := o.name + " v%d." + o.shape
	for range registers[1:] {
		mnemonic += ", v%d." + o.shape
	}
	m.word(o.word, mnemonic, registers...)
}

func shiftOf(s *stream) int { return bits.TrailingZeros(uint(s.unit())) }

// pointer returns a register with a stream's pointer, at the counter's cell if it moves.
func (m neon) pointer(s *stream) string {
	at := m.pointers[s]
	if at.register >= 0 {
		return m.pointerRegisters()[at.register]
	}
	m.emit("MOVD %s, R5", m.at(at.address))
	if s.moves {
		m.emit("ADD R0<<%d, R5, R5", shiftOf(s))
	}
	return "R5"
}

func (m neon) at(a address) string {
	base := map[addressBase]string{inFrame: "R1", inOverlap: "R3", inPool: "R4"}[a.base]
	if a.base == inStream {
		base = m.pointer(a.stream)
	}
	return fmt.Sprintf("%d(%s)", a.offset, base)
}

// follow returns the address of something in the kernel's struct.
func (m neon) follow(p *path, further int64) string {
	m.emit("MOVD args+0(FP), R5")
	last := len(p.offsets) - 1
	for _, offset := range p.offsets[:last] {
		m.emit("MOVD %d(R5), R5", offset)
	}
	return fmt.Sprintf("%d(R5)", p.offsets[last]+further)
}

func (m neon) begin(frame int) int {
	m.emit("ADD $16, RSP, R1")
	m.emit("MOVD $constants<>(SB), R4")
	return frame + 16
}

func (m neon) finish(done int) {
	m.emit("MOVD $%d, R5", done)
	m.emit("MOVB R5, done+40(FP)")
	m.emit("RET")
}

func (m neon) decline(word address) {
	m.emit("MOVW %s, R5", m.at(word))
	m.emit("CMP $0, R5")
	m.emit("BLT decline")
	m.stubs = append(m.stubs, m.aside(func() {
		m.place("decline")
		m.finish(0)
	})...)
}

func (m neon) point(s *stream, first address) {
	switch {
	case s.array == nil:
		m.emit("MOVD lanes+32(FP), R5")
	case s.array.fixed > 0:
		m.emit("MOVD $%s, R5", m.follow(s.array.path, 0))
	default:
		m.emit("MOVD %s, R5", m.follow(s.array.path, 0))
	}
	if s.array != nil {
		m.emit("MOVW %s, R6", m.at(first))
		m.emit("ADD R6<<%d, R5, R5", shiftOf(s))
	}
	if to := m.pointers[s]; to.register >= 0 {
		m.emit("MOVD R5, %s", m.pointer(s))
	} else {
		m.emit("MOVD R5, %s", m.at(to.address))
	}
}

func (m neon) startLoop(cells int, _ address) {
	m.emit("MOVD %s, R2", argumentNames[cellCount])
	m.emit("SUB $%d, R2", cells)
	m.emit("MOVD ZR, R0")
	m.emit("MOVD ZR, R3")
	m.place("loop")
}

func (m neon) endLoop(cells int, _, gap address, streams []*stream) {
	eachMoving := func(job func(s *stream)) {
		for _, s := range streams {
			if s.moves && m.pointers[s].register >= 0 {
				job(s)
			}
		}
	}
	eachMoving(func(s *stream) { m.emit("ADD $%d, %s", cells*s.unit(), m.pointer(s)) })
	m.emit("ADD $%d, R0", cells)
	if gap.base != nowhere {
		m.emit("CMP R2, R0")
		m.emit("BGT tail")
		m.emit("MOVBU %s, R6", m.at(gap))
		m.emit("ADD R6, R0")
		eachMoving(func(s *stream) { m.emit("ADD R6<<%d, %s", shiftOf(s), m.pointer(s)) })
	}
	m.emit("CMP R2, R0")
	m.emit("BLE loop")
	if gap.base != nowhere {
		m.place("tail")
	}
	m.emit("SUB R2, R0, R5")
	m.emit("MOVD R2, R0")
	m.emit("MOVD $%s, R3", m.at(m.pool.edge()))
	m.emit("SUB R5<<2, R3")
	eachMoving(func(s *stream) { m.emit("SUB R5<<%d, %s", shiftOf(s), m.pointer(s)) })
	m.emit("CMP $%d, R5", cells)
	m.emit("BLT loop")
}

func (m neon) jump(label string) { m.emit("B %s", label) }

func (m neon) jumpIfZero(word address, label string) {
	m.emit("MOVWU %s, R6", m.at(word))
	m.emit("CBZ R6, %s", label)
}

func (m neon) jumpIfClear(masks []int, label string) {
	all := masks[0]
	for _, mask := range masks[1:] {
		m.do(or.neon, 31, all, mask)
		all = 31
	}
	m.word(0x6eb0a800, "umaxv s%d, v%d.4s", 31, all)
	m.emit("VMOV V31.S[0], R6")
	m.emit("CBZ R6, %s", label)
}

func (m neon) clear(register int) { m.emit("VMOVI $0, V%d.B16", register) }

func (m neon) load(from address, register int) {
	if !from.holdsBytes() {
		m.emit("FMOVQ %s, F%d", m.at(from), register)
		return
	}
	m.emit("FMOVS %s, F%d", m.at(from), register)
	m.word(0x2f08a400, "uxtl v%d.8h, v%d.8b", register, register)
	m.word(0x2f10a400, "uxtl v%d.4s, v%d.4h", register, register)
}

func (m neon) store(register int, to address) {
	if !to.holdsBytes() {
		m.emit("FMOVQ F%d, %s", register, m.at(to))
		return
	}
	m.word(0x0e612800, "xtn v%d.4h, v%d.4s", 30, register)
	m.word(0x0e212800, "xtn v%d.8b, v%d.8h", 30, 30)
	m.emit("FMOVS F30, %s", m.at(to))
}

// prefetch leaves out the offset of an interleaved vector, as they all fit one cache line.
func (m neon) prefetch(from address) { m.emit("PRFM (%s), PLDL1KEEP", m.pointer(from.stream)) }

// unlessOverlap emits the usual way in the loop, and that for its last round among the stubs.
func (m neon) unlessOverlap(rare, usual func()) {
	overlap, back := m.newLabel("overlap"), m.newLabel("stored")
	m.emit("CBNZ R3, %s", overlap)
	usual()
	m.place(back)
	m.stubs = append(m.stubs, m.aside(func() {
		m.place(overlap)
		rare()
		m.jump(back)
	})...)
}

func (m neon) storeFresh(register int, to address, ordinal int) {
	m.unlessOverlap(func() {
		m.load(to, 31)
		m.load(address{base: inOverlap, offset: 16 * ordinal}, 30)
		m.do(neonInsertIfSet, 31, register, 30)
		m.store(31, to)
	}, func() { m.store(register, to) })
}

func (m neon) compute(s *step, ordinal int, results []int, args []operand) {
	to := results[0]
	registers := []int{to}
	for _, arg := range args {
		registers = append(registers, arg.register)
	}
	switch s.op {
	case argument:
		m.emit("MOVD %s, R6", argumentNames[s.number])
		m.emit("VDUP R6, V%d.S4", to)
	case field:
		m.broadcast(m.follow(s.path, 0), int(s.number), to)
	case length:
		m.broadcast(m.follow(s.array.path, 8), 4, to)
	case loadOne:
		m.broadcast(m.at(args[0].address), s.stream.unit(), to)
	case counter:
		m.emit("VDUP R0, V%d.S4", to)
		m.load(m.pool.counting().plus(16*ordinal), 31)
		m.do(add.neon, to, to, 31)
	case freshLanes:
		m.unlessOverlap(func() { m.load(address{base: inOverlap, offset: 16 * ordinal}, to) },
			func() { m.load(m.pool.edge(), to) })
	case choose:
		m.choose(to, registers[1], registers[2], registers[3])
	case lookUp:
		table := m.pool.find(s.table[:], 4)
		m.load(table, 30)
		m.load(table.plus(16), 31)
		m.word(0x4e002000, "tbl v%d.16b, {v%d.16b, v31.16b}, v%d.16b", to, 30, registers[1])
	case firstLane:
		m.emit("VDUP V%d.S[0], V%d.S4", registers[1], to)
	case loadPicked:
		m.emit("VMOV V%d.S[0], R6", registers[1])
		m.emit("ADD R6<<2, %s, R6", m.pointer(s.stream))
		m.emit("FMOVQ (R6), F31")
		m.word(0x4e000000, "tbl v%d.16b, {v%d.16b}, v%d.16b", to, 31, registers[2])
	case divide:
		m.divide(registers[1], registers[2], to)
	case load, loadBlock:
		m.gather(s.stream, registers[1], results)
	case fixedShiftLeft, fixedShiftRight, fixedUnsignedShiftRight:
		count := 64 - s.number
		if s.op == fixedShiftLeft {
			count = 32 + s.number
		}
		m.word(s.op.neon.word|count<<16, fmt.Sprint(s.op.neon.name, " v%d.4s, v%d.4s, #", s.number), registers...)
	default:
		m.do(s.op.neon, registers...)
	}
}

func (m neon) broadcast(from string, bytes, to int) {
	m.emit("%s %s, R6", map[int]string{1: "MOVBU", 4: "MOVWU"}[bytes], from)
	m.emit("VDUP R6, V%d.S4", to)
}

func (m neon) choose(to, mask, no, yes int) {
	switch to {
	case no:
		m.do(neonInsertIfSet, to, yes, mask)
	case yes:
		m.do(neonInsertIfClear, to, no, mask)
	default:
		if to != mask {
			m.do(or.neon, to, mask, mask)
		}
		m.do(neonSelect, to, yes, no)
	}
}

// divide goes by way of float64, in which the quotient of two int32 is cut off to the right whole number.
func (m neon) divide(a, b, to int) {
	half := func(widen uint32, mnemonic string, to int) {
		for i, register := range [...]int{a, b} {
			m.word(widen, mnemonic, 30+i, register)
			m.do(neonToDouble, 30+i, 30+i)
		}
		m.do(neonDivideDoubles, 30, 30, 31)
		m.do(neonFromDouble, to, 30)
	}
	half(0x0f20a400, "sxtl v%d.2d, v%d.2s", to)
	half(0x4f20a400, "sxtl2 v%d.2d, v%d.4s", 30)
	m.do(neonEvenWords, to, to, 30)
}

// pointAtLane leaves the address of a lane's element in R6.
func (m neon) pointAtLane(s *stream, base string, indices, lane int) {
	m.emit("VMOV V%d.S[%d], R6", indices, lane)
	m.emit("ADD R6.SXTW<<%d, %s, R6", shiftOf(s), base)
}

func (m neon) prefetchLanes(s *stream, indices operand) {
	base := m.pointer(s)
	for lane := range m.lanes() {
		m.pointAtLane(s, base, indices.register, lane)
		m.emit("PRFM (R6), PLDL1KEEP")
	}
}

func (m neon) gather(s *stream, indices int, to []int) {
	base := m.pointer(s)
	for lane := range 4 {
		if lane == 0 && len(to) == 1 { // this load clears the other lanes, and can add the index itself
			m.emit("VMOV V%d.S[0], R6", indices)
			if s.unit() == 1 {
				number, _ := strconv.Atoi(base[1:]) // as in R8
				m.word(0x3c60c800, "ldr b%d, [x%d, w%d, sxtw]", to[0], number, 6)
			} else {
				m.emit("FMOVS (%s)(R6.SXTW<<2), F%d", base, to[0])
			}
			continue
		}
		m.pointAtLane(s, base, indices, lane)
		switch {
		case s.unit() == 1:
			m.emit("VLD1 (R6), V%d.B[%d]", to[0], 4*lane)
		case len(to) == 4:
			m.emit("FMOVQ (R6), F%d", to[lane])
		case len(to) == 2 && lane%2 == 0: // a whole register, so that it waits for nothing
			m.emit("FMOVD (R6), F%d", 30+lane/2)
		case len(to) == 2:
			m.emit("VLD1 (R6), V%d.D[1]", 30+lane/2)
		default:
			m.emit("VLD1 (R6), V%d.S[%d]", to[0], lane)
		}
	}
	if len(to) == 2 {
		m.do(neonEvenWords, to[0], 30, 31)
		m.do(neonOddWords, to[1], 30, 31)
	} else if len(to) == 4 {
		transpose(to, 30, 31, func(high, wide bool, a, b, to int) { m.do(neonZips[[2]bool{high, wide}], to, a, b) })
	}
}

func (m neon) scatter(s *step, ordinal int, args []operand, _ [3]address) {
	base := m.pointer(s.stream)
	storeLane := func(lane int) {
		m.emit("VMOV V%d.S[%d], R6", args[0].register, lane)
		m.emit("VMOV V%d.S[%d], R7", args[1].register, lane)
		switch {
		case s.stream.unit() == 1:
			m.emit("MOVB R7, (%s)(R6)", base)
		case s.op == store:
			m.emit("MOVW R7, (%s)(R6<<2)", base)
		default:
			m.emit("MOVW (%s)(R6<<2), R27", base) // the assembler's own scratch, which these do not need
			m.emit("ADD R27, R7")
			m.emit("MOVW R7, (%s)(R6<<2)", base)
		}
	}
	masked := func() {
		whole := m.newLabel("whole")
		m.do(or.neon, 31, args[2].register, args[2].register)
		m.emit("CBZ R3, %s", whole)
		m.load(address{base: inOverlap, offset: 16 * ordinal}, 30)
		m.do(and.neon, 31, 31, 30)
		m.place(whole)
		for lane := range m.lanes() {
			next := m.newLabel("lane")
			m.emit("VMOV V31.S[%d], R6", lane)
			m.emit("CBZ R6, %s", next)
			storeLane(lane)
			m.place(next)
		}
	}
	if !s.args[2].is(maskOf(true)) {
		masked()
		return
	}
	m.unlessOverlap(masked, func() {
		for lane := range m.lanes() {
			storeLane(lane)
		}
	})
}
