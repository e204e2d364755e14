// Package gpu opens OpenGL 4.3 contexts without a window and runs compute shaders in them.
//
// A context belongs to the goroutine that opened it, which stays locked to its thread until Close.
package gpu

import "strings"

// Buffer names an array of 32-bit words on a device.
type Buffer uint32

// Kernel is a compute shader, compiled on first use. Source has no version line and declares
// no uniforms: those come from the struct given to Dispatch.
type Kernel struct {
	Name   string
	Source string
}

// Device queues work on one context. The first failure sticks: later calls do nothing, and Err reports it.
type Device interface {
	// Name is the driver's name for the hardware.
	Name() string
	// NewBuffer returns that many zeroed words.
	NewBuffer(words int) Buffer
	Free(buffers ...Buffer)
	Write(dst Buffer, words []int32)
	// Read waits for all queued work.
	Read(src Buffer, words []int32)
	Copy(dst, src Buffer, words int)
	// Dispatch runs kernel with `invocation` from (0, 0) up to but not including (columns, rows).
	// uniforms points to a struct of int32, uint32 and float32 fields, which the shader sees under
	// the same names. The buffers take the bindings from 0 up.
	Dispatch(kernel *Kernel, columns, rows int, uniforms any, buffers ...Buffer)
	// Finish waits for all queued work.
	Finish()
	Err() error
	Close()
}

// IsSoftware reports whether a device name is that of a driver that runs on the CPU.
func IsSoftware(name string) bool {
	name = strings.ToLower(name)
	for _, word := range []string{"llvmpipe", "softpipe", "swiftshader", "software"} {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}
