package relief

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var typeface = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gomedium.TTF) })

// tick is a labelled value on a legend.
type tick struct {
	value float64
	label string
}

// ticks are at round values within the scale.
func (c *scale) ticks() (ticks []tick) {
	add := func(value float64, decimals int) {
		label := strings.Replace(strconv.FormatFloat(value, 'f', max(decimals, 0), 64), "-", "−", 1)
		switch {
		case !c.clipped || value == 0:
		case c.share(value) > 0.999:
			label = "≥" + label
		case c.share(value) < 0.001:
			label = "≤" + label
		}
		ticks = append(ticks, tick{value, label})
	}
	const slack = 1e-6
	if c.logarithmic {
		first, last := int(math.Ceil(math.Log10(c.low)-slack)), int(math.Floor(math.Log10(c.high)+slack))
		for power := last; power >= first; power -= 1 + (last-first)/6 {
			add(math.Pow10(power), -power)
		}
		return ticks
	}
	step := roundUp((c.high-c.low)/6, 1, 2, 5)
	for n := int(math.Ceil(c.low/step - slack)); float64(n) <= c.high/step+slack; n++ {
		add(float64(n)*step, -int(math.Floor(math.Log10(step)+slack)))
	}
	return ticks
}

// drawLegend draws in the bottom left corner, unless the picture is too small.
func drawLegend(picture *image.RGBA, c *scale) error {
	frame := picture.Rect.Size()
	em := max(9, min(frame.X/48, frame.Y/48))
	width, height := 25*em, 11*em/2
	if width+em > frame.X || 2*height > frame.Y {
		return nil
	}
	outlines, err := typeface()
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(outlines, &opentype.FaceOptions{Size: float64(em), DPI: 72})
	if err != nil {
		return err
	}
	margin := min(em, (frame.X-width)/2)
	corner := image.Pt(margin, frame.Y-height-margin)
	fill := func(area image.Rectangle, ink color.RGBA) {
		draw.Draw(picture, area.Add(corner), image.NewUniform(ink), image.Point{}, draw.Over)
	}
	white := color.RGBA{236, 238, 242, 255}
	write := func(text string, x, y int) {
		pen := font.Drawer{Dst: picture, Src: image.NewUniform(white), Face: face, Dot: fixed.P(corner.X+x, corner.Y+y)}
		pen.DrawString(text)
	}

	bar := image.Rect(3*em/2, 9*em/4, width-3*em/2, 13*em/4)
	fill(image.Rect(0, 0, width, height), color.RGBA{16, 18, 22, 220})
	write(c.title, bar.Min.X, 8*em/5)
	for x := range bar.Dx() {
		ink := c.colours.at((float32(x) + 0.5) / float32(bar.Dx()))
		fill(image.Rect(bar.Min.X+x, bar.Min.Y, bar.Min.X+x+1, bar.Max.Y), color.RGBA{faithful.of(ink.r), faithful.of(ink.g), faithful.of(ink.b), 255})
	}
	for _, t := range c.ticks() {
		x, length := bar.Min.X+int(c.share(t.value)*float64(bar.Dx()-1)+0.5), font.MeasureString(face, t.label).Round()
		fill(image.Rect(x, bar.Max.Y, x+1+em/24, bar.Max.Y+em/3), white)
		write(t.label, min(max(x-length/2, em/4), width-length-em/4), bar.Max.Y+3*em/2)
	}
	return face.Close()
}
