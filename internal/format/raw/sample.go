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

	uint8Kind = &sampleKind{"8-bit", "uint8", "", 1, math.MaxUint8,
		func(d []byte) float32 { return float32(d[0]) }}
	uint16Little = &sampleKind{"16-bit", "uint16", "little", 2, math.MaxUint16,
		func(d []byte) float32 { return float32(le.Uint16(d)) }}
	uint16Big = &sampleKind{"16-bit big-endian", "uint16", "big", 2, math.MaxUint16,
		func(d []byte) float32 { return float32(be.Uint16(d)) }}
	int16Little = &sampleKind{"signed 16-bit", "int16", "little", 2, 0,
		func(d []byte) float32 { return float32(int16(le.Uint16(d))) }}
	int16Big = &sampleKind{"signed 16-bit big-endian", "int16", "big", 2, 0,
		func(d []byte) float32 { return float32(int16(be.Uint16(d))) }}
	float32Little = &sampleKind{"float32", "float32", "little", 4, 0,
		func(d []byte) float32 { return math.Float32frombits(le.Uint32(d)) }}
	float32Big = &sampleKind{"float32 big-endian", "float32", "big", 4, 0,
		func(d []byte) float32 { return math.Float32frombits(be.Uint32(d)) }}

	// NumPy writes these unless it is told otherwise.
	float64Little = &sampleKind{"float64", "float64", "little", 8, 0,
		func(d []byte) float32 { return fromDouble(le.Uint64(d)) }}
	float64Big = &sampleKind{"float64 big-endian", "float64", "big", 8, 0,
		func(d []byte) float32 { return fromDouble(be.Uint64(d)) }}
	int32Little = &sampleKind{"signed 32-bit", "int32", "little", 4, 0,
		func(d []byte) float32 { return float32(int32(le.Uint32(d))) }}
	int32Big = &sampleKind{"signed 32-bit big-endian", "int32", "big", 4, 0,
		func(d []byte) float32 { return float32(int32(be.Uint32(d))) }}
	int64Little = &sampleKind{"signed 64-bit", "int64", "little", 8, 0,
		func(d []byte) float32 { return float32(int64(le.Uint64(d))) }}
	int64Big = &sampleKind{"signed 64-bit big-endian", "int64", "big", 8, 0,
		func(d []byte) float32 { return float32(int64(be.Uint64(d))) }}

	// Floats read as smoothly in these, so they are guessed only if they use much of their range.
	// Their white is that of 16 bits.
	uint32Little = &sampleKind{"32-bit", "uint32", "little", 4, math.MaxUint16,
		func(d []byte) float32 { return fromUint32(le.Uint32(d)) }}
	uint32Big = &sampleKind{"32-bit big-endian", "uint32", "big", 4, math.MaxUint16,
		func(d []byte) float32 { return fromUint32(be.Uint32(d)) }}

	// rareKinds are taken only if they read far more smoothly than all the others.
	rareKinds = []*sampleKind{float64Little, float64Big, int32Little, int32Big, int64Little,
		int64Big, uint32Little, uint32Big}

	// kindsByExtension lists what a file with each extension may hold, the usual kind first.
	// The extension may be wrong.
	kindsByExtension = map[string][]*sampleKind{
		".r16": append([]*sampleKind{uint16Little, uint16Big, float32Little, float32Big}, rareKinds...),
		".r32": append([]*sampleKind{float32Little, float32Big, uint16Little, uint16Big}, rareKinds...),
		".raw": append([]*sampleKind{uint16Little, uint16Big, float32Little, float32Big, uint8Kind}, rareKinds...),
	}
)

// fromDouble clamps a value beyond the range of float32 to one that still counts as absurd.
// Rounded to 0 or infinity, misread samples would pass for flat ground or voids.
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

func fromUint32(sample uint32) float32 {
	return float32(float64(sample) * math.MaxUint16 / math.MaxUint32)
}

func kindsFor(hints Hints) []*sampleKind {
	kinds := kindsByExtension[hints.Extension]
	switch {
	case hints.Type != "":
		kinds = append([]*sampleKind{uint8Kind, uint16Little, uint16Big, int16Little, int16Big,
			float32Little, float32Big}, rareKinds...)
	case hints.Extension == ".hgt":
		kinds = []*sampleKind{int16Big, int16Little}
	case kinds == nil:
		kinds = kindsByExtension[".raw"]
	}
	return slices.DeleteFunc(slices.Clone(kinds), func(k *sampleKind) bool {
		return hints.Type != "" && k.rawType != hints.Type ||
			hints.ByteOrder != "" && k.order != "" && k.order != hints.ByteOrder
	})
}
