package layouttool

import (
	"context"
	"slices"

	"github.com/gully/gully/sim"
)

// search is the work that is too slow for Fyne's thread: finding a road's way, or a hollow.
type search struct {
	findsWays bool // whether a new road finds its own way between two clicks
	isBusy    bool // whether the artist is waiting for a result
	cancel    context.CancelFunc
	queued    func() // starts the job, once the terrain has caught up; or nil

	hollow    hollow // the latest that has been found under the pointer
	isProbing bool   // whether the next is being looked for
}

// stop drops the result that is awaited.
func (s *search) stop() {
	if s.isBusy {
		s.isBusy = false
		s.queued = nil
		s.cancel()
	}
}

// await runs a job in the background, and then what it returns on Fyne's thread, unless the search has been stopped.
// The job gets the terrain once that has been recomputed, as a way over half-eroded ground would not fit.
func (t *Tool) await(job func(ctx context.Context, ground *sim.Snapshot) (then func())) {
	t.search.stop()
	ctx, cancel := context.WithCancel(t.tasks.Context())
	t.search.isBusy = true
	t.search.cancel = cancel
	t.revision++
	t.search.queued = func() {
		ground := t.doc.Shown().Snapshot
		t.tasks.Start(func() {
			then := job(ctx, ground)
			t.tasks.OnMain(func() {
				if ctx.Err() == nil {
					t.search.stop()
					t.revision++
					then()
				}
			})
		})
	}
}

func (t *Tool) startSearch() {
	if start := t.search.queued; start != nil && !t.isAhead && !t.doc.Shown().Recomputing {
		t.search.queued = nil
		start()
	}
}

// hollow is the lake that a click at a place would make. Its outline is nil if there would be none.
type hollow struct {
	at           sim.Point
	outline      []sim.Point
	level, depth float64
}

func findHollow(ground *sim.Snapshot, at sim.Point) hollow {
	outline, level, depth, err := ground.Hollow(at)
	if err != nil { // a click there begins a shore, as the hint says
		return hollow{at: at}
	}
	return hollow{at, outline, level, depth}
}

// hollowAt is for a preview, and may lag behind the pointer.
func (t *Tool) hollowAt(place sim.Point) hollow {
	s := &t.search
	if place != s.hollow.at && !s.isProbing {
		s.isProbing = true
		ground := t.doc.Shown().Snapshot
		t.tasks.Start(func() {
			found := findHollow(ground, place)
			t.tasks.OnMain(func() {
				s.hollow = found
				s.isProbing = false
				t.revision++
			})
		})
	}
	return s.hollow
}

// fillHollow ends the draft of a lake, if its only point lies in a hollow of the ground that is shown. The artist may
// go on drawing meanwhile.
func (t *Tool) fillHollow(d *draft) {
	ground, at := t.doc.Shown().Snapshot, d.points[0]
	t.tasks.Start(func() {
		h := findHollow(ground, at)
		t.tasks.OnMain(func() {
			if h.outline != nil && t.draft == d && slices.Equal(d.points, []sim.Point{at}) {
				t.add(h.outline, []string{"height", text(tidy(h.level)), "depth", text(roughly(h.depth))})
			}
		})
	})
}
