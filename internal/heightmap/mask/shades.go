package mask

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// MakeShades leaves values from 0 for black to FullScale for white, or to 1 if that is 0.
func (l *Layer) MakeShades() error {
	l.dropUnusedAlpha()
	if !l.findWhite() && l.isPaint() {
		l.FullScale = cmp.Or(l.FullScale, 1)
		for i, opacity := range l.Opacity {
			l.Values[i] = opacity * float32(l.FullScale)
		}
		l.Remark("it is paint on a transparent layer, so all that is painted was taken for white")
		return nil
	}
	if l.Paint == Coloured {
		return errors.New("this is a colour picture; save it as grey, or as paint on a transparent layer")
	}
	for i, opacity := range l.Opacity {
		l.Values[i] *= opacity
	}
	if l.IsLossy {
		l.dropRinging()
	}
	if l.FullScale > math.MaxUint16 { // such values would not pass for a Map's
		for i := range l.Values {
			l.Values[i] /= float32(l.FullScale)
		}
		l.FullScale = 0
	}
	l.noteRange()
	return nil
}

// noteRange says if some values are out of range, or all are too dark to do much.
func (l *Layer) noteRange() {
	const dim = 0.05
	span, _ := grid.ValidRange(l.Values)
	switch white := cmp.Or(l.FullScale, 1); {
	case span.Low < 0 || span.High > white:
		l.Remark("its values of %s were cut off at 0 for black and %g for white", span, white)
	case span.High > 0 && span.High < dim*white:
		l.Remark("it is nearly black: its greatest value is %.6g, and white is %g", span.High, white)
	}
}

// dropUnusedAlpha ignores an alpha that is all opaque, or all transparent, as some programs leave it at 0.
// A transparent picture of one shade is an empty layer, and keeps its alpha.
func (l *Layer) dropUnusedAlpha() {
	if l.Opacity == nil {
		return
	}
	span, _ := grid.ValidRange(l.Values)
	if slices.Min(l.Opacity) == 1 || slices.Max(l.Opacity) == 0 && span.Low < span.High {
		l.Opacity = nil
	}
}

// visibleRange leaves out the pixels that are wholly transparent.
func (l *Layer) visibleRange() grid.Range {
	if l.Opacity == nil {
		span, _ := grid.ValidRange(l.Values)
		return span
	}
	span := grid.Range{Low: math.Inf(1), High: math.Inf(-1)}
	for i, value := range l.Values {
		if v := float64(value); l.Opacity[i] > 0 && (v < span.Low || v > span.High) {
			span = span.Union(grid.Range{Low: v, High: v})
		}
	}
	return span
}

// findWhite sets FullScale. It reports whether the samples are flags or bytes in a wider type, however dark they would
// look.
func (l *Layer) findWhite() (isNarrower bool) {
	const leastType = 15 // with fewer levels than this, 1 is a grey that can be meant
	span := l.visibleRange()
	white := l.TypeWhite()
	isWhole := !slices.ContainsFunc(l.Values, func(value float32) bool {
		return float64(value) != math.Trunc(float64(value))
	})
	switch {
	case l.Paint == Coloured:
		return false
	case span.High == 1 && isWhole && white >= leastType && !l.IsLossy:
		l.FullScale = 1
		l.Remark("it holds only 0 and 1, so 1 was taken for white")
		return true
	case span.High == math.MaxUint8 && white > math.MaxUint8, span.High == math.MaxUint16 && white > math.MaxUint16:
		l.FullScale = span.High
		l.Remark("its greatest value is %g, so that was taken for white", span.High)
		return true
	case l.FullScale > 0 || span.High <= 1:
		return false
	case span.High == math.MaxUint8, span.High == math.MaxInt16 && white <= 1, span.High == math.MaxUint16:
		l.FullScale = span.High
	case l.Place != nil && isWhole && span.High < math.MaxUint8: // a GIS stores shades in any type
		l.FullScale = math.MaxUint8
	case white > 1:
		l.FullScale = white
	default:
		return false
	}
	l.Remark("its numbers were taken for shades, with %g as white", l.FullScale)
	return false
}

// isPaint reports whether the picture is a transparent layer on which only the opacity counts, as the colour is one
// dark ink or is not grey. Grey and white strokes keep their shade.
func (l *Layer) isPaint() bool {
	const darkest = 0.3 // of white. The blacks of drawing programs are as light as #444444
	if l.Opacity == nil || slices.Max(l.Opacity) == 0 {
		return false
	}
	ink := l.Values[slices.Index(l.Opacity, slices.Max(l.Opacity))]
	isDark := float64(ink) < darkest*cmp.Or(l.FullScale, 1)
	return l.Paint == Coloured || (l.Paint == Red || isDark) && l.isAllOf(ink)
}

// isAllOf reports whether all that is visible has one value.
// Programs round a colour once it is multiplied by its opacity, so a stroke's faint edge may be several levels off.
func (l *Layer) isAllOf(ink float32) bool {
	level := float32(1)
	if l.FullScale <= 1 {
		level /= math.MaxUint8
	}
	for i, opacity := range l.Opacity {
		if max(l.Values[i]-ink, ink-l.Values[i])*opacity > level*(1+opacity)/2 {
			return false
		}
	}
	return true
}

// dropRinging restores pure black and white in a JPEG that had only those.
// Only pure white locks, and compression leaves little of it near an edge.
func (l *Layer) dropRinging() {
	const noise = 2 // levels
	white := float32(l.FullScale)
	var blacks, whites int
	for _, value := range l.Values {
		switch {
		case value <= noise:
			blacks++
		case value >= white-noise:
			whites++
		case value > white/4 && value < white*3/4:
			return
		}
	}
	if blacks == 0 || whites == 0 || 4*(blacks+whites) < 3*len(l.Values) {
		return
	}
	for i, value := range l.Values {
		l.Values[i] = white * float32(math.Round(float64(value/white)))
	}
}
