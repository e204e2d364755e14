package hud

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Line is a segment in the viewport. With both ends alike it is a dot.
type Line struct {
	From, To fyne.Position
	Width    float32
	Colour   color.RGBA // opaque
}

// Sketch draws smooth lines with a dark rim, which show on snow and in shadow. Fyne's own snap to pixels, and are
// not clipped. Its picture covers only the lines, so a small ring is cheap to move.
type Sketch struct {
	*canvas.Raster
	lines   []Line
	picture image.RGBA
}

const rim = 1 // in points

// NewSketch returns an empty sketch, for a [Loose] container.
func NewSketch() *Sketch {
	s := &Sketch{}
	s.Raster = canvas.NewRaster(s.draw)
	s.ScaleMode = canvas.ImageScaleFastest
	s.Hidden = true
	return s
}

// Set replaces the lines, and cuts them off at the edges of a frame.
func (s *Sketch) Set(lines []Line, frame fyne.Size) {
	if slices.Equal(lines, s.lines) {
		return
	}
	var box image.Rectangle
	for _, line := range lines {
		box = box.Union(line.bounds().Intersect(image.Rect(0, 0, int(frame.Width), int(frame.Height))))
	}
	s.lines = lines
	s.Hidden = box.Empty()
	s.Move(fyne.NewPos(float32(box.Min.X), float32(box.Min.Y)))
	s.Resize(fyne.NewSize(float32(box.Dx()), float32(box.Dy())))
	s.Refresh()
	repaint()
}

func (l Line) bounds() image.Rectangle {
	near := func(v float32) int { return int(min(max(v, -1e6), 1e6)) }
	return image.Rect(near(l.From.X), near(l.From.Y), near(l.To.X), near(l.To.Y)).Inset(-int(l.Width/2) - rim - 3)
}

func (s *Sketch) draw(width, height int) image.Image {
	size := 4 * width * height
	pix := slices.Grow(s.picture.Pix[:0], size)[:size]
	s.picture = image.RGBA{Pix: pix, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
	clear(s.picture.Pix)
	scale := float32(width) / s.Size().Width
	inPixels := func(at fyne.Position) fyne.Position {
		at = at.Subtract(s.Position())
		return fyne.NewPos(at.X*scale, at.Y*scale)
	}
	for _, isRim := range []bool{true, false} {
		for _, line := range s.lines {
			if isRim {
				line.Width += 2 * rim
				line.Colour = color.RGBA{A: 0x90}
			}
			trace(&s.picture, Line{inPixels(line.From), inPixels(line.To), line.Width * scale, line.Colour})
		}
	}
	return &s.picture
}

// trace draws a line that is given in pixels. Each channel keeps its highest value, so joints do not show.
func trace(picture *image.RGBA, l Line) {
	box := l.bounds().Intersect(picture.Rect)
	along := l.To.Subtract(l.From)
	squared := max(along.X*along.X+along.Y*along.Y, 1e-6)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			dx, dy := float32(x)+0.5-l.From.X, float32(y)+0.5-l.From.Y
			share := min(max((dx*along.X+dy*along.Y)/squared, 0), 1)
			dx, dy = dx-share*along.X, dy-share*along.Y
			if cover := min(l.Width/2+0.5-float32(math.Sqrt(float64(dx*dx+dy*dy))), 1); cover > 0 {
				pixel := picture.Pix[picture.PixOffset(x, y):]
				for i, value := range [4]uint8{l.Colour.R, l.Colour.G, l.Colour.B, l.Colour.A} {
					pixel[i] = max(pixel[i], uint8(cover*float32(value)))
				}
			}
		}
	}
}
