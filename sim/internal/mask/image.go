package mask

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gully/gully/internal/heightmap"
)

// Frame is how much of the source's width and length a map covers, around its centre:
// below 1 if it is cropped, and above 1 if it is padded. The zero value is all of it.
type Frame struct{ Across, Down float64 }

// CheckImage reports why an image cannot be a mask.
func CheckImage(image *heightmap.Map) error {
	if min(image.Width, image.Height) < 1 || max(image.Width, image.Height) > len(image.Values) || len(image.Values) != image.Width*image.Height {
		return fmt.Errorf("it has %d values for %dx%d pixels; give one for each, and at least one", len(image.Values), image.Width, image.Height)
	}
	if !(image.FullScale >= 0) || math.IsInf(image.FullScale, 0) {
		return fmt.Errorf("its FullScale is %g; give the value of white, or 0 if that is 1", image.FullScale)
	}
	for i, value := range image.Values {
		if !heightmap.IsHeight(value) {
			return fmt.Errorf("pixel %d,%d holds %g, which is no shade; fill the missing data first", i%image.Width, i/image.Width, value)
		}
	}
	return nil
}

// tap is one pixel's part in a cell, along one axis.
type tap struct {
	pixel  int
	weight float32
	inside bool // whether the two overlap
}

// stretch lays an image over the ground, as shades from 0 to 1. A cell that overlaps a pixel of the shade `kept` has just that shade.
func (g *Ground) stretch(image *heightmap.Map, kept float32) []float32 {
	across, down := g.taps(image.Width, g.Width, g.Frame.Across), g.taps(image.Height, g.Height, g.Frame.Down)
	full, shades := float32(cmp.Or(image.FullScale, 1)), make([]float32, g.Width*g.Height)
	g.Workers.Rows(g.Height, g.Width, func(_, from, to int) {
		row, found := make([]float32, image.Width), make([]bool, image.Width)
		for y := from; y < to; y++ {
			clear(row)
			clear(found)
			for _, t := range down[y] {
				for x, value := range image.Values[t.pixel*image.Width:][:image.Width] {
					shade := min(max(value/full, 0), 1)
					row[x], found[x] = row[x]+float32(t.weight*shade), found[x] || t.inside && shade == kept
				}
			}
			for x := range g.Width {
				var sum float32
				for _, t := range across[x] {
					sum += float32(t.weight * row[t.pixel])
					if t.inside && found[t.pixel] {
						sum = kept
						break
					}
				}
				shades[y*g.Width+x] = min(sum, 1)
			}
		}
	})
	return shades
}

// taps is a tent filter, widened when it shrinks. A cubic one would ring beside a sharp edge.
func (g *Ground) taps(pixels, cells int, share float64) [][]tap {
	const touching = 1e-6 // pixels: less of an overlap is rounding
	step := cmp.Or(share, 1) * float64(pixels) / float64(cells)
	spread, all := max(step, 1), make([][]tap, cells)
	for n := range all {
		centre := float64((float64(n)+0.5-float64(cells)/2)*step) + float64(pixels-1)/2
		var sum float32
		for i := int(math.Ceil(centre - spread)); float64(i) < centre+spread; i++ {
			distance := math.Abs(float64(i) - centre)
			pixel := (i%(2*pixels) + 2*pixels) % (2 * pixels)
			if g.Wrap {
				pixel %= pixels
			}
			t := tap{min(pixel, 2*pixels-1-pixel), float32(1 - distance/spread), distance < (step+1)/2-touching}
			all[n], sum = append(all[n], t), sum+t.weight
		}
		for i := range all[n] {
			all[n][i].weight /= sum
		}
	}
	return all
}
