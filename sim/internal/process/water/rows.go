package water

import (
	"slices"

	"github.com/gully/gully/sim/internal/terrain"
)

const lanes = 8

// worker is one thread's rows.
type worker struct {
	along   faceRow
	between [2]faceRow // north and south of a row, in turn
	outflow []float32
	before  []int32 // the heights before the exchange, if masks resist it
}

func newWorker(columns int) *worker {
	return &worker{newFaceRow(columns + 1), [2]faceRow{newFaceRow(columns), newFaceRow(columns)}, make([]float32, columns), make([]int32, columns)}
}

func newFaceRow(n int) faceRow {
	return faceRow{make([]float32, n), make([]int32, n), make([]int32, n), make([]float32, n)}
}

// crossed is the material that went through all the faces.
func (f *faceRow) crossed() int64 { return terrain.Sum(f.moved) + terrain.Sum(f.slid) }

func (s *cpuSheet) northFaces(out *faceRow, y int) {
	g := s.ground
	s.faces(out, g.Index(0, y-1), g.Stride, 1, g.Len())
}

// faces works out a row of faces from the cell a on, in the plane that begins at offset.
func (s *cpuSheet) faces(out *faceRow, a, across, along, offset int) {
	g, r, b, cross := s.ground, s.rules, a+across, s.discharge[s.ground.Len()-offset:]
	f := faceRun{
		heightA: g.Heights[a:], heightB: g.Heights[b:], loadA: s.load[a:], loadB: s.load[b:], depthA: g.Water[a:], depthB: g.Water[b:],
		old: s.discharge[offset+a:], cross0: cross[a:], cross1: cross[b:], cross2: cross[a-along:], cross3: cross[b-along:], faceRow: *out,
	}
	n := s.ground.Vectors(len(f.discharge))
	if n > 0 {
		dragAVX2(r, &f, n)
		dischargeAVX2(r, &f, n)
	}
	r.faces(&f, n)
	if g.Resists() {
		s.holdBanks(f.slid, a, across)
	}
}

// cells works out a row, and returns the material that left it to the west, the east or the sea.
func (s *cpuSheet) cells(w *worker, north, south *faceRow, row int) (lost int64) {
	g, r, n := s.ground, s.rules, s.ground.Vectors(s.ground.Columns)
	c := cellRun{
		height: g.Heights[row:][:g.Columns], bedrock: g.Bedrock[row:], load: s.load[row:], depth: g.Water[row:], flow: g.Flow[row:],
		outflow: w.outflow, along: w.along, north: *north, south: *south,
	}
	if n > 0 {
		var halves [2][lanes]int32 // of 16 bits, whose sums cannot overflow in a row
		carryAVX2(r, &c, &halves, n)
		floodAVX2(r, &c, n)
		lost = terrain.Sum(halves[0][:]) + terrain.Sum(halves[1][:])<<16
	}
	lost += r.carry(&c, n)
	r.flood(&c, n)
	if g.Resists() {
		copy(w.before, c.height)
	}
	if n > 0 {
		exchangeAVX2(r, &c, n)
	}
	r.exchange(&c, n)
	if g.Resists() {
		s.holdBed(r, &c, w.before, row)
	}
	return lost + int64(c.along.moved[g.Columns]-c.along.moved[0]) + int64(c.along.slid[g.Columns]-c.along.slid[0])
}

func (s *cpuSheet) paceOf(y int) float32 {
	g, n := s.ground, s.ground.Vectors(s.ground.Columns)
	c := cellRun{depth: g.Water[g.Index(0, y):][:g.Columns]}
	c.along.discharge, c.north.discharge, c.south.discharge = s.alongRow(y), s.northOf(y), s.northOf(y+1)
	var most [lanes]float32
	if n > 0 {
		paceAVX2(&c, &most, n)
	}
	return max(slices.Max(most[:]), pace(&c, n))
}
