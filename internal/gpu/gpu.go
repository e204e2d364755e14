// Package gpu opens OpenGL 4.3 contexts without a window and runs compute shaders in them.
//
// A context belongs to the goroutine that opened it, which stays locked to its thread until Close.
package gpu

import (
	"errors"
	"sync/atomic"
)

// ErrTooLarge is in the error of a device that works, but cannot bind all of a kernel's buffers.
var ErrTooLarge = errors.New("too large")

// Open returns the first of Adapters as a compute device. Tests replace it with one that fails, and
// package parity with an emulator.
var Open = func() (Device, error) { return OpenWithin(Limits{}) }

// OpenWithin is Open with lower limits than the driver's, where they are not 0.
func OpenWithin(most Limits) (Device, error) { return openDevice("", most) }

// OpenChosen is Open for the device that a user has named. See Choose.
func OpenChosen(choice string) (Device, error) {
	if choice == "" {
		return Open()
	}
	return openDevice(choice, Limits{})
}

var contexts atomic.Int64

// Contexts counts those that are open, for tests that look for leaks.
func Contexts() int { return int(contexts.Load()) }

// Buffer names an array of 32-bit words on a device.
type Buffer uint32

// Kernel is a compute shader, which is compiled on its first use with each Layout. Source defines
// `void invocation(int x, int y)`, and reaches its uniforms and arrays only through what Layout.Source declares.
type Kernel struct {
	Name   string
	Source string
	Weight int    // roughly the work of an invocation, in passes of a stencil over one cell; 0 is 1
	Writes []bool // for each of a Call's arrays
}

type Limits struct {
	Bytes      int64 // of all buffers together; 0 if it is not known
	BlockBytes int64 // that one storage block can reach
	Blocks     int   // storage blocks of one kernel
	Batch      int   // the most work in one submission, in the unit of Kernel.Weight
}

// Counts are what a device has been asked to do since it was opened.
type Counts struct {
	Dispatches, Submissions int64
	Waits                   int64 // for all queued work; each leaves the device idle
	Written, Read           int64 // bytes
	HeaviestBatch           int   // in the unit of Kernel.Weight
	MostBytes               int64 // in buffers at one time
}

// Device queues work on one context. The first failure sticks: later calls do nothing, and Err reports it.
type Device interface {
	// Name is the driver's name for the hardware.
	Name() string
	// NewBuffer returns that many zeroed words.
	NewBuffer(words int) Buffer
	Free(buffers ...Buffer)
	Write(dst Buffer, words []int32)
	// WriteAt begins at that word of dst.
	WriteAt(dst Buffer, first int, words []int32)
	// Read waits for all queued work.
	Read(src Buffer, words []int32)
	Copy(dst, src Buffer, words int)
	// Dispatch runs kernel with `invocation` from (0, 0) up to but not including (columns, rows).
	Dispatch(kernel *Kernel, columns, rows int, call *Call)
	// Flush submits the queued work. It waits only for the submission before, so the device stays busy.
	Flush()
	// Finish waits for all queued work.
	Finish()
	Limits() Limits
	Counts() Counts
	Err() error
	Close()
}
