package relief

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestAnOverlayTintsTheWhiteOfItsMaskAndKeepsTheRelief(t *testing.T) {
	r, view := NewTopDown(), clayMap()
	defer r.Close()
	// The ridge runs east, and the mask is white on its eastern half.
	ridge := wetland{cellSize: 20, ground: func(_, y float64) float64 { return 500 - 12*math.Abs(y) }}
	eastern := field(wetCells, wetCells, 1, func(x, _ float64) float64 { return min(max(x, 0), 1) }).Values
	draw := func(overlay string, mask []float32) *image.RGBA {
		view.Overlay = overlay
		s := ridge.scene(view, wetCells)
		s.layer = func(name string) []float32 { return map[string][]float32{overlay + "_mask": mask}[name] }
		return testbed.Must(r.draw(s))
	}
	mean := func(frame *image.RGBA, left, top int) (c vector) {
		for i := range 256 {
			pixel := frame.RGBAAt(left+i%16, top+i/16)
			c = c.along(vector{float64(pixel.R), float64(pixel.G), float64(pixel.B)}, 1.0/256)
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
			tint := mean(tinted, far, near).along(mean(plain, far, near), -1)
			if mean(tinted, near, near) != mean(plain, near, near) || tint.dot(tint) < 30*30 {
				t.Errorf("%s on %s: white is tinted by %.0f, or black is", name, view.Palette, tint)
			}
			contrast := func(frame *image.RGBA) float64 {
				return mean(frame, far, near).along(mean(frame, far, far), -1).dot(vector{1, 1, 1})
			}
			if contrast(tinted) < 0.6*contrast(plain) {
				t.Errorf("%s on %s: sun and shade differ by %.0f, and by %.0f without it", name, view.Palette, contrast(tinted), contrast(plain))
			}
		}
	}
}
