package rainfall

import (
	_ "embed"
	"math"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

var (
	//go:embed kernel.glsl
	kernelSource string

	stepKernel  = process.NewDropKernel("rainfall step", kernelSource, "stepSlot").Weighing(8)
	erodeKernel = process.NewDropKernel("rainfall erode", kernelSource, "erodeSlot").Weighing(4)
)

// The fields of a slot in kernel.glsl. Each is an array with a word for every slot.
const (
	xField = iota
	yField
	vxField
	vyField
	waterField
	loadField
	behindField // 0, which is no live cell, if nothing is to be taken
	takenField
	ageField // 0 in a free slot, else 1 more than the steps made
	fieldCount
)

// deviceFlight keeps drops in a ring of slots, in the order of their birth.
type deviceFlight struct {
	ground        *terrain.Terrain
	ring          gpu.Buffer
	crowds        [2]gpu.Buffer // drops on each cell, in this round and the next
	columns, rows int           // of a dispatch with one invocation a slot
	nextSlot      int
	workBefore    int64
}

// newDeviceFlight takes its drops oldest first.
func newDeviceFlight(ground *terrain.Terrain, inFlight int, drops []drop) *deviceFlight {
	// A drop holds its slot for at most three rounds more than a lifetime.
	slots := inFlight + int(3*maxEvaporation*float64(inFlight)) + 4
	f := &deviceFlight{ground: ground, columns: min(slots, 1024), nextSlot: len(drops), workBefore: ground.DeviceWork()}
	f.rows = (slots + f.columns - 1) / f.columns
	slots = f.slots()
	device := ground.Device
	f.ring = device.NewBuffer(fieldCount * slots)
	f.crowds = [2]gpu.Buffer{device.NewBuffer(ground.Len()), device.NewBuffer(ground.Len())}
	if len(drops) == 0 {
		return f
	}
	ring, crowds := make([]int32, fieldCount*slots), make([]int32, ground.Len())
	for slot, d := range drops {
		for field, word := range [...]int32{
			xField: d.x, yField: d.y, vxField: int32(math.Float32bits(d.vx)), vyField: int32(math.Float32bits(d.vy)),
			waterField: d.water, loadField: d.load, ageField: 1,
		} {
			ring[field*slots+slot] = word
		}
		crowds[ground.Index(int(d.x>>cellBits), int(d.y>>cellBits))]++
	}
	device.Write(f.ring, ring)
	device.Write(f.crowds[0], crowds)
	return f
}

func (f *deviceFlight) slots() int { return f.columns * f.rows }

func (f *deviceFlight) round(r *rules, rim bool) {
	r.firstSlot, r.slots = int32(f.nextSlot), int32(f.slots())
	for _, kernel := range []*terrain.Kernel{stepKernel, erodeKernel} {
		f.ground.Dispatch(kernel, f.columns, f.rows, r, f.ring, f.crowds[0], f.crowds[1], f.ground.Buffers.Bedrock, f.ground.Buffers.Runoff)
	}
	f.nextSlot = (f.nextSlot + int(r.births)) % f.slots()
	f.crowds[0], f.crowds[1] = f.crowds[1], f.crowds[0]
	if rim {
		f.ground.RefreshRim()
	}
}

// crumble borrows the next round's crowds, which are 0 between rounds.
func (f *deviceFlight) crumble() { crumbleOnDevice(f.ground, f.crowds[1]) }

// each calls visit for every drop, with the steps that it has made on this device.
func (f *deviceFlight) each(visit func(d drop, steps int32)) {
	slots := f.slots()
	ring := make([]int32, fieldCount*slots)
	f.ground.Device.Read(f.ring, ring)
	for slot := range slots {
		word := func(field int) int32 { return ring[field*slots+slot] }
		if word(ageField) > 0 {
			vx, vy := math.Float32frombits(uint32(word(vxField))), math.Float32frombits(uint32(word(vyField)))
			visit(drop{word(xField), word(yField), vx, vy, word(waterField), word(loadField)}, word(ageField)-1)
		}
	}
}

func (f *deviceFlight) drops() (drops []drop) {
	f.each(func(d drop, _ int32) { drops = append(drops, d) })
	return drops
}

func (f *deviceFlight) updates() int64 {
	total := f.ground.DeviceWork() - f.workBefore
	f.each(func(_ drop, steps int32) { total += int64(steps) })
	return total
}

func (f *deviceFlight) close() { f.ground.Device.Free(f.ring, f.crowds[0], f.crowds[1]) }
