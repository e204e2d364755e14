package kernelgen

import (
	"fmt"
	"slices"
	"strings"
)

// avx2 keeps the frame in SI, the counter in CX and the overlap's mask in R14. AX, BX, R15, Y14 and Y15 are scratch.
type avx2 struct{ *listing }

func newAVX2(l *listing) machine { return avx2{l} }

func (avx2) target() target       { return avx2Target }
func (avx2) lanes() int           { return 8 }
func (avx2) vectorRegisters() int { return 14 }

func (avx2) pointerRegisters() []string {
	return []string{"DX", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}
}

func (avx2) readsMemory(o *op) bool {
	return o == choose || o.avx2 != "" && o != fixedShiftLeft && o != fixedShiftRight && o != fixedUnsignedShiftRight
}

// pointer returns the register that has a stream's pointer, which it may have to load.
func (m avx2) pointer(s *stream) string {
	at := m.pointers[s]
	if at.register >= 0 {
		return m.pointerRegisters()[at.register]
	}
	m.emit("MOVQ %s, BX", m.at(at.address))
	return "BX"
}

func (m avx2) at(a address) string {
	switch {
	case a.base == inFrame:
		return fmt.Sprintf("%d(SI)", a.offset)
	case a.base == inPool:
		return fmt.Sprintf("constants<>+%d(SB)", a.offset)
	case a.base == inOverlap:
		return fmt.Sprintf("%d(R14)", a.offset)
	case a.stream.moves:
		return fmt.Sprintf("%d(%s)(CX*%d)", a.offset, m.pointer(a.stream), a.stream.unit())
	}
	return fmt.Sprintf("%d(%s)", a.offset, m.pointer(a.stream))
}

// follow returns the address of something in the kernel's struct.
func (m avx2) follow(p *path, further int64) string {
	m.emit("MOVQ args+0(FP), AX")
	last := len(p.offsets) - 1
	for _, offset := range p.offsets[:last] {
		m.emit("MOVQ %d(AX), AX", offset)
	}
	return fmt.Sprintf("%d(AX)", p.offsets[last]+further)
}

func (m avx2) begin(frame int) int {
	m.emit("LEAQ 31(SP), SI")
	m.emit("ANDQ $-32, SI")
	return frame + 32
}

func (m avx2) finish(done int) {
	m.emit("VZEROUPPER")
	m.emit("MOVB $%d, done+40(FP)", done)
	m.emit("RET")
}

func (m avx2) decline(word address) {
	m.emit("CMPL %s, $0", m.at(word))
	m.emit("JLT decline")
	m.stubs = append(m.stubs, m.aside(func() {
		m.place("decline")
		m.finish(0)
	})...)
}

func (m avx2) point(s *stream, first address) {
	switch {
	case s.array == nil:
		m.emit("MOVQ lanes+32(FP), AX")
	case s.array.fixed > 0:
		m.emit("LEAQ %s, AX", m.follow(s.array.path, 0))
	default:
		m.emit("MOVQ %s, AX", m.follow(s.array.path, 0))
	}
	if s.array != nil {
		m.emit("MOVLQSX %s, BX", m.at(first))
		m.emit("LEAQ (AX)(BX*%d), AX", s.unit())
	}
	if to := m.pointers[s]; to.register >= 0 {
		m.emit("MOVQ AX, %s", m.pointer(s))
	} else {
		m.emit("MOVQ AX, %s", m.at(to.address))
	}
}

func (m avx2) startLoop(cells int, last address) {
	m.emit("MOVQ %s, AX", argumentNames[cellCount])
	m.emit("SUBQ $%d, AX", cells)
	m.emit("MOVQ AX, %s", m.at(last))
	m.emit("XORL CX, CX")
	m.emit("XORL R14, R14")
	m.emit("PCALIGN $32")
	m.place("loop")
}

func (m avx2) endLoop(cells int, last, gap address, _ []*stream) {
	m.emit("ADDQ $%d, CX", cells)
	if gap.base != nowhere {
		m.emit("CMPQ CX, %s", m.at(last))
		m.emit("JGT tail")
		m.emit("MOVBLZX %s, AX", m.at(gap))
		m.emit("ADDQ AX, CX")
	}
	m.emit("CMPQ CX, %s", m.at(last))
	m.emit("JLE loop")
	if gap.base != nowhere {
		m.place("tail")
	}
	m.emit("MOVQ %s, AX", m.at(last))
	m.emit("SUBQ CX, AX")
	m.emit("ADDQ AX, CX")
	m.emit("LEAQ %s, R14", m.at(m.pool.edge()))
	m.emit("LEAQ (R14)(AX*4), R14")
	m.emit("CMPQ AX, $%d", -cells)
	m.emit("JGT loop")
}

func (m avx2) jump(label string) { m.emit("JMP %s", label) }

func (m avx2) jumpIfZero(word address, label string) {
	m.emit("CMPL %s, $0", m.at(word))
	m.emit("JEQ %s", label)
}

func (m avx2) jumpIfClear(masks []int, label string) {
	all := masks[0]
	for _, mask := range masks[1:] {
		m.emit("VPOR Y%d, Y%d, Y15", mask, all)
		all = 15
	}
	m.emit("VTESTPS Y%d, Y%[1]d", all)
	m.emit("JEQ %s", label)
}

func (m avx2) clear(register int) { m.emit("VPXOR X%d, X%[1]d, X%[1]d", register) }

func (m avx2) load(from address, register int) {
	if from.holdsBytes() {
		m.emit("VPMOVZXBD %s, Y%d", m.at(from), register)
	} else {
		m.emit("VMOVUPS %s, Y%d", m.at(from), register)
	}
}

func (m avx2) store(register int, to address) {
	if !to.holdsBytes() {
		m.emit("VMOVUPS Y%d, %s", register, m.at(to))
		return
	}
	m.emit("VEXTRACTI128 $1, Y%d, X14", register)
	m.emit("VPACKUSDW X14, X%d, X14", register)
	m.emit("VPACKUSWB X14, X14, X14")
	m.emit("VMOVQ X14, %s", m.at(to))
}

func (m avx2) prefetch(from address) { m.emit("PREFETCHT0 %s", m.at(from)) }

// unlessOverlap emits the usual way in the loop, and that for its last round among the stubs.
func (m avx2) unlessOverlap(rare, usual func()) {
	overlap, back := m.newLabel("overlap"), m.newLabel("stored")
	m.emit("TESTQ R14, R14")
	m.emit("JNE %s", overlap)
	usual()
	m.place(back)
	m.stubs = append(m.stubs, m.aside(func() {
		m.place(overlap)
		rare()
		m.jump(back)
	})...)
}

func (m avx2) storeFresh(register int, to address, ordinal int) {
	m.unlessOverlap(func() {
		m.load(to, 15)
		m.load(address{base: inOverlap, offset: 32 * ordinal}, 14)
		m.emit("VBLENDVPS Y14, Y%d, Y15, Y15", register)
		m.store(15, to)
	}, func() { m.store(register, to) })
}

func (m avx2) compute(s *step, ordinal int, results []int, args []operand) {
	to := results[0]
	switch s.op {
	case argument:
		m.emit("MOVQ %s, AX", argumentNames[s.number])
		m.spread("AX", to)
	case field:
		m.broadcast(m.follow(s.path, 0), int(s.number), to)
	case length:
		m.broadcast(m.follow(s.array.path, 8), 4, to)
	case loadOne:
		m.broadcast(m.at(args[0].address), s.stream.unit(), to)
	case counter:
		m.spread("CX", to)
		m.emit("VPADDD %s, Y%d, Y%[2]d", m.at(m.pool.counting().plus(32*ordinal)), to)
	case freshLanes:
		m.unlessOverlap(func() { m.load(address{base: inOverlap, offset: 32 * ordinal}, to) },
			func() { m.load(m.pool.edge(), to) })
	case choose:
		m.emit("VBLENDVPS Y%d, %s, Y%d, Y%d", args[0].register, m.operand(args[2]), args[1].register, to)
	case lookUp:
		m.emit("VPERMD %s, Y%d, Y%d", m.at(m.pool.find(s.table[:], 8)), args[0].register, to)
	case firstLane:
		m.emit("VPBROADCASTD X%d, Y%d", args[0].register, to)
	case loadPicked:
		m.emit("VMOVD X%d, AX", args[0].register)
		m.emit("VPERMD (%s)(AX*4), Y%d, Y%d", m.pointer(s.stream), args[1].register, to)
	case divide:
		m.divide(args[0].register, args[1].register, to)
	case load, loadBlock:
		m.gather(s.stream, args[0].address, results)
	case fixedShiftLeft, fixedShiftRight, fixedUnsignedShiftRight:
		m.emit("%s $%d, Y%d, Y%d", s.op.avx2, s.number, args[0].register, to)
	default:
		var operands []string
		for _, arg := range slices.Backward(args) {
			operands = append(operands, m.operand(arg))
		}
		m.emit("%s %s, Y%d", s.op.avx2, strings.Join(operands, ", "), to)
	}
}

func (m avx2) operand(o operand) string {
	if o.register < 0 {
		return m.at(o.address)
	}
	return fmt.Sprint("Y", o.register)
}

func (m avx2) spread(scalar string, to int) {
	m.emit("VMOVD %s, X%d", scalar, to)
	m.emit("VPBROADCASTD X%d, Y%[1]d", to)
}

func (m avx2) broadcast(from string, bytes, to int) {
	if bytes == 1 {
		m.emit("MOVBLZX %s, AX", from)
		m.spread("AX", to)
	} else {
		m.emit("VBROADCASTSS %s, Y%d", from, to)
	}
}

// divide goes by way of float64, in which the quotient of two int32 is cut off to the right whole number.
func (m avx2) divide(a, b, to int) {
	half := func(a, b, to int) {
		m.emit("VCVTDQ2PD X%d, Y14", a)
		m.emit("VCVTDQ2PD X%d, Y15", b)
		m.emit("VDIVPD Y15, Y14, Y14")
		m.emit("VCVTTPD2DQY Y14, X%d", to)
	}
	half(a, b, to)
	m.emit("VEXTRACTI128 $1, Y%d, X14", a)
	m.emit("VEXTRACTI128 $1, Y%d, X15", b)
	half(14, 15, 14)
	m.emit("VINSERTI128 $1, X14, Y%d, Y%[1]d", to)
}

// lanesOf returns a function that loads a lane's index, and gives the address of its element.
func (m avx2) lanesOf(s *stream, indices address) func(n int) string {
	base := m.pointer(s)
	if base == "BX" { // which the indices' pointer may need
		base = "R15"
		m.emit("MOVQ BX, R15")
	}
	return func(n int) string {
		m.emit("MOVLQSX %s, AX", m.at(indices.plus(4*n)))
		return fmt.Sprintf("(%s)(AX*%d)", base, s.unit())
	}
}

func (m avx2) prefetchLanes(s *stream, indices operand) {
	lane := m.lanesOf(s, indices.address)
	for n := range m.lanes() {
		m.emit("PREFETCHT0 %s", lane(n))
	}
}

// gather loads lane by lane, which is faster than VPGATHERDD on AMD's processors and on Intel's patched ones.
func (m avx2) gather(s *stream, indices address, to []int) {
	lane := m.lanesOf(s, indices)
	// blended fills a register with some lanes' words, or their pairs of words.
	blended := func(instruction string, to int, lanes ...int) {
		m.emit("%s %s, Y%d", instruction, lane(lanes[0]), to)
		words := 8 / len(lanes)
		for i := 1; i < len(lanes); i++ {
			m.emit("%s %s, Y15", instruction, lane(lanes[i]))
			m.emit("VPBLENDD $%d, Y15, Y%d, Y%[2]d", (1<<words-1)<<(i*words), to)
		}
	}
	switch {
	case s.unit() == 1:
		m.emit("VPXOR X15, X15, X15")
		for n := range 8 {
			m.emit("VPINSRB $%d, %s, X15, X15", n, lane(n))
		}
		m.emit("VPMOVZXBD X15, Y%d", to[0])
	case len(to) == 1:
		blended("VBROADCASTSS", to[0], 0, 1, 2, 3, 4, 5, 6, 7)
	case len(to) == 2:
		blended("VBROADCASTSD", 14, 0, 1, 4, 5)
		blended("VBROADCASTSD", to[1], 2, 3, 6, 7)
		m.emit("VSHUFPS $0x88, Y%d, Y14, Y%d", to[1], to[0])
		m.emit("VSHUFPS $0xdd, Y%d, Y14, Y%[1]d", to[1])
	default:
		for n, register := range to {
			m.emit("VMOVUPS %s, X%d", lane(n), register)
			m.emit("VINSERTF128 $1, %s, Y%d, Y%[2]d", lane(n+4), register)
		}
		transpose(to, 14, 15, func(high, wide bool, a, b, to int) {
			half, size := map[bool]string{false: "L", true: "H"}[high], map[bool]string{false: "PS", true: "PD"}[wide]
			m.emit("VUNPCK%s%s Y%d, Y%d, Y%d", half, size, b, a, to)
		})
	}
}

func (m avx2) scatter(s *step, ordinal int, args []operand, scratch [3]address) {
	instruction := map[*op]string{store: "MOVL", addTo: "ADDL"}[s.op]
	if s.stream.unit() == 1 {
		instruction = "MOVB"
	}
	m.store(args[0].register, scratch[0])
	m.store(args[1].register, scratch[1])
	base := m.pointer(s.stream)
	storeLane := func(lane int) {
		m.emit("MOVL %s, AX", m.at(scratch[0].plus(4*lane)))
		m.emit("MOVL %s, R15", m.at(scratch[1].plus(4*lane)))
		m.emit("%s R15, (%s)(AX*%d)", instruction, base, s.stream.unit())
	}
	masked := func() {
		whole := m.newLabel("whole")
		m.emit("VMOVUPS Y%d, Y15", args[2].register)
		m.emit("TESTQ R14, R14")
		m.emit("JEQ %s", whole)
		m.emit("VPAND %s, Y15, Y15", m.at(address{base: inOverlap, offset: 32 * ordinal}))
		m.place(whole)
		m.store(15, scratch[2])
		for lane := range m.lanes() {
			next := m.newLabel("lane")
			m.jumpIfZero(scratch[2].plus(4*lane), next)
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
