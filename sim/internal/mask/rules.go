package mask

import (
	"math"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/portable"
)

// Ground within a limit is white, and fades to black over this much beyond it.
const (
	heightFade = 0.04 // of the relief
	slopeFade  = 4    // degrees
)

// slopeReach is the standard deviation of the ground that a slope is measured over, as a share of the longer side.
// A grid of 128 cells still holds it.
const slopeReach = 1.0 / 100

func (b *Builder) limitHeights(white []float32, values param.Values) {
	fade := float64(heightFade * max(b.Relief, b.side()/1e6))
	if limit, ok := values["above"]; ok {
		b.fadeBeyond(white, b.Values, limit-fade, limit)
	}
	if limit, ok := values["below"]; ok {
		b.fadeBeyond(white, b.Values, limit+fade, limit)
	}
}

func (b *Builder) limitSlopes(white []float32, values param.Values) {
	tan := func(degrees float64) float64 {
		sin, cos := portable.SinCos(min(degrees, 89.9))
		return sin / cos
	}
	slopes := b.slopes()
	if limit, ok := values["steeper"]; ok {
		b.fadeBeyond(white, slopes, tan(limit-slopeFade), tan(limit))
	}
	if limit, ok := values["gentler"]; ok {
		b.fadeBeyond(white, slopes, tan(limit+slopeFade), tan(limit))
	}
}

// fadeBeyond multiplies a mask by a smooth step in a measure, from 0 at black to 1 at full.
func (b *Builder) fadeBeyond(white, measure []float32, black, full float64) {
	if black == full { // the fade was lost in rounding
		black = math.Nextafter(black, 0)
	}
	b.eachPart(func(from, to int) {
		for i := from; i < to; i++ {
			if t := (float64(measure[i]) - black) / (full - black); t <= 0 {
				white[i] = 0
			} else if t < 1 {
				white[i] *= float32(t * t * (3 - float64(2*t)))
			}
		}
	})
}

// slopes is the gradient in m/m, without what is finer than slopeReach.
func (b *Builder) slopes() []float32 {
	east, south := make([]float32, len(b.Values)), make([]float32, len(b.Values))
	around := func(at, cells int) (before, after int, run float32) {
		before, after = b.foldCell(at-1, cells), b.foldCell(at+1, cells)
		if before == at || after == at {
			return before, after, float32(b.CellSize)
		}
		return before, after, float32(2 * b.CellSize)
	}
	b.Pool.Rows(b.Height, b.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			up, down, runY := around(y, b.Height)
			for x := range b.Width {
				left, right, runX := around(x, b.Width)
				east[y*b.Width+x] = (b.Values[y*b.Width+right] - b.Values[y*b.Width+left]) / runX
				south[y*b.Width+x] = (b.Values[down*b.Width+x] - b.Values[up*b.Width+x]) / runY
			}
		}
	})
	reach := slopeReach * float64(max(b.Width, b.Height))
	variance := float64(reach*reach) - 1.0/3 // a central difference has that much of its own
	b.Blur(east, variance)
	b.Blur(south, variance)
	b.eachPart(func(from, to int) {
		for i := from; i < to; i++ {
			east[i] = portable.Sqrt(float32(east[i]*east[i]) + float32(south[i]*south[i]))
		}
	})
	return east
}
