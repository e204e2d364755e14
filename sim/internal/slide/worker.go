package slide

import (
	"slices"

	"github.com/gully/gully/sim/internal/terrain"
)

const lanes = 8

// worker is one thread's window, which it moves down a band.
type worker struct {
	window
	terrain *terrain.Terrain
	rules   *rules
	rock    *hardRock
	// The faces of the row before.
	lastWest, lastNorth []int32
	// Scratch for the assembly, where there is rock.
	slices  []int32
	segment *segment
}

// usesAVX2 reports whether the assembly runs. Where it can, it ends a row with a vector that overlaps the one before.
func usesAVX2(g *terrain.Terrain) bool { return g.AVX2 && g.Columns >= lanes }

func newWorker(g *terrain.Terrain) *worker {
	faces := func() []int32 { return make([]int32, g.Columns+1, g.Stride) }
	return &worker{window: window{west: faces(), north: faces()}, terrain: g, lastWest: faces(), lastNorth: faces()}
}

// isRocky reports whether bedrock gives less than sediment.
func (w *worker) isRocky() bool { return w.terrain.IsHard() || w.rules.loose == 1 }

// begin puts the window above row y.
func (w *worker) begin(r *rules, rock *hardRock, y int) {
	w.rules, w.rock = r, rock
	if w.isRocky() && w.here.spare == nil {
		w.slices = make([]int32, w.terrain.Stride)
		w.segment = newSegment()
		plane := func() []float32 { return make([]float32, w.terrain.Stride) }
		for _, cells := range []*row{&w.above, &w.here, &w.below} {
			cells.spare = plane()
			if rock.column != nil {
				cells.beds, cells.integrals = plane(), plane()
			}
			if rock.Hardening != 0 {
				cells.hardness = plane()
			}
		}
	}
	w.loadRow(&w.here, y-1)
	w.loadRow(&w.below, y)
}

func (w *worker) loadRow(cells *row, y int) {
	g := w.terrain
	first := g.Index(-1, y)
	cells.heights = g.Heights[first:]
	if g.Masks != nil && g.Masks.Plain != nil {
		cells.plain = g.Masks.Plain[first:]
	}
	switch {
	case !w.isRocky():
	case usesAVX2(g):
		loadRowAVX2(w.rock, cells, &w.slices[0], first, g.Columns+2)
		if cells.beds != nil {
			integrateAVX2(w.rock, cells, &w.slices[0], g.Columns+2)
		}
	default:
		w.rock.loadRow(g.Masks, cells, first, g.Columns+2)
	}
}

// faces moves the window down to row y. Unless it is whole, the row below is not read, and only the north faces are
// right.
func (w *worker) faces(y int, whole bool) {
	g, r, f := w.terrain, w.rules, &w.window
	w.west, w.north, w.lastWest, w.lastNorth = w.lastWest, w.lastNorth, w.west, w.north
	if w.isRocky() {
		w.above, w.here, w.below = w.here, w.below, w.above
	} else {
		w.above.heights, w.here.heights = w.here.heights, w.below.heights
	}
	if whole {
		w.loadRow(&w.below, y+1)
	} else {
		w.below.heights = w.here.heights
	}
	switch rocky, plain := w.isRocky(), !usesAVX2(g); {
	case plain && rocky:
		r.rockFaces(f)
	case plain:
		r.faces(f)
	case rocky:
		w.rockFaces(g.Index(-1, min(y+2, g.Rows)))
	case r.creep == 1:
		creepAVX2(r, f, len(f.west))
	default:
		talusAVX2(r, f, len(f.west))
	}
	if g.HasLock() {
		g.Restrain(f.west, g.Index(-1, y), 1)
		g.Restrain(f.north[:g.Columns], g.Index(0, y-1), g.Stride)
	}
}

// laneSums is what applyAVX2 found. What reached the sea is summed in each lane, in halves of 16 bits, which cannot
// overflow in a row.
type laneSums struct {
	low, high [lanes]int32
	changed   int32
}

func (w *worker) apply(next, heights, west, north, south []int32) (changed int32, lostToSea int64) {
	n := 0
	if usesAVX2(w.terrain) {
		n = len(next) &^ (lanes - 1)
		var sums laneSums
		coast := w.terrain.HasCoast()
		applyAVX2(w.rules, &next[0], &heights[0], &west[0], &north[0], &south[0], n, &sums, coast)
		changed = sums.changed
		if coast {
			lostToSea = terrain.Sum(sums.low[:]) + terrain.Sum(sums.high[:])<<16
		}
	}
	gains, rest := w.rules.apply(next[n:], heights[n:], west[n:], north[n:], south[n:])
	return changed | gains, lostToSea + rest
}

// steepestOf is steepest for a row of live cells.
func steepestOf(g *terrain.Terrain, f *window) (west, north float32) {
	if !usesAVX2(g) {
		most := steepest(f, 0, g.Columns)
		return most[0], most[1]
	}
	var most [2][lanes]float32
	steepestAVX2(f, &most, g.Columns)
	return slices.Max(most[0][:]), slices.Max(most[1][:])
}
