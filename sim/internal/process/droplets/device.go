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

	// The weights allow for the last rounds of a shower, in which every drop weighs or changes the wide disc.
	readKernel  = process.NewDropKernel("droplets read", kernelSource, "readDrop").Weighing(32)
	writeKernel = process.NewDropKernel("droplets write", kernelSource, "writeDrop").Weighing(64)
	countKernel = process.NewDropKernel("droplets count", kernelSource, "countDrop").Weighing(8)
)

type deviceShower struct {
	ground                            *terrain.Terrain
	all, crowds, next, weights, tally gpu.Buffer
	brush                             *brush // whose weights the device has
	workBefore                        int64
}

func newDeviceShower(ground *terrain.Terrain, drops []drop) *deviceShower {
	device := ground.Device
	s := &deviceShower{
		ground: ground, workBefore: ground.DeviceWork(), all: device.NewBuffer(showerSize(&ground.Grid) * dropWords),
		crowds: device.NewBuffer(ground.Len()), next: device.NewBuffer(ground.Len()), weights: device.NewBuffer(2 * len(wide.weights)), tally: device.NewBuffer(1),
	}
	if len(drops) > 0 {
		crowds := make([]int32, ground.Len())
		for _, d := range drops {
			if d.state == rolling {
				crowds[ground.Index(int(d.x>>cellBits), int(d.y>>cellBits))]++
			}
		}
		device.Write(s.crowds, crowds)
		device.Write(s.all, terrain.Words(drops))
	}
	return s
}

func (s *deviceShower) round(r *rules, b *brush) {
	g := s.ground
	if b != s.brush {
		s.brush = b
		g.Device.Write(s.weights, slices.Concat(b.weights[:], wide.weights[:]))
	}
	s.eachDrop(readKernel, r, s.crowds)
	s.eachDrop(writeKernel, r, s.crowds)
	s.crowds, s.next = s.next, s.crowds
	g.HoldSea()
	g.HoldLock()
	g.RefreshRim()
}

func (s *deviceShower) pour(rounds []rules, b *brush) {
	for i := range rounds {
		s.round(&rounds[i], b)
	}
}

func (s *deviceShower) eachDrop(kernel *terrain.Kernel, r *rules, crowds gpu.Buffer) {
	g, count := s.ground, int(r.drops)
	g.Dispatch(kernel, min(count, dropsInRow), (count+dropsInRow-1)/dropsInRow, r, s.all, crowds, s.next, s.weights, g.Buffers.Bedrock, g.Buffers.Runoff)
}

func (s *deviceShower) rolling(count int) int64 {
	if count == 0 {
		return 0
	}
	word := []int32{0}
	s.ground.Device.Write(s.tally, word)
	s.eachDrop(countKernel, &rules{drops: int32(count)}, s.tally)
	s.ground.Device.Read(s.tally, word)
	return int64(word[0])
}

func (s *deviceShower) drops(count int) []drop {
	drops := make([]drop, count)
	s.ground.Fetch(s.all, terrain.Words(drops))
	return drops
}

func (s *deviceShower) endedSteps() int64 { return s.ground.DeviceWork() - s.workBefore }
func (s *deviceShower) close()            { s.ground.Device.Free(s.all, s.crowds, s.next, s.weights, s.tally) }
