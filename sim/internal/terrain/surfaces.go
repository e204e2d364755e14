package terrain

import "github.com/gully/gully/internal/kernel"

// surfaces are the three heights that each cell has, as this package's kernels read them.
type surfaces struct {
	grid                        *Grid
	heights, bedrock, accounted kernel.Array[int32]
}

// surfaces returns them wherever the terrain is.
func (t *Terrain) surfaces() surfaces {
	b := &t.Buffers
	return surfaces{
		&t.Grid, ArrayOf(t, t.Heights, b.Heights), ArrayOf(t, t.Bedrock, b.Bedrock), ArrayOf(t, t.accounted, b.accounted),
	}
}

func (s *State) hostSurfaces() surfaces {
	return surfaces{&s.Grid, kernel.InMemory(s.Heights), kernel.InMemory(s.Bedrock), kernel.InMemory(s.accounted)}
}

func (s *surfaces) isHeld(cell int) bool { return s.bedrock.At[cell] == Held }

// move raises a cell with its rock, which is neither wear nor deposit.
func (s *surfaces) move(cell int, units int32) {
	height, bedrock, accounted := s.heights.At[cell], s.bedrock.At[cell], s.accounted.At[cell]
	s.heights.At[cell] = height + units
	s.bedrock.At[cell] = bedrock + units
	s.accounted.At[cell] = accounted + units
}
