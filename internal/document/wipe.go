package document

import (
	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/sim"
)

// What the wipe can be against, beside a bookmark's ID.
const (
	Nothing = 0
	Source  = -1
)

// wipe is what State.Before shows.
type wipe struct {
	against int
	ground  *sim.Snapshot // without strokes or erosion, while the wipe is against Source
	input   job.Input     // that ground was made from
}

// Compare sets State.Before to Nothing, to the Source without strokes or erosion, or to the bookmark with that ID.
func (d *Document) Compare(against int) { d.do(func(s *session) { s.wipe.against = against }) }

// otherSide returns State.Against and State.Before. While an object is dragged the ground stays, as it is slow to make.
func (w *wipe) otherSide(work *history.Work, isDragging bool) (against int, before *sim.Snapshot) {
	if w.against == Source {
		in := job.InputOf(work.Take.Moment)
		if w.input.Recipe == nil || !isDragging && !sameGround(w.input, in) {
			w.ground, _, _ = sim.PrepareWith(in.Recipe, in.Source, in.Masks...) // the take has started on it
			w.input = in
		}
		return Source, w.ground
	}
	*w = wipe{against: w.against}
	if i := work.FindBookmark(w.against); i >= 0 && work.Bookmarks[i].Terrain != nil {
		return w.against, work.Bookmarks[i].Terrain
	}
	return Nothing, nil
}
