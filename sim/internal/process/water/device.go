package water

import (
	"image"
	"slices"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// crossing is what crosses a face beside its discharge.
type crossing struct {
	moved, slid int32
	descent     float32
}

// deviceStep works out all the faces, and then all the cells. Its arrays are laid out as the discharges are.
type deviceStep struct {
	sheet
	crossings kernel.Array[crossing]
	next      kernel.Array[float32] // the new discharges
}

func (d *deviceStep) cross(f face) {
	var c current
	var slid int32
	if d.isWet(f) {
		r := d.resist(f)
		c, slid = d.run(f, r.depth, r.drag), r.slid
		if slid != 0 {
			slid = d.limitBank(f, slid)
		}
	}
	d.next.At[f.plane+f.a] = c.discharge
	d.crossings.At[f.plane+f.a] = crossing{c.moved, slid, c.descent}
}

// crossFaces takes the west and north faces of a cell, or of one just beyond the live cells.
//
//gully:kernel device
func crossFaces(d *deviceStep, x, y int) {
	if y < d.Rows {
		d.cross(d.eastOf(d.Index(x-1, y)))
	}
	if x < d.Columns {
		d.cross(d.southOf(d.Index(x, y-1)))
	}
}

// exchange returns the material that leaves the land.
//
//gully:kernel device single
func exchange(d *deviceStep, x, y int) kernel.Sum {
	cell, all := d.Index(x, y), d.crossings.At
	west, east, north, south := all[cell-1], all[cell], all[d.plane+cell-d.Stride], all[d.plane+cell]
	q := d.dischargesAround(cell)
	c, toSea := d.receive(d.columnAt(cell), west.moved-east.moved+north.moved-south.moved,
		west.slid-east.slid+north.slid-south.slid, q)
	taken := d.ask(cell, c, sides{west.descent, east.descent, north.descent, south.descent}.outwards(), q.outwards())
	if d.Resists() && d.isLimited(taken) {
		taken = d.limitBed(cell, c.height, taken)
	}
	d.setColumn(cell, column{c.height - taken, c.load + taken, c.depth})
	d.recordFlow(cell, q)
	return kernel.Sum(toSea +
		d.OverEdge(x, y, west.moved+west.slid, east.moved+east.slid, north.moved+north.slid, south.moved+south.slid))
}

type deviceBackend struct {
	terrain                               *terrain.Terrain
	discharge, next, faces, load, springs gpu.Buffer
	placed                                []inflow // the springs that the device has
	present                               deviceStep
}

func newDeviceBackend(g *terrain.Terrain, m motion) *deviceBackend {
	device := g.Device
	cells := g.Len()
	s := &deviceBackend{
		terrain:   g,
		discharge: device.NewBuffer(2 * cells),
		next:      device.NewBuffer(2 * cells),
		faces:     device.NewBuffer(6 * cells),
		load:      device.NewBuffer(cells),
		springs:   device.NewBuffer(2 * (maxSprings + process.MaxSprings)),
	}
	device.Write(s.discharge, terrain.Words(m.discharge))
	device.Write(s.load, m.load)
	return s
}

func (s *deviceBackend) sheet(r *rules) *sheet {
	cells := s.terrain.Len()
	s.present = deviceStep{
		sheet:     newSheet(s.terrain, r),
		crossings: kernel.OnDevice[crossing](s.faces, 0, 2*cells),
		next:      kernel.OnDevice[float32](s.next, 0, 2*cells),
	}
	s.present.loads = kernel.OnDevice[int32](s.load, 0, cells)
	s.present.discharges = kernel.OnDevice[float32](s.discharge, 0, 2*cells)
	return &s.present.sheet
}

func (s *deviceBackend) pour(springs []inflow) {
	device, count := s.terrain.Device, len(springs)
	if !slices.Equal(springs, s.placed) {
		s.placed = append(s.placed[:0], springs...)
		device.Write(s.springs, terrain.Words(springs))
	}
	if count > 0 {
		p := &pouring{&s.present.sheet, kernel.OnDevice[inflow](s.springs, 0, count), count, mostOnACell(springs)}
		pourKernel.Dispatch(device, p, image.Rect(0, 0, count, 1))
	}
}

func (s *deviceBackend) step() {
	g, d := s.terrain, &s.present
	g.CopyBufferToRim(g.Buffers.Water, 0)
	if g.Edges == terrain.Wrap {
		g.CopyBufferToRim(s.load, 0)
		g.CopyBufferToRim(s.discharge, 0)
		g.CopyBufferToRim(s.discharge, g.Len())
	}
	crossFacesKernel.Dispatch(g.Device, d, image.Rect(0, 0, g.Columns+1, g.Rows+1))
	s.discharge, s.next = s.next, s.discharge
	d.discharges, d.next = d.next, d.discharges
	terrain.RunLosing(g, exchangeKernel, d, g.Live())
	g.RefreshRim()
}

func (s *deviceBackend) save() motion {
	m := newMotion(&s.terrain.Grid)
	s.terrain.Download(s.discharge, terrain.Words(m.discharge))
	s.terrain.Download(s.load, m.load)
	return m
}

func (s *deviceBackend) close() {
	s.terrain.Device.Free(s.discharge, s.next, s.faces, s.load, s.springs)
}
