package render

import (
	"bytes"
	"testing"
)

func TestTheBackdropShowsByWhatAPixelLeavesUncovered(t *testing.T) {
	for back := range 256 {
		frame := make([]uint8, 4*256)
		for alpha := range 256 {
			copy(frame[4*alpha:], []uint8{uint8(alpha / 2), 0, uint8(alpha), uint8(alpha)})
		}
		backPixelRow(&backing{pixelsOf(frame), newPixel(90, uint8(back), 255, 255)}, 0, 256)
		for alpha := range 256 {
			behind := func(value int) uint8 { return uint8(float64(value*(255-alpha))/255 + 0.5) }
			want := []uint8{uint8(alpha/2) + behind(90), behind(back), 255, 255}
			if got := frame[4*alpha:][:4]; !bytes.Equal(got, want) {
				t.Fatalf("an alpha of %d before a green of %d gives %v, and not %v", alpha, back, got, want)
			}
		}
	}
}
