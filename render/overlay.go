package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/sim"
)

// maskTints are screen colours, from 0 to 255, on ground of middle grey. No landscape has much of them.
var maskTints = map[string]colour.RGB{
	"lock":     colour.New(235, 30, 90),
	"rain":     colour.New(0, 130, 235),
	"hardness": colour.New(145, 55, 235),
	"uplift":   colour.New(215, 165, -30),
}

// namedTint is that of a recipe's own masks and objects. With less green it would pass for a lock in the shade.
var namedTint = colour.New(270, 115, -10)

// overlayLayer names the layer of a snapshot that holds the overlay's mask.
func (v View) overlayLayer() string {
	if slices.Contains(sim.MaskNames(), v.Overlay) {
		return v.Overlay + "_mask"
	}
	return v.Overlay
}

const hatches = 64 // along the map's longer side

// overlay tints the white of a mask. The tint is as light as what it covers, so the relief shows through,
// and it is hatched, so it also shows on ground of its own colour.
func (m *litMap) overlay(s *scene, side int, workers *pool.Pool) {
	mask := s.terrain.Layer(s.view.overlayLayer())
	if s.view.Overlay == "" || mask == nil {
		return
	}
	mask = s.resample(mask, side, workers)
	ink := cmp.Or(maskTints[s.view.Overlay], namedTint)
	hatching := make([]float32, m.width+m.height)
	for i := range hatching {
		_, phase := math.Modf((float64(i) + 1) * hatches / float64(side))
		hatching[i] = 0.55 + 0.2*portable.Ease(float32(8*math.Abs(phase-0.5)-2))
	}
	workers.Rows(m.height, m.width, func(_, from, to int) {
		for y := from; y < to; y++ {
			for x, white := range mask[y*m.width:][:m.width] {
				if white <= 0 {
					continue
				}
				pixel := m.pixels[4*(y*m.width+x):][:3]
				under := colour.New(float32(pixel[0]), float32(pixel[1]), float32(pixel[2]))
				lift := 0.3*under.R + 0.55*under.G + 0.15*under.B - 110
				tint := colour.New(
					portable.Clamp(ink.R+lift, 0, 255), portable.Clamp(ink.G+lift, 0, 255), portable.Clamp(ink.B+lift, 0, 255))
				seen := under.Mix(tint, portable.Saturate(white)*hatching[x+y])
				pixel[0], pixel[1], pixel[2] = uint8(seen.R+0.5), uint8(seen.G+0.5), uint8(seen.B+0.5)
			}
		}
	})
}
