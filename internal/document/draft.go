package document

import (
	"context"
	"time"

	"github.com/gully/gully/sim"
)

// draftSide is the cells along the longer side of the ground that is shown while a landform is on the move.
const draftSide = 160

// showDraft shows the uneroded ground of the playhead's take, small, and keeps the engine from that take until the
// pointer has rested. Its ground alone may take longer than a frame should. It reports whether there is a draft.
func (s *session) showDraft() bool {
	if s.work.Take.Sizes.Running <= draftSide {
		return false
	}
	ground, err := s.draftGround()
	if err != nil { // as for a map too narrow for so few cells, which the engine can show
		return false
	}
	s.standIn.placeholder = ground
	s.standIn.draftUntil = time.Now().Add(s.doc.viewport.frameTime() * 3 / 2)
	return true
}

func (s *session) draftGround() (*sim.Snapshot, error) {
	small, err := s.moment().Resized(draftSide)
	if err == nil && s.draft.engine == nil {
		err = s.draft.open(sim.Options{Backend: "cpu", Threads: s.preview.options.Threads})
	}
	if err == nil {
		err = s.draft.restore(context.Background(), small.At(0))
	}
	if err != nil {
		return nil, err
	}
	return s.draft.snapshot(s.layers())
}

// endDraft lets the engine's steps be seen. Each then has the detail of the ground, so the picture only sharpens.
func (s *session) endDraft() {
	if s.standIn.isDraft() {
		s.standIn = standIn{}
	}
}

// closeDraft frees the engine that makes them, and the images that it holds.
func (s *session) closeDraft() {
	if s.draft.engine != nil {
		s.draft.engine.Close()
		s.draft = preview{}
	}
}

func (s standIn) isDraft() bool { return !s.draftUntil.IsZero() }
