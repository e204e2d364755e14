package droplets

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

const patchCells = wideSide * wideStamp

// patch is a copy of the ground under a disc beside a lock, laid out as the disc's weights are. Kernels take that as
// one row.
type patch struct {
	ground  terrain.Ground
	weights []int32
	lays    bool
	scaled  [patchCells]int32
}

func newPatch() *patch {
	p := &patch{}
	p.ground.Heights.At = make([]int32, patchCells)
	p.ground.Levels.At = make([]terrain.Levels, patchCells)
	p.ground.LockHeights.At = make([]int32, patchCells)
	p.ground.Leeway.At = make([]float32, patchCells)
	return p
}

// patchRoom is a discRoom as a kernel can total it.
type patchRoom struct {
	weight    kernel.Sum
	shortfall kernel.Max // of the most, below the greatest int32
}

//gully:kernel
func weighPatch(p *patch, cell int) patchRoom {
	room := roomOn(&p.ground, cell, p.weights[cell], p.lays)
	return patchRoom{kernel.Sum(room.weight), kernel.Max(math.MaxInt32 - room.most)}
}

//gully:kernel
func scalePatch(p *patch, cell int) {
	p.scaled[cell] = freeWeight(p.weights[cell], p.ground.Levels.At[cell])
}

// cut copies what is under the disc around a cell from an array of the grid. Cells without weight may get any value.
func cut[T any](w *worker, d *disc, x, y int, to, from []T) {
	stride := w.ground.Stride
	first := w.ground.Index(x-d.reach, y-d.reach)
	switch fits := d.fits(&w.terrain.Grid, x, y); {
	case fits && d.width() == narrowStamp:
		for j := range d.side() {
			row := [narrowStamp]T(from[first+j*stride:])
			*(*[narrowStamp]T)(to[j*narrowStamp:]) = row
		}
	case fits:
		for j := range d.side() {
			row := [wideStamp]T(from[first+j*stride:])
			*(*[wideStamp]T)(to[j*wideStamp:]) = row
		}
	default:
		w.eachUnder(d, x, y, func(i int, cell int32) { to[i] = from[cell] })
	}
}

// eachUnder visits the weights of the disc around a cell, each with the live cell that it falls on.
func (r *rules) eachUnder(d *disc, x, y int, visit func(i int, cell int32)) {
	var columns [wideSide]int32
	for i := range d.side() {
		columns[i] = r.fold(int32(x-d.reach+i), r.columns)
	}
	for j := range d.side() {
		row := r.foldedCell(0, int32(y-d.reach+j))
		for i, column := range columns[:d.side()] {
			visit(j*d.width()+i, row+column)
		}
	}
}

// cutLevels begins a patch.
func (w *worker) cutLevels(d *disc, x, y int) *patch {
	if w.patch == nil {
		w.patch = newPatch()
	}
	w.patch.weights = d.weights
	cut(w, d, x, y, w.patch.ground.Levels.At, w.ground.Levels.At)
	return w.patch
}

// weighDisc returns the room on the disc of an unsettled drop.
func (w *worker) weighDisc(unsettled *drop) discRoom {
	d := w.disc
	if unsettled.state == ending {
		d = wideDisc
	}
	x, y := int(unsettled.fromX>>cellBits), int(unsettled.fromY>>cellBits)
	p := w.cutLevels(d, x, y)
	cut(w, d, x, y, p.ground.Heights.At, w.ground.Heights.At)
	cut(w, d, x, y, p.ground.LockHeights.At, w.ground.LockHeights.At)
	cut(w, d, x, y, p.ground.Leeway.At, w.ground.Leeway.At)
	p.ground.PerQuantum = w.ground.PerQuantum
	p.lays = unsettled.state == ending
	room := weighPatchRow(p, 0, len(d.weights))
	return discRoom{int32(room.weight), math.MaxInt32 - int32(room.shortfall)}
}

// raiseFree is disc.raise beside a lock.
func (w *worker) raiseFree(d *disc, x, y int, rise int32) {
	p := w.cutLevels(d, x, y)
	scalePatchRow(p, 0, len(d.weights))
	heights := w.ground.Heights.At
	if !d.fits(&w.terrain.Grid, x, y) {
		w.eachUnder(d, x, y, func(i int, cell int32) { heights[cell] += rise * p.scaled[i] })
		return
	}
	free := d.stamp(w.ground.Stride)
	free.weights = p.scaled[:]
	free.pressAt(heights, w.ground.Index(x-d.reach, y-d.reach), rise)
}
