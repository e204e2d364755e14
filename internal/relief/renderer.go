// Package relief works out the materials and the light of a snapshot. Package render offers its frames, and documents
// what the two share; exports take the unlit [Surface] from here.
package relief

import (
	"context"
	"errors"
	"image"
	"runtime"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim"
)

// Renderer keeps its light and its mesh from frame to frame.
type Renderer struct {
	workers *pool.Pool
	// Each has its own map, so that moving the camera relights neither.
	draft, still litMap
	painter      painter // nil without OpenGL
	granted      int64   // the bytes of the largest frame so far
}

// painter drapes a lit map over the ground in 3D, and leaves the rest of the frame clear.
type painter interface {
	paint(frame *image.RGBA, s *scene, lit *litMap, workers *pool.Pool) error
	software() bool
	Close()
}

// New returns a renderer that draws every view, those in 3D with OpenGL 4.3. If that fails, [NewTopDown] still works.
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
	return &Renderer{workers: pool.New(min(runtime.GOMAXPROCS(0), runtime.NumCPU()))}
}

// Draw returns a new frame of that size.
func (r *Renderer) Draw(ctx context.Context, snapshot *sim.Snapshot, view View, width, height int) (*image.RGBA, error) {
	if err := view.checkFrame(snapshot, width, height); err != nil {
		return nil, err
	}
	if r.painter == nil && !view.TopDown {
		return nil, errors.New("a 3D view needs OpenGL 4.3; use the top-down view")
	}
	return r.draw(newScene(ctx, snapshot, snapshot.Layer, view, width, height))
}

func (r *Renderer) draw(s *scene) (*image.RGBA, error) {
	lit, draftLimit := &r.still, 1024
	s.draftSide = 160
	if r.workers.Size() >= 6 {
		s.draftSide *= 2
	}
	if s.Draft {
		lit = &r.draft
	}
	if r.painter != nil && !r.painter.software() {
		draftLimit = 2048
	}
	side := s.texels(draftLimit + 1) // sizes such as 1025 are common
	if need := s.bytes(side); need > r.granted {
		if err := s.checkRoom(need, r.granted); err != nil {
			return nil, err
		}
		r.granted = need
	}
	if err := lit.update(s, side, r.workers); err != nil {
		return nil, err
	}
	frame := image.NewRGBA(image.Rect(0, 0, s.width, s.height))
	if s.TopDown {
		drawFlat(frame, s, lit, r.workers)
	} else {
		if err := r.painter.paint(frame, s, lit, r.workers); err != nil {
			return nil, err
		}
		addBackdrop(frame, s, r.workers)
	}
	if lit.scale != nil {
		return frame, drawLegend(frame, lit.scale)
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
