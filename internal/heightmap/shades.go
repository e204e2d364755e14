package heightmap

import (
	"cmp"
	"math"
	"slices"
)

// The highest ground, in metres.
const highestOnEarth, highestOnMars = 9000, 22000

// tellShadesFromMetres is for pictures of floats, which mostly run from 0 for black to 1 for white, or somewhat beyond.
func (f *File) tellShadesFromMetres() {
	brightest := 2.0
	if f.Format == exrFormat {
		brightest = 16 // four stops over white
	}
	if span, count := f.validRange(); count > 0 && span.Low >= -2 && span.High <= brightest {
		f.takeForShades(1)
	}
}

// MayBeShades reports whether it holds raw floats, which are metres by convention, that would pass for 0 to 1 as well.
func (f *File) MayBeShades() bool {
	if !f.IsRaw || f.FullScale > 0 || f.isOwn {
		return false
	}
	span, _ := f.validRange()
	return span.Low >= -2 && span.High <= 2 && span.High > span.Low
}

// tellStretched is for an elevation model that a GIS has stretched from black to white, which leaves its georeference in place.
func (f *File) tellStretched() {
	white, unit := f.MaybeWhite, cmp.Or(f.Unit, 1)
	if white != 1 && white != math.MaxUint8 && white != math.MaxUint16 {
		return
	}
	span := f.unmarkedRange()
	low, high := float32(span.Low/unit), float32(span.High/unit)
	switch {
	case white == 1 && low >= 0 && high <= 1 && low < high:
	case white == math.MaxUint8 && low < 1.5 && high > 253.5: // either end may be kept for voids
	case white == math.MaxUint16 && high > highestOnMars:
	default:
		return
	}
	f.heedUnit(1)
	if unit != 1 && white > 1 {
		for i, value := range f.Values {
			f.Values[i] = float32(math.Round(float64(value)))
		}
	}
	f.takeForShades(white)
}

func (f *File) takeForShades(white float64) {
	span, _ := f.validRange()
	f.FullScale = white
	f.remark("its values of %.5g to %.5g were taken for shades, with %g as white; if they are metres, pass --height-units metres", span.Low, span.High, white)
}

// unmarkedRange leaves out the voids, and the numbers that may yet turn out to mark them.
func (f *File) unmarkedRange() Range {
	marks := f.marks()
	span := Range{math.Inf(1), math.Inf(-1)}
	for _, value := range f.Values {
		if v := float64(value); (v < span.Low || v > span.High) && IsHeight(value) && !slices.Contains(marks, value) {
			span = span.Union(Range{v, v})
		}
	}
	return span
}

// MayBeMetres reports whether it holds 16-bit shades so dark that they are more likely heights, as a GIS writes them.
func (f *File) MayBeMetres() bool {
	if f.FullScale != math.MaxUint16 || f.isOwn || f.IsColour {
		return false
	}
	span := f.unmarkedRange()
	return span.Low < span.High && span.High <= highestOnEarth
}
