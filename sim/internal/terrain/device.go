package terrain

import (
	_ "embed"
	"unsafe"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
)

// Buffers are a terrain on a device.
type Buffers struct {
	Heights, Bedrock, Water, Flow, Runoff, Anchor gpu.Buffer
	// Inherited is for InheritedGLSL. It can always be bound.
	Inherited gpu.Buffer

	wear, deposit, before, oldDeposit, lakes, base, counters, gauge gpu.Buffer

	others map[*field.Field]*gpu.Buffer // the fields that have no name here
}

// The 64-bit counters of terrain.glsl.
const (
	lostCounter = iota
	erodedCounter
	depositedCounter
	workCounter
	upliftedCounter
	marginCounter
	counterCount
)

// Words is the memory of values that are made of 32-bit numbers, as a device takes it.
func Words[T any](values []T) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])/4))
}

// DeviceNeed is the least that a grid takes on a device, with a turn that needs that many bytes for each cell:
// the bytes, and the storage blocks of one kernel if each reaches blockBytes.
func DeviceNeed(grid *Grid, turnBytes int, blockBytes int64) (bytes int64, blocks int) {
	const fieldsAtOnce = 5 // in account.glsl
	cells := int64(grid.Len())
	return cells * int64(4*len(permanentFields())+turnBytes), 1 + fieldsAtOnce*int((4*cells+blockBytes-1)/blockBytes)
}

// Send returns a new buffer that holds words.
func (t *Terrain) Send(words []int32) gpu.Buffer {
	buffer := t.Device.NewBuffer(len(words))
	t.Device.Write(buffer, words)
	return buffer
}

// newBuffers makes the buffers that hold no field.
func (t *Terrain) newBuffers() {
	d, coarse := t.Device, max(t.coarseCells(), 1)
	t.Buffers = Buffers{
		counters:   d.NewBuffer(2 * counterCount),
		gauge:      d.NewBuffer(2 * sumCount),
		base:       d.NewBuffer(t.rimLen()),
		Inherited:  d.NewBuffer(coarse),
		oldDeposit: d.NewBuffer(coarse),
	}
}

func (t *Terrain) upload() {
	d := t.Device
	t.newBuffers()
	d.Write(t.Buffers.base, t.base)
	t.sendCounters()
	d.Write(t.Buffers.Inherited, Words(t.oldFlow))
	d.Write(t.Buffers.oldDeposit, Words(t.oldDeposit))
	for _, f := range field.All {
		if t.Has(f) {
			*t.Buffers.Of(f) = t.Send(*t.words(f))
		}
	}
	t.attachMasks()
}

func (t *Terrain) sendCounters() {
	counters := [counterCount]int64{
		lostCounter: t.Lost, erodedCounter: t.eroded, depositedCounter: t.deposited, upliftedCounter: t.uplifted, marginCounter: t.firstMargin,
	}
	t.Device.Write(t.Buffers.counters, Words(counters[:]))
}

// Sync brings State up to date with the device, if there is one.
func (t *Terrain) Sync() {
	if t.Device == nil {
		return
	}
	if t.before == nil { // the level began on the device
		t.allocate(t.Pool, permanentFields()...)
		t.base, t.oldFlow, t.oldDeposit = make([]int32, t.rimLen()), make([]float32, t.coarseCells()), make([]float32, t.coarseCells())
		t.Fetch(t.Buffers.base, t.base)
		t.Fetch(t.Buffers.Inherited, Words(t.oldFlow))
		t.Fetch(t.Buffers.oldDeposit, Words(t.oldDeposit))
	}
	for _, f := range field.All {
		t.Fetch(*t.Buffers.Of(f), *t.words(f))
	}
	t.syncCounters()
}

func (t *Terrain) syncCounters() {
	if t.Device == nil {
		return
	}
	counters := t.fetchCounters()
	t.Lost, t.eroded, t.deposited = counters[lostCounter], counters[erodedCounter], counters[depositedCounter]
	if t.Masks != nil { // without masks, Risen keeps these in main memory
		t.uplifted, t.firstMargin = counters[upliftedCounter], counters[marginCounter]
	}
}

// fetchHeights brings what ReadRow needs up to date.
func (t *Terrain) fetchHeights() {
	if t.Heights == nil {
		t.Heights = make([]int32, t.Len())
	}
	t.Fetch(t.Buffers.Heights, t.Heights)
	t.fetchCoast()
}

// fetchCoast lets Bedrock tell which cells are held, which no process changes.
func (t *Terrain) fetchCoast() {
	if t.Bedrock == nil && t.first != nil {
		t.Bedrock = make([]int32, t.Len())
		t.Fetch(t.Buffers.Bedrock, t.Bedrock)
	}
}

// Fetch reads a buffer, if the terrain is on a device.
func (t *Terrain) Fetch(buffer gpu.Buffer, words []int32) {
	if t.Device != nil && len(words) > 0 {
		t.Device.Read(buffer, words)
	}
}

// DeviceWork waits for the device, and returns the counter that kernels add to as they please.
func (t *Terrain) DeviceWork() int64 { return t.fetchCounters()[workCounter] }

func (t *Terrain) fetchCounters() (counters [counterCount]int64) {
	t.Device.Read(t.Buffers.counters, Words(counters[:]))
	return counters
}

// Close frees the terrain's buffers.
func (t *Terrain) Close() {
	if t.Device == nil {
		return
	}
	for _, f := range field.All {
		t.Device.Free(*t.Buffers.Of(f))
	}
	b := &t.Buffers
	t.Device.Free(b.counters, b.base, b.gauge, b.Inherited, b.oldDeposit, b.lakes)
	t.Buffers = Buffers{}
}
