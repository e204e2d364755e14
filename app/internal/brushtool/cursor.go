package brushtool

import (
	"fmt"
	"image/color"
	"math"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/app/internal/viewport"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/widget/look"
)

var (
	ringColour   = color.RGBA{0xff, 0xff, 0xff, 0xff}
	eraserColour = color.RGBA{0xff, 0x9a, 0x7a, 0xff}
	springColour = color.RGBA{0x38, 0xb6, 0xff, 0xff}
)

// Cursor draws the brush's ring and the springs over the frame, and reads the ground out. It never waits for a render.
type Cursor struct {
	Ring, Springs *hud.Sketch
	Gauges        *hud.Gauges
	painter       *Tool
	shown         cursorState
}

// cursorState is all that the ring and the readout depend on.
type cursorState struct {
	projection viewport.Projection
	at         fyne.Position
	hovers     bool
	brush      brush.Brush // of no tool if none is held
	lineFrom   *brush.Path // the start of the straight line that a click would draw
}

func (c *Cursor) Update() {
	p := c.painter
	projection, ok := p.viewport.Projection()
	now := cursorState{projection: projection}
	now.at, now.hovers = p.viewport.Pointer()
	aim := projection
	switch keys := look.HeldKeys(); {
	case p.stroke != nil:
		now.brush = p.stroke.brush
		now.hovers = true
		aim = p.stroke.aim
	case p.chosen != nil:
		now.brush = p.brushWith(keys)
		if keys&fyne.KeyModifierShift != 0 && now.brush.Tool != "spring" {
			now.lineFrom = p.last
		}
	}
	if !ok || now == c.shown {
		return
	}
	if projection != c.shown.projection {
		c.Gauges.SetScale(projection.MetresPerPoint())
		c.Springs.Set(springPins(projection), projection.Area)
	}
	c.shown = now

	point, hit := aim.Pick(now.at)
	if !hit || !now.hovers {
		c.Gauges.SetReadout("")
		c.Ring.Set(nil, projection.Area)
		return
	}
	c.Gauges.SetReadout(readout(p.viewport.Wipe.GroundAt(now.at, projection.Ground()), point))
	c.Ring.Set(now.ring(point), projection.Area)
}

func readout(g brush.Ground, p brush.Point) string {
	// Lengths are given to a tenth of a cell or finer.
	scale := math.Pow10(max(0, int(math.Ceil(1-math.Log10(g.CellSize)))))
	number := func(metres float64) string { return control.Number(math.Round(metres*scale)/scale + 0) }
	return fmt.Sprintf("Height %s m  ·  slope %.0f°  ·  %s m east, %s m south", number(g.HeightAt(p)), g.Slope(p),
		number(p.East*float64(g.Width)*g.CellSize), number(p.South*float64(g.Height)*g.CellSize))
}

// ring is the brush's edge, and in dashes its core of full strength and the way of a straight line.
func (s cursorState) ring(centre brush.Point) (lines []hud.Line) {
	if s.brush.Tool == "" {
		return nil
	}
	const pieces = 96
	g := s.projection.Ground()
	pen := hud.Line{Width: 1.6, Colour: ringColour}
	if s.brush.Erase || s.brush.Tool == "lower" {
		pen.Colour = eraserColour
	}
	drape := func(dashed bool, curve func(share float64) brush.Point) {
		var wasSeen bool
		for n := range pieces + 1 {
			to, seen := s.projection.Project(curve(float64(n) / pieces))
			pen.From, pen.To = pen.To, to
			if seen && wasSeen && (!dashed || n%4 < 2) {
				lines = append(lines, pen)
			}
			wasSeen = seen
		}
	}
	circle := func(radius float64) func(float64) brush.Point {
		return func(share float64) brush.Point {
			south, east := math.Sincos(2 * math.Pi * share)
			at := g.Offset(centre, radius*east, radius*south)
			return brush.Point{East: min(max(at.East, 0), 1), South: min(max(at.South, 0), 1)}
		}
	}
	drape(false, circle(s.brush.Radius))
	if s.lineFrom != nil {
		drape(true, func(share float64) brush.Point { return s.lineFrom.At().Toward(centre, share) })
	}
	pen.Width = 1
	if s.brush.Falloff > 0 {
		drape(true, circle(s.brush.Radius*(1-s.brush.Falloff)))
	}
	return lines
}

func springPins(p viewport.Projection) (lines []hud.Line) {
	for _, spring := range p.Scene.Snapshot.Springs() {
		if foot, seen := p.Project(brush.Point{East: spring.East, South: spring.South}); seen {
			head := foot.SubtractXY(0, 11)
			lines = append(lines,
				hud.Line{From: foot, To: head, Width: 2, Colour: springColour},
				hud.Line{From: head, To: head, Width: 10, Colour: springColour},
				hud.Line{From: head, To: head, Width: 4, Colour: ringColour})
		}
	}
	return lines
}
