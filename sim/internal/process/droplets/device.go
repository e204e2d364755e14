package droplets

import (
	_ "embed"
	"slices"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	dropWords  = int(unsafe.Sizeof(drop{}) / 4)
	dropsInRow = 1024 // of a dispatch
)

var (
	//go:embed kernel.glsl
	kernelSource string

	// The weights allow for the last rounds of a shower, in which every drop reads or changes the wide disc.
	readKernel  = process.NewDropKernel("droplets read", kernelSource, "readDrop").WithWeight(32)
	writeKernel = process.NewDropKernel("droplets write", kernelSource, "writeDrop").WithWeight(64)
	countKernel = process.NewDropKernel("droplets count", kernelSource, "countDrop").WithWeight(8)
)

type deviceBackend struct {
	terrain                             *terrain.Terrain
	all, crowds, next, weights, counter gpu.Buffer
	disc                                *disc // whose weights the device has
	workAtBegin                         int64
}

func newDeviceBackend(g *terrain.Terrain, drops []drop) *deviceBackend {
	device := g.Device
	s := &deviceBackend{
		terrain:     g,
		workAtBegin: g.DeviceWork(),
		all:         device.NewBuffer(showerSize(&g.Grid) * dropWords),
		crowds:      device.NewBuffer(g.Len()),
		next:        device.NewBuffer(g.Len()),
		weights:     device.NewBuffer(2 * len(wideDisc.weights)),
		counter:     device.NewBuffer(1),
	}
	if len(drops) > 0 {
		crowds := make([]int32, g.Len())
		for _, d := range drops {
			if d.state == rolling {
				crowds[g.Index(int(d.x>>cellBits), int(d.y>>cellBits))]++
			}
		}
		device.Write(s.crowds, crowds)
		device.Write(s.all, terrain.Words(drops))
	}
	return s
}

func (s *deviceBackend) round(r *rules, b *disc) {
	g := s.terrain
	if b != s.disc {
		s.disc = b
		g.Device.Write(s.weights, slices.Concat(b.weights[:], wideDisc.weights[:]))
	}
	s.eachDrop(readKernel, r, s.crowds)
	s.eachDrop(writeKernel, r, s.crowds)
	s.crowds, s.next = s.next, s.crowds
	g.EnforceSea()
	g.EnforceLock()
	g.RefreshRim()
}

func (s *deviceBackend) runTiles(rounds []rules, b *disc) {
	for i := range rounds {
		s.round(&rounds[i], b)
	}
}

func (s *deviceBackend) eachDrop(kernel *terrain.Kernel, r *rules, crowds gpu.Buffer) {
	g := s.terrain
	count := int(r.drops)
	g.Dispatch(kernel, min(count, dropsInRow), (count+dropsInRow-1)/dropsInRow, r, s.all, crowds,
		s.next, s.weights, g.Buffers.Bedrock, g.Buffers.Runoff)
}

func (s *deviceBackend) rolling(count int) int64 {
	if count == 0 {
		return 0
	}
	word := []int32{0}
	s.terrain.Device.Write(s.counter, word)
	s.eachDrop(countKernel, &rules{drops: int32(count)}, s.counter)
	s.terrain.Device.Read(s.counter, word)
	return int64(word[0])
}

func (s *deviceBackend) drops(count int) []drop {
	drops := make([]drop, count)
	s.terrain.Download(s.all, terrain.Words(drops))
	return drops
}

func (s *deviceBackend) endedSteps() int64 { return s.terrain.DeviceWork() - s.workAtBegin }
func (s *deviceBackend) close()            { s.terrain.Device.Free(s.all, s.crowds, s.next, s.weights, s.counter) }
