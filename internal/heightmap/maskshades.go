package heightmap

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// maskEncoding has a picture's reader keep its colour and its opacity apart, and guess nothing.
const maskEncoding = "mask"

// paintKind is the colour of a mask's picture.
type paintKind int

const (
	greyPaint     paintKind = iota
	redPaint                // the other channels are blank
	colouredPaint           // any other colour
)

func paintOf(isTinted, hasGreenOrBlue bool) paintKind {
	switch {
	case !isTinted:
		return greyPaint
	case hasGreenOrBlue:
		return colouredPaint
	}
	return redPaint
}

// takeLayer completes f with a picture's red channel, its kind of paint, and its opacity if it has any transparency.
func (f *File) takeLayer(p pixels, s survey) *File {
	f.paint = paintOf(s.tint*math.MaxUint8 > maxTint*s.visible*int64(p.full), s.hasGreenOrBlue)
	f.Values = make([]float32, p.width*p.height)
	if s.translucent > 0 || s.visible < int64(len(f.Values)) {
		f.opacity = make([]float32, len(f.Values))
	}
	p.each(func(row []pixel, first int) {
		for x, c := range row {
			f.Values[first+x] = float32(c[0])
			if f.opacity != nil {
				f.opacity[first+x] = float32(c[3]) / float32(p.full)
			}
		}
	})
	return f
}

// takeChannels is takeLayer for channels that are stored apart.
func (f *File) takeChannels(channels [][]float32) {
	f.Values = channels[0]
	var tint, count float64
	hasGreenOrBlue := false
	for i, red := range f.Values {
		if !grid.IsHeight(red) || f.opacity != nil && f.opacity[i] == 0 {
			continue
		}
		low, high := red, red
		for _, other := range channels[1:] {
			low, high = min(low, other[i]), max(high, other[i])
			hasGreenOrBlue = hasGreenOrBlue || other[i] != 0
		}
		tint += float64(high - low)
		count++
	}
	f.paint = paintOf(tint*math.MaxUint8 > maxTint*count*cmp.Or(f.FullScale, 1), hasGreenOrBlue)
}

// dropUnusedAlpha forgets an alpha that hides nothing, or that hides the whole of a picture, as some programs leave it at 0.
// A hidden picture of one shade is a layer that nothing has been painted on.
func (f *File) dropUnusedAlpha() {
	if f.opacity == nil {
		return
	}
	span, _ := f.validRange()
	if slices.Min(f.opacity) == 1 || slices.Max(f.opacity) == 0 && span.Low < span.High {
		f.opacity = nil
	}
}

// visibleRange leaves out the pixels that are wholly transparent.
func (f *File) visibleRange() grid.Range {
	if f.opacity == nil {
		span, _ := f.validRange()
		return span
	}
	span := grid.Range{Low: math.Inf(1), High: math.Inf(-1)}
	for i, value := range f.Values {
		if v := float64(value); f.opacity[i] > 0 && (v < span.Low || v > span.High) {
			span = span.Union(grid.Range{Low: v, High: v})
		}
	}
	return span
}

// typeWhite is the greatest value of the file's samples, or at most 1 if they are floats or have a sign.
func (f *File) typeWhite() float64 { return cmp.Or(f.FullScale, f.MaybeWhite) }

// findWhite sets FullScale. It reports whether the samples are flags or bytes in a wider type, however dark they would look.
func (f *File) findWhite() (isNarrower bool) {
	const leastType = 15 // with fewer levels than this, 1 is a grey that can be meant
	span, white := f.visibleRange(), f.typeWhite()
	isWhole := !slices.ContainsFunc(f.Values, func(value float32) bool { return float64(value) != math.Trunc(float64(value)) })
	switch {
	case f.paint == colouredPaint:
		return false
	case span.High == 1 && isWhole && white >= leastType && !f.isLossy:
		f.FullScale = 1
		f.remark("it holds only 0 and 1, so 1 was taken for white")
		return true
	case span.High == math.MaxUint8 && white > math.MaxUint8, span.High == math.MaxUint16 && white > math.MaxUint16:
		f.FullScale = span.High
		f.remark("its greatest value is %g, so that was taken for white", span.High)
		return true
	case f.FullScale > 0 || span.High <= 1:
		return false
	case span.High == math.MaxUint8, span.High == math.MaxInt16 && white <= 1, span.High == math.MaxUint16:
		f.FullScale = span.High
	case f.Place != nil && isWhole && span.High < math.MaxUint8: // a GIS stores shades in any type
		f.FullScale = math.MaxUint8
	case white > 1:
		f.FullScale = white
	default:
		return false
	}
	f.remark("its numbers were taken for shades, with %g as white", f.FullScale)
	return false
}

// isPaint reports whether the picture is a transparent layer on which the colour is only ink: black, or any that is no shade.
// Grey and white are shades as they stand.
func (f *File) isPaint() bool {
	const darkest = 0.3 // of white. The blacks of drawing programs are as light as #444444
	if f.opacity == nil || slices.Max(f.opacity) == 0 {
		return false
	}
	ink := f.Values[slices.Index(f.opacity, slices.Max(f.opacity))]
	isDark := float64(ink) < darkest*cmp.Or(f.FullScale, 1)
	return f.paint == colouredPaint || (f.paint == redPaint || isDark) && f.isAllOf(ink)
}

// isAllOf reports whether all that is visible has one value. Programs round a colour once it is multiplied by its opacity,
// so a stroke's faint edge may be several levels off.
func (f *File) isAllOf(ink float32) bool {
	level := float32(1)
	if f.FullScale <= 1 {
		level /= math.MaxUint8
	}
	for i, opacity := range f.opacity {
		if max(f.Values[i]-ink, ink-f.Values[i])*opacity > level*(1+opacity)/2 {
			return false
		}
	}
	return true
}

// dropRinging makes a JPEG of black and white so again. Only pure white locks, and compression leaves little of it near an edge.
func (f *File) dropRinging() {
	const noise = 2 // levels
	white := float32(f.FullScale)
	var blacks, whites int
	for _, value := range f.Values {
		switch {
		case value <= noise:
			blacks++
		case value >= white-noise:
			whites++
		case value > white/4 && value < white*3/4:
			return
		}
	}
	if blacks == 0 || whites == 0 || 4*(blacks+whites) < 3*len(f.Values) {
		return
	}
	for i, value := range f.Values {
		f.Values[i] = white * float32(math.Round(float64(value/white)))
	}
}
