package sim

import (
	"context"
	"slices"
	"time"
	"weak"

	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim/internal/run"
)

// Fallback says why the engine is on the CPU, though the machine has a GPU for it. Otherwise it is "".
//
// A GPU that is lost or runs out of memory causes no error. The engine goes back to the latest checkpoint that it has
// made or been given and that is still in use, or else to the start, and on from there on the CPU.
// Progress falls back with it.
func (e *Engine) Fallback() string {
	if e.backend == nil {
		return ""
	}
	return e.backend.Fallback
}

// withFallback is the one guard against a GPU that fails. If that happens during job, the run is replayed from
// a recovery checkpoint to where it was, and job runs again. If ctx ends during the replay, it does not.
func (e *Engine) withFallback(ctx context.Context, job func() error) (err error) {
	var lost *Checkpoint
	var work run.Work
	attempt := func() {
		if lost != nil {
			e.loadCheckpoint(context.Background(), lost, e.recovery.checkpoints())
			e.run.Work.Stages = work.Stages
			if err = e.replayTo(ctx, lost.moment.At); err != nil {
				return
			}
		}
		err = job()
	}
	for !e.backend.Try(attempt) {
		if e.run == nil {
			e.backend.FallBack(nil, nil)
			continue
		}
		m := e.run.Moment.Shared()
		if lost == nil || !m.At.Before(lost.moment.At) {
			lost = &Checkpoint{moment: m}
		}
		work = e.run.Work
		e.run = nil // its buffers go with the device
		if m.At.IsLevelStart() {
			e.backend.FallBack(nil, nil)
		} else {
			e.backend.FallBack(m.Schedule.Stage(m.At), m.Schedule[m.At.Level].Grid)
		}
	}
	return err
}

// withRun is withFallback for a job on the present run that cannot be cancelled.
func (e *Engine) withRun(job func(r *run.Run)) error {
	if e.run == nil {
		return errNotStarted
	}
	return e.withFallback(context.Background(), func() error {
		job(e.run)
		return nil
	})
}

// recovery has the checkpoints that an engine can go back to if its device fails.
type recovery struct {
	known []weak.Pointer[Checkpoint] // their owners decide how long they take up memory
	own   *Checkpoint                // the latest that the engine took for itself
}

func (r *recovery) remember(checkpoints ...*Checkpoint) {
	r.known = slices.DeleteFunc(r.known, func(p weak.Pointer[Checkpoint]) bool { return p.Value() == nil })
	for _, c := range checkpoints {
		if c.saved != nil && !slices.Contains(r.known, weak.Make(c)) {
			r.known = append(r.known, weak.Make(c))
		}
	}
}

func (r *recovery) checkpoints() (all []*Checkpoint) {
	for _, p := range r.known {
		if c := p.Value(); c != nil {
			all = append(all, c)
		}
	}
	return all
}

// saveForRecovery comes between steps. An engine with a device takes a checkpoint for itself after some work without
// one, if main memory has plenty of room. Reading a terrain back is slow, so that is for long runs only.
func (e *Engine) saveForRecovery() {
	const dueOnHost, dueOnDevice = 5 * time.Second, 2 * time.Minute
	const plenty = 128 // bytes for each cell: about four copies of the terrain
	work := &e.run.Work
	cells, onDevice := e.run.Footprint()
	if e.backend.Machine.Device == nil || work.SinceSave < dueOnHost || onDevice && work.SinceSave < dueOnDevice {
		return
	}
	work.SinceSave = 0
	if free := memory.Available(); free == 0 || free > plenty*int64(cells) {
		e.recovery.own = e.saveCheckpoint()
	}
}
