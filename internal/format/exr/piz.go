package exr

import "math/bits"

// piz treats samples as 16-bit words. It lists the words that occur, replaces each by its rank among those,
// takes a wavelet transform of each channel, and packs the lot with a Huffman code.
func (u *unpacker) piz(b block) bool {
	in, ok := u.readLevels(u.packed)
	if !ok || len(in) < 4 || int64(le.Uint32(in)) > int64(len(in)-4) {
		return false
	}
	u.words = resize(u.words, len(u.plain)/2)
	if !u.code.unpack(u.words, in[4:][:le.Uint32(in)]) {
		return false
	}
	words := u.words
	for i, rows := range b.planes(u.plain) {
		if len(rows) == 0 {
			continue
		}
		across, down := b.channels[i].samples(b.area)
		depth := b.channels[i].sampleBytes() / 2
		for word := range depth {
			undoWavelet(words[word:], across, down, depth, len(u.levels) > 1<<14)
		}
		for _, row := range rows {
			for x, rank := range words[:across*depth] {
				if int(rank) >= len(u.levels) {
					return false
				}
				le.PutUint16(row[2*x:], u.levels[rank])
			}
			words = words[across*depth:]
		}
	}
	return true
}

// readLevels reads the span of a bitmap of the words that occur. Zero always counts.
func (u *unpacker) readLevels(in []byte) (rest []byte, ok bool) {
	if len(in) < 4 {
		return nil, false
	}
	first, last := int(le.Uint16(in)), int(le.Uint16(in[2:]))
	size := max(last-first+1, 0)
	if last >= 1<<16/8 || len(in) < 4+size {
		return nil, false
	}
	u.levels = append(u.levels[:0], 0)
	for i, present := range in[4:][:size] {
		for ; present != 0; present &= present - 1 {
			if word := 8*(first+i) + bits.TrailingZeros8(present); word != 0 {
				u.levels = append(u.levels, uint16(word))
			}
		}
	}
	return in[4+size:], true
}

// undoWavelet inverts a Haar transform in place, from the coarsest squares to the finest. Samples are depth words
// apart. Words of more than 14 bits are wide: their differences may overflow, so they are taken modulo 2¹⁶.
func undoWavelet(words []uint16, across, down, depth int, wide bool) {
	undo := func(i, j int) {
		mean, difference := words[i], words[j]
		if wide {
			words[j] = mean - difference>>1
			words[i] = words[j] + difference - 0x8000
		} else {
			words[i] = mean + difference&1 + uint16(int16(difference)>>1)
			words[j] = words[i] - difference
		}
	}
	for side := 1 << (bits.Len(uint(min(across, down))) - 1); side >= 2; side /= 2 {
		half := side / 2
		right, below := half*depth, half*depth*across
		for y := 0; y+half <= down; y += side {
			for x := 0; x+half <= across; x += side {
				// What is left at the edges is a pair, or a single sample, and not a square.
				i := (y*across + x) * depth
				hasRight := x+side <= across
				hasBelow := y+side <= down
				switch {
				case hasRight && hasBelow:
					undo(i, i+below)
					undo(i+right, i+right+below)
					undo(i, i+right)
					undo(i+below, i+right+below)
				case hasBelow:
					undo(i, i+below)
				case hasRight:
					undo(i, i+right)
				}
			}
		}
	}
}
