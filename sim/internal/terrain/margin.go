package terrain

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// growMargin continues the map outwards by point reflection in its border, which continues slopes straight. It goes
// below the map's lowest point only as far as the tilt of the whole map takes it, or a bluff at the border would let
// outlets cut far down. It goes no more than half the relief above the highest.
func (s *State) growMargin(lowest, relief int32) {
	first := s.Index(margin, margin)
	east := 1
	south := s.Stride
	s.tilt = tilt{
		s.steadyRise(first, east, s.Width, south, s.Height), s.steadyRise(first, south, s.Height, east, s.Width),
	}
	reflect := func(border, outwards int, rise int32) {
		floor := min(lowest, s.Heights[border])
		for d := 1; d <= margin+1; d++ {
			height := 2*s.Heights[border] - s.Heights[border-d*outwards]
			s.Heights[border+d*outwards] = max(min(max(height, floor+int32(d)*min(rise, 0)), relief), s.Sea)
		}
	}
	for y := margin; y < margin+s.Height; y++ {
		reflect(s.Index(margin, y), -east, -s.tilt[0])
		reflect(s.Index(margin+s.Width-1, y), east, s.tilt[0])
	}
	for x := -1; x <= s.Columns; x++ {
		reflect(s.Index(x, margin), -south, -s.tilt[1])
		reflect(s.Index(x, margin+s.Height-1), south, s.tilt[1])
	}
}

// copyMargin gives the margin and the rim the shape that they have on a coarser grid. A new reflection would
// turn the hill behind an outlet into a hole before it, and the river would cut a gash down to that.
// Each cell gets the sediment, and the carried fields, of the nearest in the map.
func (t *Terrain) copyMargin(coarser *Terrain) {
	m := &marginCopy{
		surfaces: t.surfaces(), coarser: coarser.surfaces(), ratioX: t.ratioX, ratioY: t.ratioY,
		scale: float32(coarser.Quantum / t.Quantum),
	}
	for _, strip := range around(t.liveMap(), t.Live().Inset(-1)) {
		Run(t, copyMarginKernel, m, strip)
		for _, f := range t.Interpolated() {
			Run(t, carryToMarginKernel, &marginCarry{&t.Grid, m.bedrock, t.Array(f)}, strip)
		}
	}
	t.keepInitialRim()
}

type marginCarry struct {
	grid    *Grid
	bedrock kernel.Array[int32]
	layer   kernel.Array[float32]
}

//gully:kernel device
func carryToMargin(m *marginCarry, x, y int) {
	if cell := m.grid.Index(x, y); m.bedrock.At[cell] != Held {
		m.layer.At[cell] = m.layer.At[m.grid.Index(m.grid.nearestInMap(x, y))]
	}
}

// nearestInMap takes and returns a live cell of an open map.
func (g *Grid) nearestInMap(x, y int) (int, int) {
	return min(max(x, margin), margin+g.Width-1), min(max(y, margin), margin+g.Height-1)
}

type marginCopy struct {
	surfaces
	coarser        surfaces
	ratioX, ratioY Ratio
	scale          float32 // units in one of the coarser grid's
}

//gully:kernel
func copyMargin(m *marginCopy, x, y int) {
	g := m.grid
	fromX, fromY := g.nearestInMap(x, y)
	innerX, innerY := m.ratioX.Place(fromX-margin), m.ratioY.Place(fromY-margin)
	outerX, outerY := innerX+int32(x-fromX)*m.ratioX.step(), innerY+int32(y-fromY)*m.ratioY.step()
	level := m.coarser.heights.At[m.coarseCell(innerX, innerY)]
	rise := (m.above(level, outerX, outerY) - m.above(level, innerX, innerY)) * m.scale

	cell, border := g.Index(x, y), g.Index(fromX, fromY)
	borderHeight, borderRock := m.heights.At[border], m.bedrock.At[border]
	height := max(borderHeight+int32(portable.Clamp(rise, -maxHeight/4, maxHeight/4)), g.Sea)
	bedrock := height
	if height == g.Sea {
		bedrock = Held
	} else if borderRock != Held {
		bedrock -= borderHeight - borderRock
	}
	m.heights.At[cell] = height
	if _, onRim := g.rimIndex(x, y); !onRim { // which is held already
		m.bedrock.At[cell] = bedrock
	}
}

// coarseCell is the index of the coarser cell to the north-west of a place.
func (m *marginCopy) coarseCell(x, y int32) int {
	return m.coarser.grid.Index(int(x>>PlaceBits)+margin, int(y>>PlaceBits)+margin)
}

// above is how far the coarser ground at a place lies above a level, in its units.
func (m *marginCopy) above(level, x, y int32) float32 {
	cell := m.coarseCell(x, y)
	north := [2]int32(m.coarser.heights.At[cell:])
	south := [2]int32(m.coarser.heights.At[cell+m.coarser.grid.Stride:])
	u := Fraction(x)
	return portable.Mix(portable.Mix(float32(north[0]-level), float32(north[1]-level), u),
		portable.Mix(float32(south[0]-level), float32(south[1]-level), u), Fraction(y))
}

// steadyRise is the rise from cell to cell along an axis that all four quarters of the map have at least. For a plane
// that is its slope, and for most hilly ground 0.
func (s *State) steadyRise(first, ahead, length, aside, breadth int) int32 {
	line := func(at int) (sum int64) {
		for i := range breadth {
			sum += int64(s.Heights[first+at*ahead+i*aside])
		}
		return sum
	}
	var rises [4]int32
	for quarter := range rises {
		from, to := (length-1)*quarter/4, (length-1)*(quarter+1)/4
		rises[quarter] = int32((line(to) - line(from)) / int64(breadth*(to-from)))
	}
	return max(min(rises[0], rises[1], rises[2], rises[3]), 0) + min(max(rises[0], rises[1], rises[2], rises[3]), 0)
}

// inMargin takes a live cell, or one of the map.
func (g *Grid) inMargin(x, y int) bool { return min(y, g.Rows-1-y, x, g.Columns-1-x) < g.inset }

// byMargin enters a live cell's amount under the map, or under the margin.
func (g *Grid) byMargin(x, y int, amount int32) (inside, outside int32) {
	if g.inMargin(x, y) {
		outside = amount
	}
	return amount - outside, outside
}
