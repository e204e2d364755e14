package slide

import "github.com/gully/gully/internal/portable"

// rules are the constants of a pass. The assembly reads them by name, and the shader as uniforms.
type rules struct {
	rate        float32
	talus       float32 // the stable difference between neighbours, in units of height
	resting     float32 // the square of a gradient at which surely nothing moves
	creep       int32   // 1 for creep, 0 for talus
	loose       int32   // 1 if only sediment moves
	perCritical float32 // from the square of a gradient to u²
	slack       float32 // the least of 1 - u²
	maxHardness float32 // the hardness at which rock stands as steeply as it can
	lift, sea   int32

	columns, rows, stride int32
	masks                 int32
	countChanges          int32 // 1 if the device is to count the cells that change
}

// row is what the faces need of a row of cells, from the rim on its west side on. The assembly reads it by name.
type row struct {
	heights []int32

	// These are nil without rock that resists.
	spare           []float32 // the sediment that one face may take
	beds, integrals []float32 // nil without strata
	plain           []float32 // nil unless those have a mask
	hardness        []float32 // nil without that mask
}

// window is the west and north faces of a row of cells, and of the rim on its east side. The assembly reads it by name.
// What moves through a face, to the east or the south, is rounded once, so that one cell gains just what the other
// loses.
type window struct {
	above, here, below row
	west, north        []int32
}

// gradients returns the differences across the west and north faces of cell x, and the squares of the full gradients
// there.
func gradients[T int32 | float32](above, here, below []T, x int) (drops, squares [2]float32) {
	nw, n, ne := above[x], above[x+1], above[x+2]
	w, centre, e := here[x], here[x+1], here[x+2]
	sw, s := below[x], below[x+1]
	drops = [2]float32{float32(w - centre), float32(n - centre)}
	return drops, [2]float32{squareOf(drops[0], float32((nw-sw)+(n-s))), squareOf(drops[1], float32((nw-ne)+(w-e)))}
}

// squareOf takes the difference across a face, and the sum of the two central differences along it.
func squareOf(drop, along float32) float32 {
	tilt := along * 0.25
	return float32(drop*drop) + float32(tilt*tilt)
}

// standing is the share of a gradient that talus leaves alone. It is above 1 on stable ground.
func (r *rules) standing(square float32) float32 { return r.talus / portable.Sqrt(square+1) }

func (r *rules) faces(f *window) {
	for x := range f.west {
		drops, squares := gradients(f.above.heights, f.here.heights, f.below.heights, x)
		f.west[x], f.north[x] = r.face(drops[0], squares[0]), r.face(drops[1], squares[1])
	}
}

func (r *rules) face(drop, square float32) int32 {
	if r.creep == 1 {
		return int32(r.rate * drop / portable.Greatest(1-float32(square*r.perCritical), r.slack))
	}
	return int32(r.rate * drop * portable.Greatest(1-r.standing(square), 0))
}

// steepest is the greatest square of a gradient at the west faces of some cells, and at their north faces. A cliff
// along a fixed border, which nothing can wear down, must not count, so each face counts for no more than a gradient at
// 45° to it.
func steepest(f *window, from, to int) (most [2]float32) {
	for x := from; x < to; x++ {
		drops, squares := gradients(f.above.heights, f.here.heights, f.below.heights, x)
		for i, drop := range drops {
			most[i] = portable.Greatest(most[i], portable.Least(squares[i], drop*drop*2))
		}
	}
	return most
}

// apply sets a row's new heights, which may be in the place of the old. changed is 0 if no cell gained or lost
// anything.
func (r *rules) apply(next, heights, west, north, south []int32) (changed int32, lostToSea int64) {
	for x := range next {
		gain := west[x] - west[x+1] + north[x] - south[x]
		changed |= gain
		if heights[x] > r.sea {
			next[x] = heights[x] + gain + r.lift
		} else {
			next[x] = heights[x]
			lostToSea += int64(gain)
		}
	}
	return changed, lostToSea
}
