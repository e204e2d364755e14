package terrain

// RefreshRim brings the rim up to date with the live cells.
func (t *Terrain) RefreshRim() {
	switch {
	case t.Edges == Fixed:
	case t.Device != nil:
		t.Device.Dispatch(rimKernel, t.rimLen(), 1, t.uniforms(), t.Buffers.Heights, t.Buffers.Counters, t.Buffers.base)
	default:
		t.refreshRim()
	}
}

// refreshRim is rim.glsl on the CPU.
//
// An open rim is base level where the ground beyond was lower at the start, and follows the ground
// down elsewhere. So outlets cannot dig without end, no wall is left standing, and nothing flows in.
func (s *State) refreshRim() {
	if s.Edges == Fixed {
		return
	}
	for i, base := range s.base {
		x, y := s.rimCell(i)
		fromX, fromY := min(max(x, 0), s.Columns-1), min(max(y, 0), s.Rows-1)
		if s.Edges == Wrap {
			fromX, fromY = x+(fromX-x)*s.Columns, y+(fromY-y)*s.Rows
		}
		height := s.Heights[s.Index(fromX, fromY)]
		if s.Edges == Open {
			height = min(height, base)
		}
		s.Heights[s.Index(x, y)] = height
	}
}

func (g *Grid) rimLen() int { return 2*(g.Columns+2) + 2*g.Rows }

// rimCell numbers the rim: its north row, its south row, then west and east in turn.
func (g *Grid) rimCell(i int) (x, y int) {
	row := g.Columns + 2
	switch {
	case i < row:
		return i - 1, -1
	case i < 2*row:
		return i - row - 1, g.Rows
	}
	i -= 2 * row
	return i&1*(g.Columns+1) - 1, i >> 1
}

// growMargin continues the map outwards by point reflection in its border, which carries
// slopes on unbent. It goes no lower than the map's lowest point, or outlets would cut
// below that, and no more than half the relief above its highest.
func (s *State) growMargin(lowest, relief int32) {
	reflect := func(border, outwards int) {
		for d := 1; d <= margin+1; d++ {
			height := 2*s.Heights[border] - s.Heights[border-d*outwards]
			s.Heights[border+d*outwards] = min(max(height, lowest), relief)
		}
	}
	for y := margin; y < margin+s.Height; y++ {
		reflect(s.Index(margin, y), -1)
		reflect(s.Index(margin+s.Width-1, y), 1)
	}
	for x := -1; x <= s.Columns; x++ {
		reflect(s.Index(x, margin), -s.Stride)
		reflect(s.Index(x, margin+s.Height-1), s.Stride)
	}
}
