package kernel

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
)

// Emulator is a device whose buffers are in main memory, and which runs a kernel's Go in place of its shader. It shows
// Record the calls that only a device gets, on any machine.
type Emulator struct {
	name    string
	buffers map[gpu.Buffer][]int32
	newest  gpu.Buffer
	counts  gpu.Counts
	err     error
}

// NewEmulator returns a device of that name.
func NewEmulator(name string) *Emulator {
	return &Emulator{name: name, buffers: map[gpu.Buffer][]int32{}}
}

func (e *Emulator) Name() string       { return e.name }
func (e *Emulator) Counts() gpu.Counts { return e.counts }
func (e *Emulator) Err() error         { return e.err }
func (e *Emulator) Flush()             {}
func (e *Emulator) Finish()            { e.counts.Waits++ }
func (e *Emulator) Close()             { clear(e.buffers) }

func (e *Emulator) Limits() gpu.Limits {
	return gpu.Limits{BlockBytes: math.MaxInt32, Blocks: 8, Batch: math.MaxInt32}
}

func (e *Emulator) NewBuffer(words int) gpu.Buffer {
	e.newest++
	e.buffers[e.newest] = make([]int32, words)
	return e.newest
}

func (e *Emulator) Free(buffers ...gpu.Buffer) {
	for _, buffer := range buffers {
		delete(e.buffers, buffer)
	}
}

func (e *Emulator) Write(dst gpu.Buffer, words []int32) { e.WriteAt(dst, 0, words) }

func (e *Emulator) WriteAt(dst gpu.Buffer, first int, words []int32) {
	e.counts.Written += 4 * int64(copy(e.buffers[dst][first:first+len(words)], words))
}

func (e *Emulator) Read(src gpu.Buffer, words []int32) {
	e.counts.Read += 4 * int64(copy(words, e.buffers[src][:len(words)]))
	e.counts.Waits++
}

func (e *Emulator) Copy(dst, src gpu.Buffer, words int) {
	copy(e.buffers[dst][:words], e.buffers[src][:words])
}

func (e *Emulator) memory(span gpu.Span) []byte {
	return bytesOf(e.buffers[span.Buffer][span.First : span.First+span.Words])
}

// Dispatch fails where the Go panics. A real device would read or write beyond an array, unnoticed.
func (e *Emulator) Dispatch(shader *gpu.Kernel, columns, _ int, call *gpu.Call) {
	e.counts.Dispatches++
	if e.err != nil || columns <= 0 || call.Uniforms[1] >= call.Uniforms[2] {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			e.err = fmt.Errorf("%s: %v", shader.Name, cause)
		}
	}()
	d := Find(shader.Name).Describe()
	left := int(call.Uniforms[0])
	area := image.Rect(left, int(call.Uniforms[1]), left+columns, int(call.Uniforms[2]))
	if Watched {
		d.offer(call.Arguments, area, e.memory)
	}
	defer e.bind(d.items, call.Arguments)()
	results := reflect.ValueOf(Find(shader.Name).runPlain(call.Arguments, area))
	for i, array := range d.arrays {
		if d.Arrays[i].Written && array.span(call.Arguments).Buffer == 0 { // its copy is about to be read back
			copy(e.memory(call.Arrays[i]), array.bytes(call.Arguments))
		}
	}
	for i, counter := range call.Arrays[len(d.arrays):] {
		if results.Kind() == reflect.Struct {
			e.count(counter, results.Field(i))
		} else {
			e.count(counter, results)
		}
	}
}

// bind points each Array of a struct that has a span to its buffer, until undo is called.
func (e *Emulator) bind(items []item, base unsafe.Pointer) (undo func()) {
	var undos []func()
	for _, i := range items {
		at := unsafe.Add(base, i.offset)
		if i.form == toParts && *(*unsafe.Pointer)(at) != nil {
			undos = append(undos, e.bind(i.inner, *(*unsafe.Pointer)(at)))
		} else if i.form == cells && (*Array[byte])(at).Span.Buffer != 0 {
			array := (*Array[byte])(at)
			old, memory := array.At, e.memory(array.Span)
			count := len(memory) / int(i.typ.Size())
			array.At = memory[:count:count]
			undos = append(undos, func() { array.At = old })
		}
	}
	return func() {
		for _, undo := range slices.Backward(undos) {
			undo()
		}
	}
}

// count enters a Sum or a Max.
func (e *Emulator) count(counter gpu.Span, result reflect.Value) {
	if counter.Buffer == 0 {
		return
	}
	first := unsafe.Pointer(&e.buffers[counter.Buffer][counter.First])
	if result.CanInt() {
		*(*int64)(first) += result.Int()
	} else {
		*(*uint32)(first) = max(*(*uint32)(first), uint32(result.Uint()))
	}
}
