package render

import (
	"image"
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/render/internal/space"
)

// abyss is the colour far below the horizon.
var abyss = colour.Hex(0x181b21)

// haze is the colour of the horizon, which distant ground fades to.
func (s *scene) haze() colour.RGB {
	if s.isLandscape() {
		return colour.Hex(s.palette.Haze)
	}
	return colour.Hex(0x707884)
}

// backdrop is the colour behind row y of a 3D frame: sky above the horizon, and haze that darkens below it.
func (s *scene) backdrop(y int, haze colour.RGB) [3]uint8 {
	up := 1 - 2*(float64(y)+0.5)/float64(s.size.Height)
	degrees := float32(math.Atan(up/space.Focal)*180/math.Pi - s.view.Pitch) // above the horizon
	white := colour.New(1, 1, 1)
	if degrees > 0 {
		return colour.Exact().Bytes(haze.Times(white.Mix(colour.New(0.22, 0.4, 0.8), degrees/(degrees+12))))
	}
	haze = haze.Times(white.Mix(colour.New(0.75, 0.88, 1), portable.Ease(-degrees/20)))
	return colour.Exact().Bytes(abyss.Mix(haze, 1/(1+degrees*degrees/200*(1-degrees/14))))
}

// addBackdrop makes a 3D frame opaque. Doing it here is quicker than in a software driver.
func addBackdrop(frame *image.RGBA, s *scene, workers *pool.Pool) {
	haze := s.haze()
	workers.Rows(s.size.Height, s.size.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			back := s.backdrop(y, haze)
			row := pixelsOf(frame.Pix[y*frame.Stride:])[:s.size.Width]
			backPixelRow(&backing{row, newPixel(back[0], back[1], back[2], 255)}, 0, len(row))
		}
	})
}

type backing struct {
	row  []pixel
	back pixel
}

//gully:kernel
func backPixel(b *backing, x int) {
	seen := b.row[x]
	if gap := uint32(255 - seen.alpha()); gap == 255 {
		seen = b.back
	} else if kernel.Clustered(gap > 0) {
		var channels [3]uint8
		for n := range channels {
			behind := (uint32(b.back.channel(n))*gap + 127) * 0x8081 >> 23 // which divides 16 bits by 255
			channels[n] = uint8(min(uint32(seen.channel(n))+behind, 255))
		}
		seen = newPixel(channels[0], channels[1], channels[2], 255)
	}
	b.row[x] = seen
}
