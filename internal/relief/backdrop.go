package relief

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/gully/gully/internal/pool"
)

// background is the colour around a top-down map.
var background = [4]uint8{24, 26, 30, 255}

// abyss is the colour far below the horizon.
var abyss = rgb(0x181b21)

// haze is the colour of the horizon, which distant ground fades to.
func (s *scene) haze() colour {
	if s.isLandscape() {
		return rgb(s.palette.haze)
	}
	return rgb(0x707884)
}

// backdrop is the colour behind row y of a 3D frame: sky above the horizon, and haze that darkens below it.
func (s *scene) backdrop(y int, haze colour) [3]uint8 {
	raised := float32(math.Atan((1-2*(float64(y)+0.5)/float64(s.height))/focal)*180/math.Pi - s.Pitch)
	light := haze
	if raised > 0 {
		light = light.times(colour{1, 1, 1}.mix(colour{0.22, 0.4, 0.8}, raised/(raised+12)))
	} else {
		light = abyss.mix(light.times(colour{1, 1, 1}.mix(colour{0.75, 0.88, 1}, ease(-raised/20))), 1/(1+raised*raised/200*(1-raised/14)))
	}
	return [3]uint8{faithful.of(light.r), faithful.of(light.g), faithful.of(light.b)}
}

// addBackdrop makes a frame opaque. This is quicker than a software driver's drawing it.
func addBackdrop(frame *image.RGBA, s *scene, workers *pool.Pool) {
	behind, haze := make([][3]uint8, s.height), s.haze()
	for y := range behind {
		behind[y] = s.backdrop(y, haze)
	}
	workers.Rows(s.height, s.width, func(_, from, to int) {
		for y := from; y < to; y++ {
			back := behind[y]
			opaque := binary.LittleEndian.Uint32([]uint8{back[0], back[1], back[2], 255})
			for row := frame.Pix[y*frame.Stride:][:4*s.width]; len(row) >= 4; row = row[4:] {
				switch gap := 255 - uint32(row[3]); gap {
				case 0:
				case 255:
					binary.LittleEndian.PutUint32(row, opaque)
				default:
					for i, value := range back {
						row[i] = uint8(min(uint32(row[i])+(uint32(value)*gap+127)/255, 255))
					}
					row[3] = 255
				}
			}
		}
	})
}
