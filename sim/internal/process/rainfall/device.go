package rainfall

import (
	"image"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// deviceBackend keeps its drops in a ring on a device.
type deviceBackend struct {
	flight
	terrain     *terrain.Terrain
	buffer      gpu.Buffer      // the ring's
	area        image.Rectangle // of a dispatch with one invocation a slot
	workAtBegin int64
}

// newDeviceBackend takes its drops oldest first.
func newDeviceBackend(g *terrain.Terrain, inFlight int, drops []drop) *deviceBackend {
	// A drop holds its slot for at most three rounds more than a lifetime.
	slots := inFlight + int(3*maxEvaporation*float64(inFlight)) + 4
	f := &deviceBackend{terrain: g, workAtBegin: g.DeviceWork()}
	f.area = image.Rect(0, 0, min(slots, ringColumns), (slots+ringColumns-1)/ringColumns)
	f.slots = f.area.Dx() * f.area.Dy()
	f.firstSlot = len(drops)
	device := g.Device
	f.buffer = device.NewBuffer(slotFields * f.slots)
	f.ring = f.layRing(nil)
	f.crowds = kernel.OnDevice[int32](device.NewBuffer(g.Len()), 0, g.Len())
	f.nextCrowds = kernel.OnDevice[int32](device.NewBuffer(g.Len()), 0, g.Len())
	if len(drops) == 0 {
		return f
	}
	words, crowds := make([]int32, slotFields*f.slots), make([]int32, g.Len())
	ring := f.layRing(words)
	for slot, d := range drops {
		ring.put(slot, d, 1)
		crowds[g.Index(int(d.x>>cellBits), int(d.y>>cellBits))]++
	}
	device.Write(f.buffer, words)
	device.Write(f.crowds.Span.Buffer, crowds)
	return f
}

// layRing returns the ring in a copy of its buffer, or on the device if that is nil.
func (f *deviceBackend) layRing(words []int32) ring {
	ints := kernel.OnDevice[int32](f.buffer, 0, slotFields*f.slots)
	if words != nil {
		ints = kernel.InMemory(words)
	}
	field := func(n int) kernel.Array[int32] { return ints.Slice(n*f.slots, (n+1)*f.slots) }
	floats := func(a kernel.Array[int32]) kernel.Array[float32] {
		at := unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(a.At))), len(a.At))
		return kernel.Array[float32]{At: at, Span: a.Span}
	}
	return ring{
		x: field(0), y: field(1), vx: floats(field(2)), vy: floats(field(3)), water: field(4), load: field(5),
		behind: field(6), taken: field(7), age: field(8),
	}
}

func (f *deviceBackend) tune(r *rules) {
	f.rules = *r
	f.runoff = terrain.ArrayOf(f.terrain, f.terrain.Runoff, f.terrain.Buffers.Runoff)
}

func (f *deviceBackend) run(r round) {
	g := f.terrain
	f.round = r
	stepSlotKernel.Dispatch(g.Device, &f.flight, f.area, g.LostCounter(), g.WorkCounter())
	erodeSlotKernel.Dispatch(g.Device, &f.flight, f.area)
	f.firstSlot = (f.firstSlot + int(r.births)) % f.slots
	f.crowds, f.nextCrowds = f.nextCrowds, f.crowds
	if r.rim {
		g.RefreshRim()
	}
}

// crumble borrows the next round's crowds, which are 0 between rounds.
func (f *deviceBackend) crumble() { crumbleOnDevice(f.terrain, f.nextCrowds.Span.Buffer) }

// each calls visit for every drop, with the steps that it has made on this device.
func (f *deviceBackend) each(visit func(d drop, steps int32)) {
	words := make([]int32, slotFields*f.slots)
	f.terrain.Device.Read(f.buffer, words)
	ring := f.layRing(words)
	for slot, age := range ring.age.At {
		if age > 0 {
			visit(ring.get(slot), age-1)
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

func (f *deviceBackend) close() {
	f.terrain.Device.Free(f.buffer, f.crowds.Span.Buffer, f.nextCrowds.Span.Buffer)
}
