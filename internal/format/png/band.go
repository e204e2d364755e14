package png

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// A band is long beside the 32 KiB that deflate looks back, and beside the one row above it that is filled again.
const bandBytes, leastBandRows = 256 << 10, 16

// band is some rows of a PNG, as a part of its zlib stream that refers to no other part and ends on a whole byte.
type band struct {
	packing    sync.WaitGroup
	packer     *flate.Writer
	row, above []byte
	lines      []byte // filtered
	checksum   uint32 // of the lines
	packed     bytes.Buffer
}

// pack takes the rows from first up to end, of a picture's height.
func (b *band) pack(fill func(y int, row []byte), length, first, end, height int) {
	const upFilter, zlibHeader = 2, "\x78\x01"
	if b.packer == nil {
		b.packer, _ = flate.NewWriter(nil, flate.BestSpeed) // the level is valid
		b.row = make([]byte, length)
		b.above = make([]byte, length)
	}
	b.packed.Reset()
	if first == 0 {
		b.packed.WriteString(zlibHeader)
	} else {
		fill(first-1, b.above)
	}
	size := (end - first) * (1 + length)
	b.lines = slices.Grow(b.lines[:0], size)[:size]
	for y := first; y < end; y++ {
		line := b.lines[(y-first)*(1+length):][:1+length]
		fill(y, b.row)
		line[0] = upFilter
		subtract(line[1:], b.row, b.above)
		b.row, b.above = b.above, b.row
	}
	b.checksum = adler32.Checksum(b.lines)
	b.packer.Reset(&b.packed)
	_, _ = b.packer.Write(b.lines) // a buffer takes all
	if end < height {
		_ = b.packer.Flush()
	} else {
		_ = b.packer.Close()
	}
}

// subtract takes eight bytes at a time. Their top bits are set aside, so that none borrows from the next.
func subtract(out, a, b []byte) {
	const tops = 0x8080808080808080
	for len(out) >= 8 && len(a) >= 8 && len(b) >= 8 {
		x, y := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		binary.LittleEndian.PutUint64(out, ((x|tops)-(y&^tops))^((x^^y)&tops))
		out, a, b = out[8:], a[8:], b[8:]
	}
	for i := range out {
		out[i] = a[i] - b[i]
	}
}

// joinAdler is the Adler-32 checksum of two texts in a row, from each one's own and the length of the second.
func joinAdler(first, second uint32, length int) uint32 {
	const prime = 65521
	rise := (uint64(first&0xffff) + prime - 1) % prime // what the first text adds to each running sum of the second
	sum, sums := rise+uint64(second&0xffff), uint64(first>>16)+uint64(second>>16)+rise*uint64(length)
	return uint32(sums%prime<<16 | sum%prime)
}
