package testbed

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/gully/gully/internal/gpu"
)

// Faulty is a device that is lost at one of the calls that give it work. From then on its buffers read as nonsense.
type Faulty struct {
	gpu.Device
	// Fuse is shared with the test. Each call takes 1 from it, and the one that takes it to 0 fails.
	Fuse *atomic.Int64
	lost bool
}

// FaultyGPU makes each device that is opened until the test ends a faulty one, and returns their fuse, which is 0.
func FaultyGPU(t testing.TB) *atomic.Int64 {
	NeedGL(t)
	fuse := &atomic.Int64{}
	open := gpu.Open
	t.Cleanup(func() { gpu.Open = open })
	gpu.Open = func() (gpu.Device, error) {
		device, err := open()
		return &Faulty{Device: device, Fuse: fuse}, err
	}
	return fuse
}

func (f *Faulty) works() bool {
	f.lost = f.lost || f.Fuse.Add(-1) == 0
	return !f.lost
}

// Err is the loss, once that has happened.
func (f *Faulty) Err() error {
	if f.lost {
		return errors.New("it was unplugged")
	}
	return f.Device.Err()
}

// NewBuffer may fail.
func (f *Faulty) NewBuffer(words int) gpu.Buffer {
	if !f.works() {
		return 0
	}
	return f.Device.NewBuffer(words)
}

// Write may fail.
func (f *Faulty) Write(dst gpu.Buffer, words []int32) {
	if f.works() {
		f.Device.Write(dst, words)
	}
}

// WriteAt may fail.
func (f *Faulty) WriteAt(dst gpu.Buffer, first int, words []int32) {
	if f.works() {
		f.Device.WriteAt(dst, first, words)
	}
}

// Read may fail.
func (f *Faulty) Read(src gpu.Buffer, words []int32) {
	if f.works() {
		f.Device.Read(src, words)
		return
	}
	for i := range words {
		words[i] = int32(i) * 0x61c88647
	}
}

// Copy may fail.
func (f *Faulty) Copy(dst, src gpu.Buffer, words int) {
	if f.works() {
		f.Device.Copy(dst, src, words)
	}
}

// Dispatch may fail.
func (f *Faulty) Dispatch(kernel *gpu.Kernel, columns, rows int, call *gpu.Call) {
	if f.works() {
		f.Device.Dispatch(kernel, columns, rows, call)
	}
}
