package app

import (
	"context"
	"image"

	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// thumbnailer draws small pictures, from above if there is no 3D. It belongs to the goroutine that made it.
type thumbnailer struct {
	*render.Renderer
	flat bool
}

func newThumbnailer() thumbnailer {
	if renderer, err := render.New(); err == nil {
		return thumbnailer{Renderer: renderer}
	}
	return thumbnailer{render.NewTopDown(), true}
}

func (t thumbnailer) draw(ctx context.Context, snapshot *sim.Snapshot, view render.View, size image.Point) (*image.RGBA, error) {
	view.TopDown = view.TopDown || t.flat
	return t.Draw(ctx, snapshot, view, size.X, size.Y)
}

// thumbnailView is the whole terrain, from the side that the viewport sees and in its light.
func (e *editor) thumbnailView() render.View {
	seen, view := e.viewport.view, render.DefaultView()
	view.TopDown, view.Bearing, view.Palette = seen.TopDown, seen.Bearing, seen.Palette
	view.SunBearing, view.SunHeight, view.Exaggeration = seen.SunBearing, seen.SunHeight, seen.Exaggeration
	if !view.TopDown {
		view.Zoom = 1.05 // there is no room to spare
	}
	return view
}
