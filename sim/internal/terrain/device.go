package terrain

import (
	"unsafe"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
)

// Buffers are a terrain on a device.
type Buffers struct {
	Heights, Bedrock, Water, Flow, Runoff, Anchor gpu.Buffer
	InheritedFlow                                 gpu.Buffer

	wear, deposit, accounted, inheritedDeposit, lakes, initialRim, counters gpu.Buffer

	others map[*field.Field]*gpu.Buffer // the fields that have no name here
}

// The 64-bit counters that kernels add to on a device.
const (
	lostCounter = iota
	erodedCounter
	depositedCounter
	workCounter
	upliftedCounter
	marginCounter
	spareCounter // which nothing reads
	counterCount
)

// Words is the memory of values that are made of 32-bit numbers, as a device takes it.
func Words[T any](values []T) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])/4))
}

// DeviceNeed is the least that a grid takes on a device, with a turn that needs that many bytes for each cell:
// the bytes, and the storage blocks of one kernel if each reaches blockBytes.
func DeviceNeed(grid *Grid, turnBytes int, blockBytes int64) (bytes int64, blocks int) {
	const fieldsAtOnce = 5 // in account
	cells := int64(grid.Len())
	return cells * int64(4*len(permanentFields())+turnBytes), 1 + fieldsAtOnce*int((4*cells+blockBytes-1)/blockBytes)
}

func (t *Terrain) Upload(words []int32) gpu.Buffer {
	buffer := t.Device.NewBuffer(len(words))
	t.Device.Write(buffer, words)
	return buffer
}

// newBuffers makes the buffers that hold no field.
func (t *Terrain) newBuffers() {
	d := t.Device
	coarse := max(t.coarseCells(), 1)
	t.Buffers = Buffers{
		counters:         d.NewBuffer(2 * counterCount),
		initialRim:       d.NewBuffer(t.rimLen()),
		InheritedFlow:    d.NewBuffer(coarse),
		inheritedDeposit: d.NewBuffer(coarse),
	}
}

func (t *Terrain) uploadAll() {
	d := t.Device
	t.newBuffers()
	d.Write(t.Buffers.initialRim, t.initialRim)
	t.uploadCounters()
	d.Write(t.Buffers.InheritedFlow, Words(t.inheritedFlow))
	d.Write(t.Buffers.inheritedDeposit, Words(t.inheritedDeposit))
	for _, f := range field.All {
		if t.Has(f) {
			*t.Buffers.Of(f) = t.Upload(*t.words(f))
		}
	}
	t.attachMasks()
}

func (t *Terrain) uploadCounters() {
	counters := [counterCount]int64{
		lostCounter:      t.Lost,
		erodedCounter:    t.eroded,
		depositedCounter: t.deposited,
		upliftedCounter:  t.uplifted,
		marginCounter:    t.marginBaseline,
	}
	t.Device.Write(t.Buffers.counters, Words(counters[:]))
}

// Sync brings State up to date with the device, if there is one.
func (t *Terrain) Sync() {
	if t.Device == nil {
		return
	}
	if t.accounted == nil { // the level began on the device
		t.allocate(t.Pool, permanentFields()...)
		t.initialRim = make([]int32, t.rimLen())
		t.inheritedFlow = make([]float32, t.coarseCells())
		t.inheritedDeposit = make([]float32, t.coarseCells())
		t.Download(t.Buffers.initialRim, t.initialRim)
		t.Download(t.Buffers.InheritedFlow, Words(t.inheritedFlow))
		t.Download(t.Buffers.inheritedDeposit, Words(t.inheritedDeposit))
	}
	for _, f := range field.All {
		t.Download(*t.Buffers.Of(f), *t.words(f))
	}
	t.syncCounters()
}

func (t *Terrain) syncCounters() {
	if t.Device == nil {
		return
	}
	counters := t.downloadCounters()
	t.Lost, t.eroded, t.deposited = counters[lostCounter], counters[erodedCounter], counters[depositedCounter]
	if t.Masks != nil { // without masks, AccountUplift keeps these in main memory
		t.uplifted, t.marginBaseline = counters[upliftedCounter], counters[marginCounter]
	}
}

// downloadHeights brings what ReadRow needs up to date.
func (t *Terrain) downloadHeights() {
	if t.Heights == nil {
		t.Heights = make([]int32, t.Len())
	}
	t.Download(t.Buffers.Heights, t.Heights)
	t.downloadCoast()
}

// downloadCoast makes Bedrock show which cells are held. No process changes that, so once is enough.
func (t *Terrain) downloadCoast() {
	if t.Bedrock == nil && t.heldMetres != nil {
		t.Bedrock = make([]int32, t.Len())
		t.Download(t.Buffers.Bedrock, t.Bedrock)
	}
}

// Download reads a buffer, if the terrain is on a device.
func (t *Terrain) Download(buffer gpu.Buffer, words []int32) {
	if t.Device != nil && len(words) > 0 {
		t.Device.Read(buffer, words)
	}
}

// DeviceWork waits for the device, and returns the work counter, whose meaning is up to the running process.
func (t *Terrain) DeviceWork() int64 { return t.downloadCounters()[workCounter] }

func (t *Terrain) downloadCounters() (counters [counterCount]int64) {
	t.Device.Read(t.Buffers.counters, Words(counters[:]))
	return counters
}

func (t *Terrain) Close() {
	if t.Device == nil {
		return
	}
	for _, f := range field.All {
		t.Device.Free(*t.Buffers.Of(f))
	}
	b := &t.Buffers
	t.Device.Free(b.counters, b.initialRim, b.InheritedFlow, b.inheritedDeposit, b.lakes)
	t.Buffers = Buffers{}
}
