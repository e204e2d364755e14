package slide

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// window is what one thread knows of the rows around the one whose west and north faces it works out. It moves down a
// band. The heights change in place two rows behind it, where no face needs them any more.
type window struct {
	Law
	terrain.Ground
	down int // the stride, or 0 below a band, where only the north faces count and the next row is another thread's

	// What moves through the faces of this row, of the one before it and of the one before that.
	west, north [3][]int32
	// settles says that the kernels settle the row two behind as they go, which they can where no totals are needed.
	settles bool
	next    []int32 // where settleCell puts its heights

	rockRows
}

// stagger is the cells by which each row of scratch begins later in its page of memory than the one before, so that
// they do not crowd into the same sets of the cache.
const stagger = 80

// pitchOf is the cells from one row of scratch to the next.
func pitchOf(stride int) int {
	const page = 1024 // cells
	if stride < page/2 {
		return stride + 16
	}
	return (stride+16-stagger+page-1)/page*page + stagger
}

func newWindow(stride int) *window {
	w, pitch := &window{}, pitchOf(stride)
	rows := make([]int32, 6*pitch)
	for i := range w.west {
		w.west[i], w.north[i] = rows[2*i*pitch:][:stride], rows[(2*i+1)*pitch:][:stride]
	}
	return w
}

// advance makes room for the faces of the next row.
func (w *window) advance() {
	w.west = [3][]int32{w.west[2], w.west[0], w.west[1]}
	w.north = [3][]int32{w.north[2], w.north[0], w.north[1]}
}

// row works out the faces of a row. rocky says that its bedrock gives less than its sediment.
func (w *window) row(y int, rocky bool) {
	// A row has one more face than cells, so the kernels also settle its rim. That is undone.
	count, rim := w.Columns+1, w.Index(w.Columns, y-2)
	var rimHeight int32
	if w.settles {
		rimHeight = w.Heights.At[rim]
	}
	switch {
	case rocky:
		w.rockRow(y)
	case w.kind == creepKind:
		softCreepRow(w, 0, count, y)
	default:
		softTalusRow(w, 0, count, y)
	}
	if w.settles {
		w.Heights.At[rim] = rimHeight
	}
	if w.HasLock() {
		restrainRow(w, 0, count, y)
	}
}

// overEdges is what leaves the live cells through the faces of a row.
func (w *window) overEdges(y int) (lost int64) {
	if w.down != 0 {
		lost = int64(w.west[0][w.Columns] - w.west[0][0])
	}
	switch y {
	case 0:
		lost -= terrain.Sum(w.north[0][:w.Columns])
	case w.Rows:
		lost += terrain.Sum(w.north[0][:w.Columns])
	}
	return lost
}

func (w *window) faces(x, y int) [2]face { return westAndNorth(w.Index(x, y), -w.Stride, w.down) }

func (w *window) set(x int, moved [2]int32) { w.west[0][x], w.north[0][x] = moved[0], moved[1] }

// gain is that of a cell two rows behind.
func (w *window) gain(x int) int32 {
	return w.west[2][x] - w.west[2][x+1] + w.north[2][x] - w.north[1][x]
}

type settled struct {
	toSea   kernel.Sum
	changed kernel.Max // 0 if no cell gained or lost anything
}

// settleCell works out the new height two rows behind.
//
//gully:kernel
func settleCell(w *window, x, y int) settled {
	gain := w.gain(x)
	next, toSea := w.settle(w.Heights.At[w.Index(x, y-2)], gain, w.Sea)
	w.next[x] = next
	return settled{kernel.Sum(toSea), kernel.Max(gain)}
}

// settleLand is settleCell in place, where there is no sea.
func (w *window) settleLand(x, y int) {
	if w.settles {
		w.Heights.At[w.Index(x, y-2)] += w.gain(x) + w.lift
	}
}

// sweepSoft is for ground whose bedrock gives as sediment does.
func (w *window) sweepSoft(k kind, x, y int) {
	kernel.Prefetch(w.Heights.At, w.Index(x, y+2))
	p := heightSlopes(w.Heights.At, w.faces(x, y))
	var moved [2]int32
	if k == creepKind || kernel.Clustered(w.mayMove(p)) {
		moved = w.soft(k, p)
	}
	w.set(x, moved)
	w.settleLand(x, y)
}

//gully:kernel interleave=2
func softTalus(w *window, x, y int) { w.sweepSoft(talusKind, x, y) }

//gully:kernel
func softCreep(w *window, x, y int) { w.sweepSoft(creepKind, x, y) }

// restrain cuts the faces down to what the lock allows.
//
//gully:kernel
func restrain(w *window, x, y int) {
	moved := [2]int32{w.west[0][x], w.north[0][x]}
	if kernel.Clustered(moved[0]|moved[1] != 0) {
		for i, f := range w.faces(x, y) {
			moved[i] = w.Restrain(moved[i], f.a, f.b)
		}
	}
	w.set(x, moved)
}
