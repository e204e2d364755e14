package layouttool

import (
	"math"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/sim"
)

// part is one of an object that the pointer can take.
type part int

const (
	partNone part = iota
	partInside
	partLine // or the middle of a peak or a stamp
	partName
	partPoint
	partMiddle // between two points, where a new one can be pulled out
	partScale
	partTurn
	partRaise
)

func (p part) movesAll() bool { return p == partInside || p == partLine || p == partName }

var partTips = map[part]string{
	partMiddle: "Add a point", partScale: "Scale", partTurn: "Turn", partRaise: "Raise or lower",
}

type handle struct {
	part  part
	name  string // of the object
	index int    // of the point, or of the one that it would add
	at    fyne.Position
	pivot fyne.Position // that it scales about, or where its stem begins

	isSmall bool // a point behind a hill, or one of many that would hide their line
}

// box is a rectangle on the screen.
type box struct{ min, max fyne.Position }

func (b box) holds(at fyne.Position) bool {
	return at.X > b.min.X && at.X < b.max.X && at.Y > b.min.Y && at.Y < b.max.Y
}

func (b box) overlaps(other box) bool {
	return b.min.X < other.max.X && other.min.X < b.max.X && b.min.Y < other.max.Y && other.min.Y < b.max.Y
}

func (b box) corners() []fyne.Position {
	return []fyne.Position{b.min, {X: b.max.X, Y: b.min.Y}, b.max, {X: b.min.X, Y: b.max.Y}}
}

// These are in points.
const (
	stemLength  = 26
	raiseLength = 44
	frameMargin = 14
)

// frameAround is the box that a line or an outline is scaled and turned by. It stays in sight, with room for a stem.
func frameAround(a *aim, pieces []piece) box {
	b := box{pieces[0].from, pieces[0].from}
	for _, p := range pieces {
		b.min = fyne.NewPos(min(b.min.X, p.to.X), min(b.min.Y, p.to.Y))
		b.max = fyne.NewPos(max(b.max.X, p.to.X), max(b.max.Y, p.to.Y))
	}
	const edge = handleReach
	room := a.Area.SubtractWidthHeight(edge+stemLength, edge)
	return box{
		fyne.NewPos(max(b.min.X-frameMargin, edge), max(b.min.Y-frameMargin, edge)),
		fyne.NewPos(min(b.max.X+frameMargin, room.Width), min(b.max.Y+frameMargin, room.Height)),
	}
}

// handlesOf lists those of the selected object, and returns its frame if it has one. point may be NoPoint.
func handlesOf(a *aim, d *drawn, point int) (handles []handle, frame box) {
	add := func(p part, at, pivot fyne.Position) {
		handles = append(handles, handle{part: p, name: d.Name, at: at, pivot: pivot})
	}
	switch {
	case isSingle(d.Kind):
		centre := d.Points[0]
		grips := []sim.Point{around(centre, d.width/2, d.rotation+90), around(centre, d.width/2, d.rotation-90)}
		front := around(centre, d.width/2, d.rotation+180)
		if d.Kind == stamp {
			grips = d.path[:4]
			front = towards(d.path[2], d.path[3], 0.5)
		}
		pivot, _ := a.spotAt(centre, groundAround(a, grips, 0).mean)
		for _, grip := range grips {
			if at, inFront := d.spot(grip); inFront && gap(at, pivot) > 2*handleReach {
				add(partScale, at, pivot)
			}
		}
		if foot, inFront := d.spot(front); inFront {
			add(partTurn, stepped(foot, pivot, -stemLength), foot)
		}
	case len(d.pieces) > 0:
		handles = pointHandles(a, d, point)
		frame = frameAround(a, d.pieces)
		middle := stepped(frame.min, frame.max, gap(frame.min, frame.max)/2)
		for _, corner := range frame.corners() {
			add(partScale, corner, middle)
		}
		foot := fyne.NewPos(frame.max.X, middle.Y)
		add(partTurn, foot.AddXY(stemLength, 0), foot)
	}
	place, rises := d.anchor(), hasKey(d.Kind, "height")
	if point != NoPoint {
		place, rises = d.Points[point], TakesHeights(d.Kind)
	}
	if foot, inFront := d.spot(place); rises && inFront && a.isInSight(foot) {
		add(partRaise, fyne.NewPos(foot.X, max(foot.Y-raiseLength, handleReach)), foot)
	}
	return handles, frame
}

// pointHandles leaves out those that would crowd others, which zooming in brings back.
func pointHandles(a *aim, d *drawn, selected int) (handles []handle) {
	const roomForMiddle, manyPoints = 18, 24
	spots := make([]fyne.Position, len(d.Points))
	last := fyne.NewPos(-math.MaxFloat32, 0)
	for i, p := range d.Points {
		at, inFront := d.spot(p)
		spots[i] = at
		if inFront && a.isInSight(at) && (gap(last, at) > handleReach || i == selected || i == len(d.Points)-1) {
			isSmall := len(d.Points) > manyPoints || d.isCovered(p, at)
			handles = append(handles, handle{part: partPoint, name: d.Name, index: i, at: at, isSmall: isSmall})
			last = at
		}
	}
	for i, p := range d.middles() {
		at, inFront := d.spot(p)
		if inFront && a.isInSight(at) && min(gap(at, spots[i]), gap(at, spots[(i+1)%len(spots)])) > roomForMiddle {
			handles = append(handles, handle{part: partMiddle, name: d.Name, index: i + 1, at: at})
		}
	}
	return handles
}

// lines draw a handle. One that is lit is under the pointer, or selected.
func (h handle) lines(isLit bool) []hud.Line {
	p := pen{colour: white, width: 1.6}
	if isLit {
		p.colour = litColour
	}
	switch h.part {
	case partPoint:
		if h.isSmall && !isLit {
			return []hud.Line{p.dot(h.at, 4.5)}
		}
		return []hud.Line{p.dot(h.at, map[bool]float32{false: 8, true: 11}[isLit])}
	case partMiddle:
		across := p.line(h.at.AddXY(-3.5, 0), h.at.AddXY(3.5, 0))
		return []hud.Line{across, p.line(h.at.AddXY(0, -3.5), h.at.AddXY(0, 3.5))}
	case partScale:
		p.width = 3.5
		return append(p.polygon(box{h.at.AddXY(-2.5, -2.5), h.at.AddXY(2.5, 2.5)}.corners()), p.dot(h.at, 5))
	case partTurn:
		var ring []fyne.Position
		for i := range 12 {
			sin, cos := math.Sincos(float64(i) * math.Pi / 6)
			ring = append(ring, h.at.AddXY(5.5*float32(sin), 5.5*float32(cos)))
		}
		return append(p.polygon(ring), p.line(h.pivot, stepped(h.at, h.pivot, 5.5)))
	}
	head := []fyne.Position{h.at.AddXY(0, -6), h.at.AddXY(4.5, 4), h.at.AddXY(-4.5, 4)}
	stem := p.line(h.pivot, h.at)
	p.width = 2.5
	return append(p.polygon(head), p.dot(h.at.AddXY(0, 1), 6), stem)
}
