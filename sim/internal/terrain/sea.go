package terrain

import (
	_ "embed"
	"math"
)

const (
	// Held is the bedrock of a cell that keeps its height.
	Held = -1 << 30
	// noSea is below any ground, and near enough for differences to fit.
	noSea = -1 << 29
)

var (
	//go:embed sea.glsl
	seaSource string
	seaKernel = NewKernel("sea", seaSource)
)

// placeSea puts the sea one unit below its level, so that ground right at that level is land.
func (g *Grid) placeSea() {
	g.Sea = int32(max(math.Round((g.seaLevel-g.Datum)/g.Quantum)-1, noSea))
}

// HasSea reports whether there is a sea level within reach of the ground.
func (g *Grid) HasSea() bool { return g.Sea != noSea }

// HasCoast reports whether any live cell is sea.
func (s *State) HasCoast() bool { return s.mapLand+s.marginLand < int64(s.Columns*s.Rows) }

// HoldSea is for a process that changes cells without looking at them. It exports what was
// laid in the sea, and makes up for what was taken from it or from below its level.
func (t *Terrain) HoldSea() {
	if !t.HasSea() {
		return
	}
	if t.Device != nil {
		t.Dispatch(seaKernel, t.Columns, t.Rows, t.Uniforms(), t.Buffers.Bedrock)
		return
	}
	t.Lost += t.SumRows(func(row int) int64 { return t.holdSea(row, t.Columns) })
}

func (t *Terrain) holdSea(row, cells int) (lost int64) {
	heights, bedrock, sea, first := t.Heights[row:][:cells], t.Bedrock[row:][:cells], t.Sea, t.Vectors(cells)
	if first > 0 {
		lost = holdSeaAVX2(&heights[0], &bedrock[0], first, sea)
	}
	for x := first; x < len(heights); x++ {
		proper := max(heights[x], sea+1)
		if bedrock[x] == Held {
			proper = sea
		}
		heights[x], lost = proper, lost+int64(heights[x]-proper)
	}
	return lost
}
