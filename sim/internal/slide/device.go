package slide

import (
	_ "embed"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/terrain"
)

// watchEvery is the passes between checks for stability, each of which waits for the device.
const watchEvery = 256

var (
	//go:embed kernel.glsl
	kernelSource string
	//go:embed masked.glsl
	maskedSource string

	passKernel   = terrain.NewKernel("slide", kernelSource+terrain.Main("settle(x, y, faces(index(x, y)))"))
	maskedKernel = terrain.NewKernel("masked slide", kernelSource+maskedSource+terrain.Main("settle(x, y, maskedFaces(index(x, y)))")).Weighing(3)
	gaugeKernel  = terrain.NewKernel("steepest", kernelSource+terrain.Main("steepest(x, y)"))
)

type devicePasser struct {
	ground *terrain.Terrain
	next   gpu.Buffer
	passes int
}

func newDevicePasser(ground *terrain.Terrain) *devicePasser {
	p := &devicePasser{ground: ground, next: ground.Device.NewBuffer(ground.Len())}
	ground.Device.Copy(p.next, ground.Buffers.Heights, ground.Len())
	return p
}

func (p *devicePasser) pass(r *rules) (stable bool) {
	g := p.ground
	var before int64
	if p.passes++; p.passes%watchEvery == 0 && r.creep == 0 {
		r.watch, before = 1, g.DeviceWork()
	}
	kernel := passKernel
	if g.Masks != nil || r.loose == 1 {
		kernel = maskedKernel
	}
	g.Dispatch(kernel, g.Columns, g.Rows, r, p.next, g.Buffers.Bedrock)
	g.Buffers.Heights, p.next = p.next, g.Buffers.Heights
	g.RefreshRim()
	return r.watch == 1 && g.DeviceWork() == before
}

func (p *devicePasser) steepest() float32 {
	return p.ground.Gauge(gaugeKernel, &rules{stride: int32(p.ground.Stride)}, p.next)
}

func (p *devicePasser) close() { p.ground.Device.Free(p.next) }
