package droplets

import (
	"image"
	"slices"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

const dropWords = int(unsafe.Sizeof(drop{}) / 4)

type deviceBackend struct {
	terrain     *terrain.Terrain
	shower      shower
	buffers     []gpu.Buffer
	disc        *disc // whose weights the device has
	workAtBegin int64
}

func newDeviceBackend(g *terrain.Terrain, drops []drop) *deviceBackend {
	s := &deviceBackend{terrain: g, workAtBegin: g.DeviceWork()}
	s.shower.all = allocate[drop](s, showerSize(&g.Grid))
	s.shower.crowds = allocate[int32](s, g.Len())
	s.shower.weights = allocate[int32](s, 2*paddedWeights)
	s.shower.rooms = allocate[discRoom](s, showerSize(&g.Grid))
	if len(drops) > 0 {
		crowds := make([]int32, g.Len())
		for _, d := range drops {
			if d.state == rolling {
				crowds[g.Index(int(d.x>>cellBits), int(d.y>>cellBits))]++
			}
		}
		g.Device.Write(s.shower.crowds.Span.Buffer, crowds)
		g.Device.Write(s.shower.all.Span.Buffer, terrain.Words(drops))
	}
	return s
}

// allocate returns an array in a buffer of its own, which close frees.
func allocate[T any](s *deviceBackend, count int) kernel.Array[T] {
	var element T
	buffer := s.terrain.Device.NewBuffer(count * int(unsafe.Sizeof(element)) / 4)
	s.buffers = append(s.buffers, buffer)
	return kernel.OnDevice[T](buffer, 0, count)
}

func (s *deviceBackend) round(r *rules, d *disc) {
	g, args := s.terrain, &s.shower
	if d != s.disc {
		s.disc = d
		g.Device.Write(args.weights.Span.Buffer, slices.Concat(wideDisc.padded[:], d.padded[:]))
	}
	args.rules = r
	args.ground = g.Ground()
	args.runoffs = terrain.ArrayOf(g, g.Runoff, g.Buffers.Runoff)
	drops := image.Rect(0, 0, int(r.drops), 1)
	stepDropKernel.Dispatch(g.Device, args, drops, g.LostCounter(), g.WorkCounter())
	if g.HasLock() {
		settleDropKernel.Dispatch(g.Device, args, drops)
	}
	applyDropKernel.Dispatch(g.Device, args, drops)
	g.Enforce()
	g.RefreshRim()
}

func (s *deviceBackend) runTiles(rounds []rules, d *disc) {
	for i := range rounds {
		s.round(&rounds[i], d)
	}
}

func (s *deviceBackend) rolling(count int) int64 {
	if count == 0 {
		return 0
	}
	return int64(countRollingDropKernel.Measure(s.terrain.Device, &s.shower, image.Rect(0, 0, count, 1)))
}

func (s *deviceBackend) drops(count int) []drop {
	drops := make([]drop, count)
	s.terrain.Download(s.shower.all.Span.Buffer, terrain.Words(drops))
	return drops
}

func (s *deviceBackend) endedSteps() int64 { return s.terrain.DeviceWork() - s.workAtBegin }
func (s *deviceBackend) close()            { s.terrain.Device.Free(s.buffers...) }
