package viewport

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/gully/gully/app/internal/widget/hud"
)

func TestTheWipePartsTwoPicturesAtTheDivider(t *testing.T) {
	picture := func(grey uint8) *image.RGBA {
		p := image.NewRGBA(image.Rect(0, 0, 8, 3))
		draw.Draw(p, p.Rect, image.NewUniform(color.Gray{grey}), image.Point{}, draw.Src)
		return p
	}
	w := Wipe{Divider: &hud.Divider{Share: 0.25}, Before: Frame{Picture: picture(10)}}
	now := picture(20)
	if both := w.over(now); both.RGBAAt(1, 2).R != 10 || both.RGBAAt(2, 2).R != 20 || now.RGBAAt(0, 0).R != 20 {
		t.Errorf("the composite is %v, and the frame has become %v", both.Pix, now.Pix)
	}
}
