package render

import (
	"image"
	"math"

	"github.com/gully/gully/internal/crew"
)

// sample is where a pixel's centre falls between two texels along one axis.
type sample struct {
	inside        bool
	first, second int
	share         uint32 // of the second, out of 256
}

// samples maps a row or column of pixels onto texels. centre is the point looked at, and span the pixels that the texels cover.
func samples(pixels, texels int, centre, span float64) []sample {
	all := make([]sample, pixels)
	for i := range all {
		at := ((float64(i)+0.5-float64(pixels)/2)/span + centre + 0.5) * float64(texels)
		fixed := int(math.Round(min(max(at-0.5, 0), float64(texels-1)) * 256))
		all[i] = sample{at >= 0 && at < float64(texels), fixed >> 8, min(fixed>>8+1, texels-1), uint32(fixed & 255)}
	}
	return all
}

// drawFlat draws the top-down view, which needs no OpenGL.
func drawFlat(frame *image.RGBA, s *scene, lit *litMap, workers *crew.Crew) {
	columns := samples(s.width, lit.width, s.East/s.sizeX, s.scale()*s.sizeX)
	rows := samples(s.height, lit.height, s.South/s.sizeY, s.scale()*s.sizeY)
	workers.Rows(s.height, s.width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row := rows[y]
			upper, lower := lit.pixels[4*row.first*lit.width:], lit.pixels[4*row.second*lit.width:]
			for x, column := range columns {
				pixel := frame.Pix[y*frame.Stride+4*x:][:4]
				copy(pixel, background[:])
				if !row.inside || !column.inside {
					continue
				}
				for channel := range 3 {
					left, right := 4*column.first+channel, 4*column.second+channel
					top := uint32(upper[left])*(256-column.share) + uint32(upper[right])*column.share
					bottom := uint32(lower[left])*(256-column.share) + uint32(lower[right])*column.share
					pixel[channel] = uint8((top*(256-row.share) + bottom*row.share + 1<<15) >> 16)
				}
			}
		}
	})
}
