package layouttool

import (
	"image/color"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/widget/hud"
)

var (
	white        = color.RGBA{0xff, 0xff, 0xff, 0xff}
	litColour    = color.RGBA{0x40, 0xa0, 0xff, 0xff}
	hiddenColour = color.RGBA{0xb0, 0xb4, 0xbc, 0xff}
	alarmColour  = color.RGBA{0xff, 0x38, 0x30, 0xff}
)

// colourOf tells landforms, earthworks, water and regions apart.
func colourOf(kind string) color.RGBA {
	switch kind {
	case pad, road:
		return color.RGBA{0xff, 0xe8, 0x60, 0xff}
	case river, lake:
		return color.RGBA{0x68, 0xdc, 0xff, 0xff}
	case region:
		return color.RGBA{0xdc, 0xa8, 0xff, 0xff}
	}
	return color.RGBA{0xff, 0xb0, 0x68, 0xff}
}

type pen struct {
	colour color.RGBA
	width  float32 // in points
	dashed bool
}

// faint is for what lies behind a hill, which would otherwise seem to run over its near side.
func (p pen) faint() pen {
	c := p.colour
	return pen{colour: color.RGBA{c.R / 4 * 3, c.G / 4 * 3, c.B / 4 * 3, c.A}, width: 0.6, dashed: true}
}

func (p pen) line(from, to fyne.Position) hud.Line {
	return hud.Line{From: from, To: to, Width: p.width, Colour: p.colour}
}

func (p pen) dot(at fyne.Position, size float32) hud.Line {
	return hud.Line{From: at, To: at, Width: size, Colour: p.colour}
}

func (p pen) polygon(corners []fyne.Position) []hud.Line { return p.trace(sidesOf(corners)) }

func sidesOf(corners []fyne.Position) (sides []piece) {
	for i, corner := range corners {
		sides = append(sides, piece{from: corner, to: corners[(i+1)%len(corners)]})
	}
	return sides
}

func (p pen) trace(pieces []piece) (lines []hud.Line) {
	const dash, period, longest = 6, 11, 2000 // points; a piece that passes close to the camera may have any length
	var phase float32
	for _, each := range pieces {
		p := p
		if each.isCovered {
			p = p.faint()
		}
		if !p.dashed {
			lines = append(lines, p.line(each.from, each.to))
			continue
		}
		whole := min(gap(each.from, each.to), longest)
		for start := -phase; start < whole; start += period {
			if from, to := max(start, 0), min(start+dash, whole); from < to {
				lines = append(lines, p.line(stepped(each.from, each.to, from), stepped(each.from, each.to, to)))
			}
		}
		for phase += whole; phase >= period; {
			phase -= period
		}
	}
	return lines
}

// arrows point along a line, every so often and at its end.
func (p pen) arrows(pieces []piece) (lines []hud.Line) {
	const spacing, size = 70, 7
	var passed float32
	for i, each := range pieces {
		passed += gap(each.from, each.to)
		if passed < spacing && i < len(pieces)-1 {
			continue
		}
		passed = 0
		tip := each.to
		back := stepped(tip, pieces[max(i-1, 0)].from, size).Subtract(tip)
		for _, side := range []float32{-0.7, 0.7} {
			lines = append(lines, p.line(tip, tip.AddXY(back.X+side*back.Y, back.Y-side*back.X)))
		}
	}
	return lines
}
