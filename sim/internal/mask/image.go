package mask

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
)

// Frame is how much of the source's width and length a map covers, around its centre:
// below 1 if it is cropped, and above 1 if it is padded. The zero value is all of it.
type Frame struct{ Across, Down float64 }

// CheckImage reports why an image cannot be a mask.
func CheckImage(image *grid.Map, extent grid.Extent) error {
	if min(image.Width, image.Height) < 1 || max(image.Width, image.Height) > len(image.Values) ||
		len(image.Values) != image.Width*image.Height {
		return fmt.Errorf("it has %d values for %dx%d pixels; give one for each, and at least one",
			len(image.Values), image.Width, image.Height)
	}
	if !(image.FullScale >= 0) || math.IsInf(image.FullScale, 0) {
		return fmt.Errorf("its FullScale is %g; give the value of white, or 0 if that is 1", image.FullScale)
	}
	if err := extent.Check(); err != nil {
		return err
	}
	for i, value := range image.Values {
		if !grid.IsHeight(value) {
			return fmt.Errorf("pixel %d,%d holds %g, which is no shade; fill the missing data first",
				i%image.Width, i/image.Width, value)
		}
	}
	return nil
}

// tap is one pixel's part in a cell, along one axis.
type tap struct {
	pixel  int // -1 beyond the image, which is black
	weight float32
	inside bool // whether the two overlap
}

// resample stretches an image over the map, as shades from 0 to 1. A cell that overlaps a pixel of the shade kept gets
// exactly that shade.
func (b *Builder) resample(image *grid.Map, extent grid.Extent, kept float32) []float32 {
	extent = extent.Or(*image)
	across := b.taps(axis{image.Width, extent.Left, extent.Right}, b.Width, b.Frame.Across)
	down := b.taps(axis{image.Height, extent.Top, extent.Bottom}, b.Height, b.Frame.Down)
	full := float32(cmp.Or(image.FullScale, 1))
	shades := make([]float32, b.Width*b.Height)
	b.Pool.Rows(b.Height, b.Width, func(_, from, to int) {
		// These are one longer than a row: the first place is for the black beyond the image.
		row, found := make([]float32, image.Width+1), make([]bool, image.Width+1)
		black := make([]float32, image.Width)
		for y := from; y < to; y++ {
			clear(row)
			clear(found)
			found[0] = kept == 0
			for _, t := range down[y] {
				values := black
				if t.pixel >= 0 {
					values = image.Values[t.pixel*image.Width:][:image.Width]
				}
				addPixelRow(&pixelSums{row[1:], found[1:], values, t, full, kept}, 0, image.Width)
			}
			for x := range b.Width {
				var sum float32
				for _, t := range across[x] {
					sum += float32(t.weight * row[t.pixel+1])
					if t.inside && found[t.pixel+1] {
						sum = kept
						break
					}
				}
				shades[y*b.Width+x] = min(sum, 1)
			}
		}
	})
	return shades
}

// pixelSums gathers rows of an image into one.
type pixelSums struct {
	sums   []float32
	found  []bool // whether a pixel of the shade kept overlaps the cell
	values []float32
	tap
	full, kept float32
}

//gully:kernel
func addPixel(p *pixelSums, x int) {
	shade := portable.Clamp(p.values[x]/p.full, 0, 1)
	p.sums[x] += float32(p.weight * shade)
	p.found[x] = p.found[x] || p.inside && shade == p.kept
}

// axis is an image's width or height, and the span of it that lies over the source, in pixels.
type axis struct {
	pixels   int
	from, to float64
}

// taps is a tent filter, widened when it shrinks. A cubic one would ring beside a sharp edge.
func (b *Builder) taps(a axis, cells int, share float64) [][]tap {
	const touching = 1e-6 // pixels: less of an overlap is rounding
	step := cmp.Or(share, 1) * (a.to - a.from) / float64(cells)
	spread := max(step, 1)
	first := int(math.Floor(a.from))
	count := int(math.Ceil(a.to)) - first
	all := make([][]tap, cells)
	for n := range all {
		centre := float64((float64(n)+0.5-float64(cells)/2)*step) + (a.from+a.to-1)/2
		if a.to-a.from != float64(count) { // padding is mirrored at the source's edge, which may lie inside a pixel
			centre = a.from + b.fold(centre+0.5-a.from, a.to-a.from) - 0.5
		}
		var sum float32
		for i := int(math.Ceil(centre - spread)); float64(i) < centre+spread; i++ {
			distance := math.Abs(float64(i) - centre)
			t := tap{
				first + int(b.fold(float64(i-first)+0.5, float64(count))), float32(1 - distance/spread),
				distance < (step+1)/2-touching,
			}
			if t.pixel < 0 || t.pixel >= a.pixels {
				t.pixel = -1
			}
			sum += t.weight
			// A small image of fine pixels has millions of taps beyond it.
			if last := len(all[n]) - 1; t.pixel < 0 && last >= 0 && all[n][last].pixel < 0 {
				all[n][last].inside = all[n][last].inside || t.inside
				continue
			}
			all[n] = append(all[n], t)
		}
		for i := range all[n] {
			all[n][i].weight /= sum
		}
	}
	return all
}

// fold brings a place back within a span from 0: by wrapping if the map wraps, and otherwise by mirroring.
func (b *Builder) fold(at, span float64) float64 {
	if b.Wrap {
		return at - float64(span*math.Floor(at/span))
	}
	at -= float64(2 * span * math.Floor(at/(2*span)))
	return min(at, float64(2*span)-at)
}
