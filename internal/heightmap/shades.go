package heightmap

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/mend"
)

// The highest ground, in metres.
const highestOnEarth, highestOnMars = 9000, 22000

// guessFloatShades takes floats for shades if they run from about 0 to about 1, as those of a picture do.
func (f *File) guessFloatShades() {
	brightest := 2.0
	if f.Format == exrFormat {
		brightest = 16 // four stops over white
	}
	if span, count := grid.ValidRange(f.Values); count > 0 && span.Low >= -2 && span.High <= brightest {
		f.takeForShades(1)
	}
}

// forceShades takes the values for shades, as the user says.
// White is that of their samples, or of the narrowest that would hold them.
func (f *File) forceShades() {
	if f.FullScale > 0 {
		return
	}
	f.applyUnit(1)
	f.FullScale = f.MaybeWhite
	if f.FullScale > 1 && f.FullScale <= math.MaxUint16 {
		return
	}
	f.FullScale = 0
	f.markVoids("")
	span, _ := grid.ValidRange(f.Values)
	f.FullScale = whiteFor(max(-span.Low, span.High))
}

// whiteFor is the white of the narrowest samples that hold a value. Floats may go somewhat beyond theirs.
func whiteFor(brightest float64) float64 {
	if brightest <= 2 {
		return 1
	}
	white := 256.0
	for white <= brightest && white < 1<<32 {
		white *= 256
	}
	return white - 1
}

// guessWideShades is for unsigned samples of over 16 bits.
// Those that use little of their range hold heights, or narrower shades.
func (f *File) guessWideShades() {
	switch span, _ := grid.ValidRange(f.Values); {
	case span.High <= grid.MaxMetres:
		f.FullScale = 0
	case span.High < 1<<32:
		f.FullScale = min(f.FullScale, whiteFor(span.High))
	}
}

// scaleShadesTo16Bits scales shades of over 16 bits to a white of 65535, so that their values pass grid.IsHeight.
// They keep their fractions.
func (f *File) scaleShadesTo16Bits() {
	if f.FullScale > grid.MaxMetres {
		f.multiply(math.MaxUint16 / f.FullScale)
		f.FullScale = math.MaxUint16
	}
}

// convertedWhite returns the white of a 16-bit export that another tool has converted to floats while keeping its
// label. It returns 0 for a true export of floats, which holds metres.
func (f *File) convertedWhite(recorded grid.Range) float64 {
	const slack = 0.01 // for filters that overshoot
	span, count := grid.ValidRange(f.Values)
	isRecorded := holds(grid.Range{Low: float64(float32(recorded.Low)), High: float64(float32(recorded.High))}, span)
	switch {
	case count == 0:
	case holds(grid.Range{Low: -slack, High: 1 + slack}, span):
		// One tile of a float export may lie below 1 m too, but its heights do not fall on the levels of 16-bit or
		// half-float samples.
		fills := span.Low < 0.05 && span.High > 0.95 && recorded.High-recorded.Low > 10
		if !isRecorded || fills ||
			span.Low < span.High && (f.liesOnLevels(math.MaxUint16) || mend.AreHalves(f.Values, cmp.Or(f.Unit, 1))) {
			return 1
		}
	case holds(grid.Range{Low: -2, High: 2}, span) && (recorded.Low > 2 || recorded.High < -2):
		// The other tool has brightened or darkened it.
		return 1
	case !isRecorded && holds(grid.Range{Low: 0, High: math.MaxUint16}, span) && span.High > highestOnMars &&
		f.liesOnLevels(1):
		return math.MaxUint16
	}
	return 0
}

// liesOnLevels reports whether every value times perUnit is a whole number.
func (f *File) liesOnLevels(perUnit float64) bool {
	const tolerance = 0.02 // of a level, for the rounding of float32
	return !slices.ContainsFunc(f.Values, func(value float32) bool {
		level := float64(float64(value) * perUnit)
		return math.Abs(level-math.Round(level)) > tolerance
	})
}

// guessStretchedShades detects an elevation model that a GIS has stretched from black to white.
// Such a file keeps its georeference, which would else make its values heights.
func (f *File) guessStretchedShades() {
	white := f.MaybeWhite
	unit := cmp.Or(f.Unit, 1)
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
	f.applyUnit(1)
	if unit != 1 && white > 1 {
		for i, value := range f.Values {
			f.Values[i] = float32(math.Round(float64(value)))
		}
	}
	f.takeForShades(white)
}

func (f *File) takeForShades(white float64) {
	span, _ := grid.ValidRange(f.Values)
	f.FullScale = white
	f.Remark("its values of %.5g to %.5g were taken for shades, with %g as white; if they are metres, pass --height-units metres", span.Low, span.High, white)
}

// unmarkedRange leaves out the voids, and the numbers that may yet turn out to mark them.
func (f *File) unmarkedRange() grid.Range {
	marks := f.marks()
	span := grid.Range{Low: math.Inf(1), High: math.Inf(-1)}
	for _, value := range f.Values {
		if v := float64(value); (v < span.Low || v > span.High) && grid.IsHeight(value) &&
			!slices.Contains(marks, value) {
			span = span.Union(grid.Range{Low: v, High: v})
		}
	}
	return span
}

// MayBeMetres reports whether it holds 16-bit shades so dark that they are more likely heights, as a GIS writes them.
func (f *File) MayBeMetres() bool {
	if f.FullScale != math.MaxUint16 || f.isOwnExport || f.IsColour {
		return false
	}
	span := f.unmarkedRange()
	return span.Low < span.High && span.High <= highestOnEarth
}

// remarkOnUnlikelyHeights points out values that may not be the metres that they are taken for.
func (f *File) remarkOnUnlikelyHeights(span grid.Range) {
	if f.MayBeMetres() {
		f.Remark("its shades of %g to %g are so dark that they may be heights; to take them so, pass --height-units metres",
			span.Low, span.High)
	}
	if f.FullScale == 0 && !f.isOwnExport && span.High > highestOnMars {
		f.Remark("it reaches %.6g m, higher than any mountain, so its values may not be metres; to scale them, pass --height-range", span.High)
	}
}
