package terrain

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// AddCover adds a layer of snow or ice to a map of heights, and takes it from one of water. Either may be nil.
func (t *Terrain) AddCover(f *field.Field, heights, water []float32) {
	depths := t.Floats(f)
	t.Download(*t.Buffers.Of(f), Words(depths))
	t.Pool.Rows(t.Height, t.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row, at := depths[t.Cell(0, y):][:t.Width], y*t.Width
			for x := 0; heights != nil && x < len(row); x++ {
				heights[at+x] += row[x]
			}
			for x := 0; water != nil && x < len(row); x++ {
				water[at+x] = max(water[at+x]-row[x], 0)
			}
		}
	})
}

// CoverVolume is that of such a layer on the map, in metres times cells. It waits for a device.
func (t *Terrain) CoverVolume(f *field.Field) float64 {
	return float64(Run(t, sumCoverKernel, &coverSum{&t.Grid, t.Array(f)}, t.mapArea())) * t.Quantum
}

type coverSum struct {
	grid   *Grid
	depths kernel.Array[float32]
}

//gully:kernel
func sumCover(c *coverSum, x, y int) kernel.Sum {
	return kernel.Sum(int32(portable.Least(float32(c.depths.At[c.grid.Cell(x, y)]*c.grid.perQuantum)+0.5, maxHeight)))
}

// confineCovers takes off what refining has spread onto locked ground. A terrain with a lock is in main memory.
func (t *Terrain) confineCovers() {
	if !t.HasLock() {
		return
	}
	ground := t.HostGround()
	for _, f := range field.Where(func(f *field.Field) bool { return f.IsCover && t.Has(f) }) {
		depths := t.Floats(f)
		for cell, depth := range depths {
			if depth > 0 {
				_, above := ground.Room(cell, t.Heights[cell])
				depths[cell] = min(depth, float32(float64(above)*t.Quantum))
			}
		}
	}
}
