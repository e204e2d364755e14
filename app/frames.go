package app

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const (
	// settle is how long things must be still before a draft is redrawn in full.
	settle = 250 * time.Millisecond
	// retirement is how long a renderer with nothing to draw is kept. It holds its last terrains, which may be whole builds.
	retirement = 5 * time.Second
)

// shot is all that a frame depends on.
type shot struct {
	snapshot *sim.Snapshot
	view     render.View
	size     image.Point
	restless bool // whether the next snapshot is due, however slow the work
}

// looksLike reports whether two shots differ in detail at most.
func (s shot) looksLike(o shot) bool {
	s.view.Draft, s.restless = o.view.Draft, o.restless
	return s == o
}

// frame is a shot that has been drawn.
type frame struct {
	*image.RGBA
	shot
}

// order is a shot to draw. Its context ends when it is out of date, which stops a frame in full detail.
type order struct {
	shot
	ctx    context.Context
	draft  context.Context // stops a draft: only for an answer to the artist, unless it is one itself
	afresh bool            // whether the last frame has been thrown away
}

// frames draws on a goroutine of its own, from the first request on. Only the latest request counts.
type frames struct {
	editor     *editor
	show       func(frame)        // called on Fyne's thread
	latest     shot               // belongs to Fyne's thread
	outdate    context.CancelFunc // of the latest; belongs to Fyne's thread
	answers    int                // as State has them; belongs to Fyne's thread, as the next two do
	unanswered context.Context
	answer     context.CancelFunc
	open       context.Context
	close      context.CancelFunc
	waiting    chan order
	ready      atomic.Pointer[frame] // on its way to Fyne's thread
	drawing    sync.WaitGroup
}

func newFrames(e *editor, show func(frame)) *frames {
	f := &frames{editor: e, show: show, waiting: make(chan order, 1)}
	f.open, f.close = context.WithCancel(context.Background())
	f.unanswered, f.answer = context.WithCancel(f.open)
	return f
}

// request takes the zero shot when there is nothing to draw any more.
func (f *frames) request(s shot) {
	switch {
	case s == f.latest:
		return
	case f.outdate == nil:
		f.drawing.Go(func() {
			defer crash.Guard()
			f.loop()
		})
	default:
		f.outdate()
	}
	ctx, cancel := context.WithCancel(f.open)
	next := order{s, ctx, f.unanswered, f.latest == shot{}}
	if answers := f.editor.shown.Answers; answers != f.answers {
		f.answer()
		f.answers, next.draft = answers, f.open
		f.unanswered, f.answer = context.WithCancel(f.open)
	}
	f.latest, f.outdate = s, cancel
	select {
	case dropped := <-f.waiting:
		next = f.replacing(dropped, next)
	default:
	}
	f.waiting <- next
}

// replacing gives an order what was owed to one that will not be drawn.
func (f *frames) replacing(dropped, next order) order {
	next.afresh = next.afresh || dropped.afresh
	if dropped.draft == f.open {
		next.draft = f.open
	}
	return next
}

// lastOfBurst skips all but the last of some orders that come together. Fyne delivers a frame's worth
// of the mouse's moves at once, and a picture of the first would never be seen.
func (f *frames) lastOfBurst(s order) order {
	const gap, longest = 2 * time.Millisecond, 12 * time.Millisecond
	for start := time.Now(); time.Since(start) < longest; {
		select {
		case next := <-f.waiting:
			s = f.replacing(s, next)
		case <-time.After(gap):
			return s
		}
	}
	return s
}

// wait is for when the editor is closing.
func (f *frames) wait() {
	f.close()
	f.drawing.Wait()
}

func (f *frames) loop() {
	var renderer *render.Renderer
	var flat bool
	var s order
	var drawn shot
	var refine, retire <-chan time.Time
	release := func() {
		if renderer != nil {
			renderer.Close()
		}
		renderer, drawn = nil, shot{}
	}
	defer release()
	for {
		select {
		case <-f.editor.closing:
			return
		case <-retire:
			release()
			continue
		case s = <-f.waiting:
			if s = f.lastOfBurst(s); s.shot == (shot{}) {
				refine, retire = nil, time.After(retirement)
				continue
			}
			if renderer == nil {
				renderer, flat = f.newRenderer(flat)
			}
			s.view.Draft, refine, retire = true, time.After(settle), nil
			if s.restless {
				refine = time.After(4 * settle)
			}
			if s.looksLike(drawn) && !s.afresh {
				if !drawn.view.Draft {
					refine = nil
				}
				continue
			}
		case <-refine:
			s.view.Draft, refine = false, nil
		}
		s.view.TopDown = s.view.TopDown || flat
		ctx := s.ctx
		if s.view.Draft {
			ctx = s.draft
		}
		start := time.Now()
		picture, err := renderer.Draw(ctx, s.snapshot, s.view, s.size.X, s.size.Y)
		switch {
		case errors.Is(err, context.Canceled):
		case err == nil:
			if s.view.Draft && s.snapshot != drawn.snapshot {
				f.editor.doc.NoteDraft(time.Since(start))
			}
			drawn = s.shot
			f.deliver(&frame{picture, s.shot})
		case flat:
			f.editor.post(document.Message{Text: fmt.Sprintf("The view cannot be drawn: %v.", err)})
		default:
			renderer.Close()
			renderer, flat, refine = f.fallBack(err), true, time.After(0)
		}
	}
}

// deliver does not wait for Fyne, which may be painting: the next frame can be drawn meanwhile. One call at most is queued.
func (f *frames) deliver(drawn *frame) {
	if f.ready.Swap(drawn) == nil {
		fyne.Do(func() {
			if latest := f.ready.Swap(nil); f.open.Err() == nil {
				f.show(*latest)
			}
		})
	}
}

// newRenderer tries 3D, unless that has failed before.
func (f *frames) newRenderer(failed bool) (_ *render.Renderer, flat bool) {
	if failed {
		return render.NewTopDown(), true
	}
	renderer, err := render.New()
	if err != nil {
		return f.fallBack(err), true
	}
	return renderer, false
}

// fallBack returns the CPU's renderer.
func (f *frames) fallBack(cause error) *render.Renderer {
	f.editor.post(document.Message{Text: fmt.Sprintf("The view is top-down only, as 3D needs OpenGL 4.3: %v.", cause)})
	f.editor.onMain(func() {
		f.editor.viewport.flat = true
		f.editor.viewport.change(func(*render.View) {})
	})
	return render.NewTopDown()
}
