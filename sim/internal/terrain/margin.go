package terrain

// growMargin continues the map outwards by point reflection in its border, which carries slopes on unbent.
// It goes below the map's lowest point only as far as the tilt of the whole map takes it, or a bluff at the
// border would let outlets cut far down. It goes no more than half the relief above the highest.
func (s *State) growMargin(lowest, relief int32) {
	first, east, south := s.Index(margin, margin), 1, s.Stride
	s.tilt = [2]int32{s.steadyRise(first, east, s.Width, south, s.Height), s.steadyRise(first, south, s.Height, east, s.Width)}
	reflect := func(border, outwards int, rise int32) {
		floor := min(lowest, s.Heights[border])
		for d := 1; d <= margin+1; d++ {
			height := 2*s.Heights[border] - s.Heights[border-d*outwards]
			s.Heights[border+d*outwards] = min(max(height, floor+int32(d)*min(rise, 0), s.Sea), relief)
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
func (s *State) copyMargin(coarser *State) {
	on := func(x, y int) float64 {
		along := func(live, cells, coarse int) (int, float64) {
			at := float64((float64(live-margin)+0.5)*(float64(coarse)/float64(cells))) - 0.5 + margin
			return int(at), at - float64(int(at))
		}
		column, u := along(x, s.Width, coarser.Width)
		row, v := along(y, s.Height, coarser.Height)
		mix := func(cell int) float64 {
			return float64(coarser.Heights[cell]) + float64(u*float64(coarser.Heights[cell+1]-coarser.Heights[cell]))
		}
		north := mix(coarser.Index(column, row))
		return north + float64(v*(mix(coarser.Index(column, row+1))-north))
	}
	for i := range (s.Rows + 2) * (s.Columns + 2) {
		if x, y := i%(s.Columns+2)-1, i/(s.Columns+2)-1; s.inMargin(x, y) {
			fromX, fromY := min(max(x, margin), margin+s.Width-1), min(max(y, margin), margin+s.Height-1)
			rise := min(max((on(x, y)-on(fromX, fromY))*coarser.Quantum/s.Quantum, -maxHeight/4), maxHeight/4)
			s.Heights[s.Index(x, y)] = max(s.Heights[s.Index(fromX, fromY)]+int32(rise), s.Sea)
		}
	}
}

// steadyRise is the mean rise for each cell ahead that every quarter of the map has at least.
// It is a plane's own, and 0 for most hilly ground.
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

func (g *Grid) inMargin(x, y int) bool {
	return g.Edges == Open && (min(x, y) < margin || x >= margin+g.Width || y >= margin+g.Height)
}
