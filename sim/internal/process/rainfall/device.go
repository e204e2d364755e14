package rainfall

import (
	_ "embed"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

var (
	//go:embed kernel.glsl
	kernelSource string

	stepKernel  = process.NewDropKernel("rainfall step", kernelSource, "stepSlot").WithWeight(8)
	erodeKernel = process.NewDropKernel("rainfall erode", kernelSource, "erodeSlot").WithWeight(4)
)

// The fields of a slot in kernel.glsl are those of a drop, then the cell behind it, what it takes there, and its age.
// Each is an array with a word for every slot. The cell is 0, which is no live one, if nothing is to be taken.
const (
	ageField   = 8 // 0 in a free slot, else 1 more than the steps made
	fieldCount = ageField + 1
)

// deviceBackend keeps drops in a ring of slots, in the order of their birth.
type deviceBackend struct {
	terrain       *terrain.Terrain
	ring          gpu.Buffer
	crowds        [2]gpu.Buffer // drops on each cell, in this round and the next
	columns, rows int           // of a dispatch with one invocation a slot
	nextSlot      int
	workAtBegin   int64
}

// newDeviceBackend takes its drops oldest first.
func newDeviceBackend(g *terrain.Terrain, inFlight int, drops []drop) *deviceBackend {
	// A drop holds its slot for at most three rounds more than a lifetime.
	slots := inFlight + int(3*maxEvaporation*float64(inFlight)) + 4
	f := &deviceBackend{terrain: g, columns: min(slots, 1024), nextSlot: len(drops), workAtBegin: g.DeviceWork()}
	f.rows = (slots + f.columns - 1) / f.columns
	slots = f.slots()
	device := g.Device
	f.ring = device.NewBuffer(fieldCount * slots)
	f.crowds = [2]gpu.Buffer{device.NewBuffer(g.Len()), device.NewBuffer(g.Len())}
	if len(drops) == 0 {
		return f
	}
	ring, crowds := make([]int32, fieldCount*slots), make([]int32, g.Len())
	for slot, d := range drops {
		for field, word := range terrain.Words(drops[slot:][:1]) {
			ring[field*slots+slot] = word
		}
		ring[ageField*slots+slot] = 1
		crowds[g.Index(int(d.x>>cellBits), int(d.y>>cellBits))]++
	}
	device.Write(f.ring, ring)
	device.Write(f.crowds[0], crowds)
	return f
}

func (f *deviceBackend) slots() int { return f.columns * f.rows }

func (f *deviceBackend) round(r *rules, rim bool) {
	r.firstSlot, r.slots = int32(f.nextSlot), int32(f.slots())
	for _, kernel := range []*terrain.Kernel{stepKernel, erodeKernel} {
		f.terrain.Dispatch(kernel, f.columns, f.rows, r, f.ring, f.crowds[0], f.crowds[1],
			f.terrain.Buffers.Bedrock, f.terrain.Buffers.Runoff)
	}
	f.nextSlot = (f.nextSlot + int(r.births)) % f.slots()
	f.crowds[0], f.crowds[1] = f.crowds[1], f.crowds[0]
	if rim {
		f.terrain.RefreshRim()
	}
}

// crumble borrows the next round's crowds, which are 0 between rounds.
func (f *deviceBackend) crumble() { crumbleOnDevice(f.terrain, f.crowds[1]) }

// each calls visit for every drop, with the steps that it has made on this device.
func (f *deviceBackend) each(visit func(d drop, steps int32)) {
	slots := f.slots()
	ring := make([]int32, fieldCount*slots)
	f.terrain.Device.Read(f.ring, ring)
	var d [1]drop
	words := terrain.Words(d[:])
	for slot, age := range ring[ageField*slots:] {
		if age > 0 {
			for field := range words {
				words[field] = ring[field*slots+slot]
			}
			visit(d[0], age-1)
		}
	}
}

func (f *deviceBackend) drops() (drops []drop) {
	f.each(func(d drop, _ int32) { drops = append(drops, d) })
	return drops
}

func (f *deviceBackend) updates() int64 {
	total := f.terrain.DeviceWork() - f.workAtBegin
	f.each(func(_ drop, steps int32) { total += int64(steps) })
	return total
}

func (f *deviceBackend) close() { f.terrain.Device.Free(f.ring, f.crowds[0], f.crowds[1]) }
