package terrain

import "github.com/gully/gully/internal/portable"

// marginDepth is the margin with the rim beyond it.
const marginDepth = margin + 1

var marginKernel = NewKernel("margin", SumsGLSL+PlaceGLSL+glsl("margin.glsl"))

// growMargin continues the map outwards by point reflection in its border, which continues slopes straight. It goes
// below the map's lowest point only as far as the tilt of the whole map takes it, or a bluff at the border would let
// outlets cut far down. It goes no more than half the relief above the highest.
func (s *State) growMargin(lowest, relief int32) {
	first := s.Index(margin, margin)
	east := 1
	south := s.Stride
	s.tilt = [2]int32{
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

// copyMargin gives the margin the shape that it has on a coarser grid. A new reflection would
// turn the hill behind an outlet into a hole before it, and the river would cut a gash down to that.
func (t *Terrain) copyMargin(coarser *Terrain, carried [][]float32) {
	scale := float32(coarser.Quantum / t.Quantum)
	if t.Device != nil {
		uniforms := &struct {
			Uniforms
			CoarseGrid
			oldStride int32
			scale     float32
		}{*t.Uniforms(), t.CoarseGrid, int32(coarser.Stride), scale}
		t.Dispatch(marginKernel, t.Columns+2+t.Height, 2*marginDepth, uniforms,
			t.Buffers.Bedrock, t.Buffers.initialRim, coarser.Buffers.Heights)
		return
	}
	t.Pool.Rows(t.Columns+2+t.Height, 2*marginDepth, func(_, from, to int) {
		for along := from; along < to; along++ {
			for depth := range 2 * marginDepth {
				x, y := t.marginCell(along, depth)
				t.copyMarginCell(&coarser.State, x, y, scale, carried)
			}
		}
	})
}

// marginCell numbers the margin with its rim: the columns to the north and south, then the rows to the west and east.
func (g *Grid) marginCell(along, depth int) (x, y int) {
	x, y = depth-1, depth-1
	if depth >= marginDepth {
		x, y = g.Columns-(depth-marginDepth), g.Rows-(depth-marginDepth)
	}
	if along < g.Columns+2 {
		return along - 1, y
	}
	return x, along - g.Columns - 2 + margin
}

// copyMarginCell is margin.glsl on the CPU. The cell gets the sediment and the water of the nearest in the map.
func (s *State) copyMarginCell(coarser *State, x, y int, scale float32, carried [][]float32) {
	fromX, fromY := min(max(x, margin), margin+s.Width-1), min(max(y, margin), margin+s.Height-1)
	innerX, innerY := s.ratioX.Place(fromX-margin), s.ratioY.Place(fromY-margin)
	outerX, outerY := innerX+int32(x-fromX)*s.ratioX.step(), innerY+int32(y-fromY)*s.ratioY.step()
	coarse := func(x, y int32) []int32 {
		return coarser.Heights[coarser.Index(int(x>>PlaceBits)+margin, int(y>>PlaceBits)+margin):]
	}
	level := coarse(innerX, innerY)[0]
	above := func(x, y int32) float32 {
		north := coarse(x, y)
		u := Fraction(x)
		south := north[coarser.Stride:]
		return Mix(Mix(float32(north[0]-level), float32(north[1]-level), u),
			Mix(float32(south[0]-level), float32(south[1]-level), u), Fraction(y))
	}
	cell, border := s.Index(x, y), s.Index(fromX, fromY)
	rise := portable.Clamp((above(outerX, outerY)-above(innerX, innerY))*scale, -maxHeight/4, maxHeight/4)
	height := max(s.Heights[border]+int32(rise), s.Sea)
	s.Heights[cell], s.Bedrock[cell] = height, Held
	if i, onRim := s.rimIndex(x, y); onRim {
		s.initialRim[i] = height
	} else if height > s.Sea {
		s.Bedrock[cell] = height
		if s.Bedrock[border] != Held {
			s.Bedrock[cell] -= s.Heights[border] - s.Bedrock[border]
		}
		for _, values := range carried {
			values[cell] = values[border]
		}
	}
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

// inMargin takes a live cell.
func (g *Grid) inMargin(x, y int) bool {
	hidden := max(g.inset, 0)
	return min(min(y, g.Rows-1-y), x, g.Columns-1-x) < hidden
}

// byMargin enters a live cell's amount under the map, or under the margin.
func (g *Grid) byMargin(x, y int, amount int32) (inside, outside int32) {
	if g.inMargin(x, y) {
		outside = amount
	}
	return amount - outside, outside
}
