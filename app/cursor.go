package app

import (
	"fmt"
	"image/color"
	"math"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/hud"
)

var (
	ringColour   = color.RGBA{0xff, 0xff, 0xff, 0xff}
	eraserColour = color.RGBA{0xff, 0x9a, 0x7a, 0xff}
	springColour = color.RGBA{0x38, 0xb6, 0xff, 0xff}
)

// cursor draws the brush's ring and the springs over the frame, and reads the ground out. None of that waits for a render.
type cursor struct {
	editor        *editor
	ring, springs *hud.Sketch
	gauges        *hud.Gauges
	shown         pose
}

// pose is all that the ring and the readout depend on.
type pose struct {
	sighting
	at     fyne.Position
	inside bool
	brush  brush.Brush // of no tool if none is held
	from   *brush.Path // of the straight line that a click would draw
}

func newCursor(e *editor) *cursor {
	return &cursor{editor: e, ring: hud.NewSketch(), springs: hud.NewSketch(), gauges: hud.NewGauges()}
}

func (c *cursor) show() {
	v, painter := c.editor.viewport, c.editor.workspace.painter
	seen, ok := v.sighting()
	now := pose{sighting: seen, at: v.at, inside: v.inside && !v.steering() && c.editor.promptKeys == nil}
	switch keys := heldKeys(); {
	case painter.stroking():
		now.brush, now.inside = painter.stroke.brush, true
	case painter.brush != nil:
		if now.brush = painter.held(keys); keys&fyne.KeyModifierShift != 0 && now.brush.Tool != "spring" {
			now.from = painter.last
		}
	}
	if !ok || now == c.shown {
		return
	}
	if seen != c.shown.sighting {
		c.gauges.SetScale(seen.metresPerPoint())
		c.springs.Set(springMarks(seen), seen.area)
	}
	c.shown = now

	point, hit := seen.pick(now.at)
	if s := painter.stroke; s != nil {
		point, hit = s.aim.pick(now.at)
	}
	if !hit || !now.inside {
		c.gauges.SetReadout("")
		c.ring.Set(nil, seen.area)
		return
	}
	c.gauges.SetReadout(readout(c.editor.workspace.wipe.groundAt(now.at, seen.ground()), point))
	c.ring.Set(now.lines(point), seen.area)
}

func readout(g brush.Ground, p brush.Point) string {
	// Lengths are given to a tenth of a cell or finer.
	scale := math.Pow10(max(0, int(math.Ceil(1-math.Log10(g.CellSize)))))
	number := func(metres float64) string { return control.Number(math.Round(metres*scale)/scale + 0) }
	return fmt.Sprintf("Height %s m  ·  slope %.0f°  ·  %s m east, %s m south", number(g.Level(p)), g.Slope(p),
		number(p.East*float64(g.Width)*g.CellSize), number(p.South*float64(g.Height)*g.CellSize))
}

// lines are the brush's edge, its core of full strength in dashes, and the way of a straight line.
func (p pose) lines(centre brush.Point) []hud.Line {
	if p.brush.Tool == "" {
		return nil
	}
	const pieces = 96
	g, pen := p.ground(), hud.Line{Width: 1.6, Colour: ringColour}
	if p.brush.Erase || p.brush.Tool == "lower" {
		pen.Colour = eraserColour
	}
	var lines []hud.Line
	drape := func(dashed bool, place func(share float64) brush.Point) {
		var wasSeen bool
		for n := range pieces + 1 {
			to, seen := p.project(place(float64(n) / pieces))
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
	drape(false, circle(p.brush.Radius))
	if p.from != nil {
		drape(true, func(share float64) brush.Point { return p.from.At().Toward(centre, share) })
	}
	pen.Width = 1
	if p.brush.Falloff > 0 {
		drape(true, circle(p.brush.Radius*(1-p.brush.Falloff)))
	}
	return lines
}

// springMarks are pins.
func springMarks(s sighting) (lines []hud.Line) {
	for _, spring := range s.snapshot.Springs() {
		if foot, seen := s.project(brush.Point{East: spring.East, South: spring.South}); seen {
			head := foot.SubtractXY(0, 11)
			lines = append(lines, hud.Line{From: foot, To: head, Width: 2, Colour: springColour},
				hud.Line{From: head, To: head, Width: 10, Colour: springColour}, hud.Line{From: head, To: head, Width: 4, Colour: ringColour})
		}
	}
	return lines
}
