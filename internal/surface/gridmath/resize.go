package gridmath

import (
	"context"
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/rowmath"
)

// Proportions are a map's sides, as shares of the longer.
func Proportions(m grid.Map) (x, y float64) {
	return float64(m.Width) / float64(Side(m)), float64(m.Height) / float64(Side(m))
}

// SizeAt is a map's size with that many cells along its longer side.
func SizeAt(m grid.Map, side int) (width, height int) {
	x, y := Proportions(m)
	return max(2, int(math.Round(x*float64(side)))), max(2, int(math.Round(y*float64(side))))
}

// Halved is a map's longer side, halved until it is within a limit.
func Halved(m grid.Map, limit int) int {
	side := Side(m)
	for side > limit {
		side = (side + 1) / 2
	}
	return side
}

// Blank is a map's grid with that many cells along its longer side, and no values.
func Blank(m grid.Map, side int) grid.Map {
	width, height := SizeAt(m, side)
	return grid.Map{Width: width, Height: height, CellSize: m.CellSize * float64(Side(m)) / float64(side)}
}

// Resample gives a map that many cells along its longer side. Once ctx has ended, they may all be 0.
func Resample(ctx context.Context, m grid.Map, side int, workers *pool.Pool) grid.Map {
	if side == Side(m) {
		return m
	}
	out := Blank(m, side)
	if ctx.Err() != nil {
		return With(out, make([]float32, out.Width*out.Height))
	}
	return With(out, m.Resample(out.Width, out.Height, float64(m.Width), float64(m.Height), grid.Extend, workers))
}

// Average shrinks a map by the means of its blocks. It suits layers with sharp peaks, which make a cubic filter ring.
func Average(m grid.Map, width, height int, workers *pool.Pool) []float32 {
	if width == m.Width && height == m.Height {
		return m.Values
	}
	block := func(i, count, cells int) (first, end int) {
		first = i * cells / count
		return first, max((i+1)*cells/count, first+1)
	}
	out := make([]float32, width*height)
	blocks := make([][2]int, width)
	for x := range blocks {
		blocks[x][0], blocks[x][1] = block(x, width, m.Width)
	}
	workers.Rows(height, m.Width, func(_, from, to int) {
		sums := make([]float32, m.Width)
		for y := from; y < to; y++ {
			top, bottom := block(y, height, m.Height)
			copy(sums, Row(m, top))
			for row := top + 1; row < bottom; row++ {
				rowmath.AddScaled(sums, sums, Row(m, row), 1)
			}
			for x, columns := range blocks {
				var sum float32
				for _, value := range sums[columns[0]:columns[1]] {
					sum += value
				}
				out[y*width+x] = sum / float32((bottom-top)*(columns[1]-columns[0]))
			}
		}
	})
	return out
}

// Tap is where a pixel's centre falls among the texels along one axis, in 256ths from the centre of the first.
type Tap int32

// Outside is the tap of a pixel that is on no texel.
const Outside Tap = -1

// Between returns the texels on each side, out of that many.
func (t Tap) Between(texels int) (first, second int) { return int(t >> 8), min(int(t>>8)+1, texels-1) }

// Share is that of the second texel, out of 256.
func (t Tap) Share() uint32 { return uint32(t & 255) }

// Taps maps a line of pixels onto texels, which cover span pixels. centre is the point in the middle of the line, as a
// share of the texels from their own middle.
func Taps(pixels, texels int, centre, span float64) []Tap {
	all := make([]Tap, pixels)
	for i := range all {
		all[i] = Outside
		at := float64(((float64(i)+0.5-float64(pixels)/2)/span + centre + 0.5) * float64(texels))
		if at >= 0 && at < float64(texels) {
			all[i] = Tap(math.Round(min(max(at-0.5, 0), float64(texels-1)) * 256))
		}
	}
	return all
}

// Magnify returns a function that interpolates a map onto row y of a larger grid, valid until its next call.
func Magnify(m grid.Map, width, height int) func(y int) []float32 {
	if m.Width == width && m.Height == height {
		return func(y int) []float32 { return Row(m, y) }
	}
	places, rows := make([]float32, width), Taps(height, m.Height, 0, float64(height))
	for x, tap := range Taps(width, m.Width, 0, float64(width)) {
		places[x] = float32(tap) / 256
	}
	between, out := make(rowmath.Table, m.Width+1), make([]float32, width)
	return func(y int) []float32 {
		upper, lower := rows[y].Between(m.Height)
		rowmath.Mix(between[:m.Width], Row(m, upper), Row(m, lower), float32(rows[y].Share())/256)
		rowmath.LookUp(out, between, places)
		return out
	}
}
