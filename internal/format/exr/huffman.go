package exr

import "encoding/binary"

const (
	maxCodeBits = 58
	quickBits   = 12
)

// huffman is PIZ's canonical code, in which the longest codes are the lowest numbers.
// Its last symbol stands for a run: it repeats the word before, as often as the next eight bits say.
type huffman struct {
	entries []entry // by symbol
	sorted  []entry // by length, then by symbol
	lengths [maxCodeBits + 1]struct {
		first        uint64 // the lowest code of this length
		start, count int    // in sorted
	}
	quick [1 << quickBits]entry // by the next bits; zero if the code is longer
}

// entry is a symbol, above six bits for the length of its code.
type entry uint32

func (e entry) symbol() int { return int(e >> 6) }
func (e entry) length() int { return int(e & 63) }

// peek returns 64 bits from a position in bits, and zeros beyond the end.
func peek(in []byte, at int) uint64 {
	rest := in[min(at/8, len(in)):]
	if len(rest) < 9 {
		var padded [9]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	shift := uint(at) % 8
	return binary.BigEndian.Uint64(rest)<<shift | uint64(rest[8])>>(8-shift)
}

// unpack fills all the words, and reports whether the data were just enough for that.
func (h *huffman) unpack(words []uint16, in []byte) bool {
	const headSize = 20
	if len(in) < headSize {
		return false
	}
	first := integer(in)
	repeat := integer(in[4:])
	end := int(le.Uint32(in[12:]))
	if first < 0 || repeat < first || repeat > 1<<16 {
		return false
	}
	in, ok := h.readLengths(in[headSize:], first, repeat)
	if !ok || end > 8*len(in) || !h.assignCodes() {
		return false
	}
	at, filled := 0, 0
	for at < end {
		next := peek(in, at)
		e := h.quick[next>>(64-quickBits)]
		if e == 0 {
			e = h.findLong(next)
		}
		if e == 0 || filled == len(words) {
			return false
		}
		at += e.length()
		if e.symbol() != repeat {
			words[filled] = uint16(e.symbol())
			filled++
			continue
		}
		count := int(peek(in, at) >> 56)
		at += 8
		if filled == 0 || count > len(words)-filled {
			return false
		}
		for range count {
			words[filled] = words[filled-1]
			filled++
		}
	}
	return at == end && filled == len(words)
}

// readLengths reads six bits for each symbol. Those above any length stand for runs of unused symbols.
func (h *huffman) readLengths(in []byte, first, last int) (rest []byte, ok bool) {
	h.entries = h.entries[:0]
	at := 0
	symbol := first
	for symbol <= last && at < 8*len(in) {
		next := peek(in, at)
		at += 6
		switch length := int(next >> 58); {
		case length == 63:
			symbol += 6 + int(next>>50&0xff)
			at += 8
		case length > maxCodeBits:
			symbol += 1 + length - maxCodeBits
		case length > 0:
			h.entries = append(h.entries, entry(symbol<<6|length))
			fallthrough
		default:
			symbol++
		}
	}
	if symbol != last+1 || at > 8*len(in) {
		return nil, false
	}
	return in[(at+7)/8:], true
}

// assignCodes reports whether the lengths make a code.
func (h *huffman) assignCodes() bool {
	clear(h.lengths[:])
	clear(h.quick[:])
	for _, e := range h.entries {
		h.lengths[e.length()].count++
	}
	code := uint64(0)
	start := 0
	for length := maxCodeBits; length > 0; length-- {
		l := &h.lengths[length]
		l.first = code
		l.start = start
		code += uint64(l.count)
		if code > 1<<length {
			return false
		}
		code /= 2
		start += l.count
		l.count = 0
	}
	h.sorted = resize(h.sorted, len(h.entries))
	for _, e := range h.entries {
		l := &h.lengths[e.length()]
		h.sorted[l.start+l.count] = e
		if spare := quickBits - e.length(); spare >= 0 {
			for i := range uint64(1) << spare {
				h.quick[(l.first+uint64(l.count))<<spare+i] = e
			}
		}
		l.count++
	}
	return true
}

// findLong returns the entry whose code starts these bits, or zero.
func (h *huffman) findLong(next uint64) entry {
	for length := quickBits + 1; length <= maxCodeBits; length++ {
		l := &h.lengths[length]
		if rank := next>>(64-length) - l.first; rank < uint64(l.count) {
			return h.sorted[l.start+int(rank)]
		}
	}
	return 0
}
