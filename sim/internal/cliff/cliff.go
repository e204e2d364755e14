// Package cliff smooths the jagged line of cliffs that are as narrow as a cell.
//
// Hard beds sharpen a cliff until it steps from one cell to the next, and then one that runs askew to the grid is a
// staircase. Smoothing along the contours, and not across them, moves its line between the cells and keeps it steep:
//
//	∂z/∂t = (z_xx·z_y² + z_yy·z_x² − 2·z_xy·z_x·z_y) / |∇z|²
package cliff

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	passes, rate = 3, 0.25
	// Smoothing begins at gentlest, in m/m, which no scree reaches. It has its full rate at steep.
	gentlest, steep = 0.8, 1.2
)

type change struct{ cell, rise int32 }

// Straighten works on a terrain in main memory, and leaves the sea and locked ground alone. The caller accounts for the
// change.
func Straighten(g *terrain.Terrain) {
	changes := make([][]change, g.Pool.Size())
	masks := g.HostGround()
	for range passes {
		g.RefreshRim()
		g.Pool.Rows(g.Rows, g.Columns, func(part, from, to int) {
			for y := from; y < to; y++ {
				for cell := g.Index(0, y); cell < g.Index(g.Columns, y); cell++ {
					if rise := riseAt(g, &masks, cell); rise != 0 {
						changes[part] = append(changes[part], change{int32(cell), rise})
					}
				}
			}
		})
		for part := range changes {
			for _, c := range changes[part] {
				g.Heights[c.cell] += c.rise
				g.Lost -= int64(c.rise)
			}
			changes[part] = changes[part][:0]
		}
	}
	g.RefreshRim()
}

// riseAt returns how far a cell rises in one pass. It stays within the heights of its neighbours.
func riseAt(g *terrain.Terrain, masks *terrain.Ground, cell int) int32 {
	north, middle, south := g.Heights[cell-g.Stride-1:][:3], g.Heights[cell-1:][:3], g.Heights[cell+g.Stride-1:][:3]
	east := float64(north[2]-north[0]+2*(middle[2]-middle[0])+south[2]-south[0]) / 8
	down := float64(south[0]-north[0]+2*(south[1]-north[1])+south[2]-north[2]) / 8
	eastSquare, downSquare := float64(east*east), float64(down*down)
	toSlope := g.Quantum / g.CellSize
	square := eastSquare + downSquare
	if square*toSlope*toSlope <= gentlest*gentlest || g.Bedrock[cell] == terrain.Held || masks.Freedom(cell) < 1 {
		return 0
	}
	here := middle[1]
	curveEast, curveDown := float64(middle[0]+middle[2]-2*here), float64(north[1]+south[1]-2*here)
	twist := float64(north[0]+south[2]-north[2]-south[0]) / 2
	alongContour := (float64(curveEast*downSquare) + float64(curveDown*eastSquare) - float64(twist*east*down)) / square
	share := min((float64(math.Sqrt(square)*toSlope)-gentlest)/(steep-gentlest), 1)

	lowest := min(north[0], north[1], north[2], middle[0], here, middle[2], south[0], south[1], south[2])
	highest := max(north[0], north[1], north[2], middle[0], here, middle[2], south[0], south[1], south[2])
	rise := min(max(int32(rate*share*alongContour), max(lowest, g.Sea+1)-here), highest-here)
	if g.HasLock() {
		below, above := masks.Room(cell, here)
		rise = min(max(rise, -below), above)
	}
	return rise
}
