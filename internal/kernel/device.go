package kernel

import (
	"cmp"
	"image"
	"slices"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
)

// Dispatch queues the kernel for an area on a device. Each result goes into the counter of its number, if it has one:
// two words, which a Sum is added to and a Max raises. It waits only if the kernel writes an array in main memory.
func (k *Kernel[A, R]) Dispatch(device gpu.Device, args *A, area image.Rectangle, counters ...gpu.Span) {
	k.dispatch(device, unsafe.Pointer(args), area, counters)
}

// Measure is Dispatch, but waits for the results if the kernel has any.
func (k *Kernel[A, R]) Measure(device gpu.Device, args *A, area image.Rectangle) (total R) {
	if k.Results == 0 {
		k.Dispatch(device, args, area)
		return total
	}
	buffer := device.NewBuffer(2 * k.Results)
	defer device.Free(buffer)
	var counters []gpu.Span
	for i := range k.Results {
		counters = append(counters, gpu.Span{Buffer: buffer, First: 2 * i, Words: 2})
	}
	k.Dispatch(device, args, area, counters...)
	totals := make([]int64, k.Results)
	device.Read(buffer, unsafe.Slice((*int32)(unsafe.Pointer(&totals[0])), 2*k.Results))
	return k.Decode(totals)
}

func (d *Description) dispatch(device gpu.Device, args unsafe.Pointer, area image.Rectangle, counters []gpu.Span) {
	d.findRoutes()
	call := &gpu.Call{Uniforms: []int32{int32(area.Min.X), int32(area.Min.Y), int32(area.Max.Y)}, Arguments: args}
	for _, r := range d.uniforms {
		call.Uniforms = append(call.Uniforms, r.word(args))
	}
	for _, r := range d.arrays {
		call.Arrays = append(call.Arrays, r.span(args))
	}
	copies := d.copyToDevice(device, args, call.Arrays)
	defer copies.free(device)
	call.Arrays = append(call.Arrays, make([]gpu.Span, d.Results)...)
	copy(call.Arrays[len(d.arrays):], counters)
	device.Dispatch(d.shader, area.Dx(), (area.Dy()+d.Rows-1)/d.Rows, call)
	copies.readBack(device)
}

// copies are the arrays of a dispatch that were in main memory, one after another in a buffer.
type copies struct {
	buffer  gpu.Buffer
	words   []int32
	written []copied
}

type copied struct {
	original []byte
	first    int // word
}

func bytesOf(words []int32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// copyToDevice fills in the spans of the arrays that have none, but for those that are empty. Arrays that overlap by
// whole words do so on the device too.
func (d *Description) copyToDevice(device gpu.Device, args unsafe.Pointer, spans []gpu.Span) (c copies) {
	var inMemory []int
	for i, r := range d.arrays {
		if spans[i].Buffer == 0 && len(r.bytes(args)) > 0 {
			inMemory = append(inMemory, i)
		}
	}
	address := func(i int) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(d.arrays[i].bytes(args)))) }
	slices.SortFunc(inMemory, func(a, b int) int {
		return cmp.Or(cmp.Compare(address(a)%4, address(b)%4), cmp.Compare(address(a), address(b)))
	})
	var end uintptr // of what has been copied last
	for _, i := range inMemory {
		original := d.arrays[i].bytes(args)
		spans[i] = gpu.Span{First: len(c.words), Words: (len(original) + 3) / 4}
		if at := address(i); at < end && (end-at)%4 == 0 {
			spans[i].First -= int(end-at) / 4
		}
		if more := spans[i].First + spans[i].Words - len(c.words); more > 0 {
			c.words = append(c.words, make([]int32, more)...)
			end = address(i) + 4*uintptr(spans[i].Words)
		}
		copy(bytesOf(c.words[spans[i].First:]), original)
		if d.Arrays[i].Written {
			c.written = append(c.written, copied{original, spans[i].First})
		}
	}
	if len(c.words) == 0 {
		return c
	}
	c.buffer = device.NewBuffer(len(c.words))
	device.Write(c.buffer, c.words)
	for i := range spans {
		if spans[i].Buffer == 0 && spans[i].Words > 0 {
			spans[i].Buffer = c.buffer
		}
	}
	return c
}

func (c *copies) readBack(device gpu.Device) {
	if c.written != nil {
		device.Read(c.buffer, c.words)
	}
	for _, w := range c.written {
		copy(w.original, bytesOf(c.words[w.first:]))
	}
}

func (c *copies) free(device gpu.Device) {
	if c.buffer != 0 {
		device.Free(c.buffer)
	}
}
