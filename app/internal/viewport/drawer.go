package viewport

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const (
	// detailDelay is how long things must be still before a draft is redrawn in full.
	detailDelay = 250 * time.Millisecond
	// releaseDelay is how long a renderer with nothing to draw is kept. Its last terrains may be whole builds.
	releaseDelay = 5 * time.Second
)

// Scene is all that a frame depends on.
type Scene struct {
	Snapshot *sim.Snapshot
	View     render.View
	Pixels   image.Point
	changing bool // whether another snapshot is due, however slow the work
}

// looksLike reports whether two scenes differ in detail at most.
func (s Scene) looksLike(other Scene) bool {
	s.View.Draft = other.View.Draft
	s.changing = other.changing
	return s == other
}

// Frame is a scene that has been drawn.
type Frame struct {
	Picture *image.RGBA
	Scene   Scene
}

// drawRequest is a scene to draw, with the contexts that give the drawing up.
type drawRequest struct {
	scene Scene
	// detail ends at the next request.
	detail context.Context
	// draft ends when a later request shows a new edit of the artist's. A draft that shows one itself is never given
	// up, or nothing would be seen during a drag.
	draft context.Context
	force bool // whether the last frame has been thrown away, so that even the same scene must be drawn
}

// drawer draws on a goroutine of its own, from the first request on. Only the latest request counts.
type drawer struct {
	doc      Document
	tasks    *task.Runner
	post     func(news string)
	show     func(Frame) // called on Fyne's thread
	fellBack func()      // called on Fyne's thread once 3D has failed
	requests chan drawRequest
	ready    atomic.Pointer[Frame] // on its way to Fyne's thread

	// These belong to Fyne's thread.
	latest       Scene
	cancelDetail context.CancelFunc // nil before the first request
	editsShown   int                // State.EditsShown at the latest request
	drafts       context.Context
	cancelDrafts context.CancelFunc
}

func (v *Viewport) newDrawer(show func(Frame)) *drawer {
	d := &drawer{doc: v.doc, tasks: v.tasks, post: v.hooks.Post, show: show, requests: make(chan drawRequest, 1)}
	d.drafts, d.cancelDrafts = context.WithCancel(d.tasks.Context())
	d.fellBack = func() {
		v.topDownOnly = true
		v.refresh()
	}
	return d
}

// request takes the zero Scene when there is nothing more to draw.
func (d *drawer) request(scene Scene) {
	switch {
	case scene == d.latest:
		return
	case d.cancelDetail == nil:
		d.tasks.Start(d.loop)
	default:
		d.cancelDetail()
	}
	next := drawRequest{scene: scene, draft: d.drafts, force: d.latest == Scene{}}
	next.detail, d.cancelDetail = context.WithCancel(d.tasks.Context())
	if edits := d.doc.Shown().EditsShown; edits != d.editsShown {
		d.editsShown = edits
		d.cancelDrafts()
		d.drafts, d.cancelDrafts = context.WithCancel(d.tasks.Context())
		next.draft = d.tasks.Context()
	}
	d.latest = scene
	select {
	case skipped := <-d.requests:
		next = d.merge(skipped, next)
	default:
	}
	d.requests <- next
}

// merge returns the next request, which must be drawn if the skipped one had to be.
func (d *drawer) merge(skipped, next drawRequest) drawRequest {
	next.force = next.force || skipped.force
	if skipped.draft == d.tasks.Context() {
		next.draft = skipped.draft
	}
	return next
}

// lastOfBurst skips all but the last of some requests that come together. Fyne delivers a frame's worth
// of the mouse's moves at once, and a picture of the first would never be seen.
func (d *drawer) lastOfBurst(r drawRequest) drawRequest {
	const gap, longest = 2 * time.Millisecond, 12 * time.Millisecond
	for start := time.Now(); time.Since(start) < longest; {
		select {
		case next := <-d.requests:
			r = d.merge(r, next)
		case <-time.After(gap):
			return r
		}
	}
	return r
}

// loop draws each request as a draft, and then in full if no other comes.
func (d *drawer) loop() {
	var (
		renderer              *render.Renderer
		topDownOnly           bool
		r                     drawRequest
		drawn                 Scene
		detailDue, releaseDue <-chan time.Time
	)
	release := func() {
		if renderer != nil {
			renderer.Close()
		}
		renderer = nil
		drawn = Scene{}
	}
	defer release()
	for {
		select {
		case <-d.tasks.Context().Done():
			return
		case <-releaseDue:
			release()
			continue
		case r = <-d.requests:
			r = d.lastOfBurst(r)
			if r.scene == (Scene{}) {
				detailDue = nil
				releaseDue = time.After(releaseDelay)
				continue
			}
			releaseDue = nil
			if renderer == nil {
				renderer, topDownOnly = d.newRenderer(topDownOnly)
			}
			r.scene.View.Draft = true
			detailDue = time.After(detailDelay)
			if r.scene.changing {
				detailDue = time.After(4 * detailDelay)
			}
			if r.scene.looksLike(drawn) && !r.force {
				if !drawn.View.Draft {
					detailDue = nil
				}
				continue
			}
		case <-detailDue:
			r.scene.View.Draft = false
		}
		scene := &r.scene
		scene.View.TopDown = scene.View.TopDown || topDownOnly
		ctx := r.detail
		if scene.View.Draft {
			ctx = r.draft
		}
		start := time.Now()
		picture, err := renderer.Draw(ctx, scene.Snapshot, scene.View, scene.Pixels.X, scene.Pixels.Y)
		switch {
		case errors.Is(err, context.Canceled):
		case err == nil:
			if scene.View.Draft && scene.Snapshot != drawn.Snapshot {
				d.doc.NoteDraft(time.Since(start))
			}
			drawn = *scene
			d.deliver(&Frame{picture, drawn})
		case topDownOnly:
			d.post(fmt.Sprintf("The view cannot be drawn: %v.", err))
		default:
			renderer.Close()
			renderer = d.fallBack(err)
			topDownOnly = true
			detailDue = time.After(0)
		}
	}
}

// deliver does not wait for Fyne, so the next frame can be drawn while that paints. One call at most is queued.
func (d *drawer) deliver(frame *Frame) {
	if d.ready.Swap(frame) == nil {
		fyne.Do(func() {
			if latest := d.ready.Swap(nil); d.tasks.Context().Err() == nil {
				d.show(*latest)
			}
		})
	}
}

// newRenderer tries 3D, unless that has failed before.
func (d *drawer) newRenderer(hasFailed bool) (_ *render.Renderer, topDownOnly bool) {
	if hasFailed {
		return render.NewTopDown(), true
	}
	renderer, err := render.New()
	if err != nil {
		return d.fallBack(err), true
	}
	return renderer, false
}

// fallBack tells the user, and returns the CPU's renderer.
func (d *drawer) fallBack(cause error) *render.Renderer {
	d.post(fmt.Sprintf("The view is top-down only, as 3D needs OpenGL 4.3: %v.", cause))
	d.tasks.OnMain(d.fellBack)
	return render.NewTopDown()
}
