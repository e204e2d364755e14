package project

import (
	"errors"
	"io"
	"math"
)

// A grid is stored as the differences between its values' bits and a prediction from their neighbours.
// They go in blocks, lowest bytes first, as the high bytes are nearly all alike and the low ones nearly random.
const (
	valueBytes  = 4
	blockValues = 1 << 16
	bias        = 0x80808080 // gives small differences of either sign the same high bytes
)

// predict is west + north - north-west, for the value at index i and column x. Cells beyond the grid count as 0.
func predict(values []float32, width, i, x int) (bits uint32) {
	if x > 0 {
		bits = math.Float32bits(values[i-1])
	}
	if i >= width {
		bits += math.Float32bits(values[i-width])
		if x > 0 {
			bits -= math.Float32bits(values[i-width-1])
		}
	}
	return bits
}

func encodeGrid(w io.Writer, values []float32, width int) error {
	block := make([]byte, 4*min(blockValues, len(values)))
	for first, x := 0, 0; first < len(values); first += blockValues {
		n := min(blockValues, len(values)-first)
		for k := range n {
			d := math.Float32bits(values[first+k]) - predict(values, width, first+k, x) + bias
			block[k], block[n+k], block[2*n+k], block[3*n+k] = byte(d), byte(d>>8), byte(d>>16), byte(d>>24)
			x++
			if x == width {
				x = 0
			}
		}
		if _, err := w.Write(block[:4*n]); err != nil {
			return err
		}
	}
	return nil
}

// decodeGrid allocates only as the values arrive, as a damaged file may state a false size. It reads r to its end.
func decodeGrid(r io.Reader, width, height int) (values []float32, err error) {
	count := width * height
	block := make([]byte, 4*min(blockValues, count))
	for first, x := 0, 0; first < count; first += blockValues {
		n := min(blockValues, count-first)
		if _, err := io.ReadFull(r, block[:4*n]); err != nil {
			return nil, err
		}
		if first+n > cap(values) {
			values = append(make([]float32, 0, min(4*(first+n), count)), values...)
		}
		values = values[:first+n]
		for k := range n {
			d := uint32(block[k]) | uint32(block[n+k])<<8 | uint32(block[2*n+k])<<16 | uint32(block[3*n+k])<<24
			values[first+k] = math.Float32frombits(d - bias + predict(values, width, first+k, x))
			x++
			if x == width {
				x = 0
			}
		}
	}
	switch _, err := io.ReadFull(r, block[:1]); {
	case err == nil:
		return nil, errors.New("it has more values than cells")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return values, nil
}
