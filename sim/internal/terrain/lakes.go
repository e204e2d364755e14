package terrain

import (
	"slices"
)

const (
	lakeMapSide = 512 // at most
	// A hollow is a lake if it covers leastLake cells, and is somewhere lakeDepth cell widths deep.
	leastLake, lakeDepth = 4, 0.1
	// Low ground within shoreCells of a lake counts as a part of it, so that its outlet is not cut down.
	shoreCells = 2
)

// LakeMap is 0 under a lake and 1 elsewhere, on a coarse grid with a ring of one cell. It never changes.
type LakeMap struct {
	width, height int
	dryness       []float32 // nil if there are no lakes
}

// FindLakes returns where the water's level is above the ground, for finer levels that cannot see a whole lake.
// steepness is a factor on the depth that makes a lake. The terrain must be in main memory.
func (t *Terrain) FindLakes(level []int32, steepness float64) LakeMap {
	step := (max(t.Width, t.Height) + lakeMapSide - 1) / lakeMapSide
	m := LakeMap{width: (t.Width + step - 1) / step, height: (t.Height + step - 1) / step}
	stride, rows := m.width+2, m.height+2
	centre := func(at, coarse, fine int) int { return (2*min(max(at-1, 0), coarse-1) + 1) * fine / (2 * coarse) }
	cells := make([]int32, 0, stride*rows)
	for y := range rows {
		row := t.Cell(0, centre(y, m.height, t.Height))
		for x := range stride {
			cells = append(cells, int32(row+centre(x, m.width, t.Width)))
		}
	}
	around := func(at, reach int, visit func(other int)) {
		for y := max(at/stride-reach, 0); y <= min(at/stride+reach, rows-1); y++ {
			for x := max(at%stride-reach, 0); x <= min(at%stride+reach, stride-1); x++ {
				visit(y*stride + x)
			}
		}
	}
	deep := int32(min(lakeDepth*steepness*t.CellSize/t.Quantum, maxHeight))
	seen := make([]bool, len(cells))
	var lake []int
	for first, cell := range cells {
		surface := level[cell]
		if seen[first] || surface-t.Heights[cell] < max(deep, 1) || t.Bedrock[cell] == Held {
			continue
		}
		lake = append(lake[:0], first)
		seen[first] = true
		for n := 0; n < len(lake); n++ {
			around(lake[n], 1, func(at int) {
				if !seen[at] && level[cells[at]] == surface && t.Heights[cells[at]] < surface {
					lake = append(lake, at)
					seen[at] = true
				}
			})
		}
		if len(lake) < leastLake {
			continue
		}
		if m.dryness == nil {
			m.dryness = slices.Repeat([]float32{1}, len(cells))
		}
		for _, wet := range lake {
			around(wet, shoreCells, func(at int) {
				if t.Heights[cells[at]] < surface+deep {
					m.dryness[at] = 0
				}
			})
		}
	}
	return m
}

// HasLakes reports whether a coarser level has found any lakes.
func (s *State) HasLakes() bool { return s.Lakes.dryness != nil }

// IsUnderLake reports whether a cell of the map lies in such a lake.
func (s *State) IsUnderLake(cell int) bool {
	if !s.HasLakes() {
		return false
	}
	m := &s.Lakes
	x, y := s.Position(cell)
	return m.dryness[((2*y+1)*m.height/(2*s.Height)+1)*(m.width+2)+(2*x+1)*m.width/(2*s.Width)+1] == 0
}

// CoarseLakes returns a map that is 0 under those lakes and 1 elsewhere. It does not exist if there are none.
func (t *Terrain) CoarseLakes() CoarseMap {
	if !t.HasLakes() {
		return CoarseMap{}
	}
	if t.Device != nil && t.Buffers.lakes == 0 {
		t.Buffers.lakes = t.Upload(Words(t.Lakes.dryness))
	}
	return t.coarseMap(t.coarseGrid(t.Lakes.width, t.Lakes.height), t.Lakes.dryness, t.Buffers.lakes)
}
