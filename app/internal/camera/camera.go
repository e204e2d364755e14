// Package camera turns the pointer's gestures into changes of the view.
package camera

import (
	"fyne.io/fyne/v2"

	"github.com/gully/gully/render"
)

// ScrollPerDoubling is four clicks of a wheel, which double the zoom or the size of a brush.
const ScrollPerDoubling = 100

// Mode is one way to steer the camera.
type Mode interface {
	Reset(view *render.View)
	Turn(view *render.View, by fyne.Delta)
	Pan(view *render.View, lens Lens, by fyne.Delta)
	Zoom(view *render.View, lens Lens, scroll float32, at fyne.Position)
}

// Lens relates points in the viewport to the map.
type Lens struct {
	Viewport      fyne.Size
	Width, Length float64 // of the map, as shares of its longer side
}

// NewLens is for a map of that many cells.
func NewLens(size fyne.Size, columns, rows int) Lens {
	cells := float64(max(columns, rows))
	return Lens{size, float64(columns) / cells, float64(rows) / cells}
}
