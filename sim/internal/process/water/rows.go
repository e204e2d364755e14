package water

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// faceRow is what crosses a row of faces.
type faceRow struct {
	discharge, descent []float32
	moved, slid        []int32
}

// newFaceRow has each array begin at another place in its page of memory, so that they share no sets of the cache.
func newFaceRow(n int) faceRow {
	pitch := n&^15 + 80
	floats, words := make([]float32, 2*pitch), make([]int32, 2*pitch+32)
	return faceRow{floats[:n], floats[pitch:][:n], words[32:][:n], words[pitch+32:][:n]}
}

// crossed is the material that went through all the faces.
func (f *faceRow) crossed() int64 { return terrain.Sum(f.moved) + terrain.Sum(f.slid) }

// worker is one thread's rows. A row goes through a few short kernels, as in one long one each vector would stall on
// its roots and quotients. Each fetches what it will need for the next row.
type worker struct {
	sheet

	first face     // of the row of faces at hand
	out   *faceRow // what crosses them
	// These go from one kernel to the next. Those of faces and of cells are never needed at once, and share memory.
	faceDepths, drags, outflows []float32
	asked                       []int32

	along        faceRow // it begins with the face on the row's west side
	north, south *faceRow
	between      [2]faceRow // north and south of a row, in turn
}

func newWorker(columns int) *worker {
	passed := newFaceRow(columns + 1)
	return &worker{
		faceDepths: passed.discharge, drags: passed.descent, outflows: passed.discharge, asked: passed.moved,
		along: newFaceRow(columns + 1), between: [2]faceRow{newFaceRow(columns), newFaceRow(columns)},
	}
}

func (w *worker) face(x int) face {
	return face{w.first.a + x, w.first.b + x, w.first.along, w.first.plane}
}

//gully:kernel interleave=2
func resistFace(w *worker, x int) {
	f := w.face(x)
	kernel.Prefetch(w.Heights.At, f.b+w.Stride)
	kernel.Prefetch(w.depths.At, f.b+w.Stride)
	var r resistance
	if kernel.Clustered(w.isWet(f)) {
		r = w.resist(f)
	}
	w.faceDepths[x], w.drags[x], w.out.slid[x] = r.depth, r.drag, r.slid
}

//gully:kernel
func runFace(w *worker, x int) {
	f := w.face(x)
	kernel.Prefetch(w.loads.At, f.b+w.Stride)
	kernel.Prefetch(w.discharges.At, f.plane+f.a+2*w.Stride)
	var c current
	if kernel.Clustered(w.isWet(f)) {
		c = w.run(f, w.faceDepths[x], w.drags[x])
	}
	w.out.discharge[x], w.out.descent[x], w.out.moved[x] = c.discharge, c.descent, c.moved
}

//gully:kernel
func limitFace(w *worker, x int) {
	var slid int32
	if soft := w.out.slid[x]; kernel.Clustered(soft != 0) {
		slid = w.limitBank(w.face(x), soft)
	}
	w.out.slid[x] = slid
}

// faces works out a row of faces.
func (w *worker) faces(out *faceRow, first face) {
	w.out, w.first = out, first
	count := len(out.moved)
	resistFaceRow(w, 0, count)
	runFaceRow(w, 0, count)
	if w.Resists() {
		limitFaceRow(w, 0, count)
	}
}

func (w *worker) northFaces(out *faceRow, y int) { w.faces(out, w.southOf(w.Index(0, y-1))) }

// receiveCell returns what reaches the sea.
//
//gully:kernel
func receiveCell(w *worker, x, y int) kernel.Sum {
	cell := w.Index(x, y)
	moved := w.along.moved[x] - w.along.moved[x+1] + w.north.moved[x] - w.south.moved[x]
	slid := w.along.slid[x] - w.along.slid[x+1] + w.north.slid[x] - w.south.slid[x]
	q := sides{w.along.discharge[x], w.along.discharge[x+1], w.north.discharge[x], w.south.discharge[x]}
	next, toSea := w.receive(w.columnAt(cell), moved, slid, q)
	w.setColumn(cell, next)
	w.outflows[x] = q.outwards()
	w.recordFlow(cell, q)
	return kernel.Sum(toSea)
}

// askCell leaves out dry ground without a load, which exchanges nothing.
func (w *worker) askCell(x, y int) (asked int32) {
	cell := w.Index(x, y)
	kernel.Prefetch(w.Bedrock.At, cell+w.Stride)
	if w.keepsFlow {
		kernel.Prefetch(w.flow.At, cell+w.Stride)
	}
	if c := w.columnAt(cell); kernel.Clustered(c.depth > 0 || c.load != 0) {
		descent := sides{w.along.descent[x], w.along.descent[x+1], w.north.descent[x], w.south.descent[x]}.outwards()
		asked = w.ask(cell, c, descent, w.outflows[x])
	}
	return asked
}

// take moves some of a cell's bed into its load.
func (w *worker) take(cell int, taken int32) {
	w.Heights.At[cell], w.loads.At[cell] = w.Heights.At[cell]-taken, w.loads.At[cell]+taken
}

//gully:kernel interleave=2
func takeFreely(w *worker, x, y int) { w.take(w.Index(x, y), w.askCell(x, y)) }

//gully:kernel
func askFirst(w *worker, x, y int) { w.asked[x] = w.askCell(x, y) }

//gully:kernel
func takeAllowed(w *worker, x, y int) {
	cell, taken := w.Index(x, y), w.asked[x]
	if kernel.Clustered(w.isLimited(taken)) {
		taken = w.limitBed(cell, w.Heights.At[cell], taken)
	}
	w.take(cell, taken)
}

// cells works out a row, and returns the material that left it to the west, the east or the sea.
func (w *worker) cells(y int) (lost int64) {
	count := w.Columns
	lost = int64(receiveCellRow(w, 0, count, y))
	if w.Resists() {
		askFirstRow(w, 0, count, y)
		takeAllowedRow(w, 0, count, y)
	} else {
		takeFreelyRow(w, 0, count, y)
	}
	return lost + int64(w.along.moved[count]-w.along.moved[0]) + int64(w.along.slid[count]-w.along.slid[0])
}
