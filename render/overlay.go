package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/gully/gully/internal/kernel"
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
	t := &tinting{pixelsOf(m.pixels), mask, hatching, m.width, ink}
	tintKernel.Share(workers, t, image.Rect(0, 0, m.width, m.height))
}

type tinting struct {
	pixels         []pixel
	mask, hatching []float32
	width          int
	ink            colour.RGB
}

//gully:kernel
func tint(t *tinting, x, y int) {
	texel := y*t.width + x
	if white := t.mask[texel]; kernel.Clustered(white > 0) {
		old := t.pixels[texel]
		under := colour.New(float32(old.channel(0)), float32(old.channel(1)), float32(old.channel(2)))
		lift := float32(0.3*under.R) + float32(0.55*under.G) + float32(0.15*under.B) - 110
		ink := t.ink.Plus(colour.New(lift, lift, lift))
		ink = colour.New(portable.Clamp(ink.R, 0, 255), portable.Clamp(ink.G, 0, 255), portable.Clamp(ink.B, 0, 255))
		seen := under.Mix(ink, portable.Saturate(white)*t.hatching[x+y])
		t.pixels[texel] = newPixel(uint8(seen.R+0.5), uint8(seen.G+0.5), uint8(seen.B+0.5), old.alpha())
	}
}
