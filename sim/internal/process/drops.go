package process

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// CellBits is the bits of fraction in a drop's position. Fixed point is equally exact all over the map.
	CellBits = 16
	// Jammed is the number of drops on a cell at which they stop changing it: the CPU counts in bytes.
	Jammed = 255
)

// CrowdShare is each drop's part of a cell that has that many on it, from 1 up. The quotient never rounds up to a whole
// number.
func CrowdShare(crowd int32) float32 {
	if crowd >= Jammed {
		return 0
	}
	return float32(portable.Floor((1<<CellBits)/float32(crowd)) * (1.0 / (1 << CellBits)))
}

// Below scales a random number to one from 0 up to a limit. It is the high half of their product, which a kernel has to
// make from pieces of 16 bits.
func Below(random uint32, limit int32) int32 {
	const half, low = 16, 1<<16 - 1
	a, b := random>>half, random&low
	c, d := uint32(limit)>>half, uint32(limit)&low
	middle := a*d + b*d>>half
	return int32(a*c + middle>>half + (b*c+middle&low)>>half)
}

// Drops declares the length of a turn in drops, with how many fall by default.
func Drops(auto string) param.Param {
	return param.Param{Key: "drops", Label: "Drops",
		Min: 1, Max: 1e9, SliderMin: 1000, SliderMax: 1e7, Log: true, Whole: true,
		Auto: auto + ", shared among the repeats of a group",
		Help: "How much rain falls in each turn: more wears the land down further."}
}

// DropCount includes the drops on the hidden margin, where it rains as hard as on the map.
func DropCount(values param.Values, grid *terrain.Grid) int64 {
	return max(1, int64(values["drops"])*int64(grid.Columns*grid.Rows)/int64(grid.Width*grid.Height))
}

// RunoffUnit is the flow that one of that many drops makes by crossing a cell.
func RunoffUnit(grid *terrain.Grid, drops int64) float32 {
	return float32(grid.CellSize * float64(grid.Columns*grid.Rows) / float64(drops))
}
