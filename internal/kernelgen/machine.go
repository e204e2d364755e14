package kernelgen

import (
	"fmt"
	"slices"
)

// machine spells steps in the instructions of one processor. It keeps its last two vector registers for itself.
type machine interface {
	target() target
	lanes() int
	vectorRegisters() int
	pointerRegisters() []string
	// readsMemory reports whether the last argument of an op need not be in a register.
	readsMemory(o *op) bool

	// begin sets up a frame of that many bytes, and returns the size that Go must give it.
	begin(frame int) (declared int)
	// finish returns from the function, with 1 if it has done the row.
	finish(done int)
	// decline returns from the function, and says that it has done nothing, if a word is negative.
	decline(word address)
	// point sets a stream's pointer, given where its first index is.
	point(s *stream, first address)
	// startLoop and endLoop go over the row, that many cells at a time. The last round may overlap the one before.
	// After each round, the loop leaves out as many cells as the gap says, if there is one.
	startLoop(cells int, scratch address)
	endLoop(cells int, scratch, gap address, streams []*stream)

	clear(register int)
	load(from address, register int)
	store(register int, to address)
	prefetch(from address)
	prefetchLanes(s *stream, indices operand)
	// storeFresh stores a step's lanes that are not in the overlap. It may add to the stubs.
	storeFresh(register int, to address, ordinal int)
	// compute takes each step that has a result. ordinal is that of the vector among the interleaved ones.
	compute(s *step, ordinal int, results []int, args []operand)
	// scatter takes the registers of the index, the value and the mask.
	scatter(s *step, ordinal int, args []operand, scratch [3]address)
	jump(label string)
	jumpIfZero(word address, label string)
	jumpIfClear(masks []int, label string)
}

type addressBase uint8

const (
	nowhere addressBase = iota
	inFrame
	inPool
	inStream
	inOverlap // a mask of the lanes that are new in the last round; its pointer is 0 before that
)

type address struct {
	base   addressBase
	stream *stream
	offset int // bytes
}

func (a address) plus(bytes int) address {
	a.offset += bytes
	return a
}

// holdsBytes reports whether each lane is one byte there.
func (a address) holdsBytes() bool { return a.base == inStream && a.stream.unit() == 1 }

// operand is a register, or else an address.
type operand struct {
	register int
	address
}

// listing is the text of a function, and what a machine needs to know to add to it.
type listing struct {
	lines, stubs []string // the stubs are the rare ways, which come after the loop
	labels       int
	pool         *pool
	pointers     map[*stream]operand // by the machine's list
}

func (l *listing) emit(format string, args ...any) {
	l.lines = append(l.lines, "\t"+fmt.Sprintf(format, args...))
}

func (l *listing) place(label string) { l.lines = append(l.lines, label+":") }

func (l *listing) newLabel(purpose string) string {
	l.labels++
	return fmt.Sprint(purpose, l.labels)
}

// aside returns the lines that a job emits, and leaves them out of the listing.
func (l *listing) aside(job func()) []string {
	main := l.lines
	l.lines = nil
	job()
	lines := l.lines
	l.lines = main
	return lines
}

// pool is the constants of a file.
type pool struct{ words []uint32 }

// find returns where some words are, which begin at a multiple of that many.
func (p *pool) find(words []uint32, alignment int) address {
	at := 0
	for ; at < len(p.words); at += alignment {
		if slices.Equal(p.words[at:min(at+len(words), len(p.words))], words) {
			return address{base: inPool, offset: 4 * at}
		}
	}
	p.words = slices.Concat(p.words, make([]uint32, at-len(p.words)), words)
	return address{base: inPool, offset: 4 * at}
}

// counting is 0, 1, 2 and so on, for as many lanes as there can be.
func (p *pool) counting() address {
	words := make([]uint32, widestVector*mostInterleave)
	for i := range words {
		words[i] = uint32(i)
	}
	return p.find(words, widestVector)
}

// edge is where clear masks end and set ones begin, with enough of each for all lanes.
func (p *pool) edge() address {
	const lanes = widestVector * mostInterleave
	words := append(make([]uint32, lanes), slices.Repeat([]uint32{maskOf(true)}, lanes)...)
	return p.find(words, widestVector).plus(4 * lanes)
}

// argumentNames are those of the assembly's arguments, by their numbers.
var argumentNames = [...]string{firstColumn: "from+8(FP)", rowNumber: "y+16(FP)", cellCount: "count+24(FP)"}

// transpose has four registers, each with four neighbours, trade them for one neighbour of each. A machine's zip
// interleaves the low or the high halves of two registers, in pieces of 32 or 64 bits.
func transpose(r []int, spareA, spareB int, zip func(high, wide bool, a, b, to int)) {
	zip(false, false, r[0], r[1], spareA)
	zip(true, false, r[0], r[1], spareB)
	zip(false, false, r[2], r[3], r[0])
	zip(true, false, r[2], r[3], r[1])
	zip(true, true, spareB, r[1], r[3])
	zip(false, true, spareB, r[1], r[2])
	zip(true, true, spareA, r[0], r[1])
	zip(false, true, spareA, r[0], r[0])
}
