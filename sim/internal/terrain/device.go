package terrain

import (
	_ "embed"
	"math"
	"strings"
	"unsafe"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/portable"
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

//go:embed terrain.glsl
var sharedSource string

// Kernel is a shader in two forms, so that a terrain without masks pays nothing for them.
type Kernel struct{ plain, masked *gpu.Kernel }

// NewKernel returns a kernel that can use the portable arithmetic and terrain.glsl.
// Its uniforms must include stride. After it has declared the bedrock, it can include masks.glsl.
func NewKernel(name, source string) *Kernel {
	including := func(text string) *gpu.Kernel {
		return &gpu.Kernel{Name: name, Source: portable.GLSL + sharedSource + strings.Replace(source, `#include "masks.glsl"`, text, 1)}
	}
	k := &Kernel{including("#define masks 0\n" + masksSource), including(masksSource)}
	if *k.masked == *k.plain {
		k.masked = k.plain
	}
	declared = append(declared, k)
	return k
}

// declared is filled while the packages' variables are initialised.
var declared []*Kernel

// Shaders names both forms of every kernel, so that a test can find one that the self-check leaves out.
func Shaders() map[*gpu.Kernel]string {
	all := map[*gpu.Kernel]string{}
	for _, k := range declared {
		all[k.masked] = k.masked.Name + ", with masks"
		all[k.plain] = k.plain.Name
	}
	return all
}

// Weighing says that an invocation does about as much as a stencil on that many cells, so that large dispatches get narrower bands.
func (k *Kernel) Weighing(cells int) *Kernel {
	k.plain.Weight, k.masked.Weight = cells, cells
	return k
}

func (s *State) formOf(kernel *Kernel) *gpu.Kernel {
	if s.Masks != nil {
		return kernel.masked
	}
	return kernel.plain
}

// Dispatch runs a kernel with the heights at binding 0, the counters at 1, and the buffers from 2 on.
func (t *Terrain) Dispatch(kernel *Kernel, columns, rows int, uniforms any, buffers ...gpu.Buffer) {
	t.Device.Dispatch(t.formOf(kernel), columns, rows, uniforms, append([]gpu.Buffer{t.Buffers.Heights, t.Buffers.counters}, buffers...)...)
}

// Gauge runs a kernel on each live cell, waits, and returns the greatest value that it gave to gauge. It cannot count.
func (t *Terrain) Gauge(kernel *Kernel, uniforms any, buffers ...gpu.Buffer) float32 {
	word := []int32{0}
	t.Device.Write(t.Buffers.gauge, word)
	t.Device.Dispatch(t.formOf(kernel), t.Columns, t.Rows, uniforms, append([]gpu.Buffer{t.Buffers.Heights, t.Buffers.gauge}, buffers...)...)
	t.Device.Read(t.Buffers.gauge, word)
	return math.Float32frombits(uint32(word[0]))
}

// Uniforms describe a terrain to this package's kernels, and to others that embed them.
type Uniforms struct {
	columns, rows, stride, inset, mapRows int32
	mapColumns                            int32
	datum, perQuantum, shore              float32
	edges                                 Edges
	tiltX, tiltY, sea, risen              int32
	quantum, runoffUnit                   float32
	offset, displace, masks               int32
}

// Uniforms hold until the quantum or the uplift changes.
func (s *State) Uniforms() *Uniforms {
	return &Uniforms{
		columns: int32(s.Columns), rows: int32(s.Rows), stride: int32(s.Stride), inset: int32(s.inset), mapRows: int32(s.Height),
		edges: s.Edges, tiltX: s.tilt[0], tiltY: s.tilt[1], sea: s.Sea, risen: s.risen, quantum: float32(s.Quantum), runoffUnit: s.RunoffUnit,
		masks: s.MasksAt(), mapColumns: int32(s.Width), datum: float32(s.Datum), perQuantum: s.perQuantum, shore: s.shore,
	}
}

// Words is the memory of values that are made of 32-bit numbers, as a device takes it.
func Words[T any](values []T) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])/4))
}

// DeviceNeed is the least that a grid takes on a device, with a turn that needs that many bytes for each cell:
// the bytes, and the storage blocks of one kernel if each reaches blockBytes.
func DeviceNeed(grid *Grid, turnBytes int, blockBytes int64) (bytes int64, blocks int) {
	const booked = 5 // the fields that tally.glsl sees at once
	cells := int64(grid.Len())
	return cells * int64(4*len(permanentFields())+turnBytes), 1 + booked*int((4*cells+blockBytes-1)/blockBytes)
}

// Send returns a new buffer that holds words.
func (t *Terrain) Send(words []int32) gpu.Buffer {
	buffer := t.Device.NewBuffer(len(words))
	t.Device.Write(buffer, words)
	return buffer
}

func (t *Terrain) upload() {
	d := t.Device
	t.Buffers = Buffers{
		counters: d.NewBuffer(2 * counterCount), base: t.Send(t.base), gauge: d.NewBuffer(2 * sumCount),
		Inherited: d.NewBuffer(max(len(t.oldFlow), 1)), oldDeposit: d.NewBuffer(max(len(t.oldDeposit), 1)),
	}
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
	words := make([]int32, 2*counterCount)
	t.Device.Read(t.Buffers.counters, words)
	for i := range counters {
		counters[i] = int64(uint32(words[2*i])) | int64(words[2*i+1])<<32
	}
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
	t.Device.Free(t.Buffers.counters, t.Buffers.base, t.Buffers.gauge, t.Buffers.Inherited, t.Buffers.oldDeposit, t.Buffers.lakes)
	t.Buffers = Buffers{}
}
