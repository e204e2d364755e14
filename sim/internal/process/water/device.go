package water

import (
	_ "embed"
	"slices"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

var (
	//go:embed shared.glsl
	sheetSource string
	//go:embed faces.glsl
	facesSource string
	//go:embed cells.glsl
	cellsSource string
	//go:embed springs.glsl
	springsSource string
	//go:embed rain.glsl
	rainSource string

	facesKernel   = terrain.NewKernel("water faces", sheetSource+facesSource).Weighing(4)
	cellsKernel   = terrain.NewKernel("water cells", sheetSource+cellsSource+terrain.Main("exchange(x, y)")).Weighing(2)
	paceKernel    = terrain.NewKernel("water pace", sheetSource+cellsSource+terrain.Main("pace(index(x, y))"))
	settleKernel  = terrain.NewKernel("water settle", sheetSource+cellsSource+terrain.Main("settle(index(x, y))"))
	springsKernel = terrain.NewKernel("water springs", sheetSource+springsSource)
	rainKernel    = terrain.NewKernel("water rain", sheetSource+rainSource)
)

type deviceSheet struct {
	ground                                *terrain.Terrain
	discharge, next, faces, load, springs gpu.Buffer
	placed                                []gush // the springs that the device has
}

func newDeviceSheet(ground *terrain.Terrain, m motion) *deviceSheet {
	device, cells := ground.Device, ground.Len()
	s := &deviceSheet{
		ground: ground, discharge: device.NewBuffer(2 * cells), next: device.NewBuffer(2 * cells), faces: device.NewBuffer(6 * cells),
		load: device.NewBuffer(cells), springs: device.NewBuffer(2 * (maxSprings + process.MaxSprings)),
	}
	device.Write(s.discharge, terrain.Words(m.discharge))
	device.Write(s.load, m.load)
	return s
}

// buffers are the bindings of shared.glsl, and then those of one kernel.
func (s *deviceSheet) buffers(own ...gpu.Buffer) []gpu.Buffer {
	return append([]gpu.Buffer{s.ground.Buffers.Water, s.load, s.faces, s.discharge}, own...)
}

func (s *deviceSheet) step(r *rules, springs []gush) {
	g := s.ground
	if !slices.Equal(springs, s.placed) {
		s.placed = append(s.placed[:0], springs...)
		g.Device.Write(s.springs, terrain.Words(springs))
	}
	if len(springs) > 0 {
		g.Dispatch(springsKernel, len(springs), 1, r, s.buffers(s.springs)...)
	}
	if r.shower > 0 {
		g.Dispatch(rainKernel, g.Columns, g.Rows, r, s.buffers(g.Buffers.Bedrock)...)
	}
	g.SurroundBuffer(g.Buffers.Water, 0)
	if g.Edges == terrain.Wrap {
		g.SurroundBuffer(s.load, 0)
		g.SurroundBuffer(s.discharge, 0)
		g.SurroundBuffer(s.discharge, g.Len())
	}
	g.Dispatch(facesKernel, g.Columns+1, g.Rows+1, r, s.buffers(s.next, g.Buffers.Bedrock)...)
	s.discharge, s.next = s.next, s.discharge
	g.Dispatch(cellsKernel, g.Columns, g.Rows, r, s.cellBuffers()...)
	g.RefreshRim()
}

func (s *deviceSheet) cellBuffers() []gpu.Buffer {
	return s.buffers(s.ground.Buffers.Bedrock, s.ground.Buffers.Flow)
}

func (s *deviceSheet) pace(r *rules) float32 {
	return s.ground.Gauge(paceKernel, r, s.cellBuffers()...)
}

func (s *deviceSheet) settle(r *rules) {
	s.ground.Dispatch(settleKernel, s.ground.Columns, s.ground.Rows, r, s.cellBuffers()...)
}

func (s *deviceSheet) save() motion {
	m := newMotion(&s.ground.Grid)
	s.ground.Fetch(s.discharge, terrain.Words(m.discharge))
	s.ground.Fetch(s.load, m.load)
	return m
}

func (s *deviceSheet) close() { s.ground.Device.Free(s.discharge, s.next, s.faces, s.load, s.springs) }
