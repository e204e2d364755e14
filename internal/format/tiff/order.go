package tiff

import (
	"math"
	"math/bits"
	"sync"
)

// detectByteOrder tells from the samples whether their bytes are swapped, in the two cases where writers disagree with
// the header: GDAL swaps 24-bit integers, and some versions of libtiff swap big-endian floats before the predictor.
func (l *layout) detectByteOrder() error {
	isInteger := l.bits == 24 && l.format != floating && l.predictor == noPredictor
	if !isInteger && (l.format != floating || l.predictor != floatPredictor || !l.file.bigEndian) {
		return nil
	}
	var lock sync.Mutex
	var stated, swapped evidence
	err := l.eachBlock([]int{0}, func(u *unpacker, block int) error {
		_, _, width, _ := l.window(block)
		words := u.words[:width*l.interleaved]
		return u.rows(block, func(int) {
			l.unpack(words, u.row)
			lock.Lock()
			defer lock.Unlock()
			for _, e := range []*evidence{&stated, &swapped} {
				e.add(l, words)
				swapBytes(words, l.bits)
			}
		})
	})
	if l.bits <= 24 {
		l.swapped = 2*swapped.roughness() < stated.roughness()
		if !l.swapped && 2*stated.roughness() > swapped.roughness() {
			l.file.remark("programs disagree on the byte order of such samples, and the header's was taken; if the ground is noise, export it as float32")
		}
	} else {
		l.swapped = stated.absurd > stated.cells/10 && swapped.absurd < stated.absurd/10
	}
	if l.swapped {
		l.file.remark("the samples make sense only in the other byte order than the header's, so they were read in that")
	}
	return err
}

// evidence scores one byte order. It counts in integers, so that the order of the blocks does not matter.
// Short samples in the wrong order are rough, and long floats are absurdly large or small.
type evidence struct {
	cells, absurd    int64
	steps, low, high int64
}

func (e *evidence) add(l *layout, words []uint64) {
	var before int64
	for i := 0; i < len(words); i += l.interleaved {
		n := int64(words[i])
		if l.format == signed {
			n = extendSign(words[i], l.bits)
		}
		if e.cells == 0 {
			e.low, e.high = n, n
		}
		if i > 0 {
			e.steps += max(n-before, before-n)
		}
		size := math.Abs(l.value(words[i]))
		if size > 1e10 && size < hugeValue || size > 0 && size < 1e-10 {
			e.absurd++
		}
		e.cells++
		e.low = min(e.low, n)
		e.high = max(e.high, n)
		before = n
	}
}

func (e *evidence) roughness() float64 { return float64(e.steps) / float64(max(e.high-e.low, 1)) }

func swapBytes(words []uint64, size int) {
	for i, word := range words {
		words[i] = bits.ReverseBytes64(word) >> (64 - size)
	}
}
