package render

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render/internal/space"
	"github.com/gully/gully/sim"
)

func TestAnOverlayTintsTheWhiteOfItsMaskAndKeepsTheRelief(t *testing.T) {
	r, view := NewTopDown(), clayMap()
	defer r.Close()
	// The ridge runs east, and the mask is white on its eastern half.
	ridge := wetland{cellSize: 20, ground: func(_, y float64) float64 { return 500 - 12*math.Abs(y) }}
	eastern := gridOf(wetCells, wetCells, 1, func(x, _ float64) float64 { return min(max(x, 0), 1) }).Values
	draw := func(overlay string, mask []float32) *image.RGBA {
		view.Overlay = overlay
		s := ridge.scene(view, wetCells)
		s.terrain.Layer = func(name string) []float32 { return map[string][]float32{overlay + "_mask": mask}[name] }
		return testbed.Must(r.draw(s))
	}
	mean := func(frame *image.RGBA, left, top int) (c space.Vector) {
		for i := range 256 {
			pixel := frame.RGBAAt(left+i%16, top+i/16)
			c = c.Along(space.Vector{X: float64(pixel.R), Y: float64(pixel.G), Z: float64(pixel.B)}, 1.0/256)
		}
		return c
	}
	const near, far = 8, wetCells - 24
	view.SunBearing = 0
	for _, view.Palette = range Palettes() {
		plain := draw("", nil)
		if !bytes.Equal(draw("lock", nil).Pix, plain.Pix) {
			t.Errorf("%s: a mask that is off shows", view.Palette)
		}
		for _, name := range sim.MaskNames() {
			tinted := draw(name, eastern)
			tint := mean(tinted, far, near).Along(mean(plain, far, near), -1)
			if mean(tinted, near, near) != mean(plain, near, near) || tint.Dot(tint) < 30*30 {
				t.Errorf("%s on %s: white is tinted by %.0f, or black is", name, view.Palette, tint)
			}
			contrast := func(frame *image.RGBA) float64 {
				return mean(frame, far, near).Along(mean(frame, far, far), -1).Dot(space.Vector{X: 1, Y: 1, Z: 1})
			}
			if contrast(tinted) < 0.6*contrast(plain) {
				t.Errorf("%s on %s: sun and shade differ by %.0f, and by %.0f without it", name, view.Palette, contrast(tinted), contrast(plain))
			}
		}
	}
}
