package grid

import (
	"fmt"
	"math"
)

// maxExtent, in pixels, bounds the work of laying an image over a map. It allows pixels of 10 cm over 400 km.
const maxExtent = 1 << 22

// Extent is a rectangle in pixels from an image's top left corner. It may reach beyond the image.
// The zero value is the whole image.
type Extent struct{ Left, Top, Right, Bottom float64 }

// Or returns e, or the whole of the image if e is the zero value.
func (e Extent) Or(image Map) Extent {
	if e == (Extent{}) {
		return Extent{0, 0, float64(image.Width), float64(image.Height)}
	}
	return e
}

// Check reports an extent that is empty, or too large to work with.
func (e Extent) Check() error {
	farthest := max(math.Abs(e.Left), math.Abs(e.Top), math.Abs(e.Right), math.Abs(e.Bottom))
	if e == (Extent{}) || e.Left < e.Right && e.Top < e.Bottom && farthest <= maxExtent {
		return nil
	}
	return fmt.Errorf("the map spans its pixels %g,%g to %g,%g; it must span some, and at most %d each way, so resample the image nearer to the map's cells",
		e.Left, e.Top, e.Right, e.Bottom, maxExtent)
}

// Within maps inner, which is a part of a rectangle of that width and height, onto the same part of e.
func (e Extent) Within(inner Extent, width, height float64) Extent {
	x := func(at float64) float64 { return e.Left + at*(e.Right-e.Left)/width }
	y := func(at float64) float64 { return e.Top + at*(e.Bottom-e.Top)/height }
	return Extent{x(inner.Left), y(inner.Top), x(inner.Right), y(inner.Bottom)}
}

// Moved returns the extent as measured from another origin.
func (e Extent) Moved(left, top float64) Extent {
	return Extent{e.Left - left, e.Top - top, e.Right - left, e.Bottom - top}
}

// Snapped moves edges that are within tolerance of a whole pixel onto it.
// Rounding errors would otherwise spread a lock to cells that it barely overlaps.
func (e Extent) Snapped(tolerance float64) Extent {
	snap := func(at float64) float64 {
		if whole := math.Round(at); math.Abs(at-whole) < tolerance {
			return whole
		}
		return at
	}
	return Extent{snap(e.Left), snap(e.Top), snap(e.Right), snap(e.Bottom)}
}

// Covered is the share of the extent that lies on the image.
func (e Extent) Covered(image Map) float64 {
	across := min(e.Right, float64(image.Width)) - max(e.Left, 0)
	down := min(e.Bottom, float64(image.Height)) - max(e.Top, 0)
	return max(across, 0) / (e.Right - e.Left) * max(down, 0) / (e.Bottom - e.Top)
}
