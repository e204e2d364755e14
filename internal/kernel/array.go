package kernel

import (
	"unsafe"

	"github.com/gully/gully/internal/gpu"
)

// Array is cells in main memory, or on a device if Span has a buffer. A kernel reads At either way, as it does its length.
type Array[T any] struct {
	At   []T
	Span gpu.Span
}

// InMemory returns an array for the CPU. A device gets a copy of it for each dispatch.
func InMemory[T any](cells []T) Array[T] { return Array[T]{At: cells} }

// OnDevice returns that many elements of a buffer, from a word on.
func OnDevice[T any](buffer gpu.Buffer, firstWord, count int) Array[T] {
	var element T
	return Array[T]{Span: gpu.Span{Buffer: buffer, First: firstWord, Words: (count*int(unsafe.Sizeof(element)) + 3) / 4}}
}

// Slice is At[from:to], wherever the array is. On a device it must begin at a whole word.
func (a Array[T]) Slice(from, to int) Array[T] {
	if a.Span.Words == 0 { // and not its buffer, which a device that is lost does not give
		return InMemory(a.At[from:to])
	}
	var element T
	return OnDevice[T](a.Span.Buffer, a.Span.First+from*int(unsafe.Sizeof(element))/4, to-from)
}
