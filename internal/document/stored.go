package document

import (
	"fmt"
	"slices"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

// keptName is that of the bookmark which takes a stored terrain over.
const keptName = "As saved"

// stored is the terrain that a project came with, until a replay has borne it out or the playhead has left it.
type stored struct {
	bookmark
	backend  string // that made it
	outdated bool   // whether a replay differs from it, or is expected to
}

// held is a stored terrain, or a bookmark's, that is shown and exported in place of a replay that differs from it.
type held struct {
	bookmark
	notice string

	replay, shown *sim.Snapshot // the latter is terrain with the view's layers from the former
}

// isAt reports whether the playhead is at a moment.
func (s *session) isAt(moment *sim.Checkpoint) bool {
	playhead := s.playhead()
	same := playhead.Find(moment)
	return same != nil && same.Progress() == playhead.Progress()
}

// checkStored is for when the engine has come to the playhead. It holds a terrain that was kept there, if the replay differs from it.
func (s *session) checkStored() {
	kept, found := s.keptHere()
	if !found {
		return
	}
	replay, err := s.present()
	if err != nil {
		return
	}
	difference := project.Difference(kept.terrain, replay)
	cause := "this release corrects faults in the erosion"
	if old := s.stored; old != nil && old.terrain == kept.terrain {
		if difference == "" {
			s.stored, s.rerun = nil, true
			return
		}
		if !old.outdated {
			cause = "it was made on another device, or " + cause
		}
		s.stored = &stored{old.bookmark, old.backend, true}
	}
	if difference == "" {
		return
	}
	notice := sentences([]string{
		"this is the terrain as it was saved",
		fmt.Sprintf("%s, so running, editing or building changes its detail %s", cause, difference),
	})
	if len(kept.terrain.Heightmap().Values) != len(replay.Heightmap().Values) { // so it would not suit the take's sizes
		s.shelveStored()
		s.say("the terrain that was saved differs from its replay " + difference + ", and is kept as a bookmark")
		return
	}
	s.held = &held{bookmark: kept, notice: notice}
	s.notify(Message{Text: notice})
}

// keptHere finds the terrain that stands for the playhead's moment. Once a take has been run anew, only a bookmark that is asked for does.
func (s *session) keptHere() (_ bookmark, found bool) {
	var all []bookmark
	if i := slices.IndexFunc(s.bookmarks, func(b bookmark) bool { return b.terrain == s.visited }); i >= 0 {
		all = append(all, s.bookmarks[i])
	}
	if s.stored != nil {
		all = append(all, s.stored.bookmark)
	}
	if !s.rerun {
		all = append(all, s.bookmarks...)
	}
	for _, b := range all {
		if b.terrain != nil && s.isAt(b.moment) {
			return b, true
		}
	}
	return bookmark{}, false
}

// followStored lets go of what the playhead has left.
func (s *session) followStored() {
	if s.held != nil && !s.isAt(s.held.moment) {
		s.held = nil
	}
	if s.stored != nil && !s.isAt(s.stored.moment) {
		s.shelveStored()
	}
}

// shelveStored makes a bookmark of a stored terrain that no replay can bring back, so that the next save still has it.
func (s *session) shelveStored() {
	old := s.stored
	s.stored = nil
	if old == nil || !old.outdated || slices.ContainsFunc(s.bookmarks, func(b bookmark) bool {
		return b.terrain != nil && project.Difference(b.terrain, old.terrain) == ""
	}) {
		return
	}
	b := old.bookmark
	b.id, b.name = int(s.stamp()), keptName
	for n := 2; slices.ContainsFunc(s.bookmarks, func(other bookmark) bool { return other.name == b.name }); n++ {
		b.name = fmt.Sprint(keptName, " ", n)
	}
	s.bookmarks, s.timeline = append(slices.Clip(s.bookmarks), b), nil
}

// heldPicture is the held terrain, with the layers that the view needs.
func (s *session) heldPicture() *sim.Snapshot {
	h := s.held
	replay, err := s.present()
	if err != nil {
		return h.terrain
	}
	if replay != h.replay {
		h.replay, h.shown = replay, h.terrain.CompletedBy(replay)
	}
	return h.shown
}

// heldExport is the held terrain with some layers, or nil if none is held.
func (s *session) heldExport(layers []string) (_ *sim.Snapshot, remarks []string, err error) {
	if s.followStored(); s.held == nil {
		return nil, nil, nil
	}
	terrain := s.held.terrain
	remarks = []string{"it is the terrain as it was saved"}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(layers))) {
		if terrain.Layer(name) == nil && name != "water" && name != "change" && !isMask(name) {
			remarks = append(remarks, "its "+name+" was not saved, and is that of the replay")
		}
	}
	replay, err := s.engine.Snapshot(layers...)
	if err != nil {
		return nil, nil, err
	}
	return terrain.CompletedBy(replay), remarks, nil
}

// describeStored gives a state the terrain that a save is to keep, if that is not the engine's.
func (s *session) describeStored(state *State) {
	if s.held != nil {
		state.kept, state.outdated, state.Notes = s.held.terrain, true, s.held.notice
	}
	// A replay may be under way that has yet to show which it is.
	if old := s.stored; old != nil && (s.held == nil || s.held.terrain == old.terrain) {
		state.kept, state.outdated, state.kind = old.terrain, old.outdated, old.backend
	}
}
