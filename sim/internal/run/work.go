package run

import (
	"time"

	"github.com/gully/gully/sim/internal/process"
)

// Work is what a run has done since it was started or loaded.
type Work struct {
	Stages    map[string]*StageWork // by name; "" is the work between levels
	SinceSave time.Duration
}

// StageWork is what one stage has done.
type StageWork struct {
	Time    time.Duration
	Updates int64
	Used    map[string]float64 // the lowest values that a process.Reporter gave; never changed in place
}

func (w *StageWork) add(turn process.Turn) {
	w.Updates += turn.Updates()
	if reporter, ok := turn.(process.Reporter); ok {
		used := reporter.Used()
		for key, value := range w.Used {
			used[key] = min(used.Suggest(key, value), value)
		}
		w.Used = used
	}
}

func (r *Run) currentWork() *StageWork {
	var name string
	if !r.Moment.At.IsLevelStart() {
		name = r.stage().Name
	}
	if r.Work.Stages == nil {
		r.Work.Stages = map[string]*StageWork{}
	}
	if r.Work.Stages[name] == nil {
		r.Work.Stages[name] = &StageWork{}
	}
	return r.Work.Stages[name]
}

func (r *Run) timed(job func()) {
	start := time.Now()
	job()
	spent := time.Since(start)
	r.currentWork().Time += spent
	r.Work.SinceSave += spent
}

// WorkOf returns that of a stage, with its running turn.
func (r *Run) WorkOf(stage string) (w StageWork) {
	if done := r.Work.Stages[stage]; done != nil {
		w = *done
	}
	if r.turn.running != nil && stage == r.stage().Name {
		w.add(r.turn.running)
	}
	return w
}

// Volumes is the ledger in cubic metres. sim.Volumes documents it.
type Volumes struct{ Eroded, Deposited, Exported, Uplifted, Edited, Resampled, InTransit float64 }

// Volumes says where the material has gone since the run began.
func (r *Run) Volumes() Volumes {
	l := r.terrain.Ledger()
	area := r.terrain.CellSize * r.terrain.CellSize
	v := Volumes{
		Eroded: l.Eroded * area, Deposited: l.Deposited * area, Exported: l.Exported * area,
		Uplifted: l.Uplifted * area, Edited: l.Edited * area, Resampled: l.Resampled * area,
	}
	for _, f := range r.covers() {
		v.Edited = float64(v.Edited) + float64(r.terrain.CoverVolume(f)*area)
	}
	if works, found := r.finishedTally(); found {
		v.Edited = float64(v.Edited) + works.added
	}
	if turn := r.turn.save(); turn != nil {
		v.InTransit = float64(turn.InTransit()) * r.terrain.Quantum * area
	}
	return v
}

// LargestChange returns the most that any cell lies below and above the uneroded ground, in metres.
func (r *Run) LargestChange() (cut, fill float64) {
	if works, found := r.finishedTally(); found {
		return works.cut, works.fill
	}
	return r.terrain.LargestChange(r.paintedPresent().Values, r.covers())
}
