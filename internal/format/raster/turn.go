package raster

import (
	"encoding/binary"
	"image"
	"slices"
)

// Turn brings stored rows north up: first the mirrors, then the transposition.
type Turn struct{ MirrorX, MirrorY, Transpose bool }

// Orientation is the turn that a value of that tag asks for, in TIFF and in EXIF. One that is not known asks for none.
func Orientation(tag int64) Turn {
	return map[int64]Turn{
		2: {MirrorX: true}, 3: {MirrorX: true, MirrorY: true}, 4: {MirrorY: true},
		5: {Transpose: true}, 6: {MirrorY: true, Transpose: true},
		7: {true, true, true}, 8: {MirrorX: true, Transpose: true},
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
	turned := make([]float32, len(values))
	height := len(values) / width
	for i, value := range values {
		turned[i%width*height+i/width] = value
	}
	return turned
}

// exifTurn is the turn that the orientation in an EXIF block asks for.
func exifTurn(exif []byte) Turn {
	const tag, entryBytes = 0x112, 12
	if len(exif) < 8 {
		return Turn{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	entries := exif[min(int64(order.Uint32(exif[4:])), int64(len(exif)-2)):]
	for n := range min(int(order.Uint16(entries)), (len(entries)-2)/entryBytes) {
		entry := entries[2+n*entryBytes:]
		if value := order.Uint16(entry[8:]); order.Uint16(entry) == tag && value >= 1 && value <= 8 {
			return Orientation(int64(value))
		}
	}
	return Turn{}
}

// Flip mirrors values in place. way is "horizontal", "vertical" or "both", and anything else leaves them.
func Flip(values []float32, width int, way string) {
	both := way == "both"
	Turn{MirrorX: both || way == "horizontal", MirrorY: both || way == "vertical"}.Apply(values, width)
}

// Cut returns a copy of an area of the values.
func Cut(values []float32, width int, area image.Rectangle) []float32 {
	part := make([]float32, 0, area.Dx()*area.Dy())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		part = append(part, values[y*width:][area.Min.X:area.Max.X]...)
	}
	return part
}
