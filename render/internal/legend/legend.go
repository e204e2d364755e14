// Package legend turns a quantity into colours, and draws the key to them.
package legend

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

	"github.com/gully/gully/internal/surface/colour"
)

var typeface = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gomedium.TTF) })

// Scale is the colours of a range of values.
type Scale struct {
	Title       string // with the unit
	Low, High   float64
	Logarithmic bool
	Clipped     bool // whether values may lie beyond the ends that are not 0
	Colours     *colour.Ramp
}

// Share places a value between the ends.
func (c *Scale) Share(value float64) float64 {
	if c.Logarithmic {
		return math.Log(value/c.Low) / math.Log(c.High/c.Low)
	}
	return (value - c.Low) / (c.High - c.Low)
}

type Tick struct {
	Value float64
	Label string
}

// Ticks are at round values within the scale.
func (c *Scale) Ticks() (ticks []Tick) {
	add := func(value float64, decimals int) {
		label := strings.Replace(strconv.FormatFloat(value, 'f', max(decimals, 0), 64), "-", "−", 1)
		switch {
		case !c.Clipped || value == 0:
		case c.Share(value) > 0.999:
			label = "≥" + label
		case c.Share(value) < 0.001:
			label = "≤" + label
		}
		ticks = append(ticks, Tick{value, label})
	}
	const slack = 1e-6
	if c.Logarithmic {
		first, last := int(math.Ceil(math.Log10(c.Low)-slack)), int(math.Floor(math.Log10(c.High)+slack))
		for power := last; power >= first; power -= 1 + (last-first)/6 {
			add(math.Pow10(power), -power)
		}
		return ticks
	}
	step := RoundUp((c.High-c.Low)/6, 1, 2, 5)
	for n := int(math.Ceil(c.Low/step - slack)); float64(n) <= c.High/step+slack; n++ {
		add(float64(n)*step, -int(math.Floor(math.Log10(step)+slack)))
	}
	return ticks
}

// RoundUp returns the least of the multiples, times a power of ten, that is not below value.
func RoundUp(value float64, multiples ...float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, multiple := range multiples {
		if multiple*power >= value*(1-1e-6) {
			return multiple * power
		}
	}
	return 10 * power
}

// Draw puts the legend in the bottom left corner, unless the picture is too small.
func (c *Scale) Draw(picture *image.RGBA) error {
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
		pen := font.Drawer{Dst: picture, Src: image.NewUniform(white), Face: face}
		pen.Dot = fixed.P(corner.X+x, corner.Y+y)
		pen.DrawString(text)
	}

	bar := image.Rect(3*em/2, 9*em/4, width-3*em/2, 13*em/4)
	fill(image.Rect(0, 0, width, height), color.RGBA{16, 18, 22, 220})
	write(c.Title, bar.Min.X, 8*em/5)
	for x := range bar.Dx() {
		ink := colour.Exact().Bytes(c.Colours.At((float32(x) + 0.5) / float32(bar.Dx())))
		fill(image.Rect(bar.Min.X+x, bar.Min.Y, bar.Min.X+x+1, bar.Max.Y), color.RGBA{ink[0], ink[1], ink[2], 255})
	}
	for _, t := range c.Ticks() {
		x := bar.Min.X + int(c.Share(t.Value)*float64(bar.Dx()-1)+0.5)
		length := font.MeasureString(face, t.Label).Round()
		fill(image.Rect(x, bar.Max.Y, x+1+em/24, bar.Max.Y+em/3), white)
		write(t.Label, min(max(x-length/2, em/4), width-length-em/4), bar.Max.Y+3*em/2)
	}
	return face.Close()
}
