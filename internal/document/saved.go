package document

import (
	"slices"
	"time"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

// standIn is what is shown in place of the engine's terrain, until the playhead moves.
type standIn struct {
	placeholder *sim.Snapshot  // while the engine is on its way to the playhead; may be nil
	stored      *storedTerrain // once it is there; may be nil
	visited     *sim.Snapshot  // the terrain of the bookmark that the artist has gone to; may be nil
	draftUntil  time.Time      // if the placeholder is a drag's draft, when the engine sets out
}

// storedTerrain is the terrain of a project or a bookmark, which is shown and
// exported in place of a replay that differs.
type storedTerrain struct {
	moment  *sim.Checkpoint
	terrain *sim.Snapshot
	notice  string
	shown   cached[*sim.Snapshot, *sim.Snapshot] // by replay
}

// withLayersOf is the stored terrain with the layers that it lacks.
func (h *storedTerrain) withLayersOf(replay *sim.Snapshot) *sim.Snapshot {
	if !h.shown.holds(replay) {
		h.shown.set(replay, h.terrain.CompletedBy(replay))
	}
	return h.shown.value
}

// exportRemarks say which of some layers are not as they were saved.
func (h *storedTerrain) exportRemarks(layers []string) []string {
	remarks := []string{"it is the terrain as it was saved"}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(layers))) {
		if h.terrain.Layer(name) == nil && name != "water" && name != "change" && !isMask(name) {
			remarks = append(remarks, "its "+name+" was not saved, and is that of the replay")
		}
	}
	return remarks
}

// isAt reports whether the playhead is at a moment, which may be of another take with the same past.
func isAt(playhead, moment *sim.Checkpoint) bool {
	same := playhead.Find(moment)
	return same != nil && same.Progress() == playhead.Progress()
}

// savedAt finds the saved terrain that stands for the playhead's moment. Once a take has been run anew, a bookmark's
// does so only if it is the visited one.
func savedAt(w *history.Work, playhead *sim.Checkpoint, visited *sim.Snapshot) (_ history.Bookmark, found bool) {
	var all []history.Bookmark
	if i := slices.IndexFunc(w.Bookmarks, func(b history.Bookmark) bool { return b.Terrain == visited }); i >= 0 {
		all = append(all, w.Bookmarks[i])
	}
	if w.Saved != nil {
		all = append(all, w.Saved.Bookmark)
	}
	if !w.Take.Rerun {
		all = append(all, w.Bookmarks...)
	}
	for _, b := range all {
		if b.Terrain != nil && isAt(playhead, b.Take.Moment) {
			return b, true
		}
	}
	return history.Bookmark{}, false
}

// compareSaved holds a terrain that was saved at the playhead, if the engine has come there with another.
func (s *session) compareSaved() {
	saved, found := savedAt(&s.work, s.moment(), s.standIn.visited)
	if !found {
		return
	}
	replay, err := s.snapshot()
	if err != nil {
		return
	}
	difference := project.Difference(saved.Terrain, replay)
	cause := job.Corrected
	if old := s.work.Saved; old != nil && old.Bookmark.Terrain == saved.Terrain {
		if difference == "" {
			s.work.Saved = nil
			s.work.Take.Rerun = true
			return
		}
		if !old.Outdated {
			cause = "it was made on another device, or " + cause
		}
		s.work.Saved = &history.Saved{Bookmark: old.Bookmark, Backend: old.Backend, Outdated: true}
	}
	if difference == "" {
		return
	}
	if len(saved.Terrain.Heightmap().Values) != len(replay.Heightmap().Values) { // so it cannot stand for the take
		s.work.RetireSaved()
		s.user.say("the terrain that was saved differs from its replay " + difference + ", and is kept as a bookmark")
		return
	}
	notice := sentences("this is the terrain as it was saved",
		cause+", so running, editing or building changes its detail "+difference)
	s.standIn.stored = &storedTerrain{moment: saved.Take.Moment, terrain: saved.Terrain, notice: notice}
	s.user.notify(Message{Text: notice})
}

// heldTerrain lets go of the saved terrains that the playhead has left, and returns the one that is held, or nil.
func (s *session) heldTerrain() *storedTerrain {
	if held := s.standIn.stored; held != nil && !isAt(s.moment(), held.moment) {
		s.standIn.stored = nil
	}
	if saved := s.work.Saved; saved != nil && !isAt(s.moment(), saved.Bookmark.Take.Moment) {
		s.work.RetireSaved()
	}
	return s.standIn.stored
}
