package relief

import (
	"math"

	"github.com/gully/gully/internal/pool"
)

// maskInks are screen colours on ground of middle grey. No landscape has much of them.
var maskInks = map[string]colour{
	"lock":     {235, 30, 90},
	"rain":     {0, 130, 235},
	"hardness": {145, 55, 235},
	"uplift":   {215, 165, -30},
}

const hatches = 64 // along the map's longer side

// overlay tints the white of a mask. The tint is as light as what it covers, so the relief shows through,
// and it is hatched, so it also shows on ground of its own colour.
func (m *litMap) overlay(s *scene, side int, workers *pool.Pool) {
	mask := s.layer(s.Overlay + "_mask")
	if s.Overlay == "" || mask == nil {
		return
	}
	mask = s.resampled(mask, side, workers).Values
	ink, hatching := maskInks[s.Overlay], make([]float32, m.width+m.height)
	for i := range hatching {
		_, phase := math.Modf((float64(i) + 1) * hatches / float64(side))
		hatching[i] = 0.55 + 0.2*ease(float32(8*math.Abs(phase-0.5)-2))
	}
	workers.Rows(m.height, m.width, func(_, from, to int) {
		for y := from; y < to; y++ {
			for x, white := range mask[y*m.width:][:m.width] {
				if white <= 0 {
					continue
				}
				pixel := m.pixels[4*(y*m.width+x):][:3]
				under := colour{float32(pixel[0]), float32(pixel[1]), float32(pixel[2])}
				light := 0.3*under.r + 0.55*under.g + 0.15*under.b - 110
				tint := colour{clamp(ink.r+light, 0, 255), clamp(ink.g+light, 0, 255), clamp(ink.b+light, 0, 255)}
				seen := under.mix(tint, saturate(white)*hatching[x+y])
				pixel[0], pixel[1], pixel[2] = uint8(seen.r+0.5), uint8(seen.g+0.5), uint8(seen.b+0.5)
			}
		}
	})
}
