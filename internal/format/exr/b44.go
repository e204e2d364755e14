package exr

// b44 has one channel after another: halves in squares of 4 by 4, and other kinds as they are.
func (u *unpacker) b44(b block) bool {
	in := u.packed
	for i, rows := range b.planes(u.plain) {
		if b.channels[i].kind != halfSamples {
			for _, row := range rows {
				if len(in) < len(row) {
					return false
				}
				in = in[copy(row, in):]
			}
			continue
		}
		for y := 0; y < len(rows); y += 4 {
			across := len(rows[y]) / 2
			for x := 0; x < across; x += 4 {
				square, size := unpackSquare(in)
				if size == 0 {
					return false
				}
				in = in[size:]
				for down, row := range rows[y:min(y+4, len(rows))] {
					for right := range min(4, across-x) {
						le.PutUint16(row[2*(x+right):], unorder(square[4*down+right]))
					}
				}
			}
		}
	}
	return len(in) == 0
}

// unpackSquare returns a square's samples and its size in bytes, or 0 if there are too few.
//
// A square is its first sample, then fields of six bits: a shift, the steps down the first column, and the steps from
// each column to the next. A shift too great to be one marks a level square, which has no steps.
func unpackSquare(in []byte) (square [16]uint16, size int) {
	const levelShift, levelSize, fullSize = 13, 3, 14
	if len(in) < levelSize {
		return square, 0
	}
	square[0] = uint16(in[0])<<8 | uint16(in[1])
	shift := in[2] >> 2
	if shift >= levelShift {
		for i := range square {
			square[i] = square[0]
		}
		return square, levelSize
	}
	if len(in) < fullSize {
		return square, 0
	}
	for column := range 4 {
		three := in[2+3*column:]
		fields := uint32(three[0])<<16 | uint32(three[1])<<8 | uint32(three[2])
		for row := range 4 {
			step := (uint16(fields>>(18-6*row)&63) - 32) << shift
			switch i := 4*row + column; {
			case column > 0:
				square[i] = square[i-1] + step
			case row > 0:
				square[i] = square[i-4] + step
			}
		}
	}
	return square, fullSize
}

// unorder returns a half from the form in which greater values are greater integers.
func unorder(ordered uint16) uint16 {
	if ordered&0x8000 != 0 {
		return ordered & 0x7fff
	}
	return ^ordered
}
