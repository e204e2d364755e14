package trunk

// slopes are the heights of a map, and the marks that they give.
type slopes struct {
	marks         []mark
	heights       []int32
	stride, first int
	sea           int32
}

// markWay is for a cell within the border.
//
//gully:kernel
func markWay(s *slopes, x, y int) {
	cell := s.first + y*s.stride + x
	var around [8]int32
	for way := range 8 {
		around[way] = s.heights[cell+ways[way][1]*s.stride+ways[way][0]]
	}
	s.marks[cell] = markOf(s.heights[cell], s.sea, around)
}

// markOf gives a cell the first of its steepest ways down.
func markOf(height, sea int32, around [8]int32) mark {
	found, most := noWay, float32(0)
	for way := range 8 {
		if slope := float32(height-around[way]) * perDistance[way]; slope > most {
			found, most = mark(way), slope
		}
	}
	if height <= sea {
		return drained
	}
	return found
}
