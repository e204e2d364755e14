// Package backend keeps what a run is worked out on: the CPU's threads, and a GPU while that is fit for the work.
package backend

import (
	"cmp"
	"fmt"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// stepsPerWait is the fewest steps between two waits for an idle device.
const stepsPerWait = 32

// Backend is the CPU, with or without a GPU.
type Backend struct {
	Machine  terrain.Machine // which has the device only while that suits the take
	Fallback string          // why the CPU is used, though there is a GPU
	Inexact  bool            // whether the self-check found other bits than the CPU's

	device    gpu.Device                 // nil if there is none, or it has failed
	reopen    func() (gpu.Device, error) // gives a fresh one
	oversized map[task]string            // why the device cannot run each
	unwaited  int                        // steps since the last wait
}

// task is a process on a grid of that many cells.
type task struct {
	process string
	cells   int
}

// Attach takes a device over. reopen is called if a process turns out too large for it.
func (b *Backend) Attach(device gpu.Device, reopen func() (gpu.Device, error)) {
	b.device = watched{device}
	b.Machine.Device = b.device
	b.reopen = reopen
}

// HasDevice reports whether there is a GPU, whether or not the present take uses it.
func (b *Backend) HasDevice() bool { return b.device != nil }

// CloseDevice frees the GPU with all its buffers.
func (b *Backend) CloseDevice() {
	if b.device != nil {
		b.device.Close()
	}
	b.device, b.Machine.Device = nil, nil
}

// Suit leaves the device out if a schedule's last level cannot fit on it.
// A run would find that out only after all the other levels.
func (b *Backend) Suit(s schedule.Schedule) {
	if b.device == nil {
		return
	}
	b.Machine.Device = b.device
	b.Fallback = ""
	last := s[len(s)-1]
	var turnBytes int
	for _, stage := range last.Running() {
		if p := stage.Process; p.HostOnly == "" {
			turnBytes = max(turnBytes, p.Bytes, p.DeviceBytes)
		}
	}
	limits := b.device.Limits()
	var need, has string
	switch bytes, blocks := terrain.DeviceNeed(last.Grid, turnBytes, limits.BlockBytes); {
	case limits.Bytes > 0 && bytes > limits.Bytes:
		need = memory.FormatBytes(bytes) + " of graphics memory"
		has = memory.FormatBytes(limits.Bytes)
	case blocks > limits.Blocks:
		need = fmt.Sprintf("%d storage blocks of %s", blocks, memory.FormatBytes(limits.BlockBytes))
		has = fmt.Sprint(limits.Blocks)
	default:
		return
	}
	b.Machine.Device = nil
	b.Fallback = fmt.Sprintf("%dx%d cells need at least %s and %s has %s, so the CPU is used instead",
		last.Grid.Width, last.Grid.Height, need, b.device.Name(), has)
}

// HostOnly says why a stage runs on the CPU on a grid, under either back end. Otherwise it is "".
func (b *Backend) HostOnly(stage *schedule.Stage, grid *terrain.Grid) string {
	return cmp.Or(stage.Process.HostOnly, b.oversized[task{stage.Process.Name, grid.Len()}])
}

// DeviceFor returns where a stage runs on a grid, which is nil for the CPU.
func (b *Backend) DeviceFor(stage *schedule.Stage, grid *terrain.Grid) gpu.Device {
	if b.HostOnly(stage, grid) != "" {
		return nil
	}
	return b.Machine.Device
}

// CountStep comes with each step of a turn.
func (b *Backend) CountStep() { b.unwaited++ }

// CatchUp has a terrain's device finish its work, so that the time counts for the right stage. After only a few
// steps it may stay one submission behind, as it would otherwise stand idle for much of the run.
func (b *Backend) CatchUp(t *terrain.Terrain) {
	switch {
	case t.Device == nil:
	case b.unwaited >= stepsPerWait:
		b.unwaited = 0
		t.Device.Finish()
	default:
		t.Device.Flush()
	}
}
