package thermal

import "github.com/gully/gully/sim/internal/portable"

// rules are the constants of a pass. The assembly reads them by name, and the shader as uniforms.
type rules struct {
	talus float32 // the stable difference between neighbours, in units of height
	rate  float32

	columns, rows, stride int32
	watch                 int32 // 1 if the device is to count the cells that change
}

// faces sets what moves from each cell of a run to its neighbour, the cell that is `across` further on.
// It is rounded once, so that the neighbour gains just what the cell loses.
func (r *rules) faces(moved, heights []int32, first, across, along int) {
	for n := range moved {
		from, to := first+n, first+n+across
		drop := float32(heights[from] - heights[to])
		tilt := float32(heights[from+along]-heights[from-along]+heights[to+along]-heights[to-along]) * 0.25
		excess := 1 - float32(r.talus*portable.Rsqrt(float32(drop*drop)+float32(tilt*tilt)+1))
		moved[n] = 0
		if excess > 0 {
			moved[n] = int32(r.rate * drop * excess)
		}
	}
}

// settle sets a row's new heights from what moves east through its faces, the first of which is
// on its west side, and south through the faces above and below. The result is 0 if no height changed.
func settle(next, heights, east, north, south []int32) (changed int32) {
	for x := range next {
		gain := east[x] - east[x+1] + north[x] - south[x]
		next[x] = heights[x] + gain
		changed |= gain
	}
	return changed
}
