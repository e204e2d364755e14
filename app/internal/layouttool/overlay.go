package layouttool

import (
	"math"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/sim"
)

// Beyond these a layout is more clutter than help, and slow to draw. Objects then shrink to dots, or lose their names.
const mostPieces, mostFootprints, mostNames = 20_000, 24, 40

// Overlay draws the objects over the frame. It never waits for a render.
type Overlay struct {
	*fyne.Container
	Notes *hud.Labels // the hint, and the readout beside the pointer

	tool *Tool
	// Each layer has its own picture, as colours mix within one, and so that the pointer redraws few lines.
	others, front, alarms, grips *hud.Sketch
	names                        *hud.Labels

	aim     *aim // nil until there is a frame
	shown   overlayState
	drawn   []*drawn // the selected object first
	handles []handle
	frame   box
	hovered handle
	ways    map[string][]sim.Point // of the roads in the frame, once one has been asked for
}

// overlayState is what the overlay depends on, beside the aim.
type overlayState struct {
	revision   int
	hasPointer bool
	at         fyne.Position
	hovers     bool
}

// drawn is an object on the screen.
type drawn struct {
	*shape
	spot   func(sim.Point) (at fyne.Position, inFront bool)
	pieces []piece
	guide  []piece       // the curve through the points of a road that finds its own way
	marker fyne.Position // at its anchor
	isSeen bool          // whether the marker is in sight
	name   box           // empty if it has no label

	isCovered func(p sim.Point, at fyne.Position) bool // whether a place of it, seen at a position, is behind a hill
}

func newOverlay(t *Tool) *Overlay {
	o := &Overlay{tool: t, names: hud.NewLabels(), Notes: hud.NewNotes()}
	o.others, o.front, o.alarms, o.grips = hud.NewSketch(), hud.NewSketch(), hud.NewSketch(), hud.NewSketch()
	o.Container = container.NewStack(hud.Loose(o.others.Raster, o.front.Raster, o.alarms.Raster), o.names.Container,
		hud.Loose(o.grips.Raster), o.Notes.Container)
	return o
}

// Update is for each tick and each new frame. It does nothing unless something has changed.
func (o *Overlay) Update() {
	t := o.tool
	if !t.isActive {
		if o.aim != nil {
			o.clear()
		}
		return
	}
	projection, ok := t.viewport.Projection()
	isNewFrame := o.aim == nil || o.aim.Projection != projection
	if ok && isNewFrame {
		o.aim, ok = newAim(projection)
		o.ways = nil
	}
	now := overlayState{revision: t.revision, hasPointer: t.hasPointer()}
	now.at, now.hovers = t.viewport.Pointer()
	now.hovers = now.hasPointer && (now.hovers && !t.dialogs.HasOverlay() || t.IsPressed())
	if !ok || !isNewFrame && now == o.shown {
		return
	}
	if isNewFrame || now.revision != o.shown.revision || now.hasPointer != o.shown.hasPointer {
		o.layOut()
	}
	o.shown = now
	o.hovered = handle{}
	if now.hovers && t.draft == nil && t.drag == nil {
		o.hovered = o.hitAt(now.at)
	}
	o.drawFront()
}

func (o *Overlay) clear() {
	for _, sketch := range []*hud.Sketch{o.others, o.front, o.alarms, o.grips} {
		sketch.Set(nil, fyne.Size{})
	}
	o.names.Set()
	o.Notes.Set()
	o.aim = nil
	o.drawn = nil
	o.handles = nil
}

// layOut drapes all objects, and draws those that are not selected.
func (o *Overlay) layOut() {
	t, a := o.tool, o.aim
	o.drawn = nil
	o.handles, o.frame = nil, box{}
	if selected, point, found := t.Selection(); found {
		o.drawn = append(o.drawn, o.project(t.shapeOf(selected), true))
		if t.hasPointer() {
			o.handles, o.frame = handlesOf(a, o.drawn[0], point)
		}
	}
	var lines []hud.Line
	pieces := 0
	for _, object := range t.objects {
		if object.Hidden || object.Name == t.selected {
			continue
		}
		hasPath := pieces < mostPieces && (!isSingle(object.Kind) || len(t.objects) <= mostFootprints)
		d := o.project(t.shapeOf(object), hasPath)
		pieces += len(d.pieces)
		o.drawn = append(o.drawn, d)
		lines = append(lines, d.lines(1.5)...)
	}
	o.others.Set(lines, a.Area)
	o.placeNames()
}

// spotOn places a shape on the screen. A landform that is being moved keeps its heights, as its ground follows later.
func (o *Overlay) spotOn(s *shape) func(sim.Point) (fyne.Position, bool) {
	a, d := o.aim, o.tool.drag
	if d == nil || s.Name != o.tool.selected || !isLandform(s.Kind) || !d.grabbed.part.movesAll() {
		return func(p sim.Point) (fyne.Position, bool) { return a.spotAt(p, s.heightAt(a, p)) }
	}
	from, to := d.shape.Points[0], s.Points[0]
	return func(p sim.Point) (fyne.Position, bool) {
		before := sim.Point{East: p.East + from.East - to.East, South: p.South + from.South - to.South}
		return a.spotAt(p, s.heightAt(d.aim, before))
	}
}

func (o *Overlay) project(s *shape, hasPath bool) *drawn {
	spot := o.spotOn(s)
	d := &drawn{shape: s, spot: spot, isCovered: func(sim.Point, fyne.Position) bool { return false }}
	if hasPath {
		d.pieces = o.aim.drape(s.path, spot)
	}
	if way := o.wayOf(s); hasPath && way != nil {
		d.guide = d.pieces
		d.pieces = o.aim.drape(way, spot)
	}
	// The ground under a dragged object is late, so it would hide the wrong parts.
	if t := o.tool; s.Name == t.selected && (t.drag == nil || !t.drag.hasMoved) ||
		s.Name != t.selected && len(t.objects) <= mostNames {
		d.isCovered = func(p sim.Point, at fyne.Position) bool { return o.aim.covers(at, s.heightAt(o.aim, p)) }
	}
	for i, p := range d.pieces {
		d.pieces[i].isCovered = d.isCovered(p.place, p.to)
	}
	d.marker, d.isSeen = spot(s.anchor())
	d.isSeen = d.isSeen && o.aim.isInSight(d.marker)
	return d
}

func (d *drawn) hasDot() bool { return d.isSeen && (isSingle(d.Kind) || len(d.pieces) < 3) }

func (d *drawn) lines(width float32) []hud.Line {
	p := pen{colour: colourOf(d.Kind), width: width, dashed: d.Hidden || d.Kind == peak || d.Kind == region}
	if d.Hidden {
		p.colour = hiddenColour
	}
	lines := p.trace(d.pieces)
	if d.Kind == river {
		lines = append(lines, p.arrows(d.pieces)...)
	}
	if d.hasDot() {
		lines = append(lines, p.dot(d.marker, 5+2*width))
	}
	return lines
}

// gapTo is the distance from a position to the object's line, or to its dot.
func (d *drawn) gapTo(at fyne.Position) float32 {
	nearest := float32(math.MaxFloat32)
	if d.hasDot() {
		nearest = gap(at, d.marker) - lineReach
	}
	for _, p := range d.pieces {
		nearest = min(nearest, gapToSegment(at, p.from, p.to))
	}
	return nearest
}

// placeNames leaves out any that would cover an earlier one.
func (o *Overlay) placeNames() {
	var labels []hud.Label
	var taken []box
	for _, d := range o.drawn {
		if !d.isSeen || len(labels) == mostNames {
			continue
		}
		size := hud.LabelSize(d.Name)
		corner := d.marker.AddXY(handleReach, -size.Height-2)
		b := box{corner, corner.Add(size)}
		if !slices.ContainsFunc(taken, b.overlaps) {
			d.name = b
			taken = append(taken, b)
			labels = append(labels, hud.Label{Text: d.Name, At: corner})
		}
	}
	o.names.Set(labels...)
}

// picture is what drawFront gathers.
type picture struct {
	front, alarms, grips []hud.Line
	readout              string
	refusal              error
}

// drawFront draws all that follows the pointer: the selection, its handles, what is hovered and the draft.
func (o *Overlay) drawFront() {
	t, a := o.tool, o.aim
	p := &picture{readout: partTips[o.hovered.part]}
	for _, d := range o.drawn {
		if d.Name == t.selected || d.Name == o.hovered.name && o.hovered.part != partInside {
			p.front = append(p.front, d.lines(2.6)...)
			p.front = append(p.front, pen{colour: colourOf(d.Kind), width: 1, dashed: true}.trace(d.guide)...)
		}
	}
	o.drawHandles(p)
	switch {
	case t.draft != nil:
		o.drawDraft(p)
	case t.drag != nil:
		o.drawDrag(p)
	}
	o.front.Set(p.front, a.Area)
	o.alarms.Set(p.alarms, a.Area)
	o.grips.Set(p.grips, a.Area)

	note := hud.Label{Text: p.readout, At: o.shown.at.AddXY(16, 18)}
	if p.refusal != nil {
		note.Text, note.Alarm = describeRefusal(p.refusal), true
	}
	if !o.shown.hovers {
		note.Text = ""
	}
	const besideBrushes = 52
	o.Notes.Set(hud.Label{Text: t.hint(), At: fyne.NewPos(besideBrushes, 40)}, note)
}

// describeRefusal leaves out the object's name, and the numbers of points, which are not on the screen.
func describeRefusal(err error) string {
	_, cause, _ := strings.Cut(err.Error(), ": ")
	if cause == "" {
		cause = err.Error()
	}
	cause, _, _ = strings.Cut(cause, ", where")
	return words.Sentence(strings.Replace(cause, "; ", ";\n", 1))
}

// drawHandles keeps to the points during a drag.
func (o *Overlay) drawHandles(p *picture) {
	t := o.tool
	isDragged := t.drag != nil && t.drag.hasMoved
	if o.frame != (box{}) && !isDragged {
		p.front = append(p.front, pen{colour: hiddenColour, width: 0.7, dashed: true}.polygon(o.frame.corners())...)
	}
	for _, h := range o.handles {
		if h.part == partPoint || !isDragged || h.part == partRaise && t.drag.grabbed.part == partRaise {
			p.grips = append(p.grips, h.lines(h == o.hovered || h.part == partPoint && h.index == t.point)...)
		}
	}
}

func (o *Overlay) drawDrag(p *picture) {
	t, d := o.tool, o.tool.drag
	selected, _, found := t.Selection()
	p.readout = d.readout
	p.refusal = d.refusal
	switch {
	case !found:
	case d.refused != nil:
		path, _ := pathOf(selected.Kind, d.refused)
		p.alarms = pen{colour: alarmColour, width: 2}.trace(o.aim.drape(path, o.aim.spot))
	case t.shapeOf(selected).isRouted:
		p.readout = describeProfile(t.Profile(selected))
	case selected.Kind == road && d.hasMoved:
		o.drawGrade(p, selected.Points, t.maxGrade(selected.Name))
	}
}

// drawDraft shows the object as it would be with one more point under the pointer.
func (o *Overlay) drawDraft(p *picture) {
	t, a, d := o.tool, o.aim, o.tool.draft
	ink := pen{colour: colourOf(d.kind), width: 2.4}
	place, hit := a.onGround(o.shown.at)
	hit = hit && o.shown.hovers && !t.search.isBusy
	ends := hit && d.stroke == nil && d.endsAt(a, o.shown.at)
	points := slices.Clone(d.points)
	if hit && !ends {
		points = append(points, a.snap(place))
	}
	for _, point := range d.points {
		if at, inFront := a.spot(point); inFront {
			isLit := ends && gap(at, o.shown.at) < handleReach
			p.grips = append(p.grips, handle{part: partPoint, at: at}.lines(isLit)...)
		}
	}
	path, err := pathOf(d.kind, points)
	switch {
	case isSingle(d.kind) && hit:
		path = footprint(d.kind, place, usualWidth(a), usualWidth(a), 0)
		ink.width, ink.dashed = 1.5, true
	case d.kind == lake && len(d.points) == 0 && hit:
		if h := t.hollowAt(place); h.outline != nil {
			path, _ = pathOf(lake, h.outline)
			p.readout = "Fill this hollow, " + hud.Metres(h.depth) + " deep"
		}
	case len(points) < fewestPoints(d.kind):
	case err != nil:
		ink.colour = alarmColour
		p.refusal = err
	case d.kind == road && t.search.findsWays:
		ink.dashed = true
	case d.kind == road:
		o.drawGrade(p, points, t.maxGrade(""))
	case isLine(d.kind):
		p.readout = hud.Metres(length(path))
	}
	if p.refusal == nil && !hit {
		p.refusal = d.refusal
	}
	pieces := a.drape(path, a.spot)
	p.front = append(p.front, ink.trace(pieces)...)
	if d.kind == river {
		p.front = append(p.front, ink.arrows(pieces)...)
	}
}
