package raw

import (
	"encoding/binary"
	"math"
	"slices"
)

// sampleKind is one way to store a cell in a file without a header.
type sampleKind struct {
	name, rawType, order string // the last two as Hints has them
	bytes                int
	fullScale            float64
	decode               func(data []byte) float32
}

var (
	le, be = binary.LittleEndian, binary.BigEndian

	bits8     = &sampleKind{"8-bit", "uint8", "", 1, math.MaxUint8, func(d []byte) float32 { return float32(d[0]) }}
	bits16    = &sampleKind{"16-bit", "uint16", "little", 2, math.MaxUint16, func(d []byte) float32 { return float32(le.Uint16(d)) }}
	bits16Big = &sampleKind{"16-bit big-endian", "uint16", "big", 2, math.MaxUint16, func(d []byte) float32 { return float32(be.Uint16(d)) }}
	signed    = &sampleKind{"signed 16-bit", "int16", "little", 2, 0, func(d []byte) float32 { return float32(int16(le.Uint16(d))) }}
	signedBig = &sampleKind{"signed 16-bit big-endian", "int16", "big", 2, 0, func(d []byte) float32 { return float32(int16(be.Uint16(d))) }}
	float     = &sampleKind{"float32", "float32", "little", 4, 0, func(d []byte) float32 { return math.Float32frombits(le.Uint32(d)) }}
	floatBig  = &sampleKind{"float32 big-endian", "float32", "big", 4, 0, func(d []byte) float32 { return math.Float32frombits(be.Uint32(d)) }}

	// NumPy writes these unless it is told otherwise.
	double     = &sampleKind{"float64", "float64", "little", 8, 0, func(d []byte) float32 { return fromDouble(le.Uint64(d)) }}
	doubleBig  = &sampleKind{"float64 big-endian", "float64", "big", 8, 0, func(d []byte) float32 { return fromDouble(be.Uint64(d)) }}
	whole32    = &sampleKind{"signed 32-bit", "int32", "little", 4, 0, func(d []byte) float32 { return float32(int32(le.Uint32(d))) }}
	whole32Big = &sampleKind{"signed 32-bit big-endian", "int32", "big", 4, 0, func(d []byte) float32 { return float32(int32(be.Uint32(d))) }}
	whole64    = &sampleKind{"signed 64-bit", "int64", "little", 8, 0, func(d []byte) float32 { return float32(int64(le.Uint64(d))) }}
	whole64Big = &sampleKind{"signed 64-bit big-endian", "int64", "big", 8, 0, func(d []byte) float32 { return float32(int64(be.Uint64(d))) }}

	// Floats read as smoothly in these, so they are guessed only if they use much of their range. Their white is that of 16 bits.
	bits32    = &sampleKind{"32-bit", "uint32", "little", 4, math.MaxUint16, func(d []byte) float32 { return fromBits32(le.Uint32(d)) }}
	bits32Big = &sampleKind{"32-bit big-endian", "uint32", "big", 4, math.MaxUint16, func(d []byte) float32 { return fromBits32(be.Uint32(d)) }}

	// rareKinds are taken only if they read far more smoothly than all the others.
	rareKinds = []*sampleKind{double, doubleBig, whole32, whole32Big, whole64, whole64Big, bits32, bits32Big}

	// kindsByExtension lists what a file with each extension may hold, the usual kind first. The extension may be wrong.
	kindsByExtension = map[string][]*sampleKind{
		".r16": append([]*sampleKind{bits16, bits16Big, float, floatBig}, rareKinds...),
		".r32": append([]*sampleKind{float, floatBig, bits16, bits16Big}, rareKinds...),
		".raw": append([]*sampleKind{bits16, bits16Big, float, floatBig, bits8}, rareKinds...),
	}
)

// fromDouble keeps a value that is too small or too large for a float32 absurd. Other samples read so would else pass for flat ground or voids.
func fromDouble(bits uint64) float32 {
	const tiny, huge, noData = 1e-30, 1e30, 1.7e308
	switch size := math.Abs(math.Float64frombits(bits)); {
	case size > 0 && size < tiny:
		return tiny
	case size > math.MaxFloat32*1.01 && size < noData:
		return huge
	}
	return float32(math.Float64frombits(bits))
}

func fromBits32(sample uint32) float32 {
	return float32(float64(sample) * math.MaxUint16 / math.MaxUint32)
}

func kindsFor(hints Hints) []*sampleKind {
	kinds := kindsByExtension[hints.Extension]
	switch {
	case hints.Type != "":
		kinds = append([]*sampleKind{bits8, bits16, bits16Big, signed, signedBig, float, floatBig}, rareKinds...)
	case hints.Extension == ".hgt":
		kinds = []*sampleKind{signedBig, signed}
	case kinds == nil:
		kinds = kindsByExtension[".raw"]
	}
	return slices.DeleteFunc(slices.Clone(kinds), func(k *sampleKind) bool {
		return hints.Type != "" && k.rawType != hints.Type || hints.ByteOrder != "" && k.order != "" && k.order != hints.ByteOrder
	})
}
