package backend

import (
	"errors"
	"fmt"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// watched is a device whose failed reads unwind to Try, so that no process has to make sense of what they leave.
type watched struct{ gpu.Device }

type failedRead struct{}

func (w watched) Read(src gpu.Buffer, words []int32) {
	w.Device.Read(src, words)
	if w.Err() != nil {
		panic(failedRead{})
	}
}

// Failed reports whether the device is lost, or out of memory.
func (b *Backend) Failed() bool { return b.device != nil && b.device.Err() != nil }

// Try runs a job, and reports whether the device has held. If it has not, whatever the job touched is of no use.
func (b *Backend) Try(job func()) (held bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (failedRead{}) {
			panic(cause)
		}
		held = !b.Failed()
	}()
	job()
	return
}

// FallBack closes a device that has failed during a stage's turn on a grid, or between turns if stage is nil.
// If only that stage was too large for it, a fresh device serves the others.
func (b *Backend) FallBack(stage *schedule.Stage, grid *terrain.Grid) {
	cause := b.device.Err()
	b.CloseDevice()
	if errors.Is(cause, gpu.ErrTooLarge) && stage != nil && b.HostOnly(stage, grid) == "" {
		if device, err := b.reopen(); err == nil {
			b.Attach(device, b.reopen)
			if b.oversized == nil {
				b.oversized = map[task]string{}
			}
			b.oversized[task{stage.Process.Name, grid.Len()}] = fmt.Sprintf("runs on the CPU, as %v", cause)
			return
		}
	}
	b.Fallback = fmt.Sprintf("the GPU failed (%v), so the run carries on from its last checkpoint on the CPU", cause)
}
