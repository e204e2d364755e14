package run

import (
	"slices"

	"github.com/gully/gully/sim/internal/backend"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// Saved is a copy of all that steps and edits change. It never changes, and any back end can load it.
type Saved struct {
	terrain *terrain.State
	state   state
	turn    process.Saved // nil between turns
}

// Save returns a copy of the run. Before the first step there is little to replay, so it returns nil.
// So it does after DropLayers, as only a replay can bring those back.
func (r *Run) Save() *Saved {
	r.Work.SinceSave = 0
	if r.Moment.At == schedule.Start || r.heightsOnly {
		return nil
	}
	if r.saved == nil || r.savedRevision != r.revision {
		r.saved = nil // so that the old copy can be freed while the new one is made
		r.terrain.Sync()
		r.sampling.Finish()
		r.saved = &Saved{terrain: r.terrain.Clone(), state: r.state, turn: r.turn.save()}
		r.savedRevision = r.revision
	}
	return r.saved
}

// Load returns a run that goes on from a copy, which was made at that moment.
func Load(b *backend.Backend, samples *Samples, m history.Moment, s *Saved) *Run {
	r := &Run{Moment: m, backend: b, samples: samples, state: s.state, turn: turn{suspended: s.turn}, saved: s}
	r.state.marks.Strokes = slices.Clip(s.state.marks.Strokes) // the run that was saved may still append to them
	r.Moment.Schedule = r.origin().NewSchedule(m.Recipe)
	b.Suit(r.Moment.Schedule)
	r.terrain = terrain.New(s.terrain.Clone(), b.Machine)
	return r
}

// Bytes is the memory that the copy keeps alive. Some of it may be shared with other copies.
func (s *Saved) Bytes() int {
	uneroded := len(s.state.present.Map.Values) + len(s.state.last.Map.Values) + len(s.state.survey.Map.Values)
	bytes := s.terrain.Bytes() + s.state.lakes.lifted.Bytes() + 4*uneroded
	bytes += s.state.landforms.bytes() + s.state.backdrop.bytes() + s.state.filters.bytes() + s.state.preview.bytes()
	if s.turn != nil {
		bytes += s.turn.Bytes()
	}
	return bytes
}
