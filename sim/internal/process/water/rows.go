package water

import (
	"slices"

	"github.com/gully/gully/sim/internal/terrain"
)

const lanes = 8

// worker is one thread's rows.
type worker struct {
	along      faceRow
	between    [2]faceRow // north and south of a row, in turn
	outflow    []float32
	oldHeights []int32 // the heights before the exchange, if masks resist it
}

func newWorker(columns int) *worker {
	return &worker{
		newFaceRow(columns + 1), [2]faceRow{newFaceRow(columns), newFaceRow(columns)}, make([]float32, columns),
		make([]int32, columns),
	}
}

func newFaceRow(n int) faceRow {
	return faceRow{make([]float32, n), make([]int32, n), make([]int32, n), make([]float32, n)}
}

// crossed is the material that went through all the faces.
func (f *faceRow) crossed() int64 { return terrain.Sum(f.moved) + terrain.Sum(f.slid) }

func (s *cpuBackend) northFaces(out *faceRow, y int) {
	g := s.terrain
	s.faces(out, g.Index(0, y-1), g.Stride, 1, g.Len())
}

// faces works out a row of faces from the cell a on, in the plane that begins at offset.
func (s *cpuBackend) faces(out *faceRow, a, across, along, offset int) {
	g, r := s.terrain, s.rules
	b := a + across
	cross := s.discharge[g.Len()-offset:]
	f := faceInputs{
		heightA: g.Heights[a:],
		heightB: g.Heights[b:],
		loadA:   s.load[a:],
		loadB:   s.load[b:],
		depthA:  g.Water[a:],
		depthB:  g.Water[b:],
		old:     s.discharge[offset+a:],
		cross0:  cross[a:],
		cross1:  cross[b:],
		cross2:  cross[a-along:],
		cross3:  cross[b-along:],
		faceRow: *out,
	}
	n := g.VectorCells(len(f.discharge))
	if n > 0 {
		dragAVX2(r, &f, n)
		dischargeAVX2(r, &f, n)
	}
	r.faces(&f, n)
	if g.Resists() {
		s.limitBanks(f.slid, a, across)
	}
}

// cells works out a row, and returns the material that left it to the west, the east or the sea.
func (s *cpuBackend) cells(w *worker, north, south *faceRow, row int) (lost int64) {
	g, r := s.terrain, s.rules
	n := g.VectorCells(g.Columns)
	c := cellRow{
		height:  g.Heights[row:][:g.Columns],
		bedrock: g.Bedrock[row:],
		load:    s.load[row:],
		depth:   g.Water[row:],
		flow:    g.Flow[row:],
		outflow: w.outflow,
		along:   w.along,
		north:   *north,
		south:   *south,
	}
	if n > 0 {
		var halves [2][lanes]int32 // of 16 bits, whose sums cannot overflow in a row
		moveLoadAVX2(r, &c, &halves, n)
		moveWaterAVX2(r, &c, n)
		lost = terrain.Sum(halves[0][:]) + terrain.Sum(halves[1][:])<<16
	}
	lost += r.moveLoad(&c, n)
	r.moveWater(&c, n)
	if g.Resists() {
		copy(w.oldHeights, c.height)
	}
	if n > 0 {
		exchangeAVX2(r, &c, n)
	}
	r.exchange(&c, n)
	if g.Resists() {
		s.limitBed(r, &c, w.oldHeights, row)
	}
	return lost + int64(c.along.moved[g.Columns]-c.along.moved[0]) + int64(c.along.slid[g.Columns]-c.along.slid[0])
}

func (s *cpuBackend) fastestInRow(y int) float32 {
	g := s.terrain
	n := g.VectorCells(g.Columns)
	c := cellRow{depth: g.Water[g.Index(0, y):][:g.Columns]}
	c.along.discharge = s.alongRow(y)
	c.north.discharge, c.south.discharge = s.northOf(y), s.northOf(y+1)
	var most [lanes]float32
	if n > 0 {
		fastestAVX2(&c, &most, n)
	}
	return max(slices.Max(most[:]), fastest(&c, n))
}
