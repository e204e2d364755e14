package raster

import "slices"

// Turn brings stored rows north up: first the mirrors, then the transposition.
type Turn struct{ MirrorX, MirrorY, Transpose bool }

// Orientation is the turn that a value of that tag asks for, in TIFF and in EXIF. One that is not known asks for none.
func Orientation(tag int64) Turn {
	return map[int64]Turn{
		2: {MirrorX: true}, 3: {MirrorX: true, MirrorY: true}, 4: {MirrorY: true},
		5: {Transpose: true}, 6: {MirrorY: true, Transpose: true}, 7: {true, true, true}, 8: {MirrorX: true, Transpose: true},
	}[tag]
}

// Apply mirrors the values in place, and returns them, or their transposed copy.
func (t Turn) Apply(values []float32, width int) []float32 {
	if t.MirrorY {
		slices.Reverse(values)
	}
	if t.MirrorX != t.MirrorY {
		for row := range slices.Chunk(values, width) {
			slices.Reverse(row)
		}
	}
	if !t.Transpose || values == nil {
		return values
	}
	turned, height := make([]float32, len(values)), len(values)/width
	for i, value := range values {
		turned[i%width*height+i/width] = value
	}
	return turned
}
