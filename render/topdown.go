package render

import (
	"encoding/binary"
	"image"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface/gridmath"
)

// drawTopDown samples the lit map bilinearly, without OpenGL.
func drawTopDown(frame *image.RGBA, s *scene, lit *litMap, workers *pool.Pool) {
	width, height := s.size.Width, s.size.Height
	columns := gridmath.Taps(width, lit.width, s.view.East/s.block.SizeX, s.size.Scale()*s.block.SizeX)
	rows := gridmath.Taps(height, lit.height, s.view.South/s.block.SizeY, s.size.Scale()*s.block.SizeY)
	outside := binary.LittleEndian.Uint32([]uint8{24, 26, 30, 255}) // the colour around the map
	// Red, green and blue are blended at once, in 21 bits each.
	const lanes = 1 | 1<<21 | 1<<42
	spread := func(texel []uint8) uint64 { return uint64(texel[0]) | uint64(texel[1])<<21 | uint64(texel[2])<<42 }
	workers.Rows(height, width, func(_, from, to int) {
		between := make([]uint64, lit.width) // two rows of texels, with five bits of fraction
		for y := from; y < to; y++ {
			row := rows[y]
			upper, lower := lit.pixels[4*row.First*lit.width:], lit.pixels[4*row.Second*lit.width:]
			for x := columns[0].First; row.Inside && x <= columns[width-1].Second; x++ {
				sum := spread(upper[4*x:][:3])*uint64(256-row.Share) + spread(lower[4*x:][:3])*uint64(row.Share)
				between[x] = sum >> 3 & (0x1fff * lanes)
			}
			pixels := frame.Pix[y*frame.Stride:]
			for x := range columns {
				pixel := outside
				if c := &columns[x]; row.Inside && c.Inside {
					sum := between[c.First]*uint64(256-c.Share) + between[c.Second]*uint64(c.Share) + lanes<<12
					pixel = uint32(sum>>13&0xff|sum>>26&0xff00|sum>>39&0xff0000) | 0xff000000
				}
				binary.LittleEndian.PutUint32(pixels[4*x:], pixel)
			}
		}
	})
}
