package relief

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/gully/gully/internal/pool"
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
func drawFlat(frame *image.RGBA, s *scene, lit *litMap, workers *pool.Pool) {
	columns := samples(s.width, lit.width, s.East/s.sizeX, s.scale()*s.sizeX)
	rows := samples(s.height, lit.height, s.South/s.sizeY, s.scale()*s.sizeY)
	outside := binary.LittleEndian.Uint32(background[:])
	// Red, green and blue are blended at once, in 21 bits each.
	const lanes = 1 | 1<<21 | 1<<42
	spread := func(texel []uint8) uint64 { return uint64(texel[0]) | uint64(texel[1])<<21 | uint64(texel[2])<<42 }
	workers.Rows(s.height, s.width, func(_, from, to int) {
		between := make([]uint64, lit.width) // two rows of texels, with five bits of fraction
		for y := from; y < to; y++ {
			row, pixels := rows[y], frame.Pix[y*frame.Stride:]
			upper, lower := lit.pixels[4*row.first*lit.width:], lit.pixels[4*row.second*lit.width:]
			for x := columns[0].first; row.inside && x <= columns[s.width-1].second; x++ {
				between[x] = (spread(upper[4*x:][:3])*uint64(256-row.share) + spread(lower[4*x:][:3])*uint64(row.share)) >> 3 & (0x1fff * lanes)
			}
			for x := range columns {
				pixel := outside
				if c := &columns[x]; row.inside && c.inside {
					sum := between[c.first]*uint64(256-c.share) + between[c.second]*uint64(c.share) + lanes<<12
					pixel = uint32(sum>>13&0xff|sum>>26&0xff00|sum>>39&0xff0000) | 0xff000000
				}
				binary.LittleEndian.PutUint32(pixels[4*x:], pixel)
			}
		}
	})
}
