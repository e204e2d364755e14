package render

import (
	"image"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface/gridmath"
)

// drawTopDown samples the lit map bilinearly, without OpenGL.
func drawTopDown(frame *image.RGBA, s *scene, lit *litMap, workers *pool.Pool) {
	width, height := s.size.Width, s.size.Height
	columns := gridmath.Taps(width, lit.width, s.view.East/s.block.SizeX, s.size.Scale()*s.block.SizeX)
	rows := gridmath.Taps(height, lit.height, s.view.South/s.block.SizeY, s.size.Scale()*s.block.SizeY)
	texels := pixelsOf(lit.pixels)
	workers.Rows(height, width, func(_, from, to int) {
		for y := from; y < to; y++ {
			out := pixelsOf(frame.Pix[y*frame.Stride:])[:width]
			if rows[y] == gridmath.Outside {
				for x := range out {
					out[x] = surround()
				}
				continue
			}
			north, south := rows[y].Between(lit.height)
			upper, lower := texels[north*lit.width:][:lit.width], texels[south*lit.width:][:lit.width]
			sampleTexelsRow(&texelSampling{out, upper, lower, columns, rows[y].Share()}, 0, width)
		}
	})
}

// surround is the colour around the map.
func surround() pixel { return newPixel(24, 26, 30, 255) }

// texelSampling is a row of a frame, and the two rows of texels that it lies between.
type texelSampling struct {
	out, upper, lower []pixel
	columns           []gridmath.Tap
	down              uint32 // the share of the lower, out of 256
}

// sampleTexels blends down with five bits of fraction, and then across.
//
//gully:kernel
func sampleTexels(t *texelSampling, x int) {
	column := t.columns[x]
	west := min(max(int(column>>8), 0), len(t.upper)-2)
	across := uint32(int(column) - west<<8)
	upper, lower := [2]pixel(t.upper[west:]), [2]pixel(t.lower[west:])
	var between [2][3]uint32
	for i := range between {
		// Red and blue are blended at once, in 16 bits each.
		redBlue := blendBy(uint32(upper[i].ordered()&0xff00ff), uint32(lower[i].ordered()&0xff00ff), t.down)
		green := blendBy(uint32(upper[i].channel(1)), uint32(lower[i].channel(1)), t.down)
		between[i] = [3]uint32{redBlue & 0xffff >> 3, green >> 3, redBlue >> 19}
	}
	var channels [3]uint8
	for n := range channels {
		channels[n] = uint8((blendBy(between[0][n], between[1][n], across) + 1<<12) >> 13)
	}
	seen := newPixel(channels[0], channels[1], channels[2], 255)
	if column == gridmath.Outside {
		seen = surround()
	}
	t.out[x] = seen
}

// blendBy takes a share of b out of 256, and does not divide by that.
func blendBy(a, b, share uint32) uint32 { return a<<8 + (b-a)*share }
