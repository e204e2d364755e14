package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"weak"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/memory"
)

// After this much work without a checkpoint, an engine with a device takes one for itself. A read-back is for long runs only.
const riskOnHost, riskOnDevice = 5 * time.Second, 2 * time.Minute

// refuge is what an engine can go back to if its device fails.
type refuge struct {
	known  []weak.Pointer[Checkpoint] // their owners decide how long they take up memory
	own    *Checkpoint
	atRisk time.Duration // of work since the latest
}

func (r *refuge) remember(checkpoints ...*Checkpoint) {
	r.known = slices.DeleteFunc(r.known, func(p weak.Pointer[Checkpoint]) bool { return p.Value() == nil })
	for _, c := range checkpoints {
		if c.frozen != nil && !slices.Contains(r.known, weak.Make(c)) {
			r.known = append(r.known, weak.Make(c))
		}
	}
}

func (r *refuge) shortcuts() (all []*Checkpoint) {
	for _, p := range r.known {
		if c := p.Value(); c != nil {
			all = append(all, c)
		}
	}
	return all
}

// insure comes between steps. It takes a checkpoint if one is due, and main memory has plenty of room.
func (e *Engine) insure() {
	if e.machine.Device == nil || e.atRisk < riskOnHost || e.ground.Device != nil && e.atRisk < riskOnDevice {
		return
	}
	const plenty = 128 // bytes for each cell: about four copies of the terrain
	e.atRisk = 0
	if free := memory.Available(); free == 0 || free > plenty*int64(e.ground.Len()) {
		e.own = e.checkpoint()
	}
}

// watched is a device whose failed reads unwind to Engine.try, so that no process has to make sense of what they leave.
type watched struct{ gpu.Device }

type failedRead struct{}

func (w watched) Read(src gpu.Buffer, words []int32) {
	w.Device.Read(src, words)
	if w.Err() != nil {
		panic(failedRead{})
	}
}

func (e *Engine) deviceFailed() bool { return e.device != nil && e.device.Err() != nil }

// try runs a job, and reports whether the device has held. If it has not, the engine has its moment but no terrain.
func (e *Engine) try(job func()) (held bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (failedRead{}) {
			panic(cause)
		}
		if held = !e.deviceFailed(); !held {
			e.leaveDevice()
		}
	}()
	job()
	return
}

// leaveDevice closes a device that has failed. If only a process was too large for it, a fresh one serves the others.
func (e *Engine) leaveDevice() {
	cause, inTurn := e.device.Err(), e.ground != nil && !e.at.isArrival()
	e.closeDevice() // with the buffers of the turn and the terrain
	e.turn, e.ground = nil, nil
	e.release()
	if errors.Is(cause, gpu.ErrTooLarge) && inTurn && e.open != nil {
		if m := e.course.member(e.at); e.hostOnly(m, e.at.level) == "" {
			if device, err := e.open(); err == nil {
				e.attach(device)
				e.oversized[task{m.process.Name, e.course[e.at.level].grid.Len()}] = fmt.Sprintf("runs on the CPU, as %v", cause)
				return
			}
		}
	}
	e.fallback = fmt.Sprintf("the GPU failed (%v), so the run carries on from its last checkpoint on the CPU", cause)
}

// retreat gives an engine that has lost its terrain the nearest that leads to its moment, whose position it returns.
func (e *Engine) retreat() position {
	goal, work := &Checkpoint{moment: e.moment}, e.work
	e.afresh(func() { e.board(context.Background(), goal, e.shortcuts()) })
	e.work = work
	return goal.at
}

// afresh runs a job that needs no terrain to begin with, and again if the device fails in it.
func (e *Engine) afresh(job func()) {
	for held := false; !held; {
		held = e.try(job)
	}
}

// surely runs a job on the present terrain. If the device fails, the run is replayed to the present and the job runs again.
func (e *Engine) surely(job func()) {
	for !e.try(job) {
		at := e.retreat()
		_ = e.advance(context.Background(), func() bool { return !e.hasReached(at) }) // it has been there before
	}
}
