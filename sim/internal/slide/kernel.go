package slide

import "github.com/gully/gully/sim/internal/portable"

// rules are the constants of a pass. The assembly reads them by name, and the shader as uniforms.
type rules struct {
	rate        float32
	talus       float32 // the stable difference between neighbours, in units of height
	creep       int32   // 1 for that law
	loose       int32   // 1 if only sediment moves
	perCritical float32 // from the square of a gradient to u²
	limit       float32 // of u²
	sheerest    float32 // the erodibility at which rock stands as steeply as it can
	lift, sea   int32

	columns, rows, stride int32
	masks                 int32
	watch                 int32 // 1 if the device is to count the cells that change
}

// gradient returns the difference across a face and the square of the full gradient there.
func gradient(heights []int32, from, across, along int) (drop, square float32) {
	to := from + across
	drop = float32(heights[from] - heights[to])
	tilt := float32(heights[from+along]-heights[from-along]+heights[to+along]-heights[to-along]) * 0.25
	return drop, float32(drop*drop) + float32(tilt*tilt) + 1
}

// faces sets what moves from each cell of a run to its neighbour, the cell that is `across` further on.
// It is rounded once, so that the neighbour gains just what the cell loses.
func (r *rules) faces(moved, heights []int32, first, across, along int) {
	for n := range moved {
		drop, square := gradient(heights, first+n, across, along)
		var share float32
		if r.creep == 1 {
			share = r.creepShare(square)
		} else {
			share = r.talusShare(square)
		}
		moved[n] = int32(r.rate * drop * share)
	}
}

func (r *rules) creepShare(square float32) float32 {
	return portable.Recip(1 - portable.Least(float32(square*r.perCritical), r.limit))
}

func (r *rules) talusShare(square float32) float32 {
	return portable.Greatest(1-float32(r.talus*portable.Rsqrt(square)), 0)
}

// steepest is the greatest square of a gradient at a run of faces. A cliff along a fixed border, which nothing
// can wear down, must not count, so each face counts for no more than a gradient at 45° to it.
func steepest(heights []int32, first, count, across, along int) (most float32) {
	for n := range count {
		if drop, square := gradient(heights, first+n, across, along); square > most {
			most = portable.Greatest(most, portable.Least(square, 2*drop*drop))
		}
	}
	return most
}

// settle sets a row's new heights from what moves east through its faces, the first of which is on its west
// side, and south through the faces above and below. changed is 0 if no cell gained or lost anything.
func (r *rules) settle(next, heights, east, north, south []int32) (changed int32, drowned int64) {
	for x := range next {
		gain := east[x] - east[x+1] + north[x] - south[x]
		changed |= gain
		if heights[x] > r.sea {
			next[x] = heights[x] + gain + r.lift
		} else {
			next[x], drowned = heights[x], drowned+int64(gain)
		}
	}
	return changed, drowned
}
