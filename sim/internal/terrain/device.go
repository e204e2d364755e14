package terrain

import (
	_ "embed"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/portable"
)

// Buffers are a terrain on a device. Every kernel binds Heights at 0 and Counters at 1.
type Buffers struct {
	Heights, Counters gpu.Buffer

	before, base gpu.Buffer
}

// The 64-bit counters of terrain.glsl.
const (
	lostCounter = iota
	erodedCounter
	depositedCounter
	workCounter
	counterCount
)

var (
	//go:embed terrain.glsl
	sharedSource string
	//go:embed rim.glsl
	rimSource string
	//go:embed tally.glsl
	tallySource string

	rimKernel   = NewKernel("rim", rimSource)
	tallyKernel = NewKernel("tally", tallySource)
)

// NewKernel returns a kernel that can use the portable arithmetic and terrain.glsl.
// Its uniforms must include stride.
func NewKernel(name, source string) *gpu.Kernel {
	return &gpu.Kernel{Name: name, Source: portable.GLSL + sharedSource + source}
}

type gridUniforms struct {
	columns, rows, stride, inset, mapRows int32
	edges                                 Edges
}

func (g *Grid) uniforms() *gridUniforms {
	return &gridUniforms{int32(g.Columns), int32(g.Rows), int32(g.Stride), int32(g.inset), int32(g.Height), g.Edges}
}

func (t *Terrain) upload() {
	var counters []int32
	for _, value := range [counterCount]int64{lostCounter: t.Lost, erodedCounter: t.eroded, depositedCounter: t.deposited} {
		counters = append(counters, int32(value), int32(value>>32))
	}
	send := func(words []int32) gpu.Buffer {
		buffer := t.Device.NewBuffer(len(words))
		t.Device.Write(buffer, words)
		return buffer
	}
	t.Buffers = Buffers{Heights: send(t.Heights), Counters: send(counters), before: send(t.before), base: send(t.base)}
}

func (t *Terrain) fetchHeights() {
	if t.Device != nil {
		t.Device.Read(t.Buffers.Heights, t.Heights)
	}
}

func (t *Terrain) fetchLedger() {
	t.Device.Read(t.Buffers.before, t.before)
	counters := t.fetchCounters()
	t.Lost, t.eroded, t.deposited = counters[lostCounter], counters[erodedCounter], counters[depositedCounter]
}

// DeviceWork waits for the device, and returns the counter that kernels add to as they please.
func (t *Terrain) DeviceWork() int64 { return t.fetchCounters()[workCounter] }

func (t *Terrain) fetchCounters() (counters [counterCount]int64) {
	words := make([]int32, 2*counterCount)
	t.Device.Read(t.Buffers.Counters, words)
	for i := range counters {
		counters[i] = int64(uint32(words[2*i])) | int64(words[2*i+1])<<32
	}
	return counters
}
