// Package render draws snapshots as shaded relief with their water, in 3D or from above, without a window.
package render

import (
	"errors"
	"fmt"
	"image"
	"runtime"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// Renderer draws frames. Only the goroutine that made it may use it, as an OpenGL context belongs to one thread.
// That goroutine cannot also hold an engine on the GPU back end.
type Renderer struct {
	workers *crew.Crew
	lit     litMap
	painter painter // nil without OpenGL
}

// painter drapes a lit map over the ground.
type painter interface {
	paint(frame *image.RGBA, s *scene, lit *litMap, workers *crew.Crew) error
	software() bool
	Close()
}

// New returns a renderer that draws every view with OpenGL 4.3. If that fails, [NewTopDown] still works.
func New() (*Renderer, error) {
	p, err := newPainter()
	if err != nil {
		return nil, err
	}
	r := NewTopDown()
	r.painter = p
	return r, nil
}

// NewTopDown returns a renderer that needs no OpenGL, and draws top-down views only.
func NewTopDown() *Renderer {
	return &Renderer{workers: crew.New(min(runtime.GOMAXPROCS(0), runtime.NumCPU()))}
}

// Draw returns a new frame of that size.
func (r *Renderer) Draw(snapshot *sim.Snapshot, view View, width, height int) (*image.RGBA, error) {
	if err := view.Check(); err != nil {
		return nil, err
	}
	if min(width, height) < 1 || max(width, height) > heightmap.MaxSide {
		return nil, fmt.Errorf("a picture cannot be %dx%d; use 1 to %d pixels on each side", width, height, heightmap.MaxSide)
	}
	if r.painter == nil && !view.TopDown {
		return nil, errors.New("a 3D view needs OpenGL 4.3; use the top-down view")
	}
	return r.draw(newScene(snapshot, snapshot.Layer("water"), view, width, height))
}

func (r *Renderer) draw(s *scene) (*image.RGBA, error) {
	draftLimit := 1024
	if r.painter != nil && !r.painter.software() {
		draftLimit = 2048
	}
	r.lit.update(s, s.texels(draftLimit+1), r.workers) // sizes such as 1025 are common
	frame := image.NewRGBA(image.Rect(0, 0, s.width, s.height))
	if r.painter == nil {
		drawFlat(frame, s, &r.lit, r.workers)
	} else if err := r.painter.paint(frame, s, &r.lit, r.workers); err != nil {
		return nil, err
	}
	return frame, nil
}

// Close frees the renderer's threads and its OpenGL context.
func (r *Renderer) Close() {
	if r.painter != nil {
		r.painter.Close()
		r.painter = nil
	}
	r.workers.Close()
}
