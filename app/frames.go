package app

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// settle is how long things must be still before a draft is redrawn in full.
const settle = 250 * time.Millisecond

// shot is all that a frame depends on.
type shot struct {
	snapshot *sim.Snapshot
	view     render.View
	size     image.Point
	running  bool
}

// order is a shot to draw. Its context ends when it is out of date, which stops a frame in full detail but not a draft.
type order struct {
	shot
	ctx context.Context
}

// frames draws on a goroutine of its own. Only the latest request counts.
type frames struct {
	editor  *editor
	show    func(*image.RGBA)  // called on Fyne's thread
	latest  shot               // belongs to Fyne's thread
	outdate context.CancelFunc // of the latest; belongs to Fyne's thread
	open    context.Context
	close   context.CancelFunc
	waiting chan order
	drawing sync.WaitGroup
}

func newFrames(e *editor, show func(*image.RGBA)) *frames {
	f := &frames{editor: e, show: show, outdate: func() {}, waiting: make(chan order, 1)}
	f.open, f.close = context.WithCancel(context.Background())
	return f
}

func (f *frames) request(s shot) {
	if s == f.latest {
		return
	}
	f.outdate()
	ctx, cancel := context.WithCancel(f.open)
	f.latest, f.outdate = s, cancel
	select {
	case <-f.waiting:
	default:
	}
	f.waiting <- order{s, ctx}
}

func (f *frames) start() { f.drawing.Go(f.loop) }

// wait is for when the editor is closing.
func (f *frames) wait() {
	f.close()
	f.drawing.Wait()
}

func (f *frames) loop() {
	renderer, err := render.New()
	flat := err != nil
	if flat {
		renderer = f.fallBack(err)
	}
	defer func() { renderer.Close() }()

	var s order
	var refine <-chan time.Time
	for {
		select {
		case <-f.editor.closing:
			return
		case s = <-f.waiting:
			s.view.Draft, refine = true, time.After(settle)
			if s.running {
				refine = time.After(4 * settle) // the next snapshot is due, however slow the run
			}
		case <-refine:
			s.view.Draft, refine = false, nil
		}
		s.view.TopDown = s.view.TopDown || flat
		ctx := s.ctx
		if s.view.Draft {
			ctx = f.open
		}
		frame, err := renderer.DrawContext(ctx, s.snapshot, s.view, s.size.X, s.size.Y)
		switch {
		case errors.Is(err, context.Canceled):
		case err == nil:
			f.editor.onMain(func() { f.show(frame) })
		case flat:
			f.editor.post(document.Message{Text: fmt.Sprintf("The view cannot be drawn: %v.", err)})
		default:
			renderer.Close()
			renderer, flat, refine = f.fallBack(err), true, time.After(0)
		}
	}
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
