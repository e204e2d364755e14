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
	sharedSource string
	//go:embed faces.glsl
	facesSource string
	//go:embed cells.glsl
	cellsSource string
	//go:embed springs.glsl
	springsSource string
	//go:embed rain.glsl
	rainSource string

	facesKernel = terrain.NewKernel("water faces", sharedSource+facesSource).WithWeight(4)
	cellsKernel = terrain.NewKernel("water cells",
		sharedSource+cellsSource+terrain.Main("exchange(x, y)")).WithWeight(2)
	fastestKernel = terrain.NewKernel("water fastest", sharedSource+cellsSource+terrain.Main("fastest(index(x, y))"))
	depositKernel = terrain.NewKernel("water deposit",
		sharedSource+cellsSource+terrain.Main("depositLoad(index(x, y))"))
	springsKernel = terrain.NewKernel("water springs", sharedSource+springsSource)
	rainKernel    = terrain.NewKernel("water rain", sharedSource+rainSource)
)

type deviceBackend struct {
	terrain                               *terrain.Terrain
	discharge, next, faces, load, springs gpu.Buffer
	placed                                []inflow // the springs that the device has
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

// buffers are the bindings of shared.glsl, and then those of one kernel.
func (s *deviceBackend) buffers(own ...gpu.Buffer) []gpu.Buffer {
	return append([]gpu.Buffer{s.terrain.Buffers.Water, s.load, s.faces, s.discharge}, own...)
}

func (s *deviceBackend) step(r *rules, springs []inflow) {
	g := s.terrain
	if !slices.Equal(springs, s.placed) {
		s.placed = append(s.placed[:0], springs...)
		g.Device.Write(s.springs, terrain.Words(springs))
	}
	if len(springs) > 0 {
		g.Dispatch(springsKernel, len(springs), 1, r, s.buffers(s.springs)...)
	}
	if r.maskedRain > 0 {
		g.Dispatch(rainKernel, g.Columns, g.Rows, r, s.buffers(g.Buffers.Bedrock)...)
	}
	g.CopyBufferToRim(g.Buffers.Water, 0)
	if g.Edges == terrain.Wrap {
		g.CopyBufferToRim(s.load, 0)
		g.CopyBufferToRim(s.discharge, 0)
		g.CopyBufferToRim(s.discharge, g.Len())
	}
	g.Dispatch(facesKernel, g.Columns+1, g.Rows+1, r, s.buffers(s.next, g.Buffers.Bedrock)...)
	s.discharge, s.next = s.next, s.discharge
	g.Dispatch(cellsKernel, g.Columns, g.Rows, r, s.cellBuffers()...)
	g.RefreshRim()
}

func (s *deviceBackend) cellBuffers() []gpu.Buffer {
	return s.buffers(s.terrain.Buffers.Bedrock, s.terrain.Buffers.Flow)
}

func (s *deviceBackend) fastest(r *rules) float32 {
	return s.terrain.DispatchMax(fastestKernel, r, s.cellBuffers()...)
}

func (s *deviceBackend) depositLoad(r *rules) {
	s.terrain.Dispatch(depositKernel, s.terrain.Columns, s.terrain.Rows, r, s.cellBuffers()...)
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
