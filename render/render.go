// Package render draws snapshots as landscapes or as maps of a quantity, in 3D or from above, without a window.
//
// A later release may draw the same view better, so the pixels are not promised.
package render

import (
	"context"
	"errors"
	"image"

	"github.com/gully/gully/internal/relief"
	"github.com/gully/gully/sim"
)

// Renderer draws frames. Make one with [New] or [NewTopDown], and close it.
// It keeps its light between frames, so one that only moves the camera is quick.
type Renderer struct {
	open *relief.Renderer // nil once it is closed
}

// New returns a renderer that draws every view, those in 3D with OpenGL 4.3. If that fails, [NewTopDown] still works.
//
// An OpenGL context belongs to one thread. So only the goroutine that called New may use or close
// the renderer, and meanwhile it cannot hold another such renderer, or an engine on the GPU back end.
func New() (*Renderer, error) {
	r, err := relief.New()
	if err != nil {
		return nil, err
	}
	return &Renderer{r}, nil
}

// NewTopDown returns a renderer that needs no OpenGL, and draws top-down views only. One goroutine may use it at a time.
func NewTopDown() *Renderer { return &Renderer{relief.NewTopDown()} }

// Draw returns a new, opaque frame of 1 to 16385 pixels a side. The snapshot should have the [View.Layers].
// A large map in full detail can take seconds; Draw gives up with ctx's error when that ends.
func (r *Renderer) Draw(ctx context.Context, snapshot *sim.Snapshot, view View, width, height int) (*image.RGBA, error) {
	if r == nil || r.open == nil {
		return nil, errors.New("the renderer is not open; make one with render.New or render.NewTopDown")
	}
	return r.open.Draw(ctx, snapshot, relief.View(view), width, height)
}

// Close frees the renderer's threads and its OpenGL context. Closing it again does nothing.
func (r *Renderer) Close() {
	if r != nil && r.open != nil {
		r.open.Close()
		r.open = nil
	}
}
