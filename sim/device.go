package sim

import (
	"cmp"
	"fmt"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim/internal/terrain"
)

// stepsPerWait is the fewest steps between two waits of the engine for an idle device.
const stepsPerWait = 32

// accelerator is an engine's GPU. The machine has it only while it suits the take.
type accelerator struct {
	device    gpu.Device                 // nil if there is none, or it has failed
	open      func() (gpu.Device, error) // gives a fresh one
	fallback  string
	inexact   bool            // whether the self-check found other bits than the CPU's
	oversized map[task]string // why the device cannot run each
	unwaited  int             // steps since the last wait
}

// task is a process on a grid of that many cells.
type task struct {
	process string
	cells   int
}

// Fallback says why the engine is on the CPU, though the machine has a GPU for it. Otherwise it is "".
//
// A GPU that is lost or runs out of memory causes no error. The engine goes back to the latest checkpoint that it has made
// or been given and that is still in use, or else to the start, and on from there on the CPU. Progress falls back with it.
func (e *Engine) Fallback() string { return e.fallback }

func (e *Engine) attach(device gpu.Device) {
	e.device = watched{device}
	e.machine.Device = e.device
}

func (e *Engine) closeDevice() {
	if e.device != nil {
		e.device.Close()
	}
	e.device, e.machine.Device = nil, nil
}

// suitDevice leaves the device out if the last level cannot fit on it, which a run would find only after all the others.
func (e *Engine) suitDevice() {
	if e.device == nil {
		return
	}
	e.machine.Device, e.fallback = e.device, ""
	last, limits := &e.course[len(e.course)-1], e.device.Limits()
	var turnBytes int
	for _, m := range last.members() {
		if m.cost > 0 && m.process.HostOnly == "" {
			turnBytes = max(turnBytes, m.process.Bytes, m.process.DeviceBytes)
		}
	}
	var need, has string
	switch bytes, blocks := terrain.DeviceNeed(last.grid, turnBytes, limits.BlockBytes); {
	case limits.Bytes > 0 && bytes > limits.Bytes:
		need, has = memory.Amount(bytes)+" of graphics memory", memory.Amount(limits.Bytes)
	case blocks > limits.Blocks:
		need, has = fmt.Sprintf("%d storage blocks of %s", blocks, memory.Amount(limits.BlockBytes)), fmt.Sprint(limits.Blocks)
	default:
		return
	}
	e.machine.Device = nil
	e.fallback = fmt.Sprintf("%dx%d cells need at least %s and %s has %s, so the CPU is used instead", last.grid.Width, last.grid.Height, need, e.device.Name(), has)
}

// hostOnly says why a stage runs on the CPU on a level, under either back end. Otherwise it is "".
func (e *Engine) hostOnly(m *member, level int) string {
	return cmp.Or(m.process.HostOnly, e.oversized[task{m.process.Name, e.course[level].grid.Len()}])
}

// finish has the device catch up, so that its time is booked to the right stage. After only a few
// steps it may stay one submission behind, as it would otherwise stand idle for much of the run.
func (e *Engine) finish() {
	switch device := e.ground.Device; {
	case device == nil:
	case e.unwaited >= stepsPerWait:
		e.unwaited = 0
		device.Finish()
	default:
		device.Flush()
	}
}
