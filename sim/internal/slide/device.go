package slide

import (
	_ "embed"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/terrain"
)

// checkPasses is the passes between checks for stability, each of which waits for the device.
const checkPasses = 256

var (
	//go:embed kernel.glsl
	kernelSource string
	//go:embed masked.glsl
	maskedSource string

	passKernel   = terrain.NewKernel("slide", kernelSource+terrain.Main("apply(x, y, faces(index(x, y)))"))
	maskedKernel = terrain.NewKernel("masked slide",
		kernelSource+maskedSource+terrain.Main("apply(x, y, maskedFaces(index(x, y)))")).WithWeight(3)
	steepestKernel = terrain.NewKernel("steepest", kernelSource+terrain.Main("steepest(x, y)"))
)

type deviceBackend struct {
	terrain *terrain.Terrain
	next    gpu.Buffer
	passes  int
}

func newDeviceBackend(g *terrain.Terrain) *deviceBackend {
	p := &deviceBackend{terrain: g, next: g.Device.NewBuffer(g.Len())}
	g.Device.Copy(p.next, g.Buffers.Heights, g.Len())
	return p
}

func (p *deviceBackend) pass(r *rules) (stable bool) {
	g := p.terrain
	var before int64
	p.passes++
	if p.passes%checkPasses == 0 && r.creep == 0 {
		r.countChanges = 1
		before = g.DeviceWork()
	}
	kernel := passKernel
	if g.Masks != nil || r.loose == 1 {
		kernel = maskedKernel
	}
	g.Dispatch(kernel, g.Columns, g.Rows, r, p.next, g.Buffers.Bedrock)
	g.Buffers.Heights, p.next = p.next, g.Buffers.Heights
	g.RefreshRim()
	return r.countChanges == 1 && g.DeviceWork() == before
}

func (p *deviceBackend) steepest() float32 {
	return p.terrain.DispatchMax(steepestKernel, &rules{stride: int32(p.terrain.Stride)}, p.next)
}

func (p *deviceBackend) close() { p.terrain.Device.Free(p.next) }
