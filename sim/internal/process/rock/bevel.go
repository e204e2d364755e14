package rock

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process/runout"
)

// wallSlope is that of the steepest face. A heightmap cannot overhang, so where the joints would, it has such a wall.
func wallSlope(values param.Values) float64 {
	const steepest = 84 // degrees; a wall beyond this is all grid
	sin, cos := portable.SinCos(min(max(values["joint_dip"], values["cross_dip"])+1, steepest))
	return sin / cos
}

type bevelling struct {
	*runout.Flow
	steepest float32 // in units a cell
	perSoil  float32
	smooths  bool // whether the pass takes ribs off
}

// bevel lowers a cell towards the height at which it would be no steeper than a wall. It also takes the ribs off a wall,
// which the grid leaves on one that is askew to it.
//
//gully:kernel
func bevel(b *bevelling, x, y int) {
	const share = 0.7 // a little under 1/√2, with which a corner does not overshoot
	cell := b.Index(x, y)
	slope := b.FallsAt(cell).Slope()
	cut := float32(share * (slope - b.steepest))
	if b.smooths {
		cut = portable.Greatest(cut, float32(portable.Ease(float32(4*slope)/b.steepest-1.5)*b.rib(cell)))
	}
	b.Take(cell, float32(portable.Clamp(cut, 0, mostCut)*bareness(&b.Ground, cell, b.perSoil)))
}

// rib is most of how far a cell stands above the ground on both sides of it along its contour.
func (b *bevelling) rib(cell int) float32 {
	var v [9]float32
	for n := range v {
		v[n] = float32(b.Heights.At[cell+(n/3-1)*b.Stride+n%3-1] - b.Heights.At[cell])
	}
	east := v[2] - v[0] + v[8] - v[6] + float32(2*(v[5]-v[3]))
	south := v[6] - v[0] + v[8] - v[2] + float32(2*(v[7]-v[1]))
	length := portable.Length(east, south) + 1
	east, south = east/length, south/length
	bend := float32(south*south*(v[3]+v[5])) + float32(east*east*(v[1]+v[7])) -
		float32(0.5*east*south*(v[0]+v[8]-v[2]-v[6]))
	return float32(-0.4 * bend)
}
