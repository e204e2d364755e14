package app

import (
	"math"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/render"
)

const (
	degreesPerPoint    = 0.3
	scrollPerDoubling  = 100 // four clicks of a wheel
	leastZoom, maxZoom = 0.5, 100
)

func resetCamera(view *render.View) {
	home := render.DefaultView()
	view.Bearing, view.Pitch, view.Zoom, view.East, view.South = home.Bearing, home.Pitch, home.Zoom, 0, 0
}

func orbit(view *render.View, by fyne.Delta) {
	view.Bearing = math.Mod(view.Bearing+degreesPerPoint*float64(by.DX), 360)
	view.Pitch = min(max(view.Pitch+degreesPerPoint*float64(by.DY), 3), 90)
}

// lens relates points in the viewport to shares of the map's longer side.
type lens struct {
	frame        fyne.Size
	sizeX, sizeY float64 // of the map
}

func newLens(frame fyne.Size, columns, rows int) lens {
	cells := float64(max(columns, rows))
	return lens{frame, float64(columns) / cells, float64(rows) / cells}
}

// pan moves the ground with the pointer: exactly from above, and about so in 3D.
func (l lens) pan(view *render.View, by fyne.Delta) {
	width, height := float64(l.frame.Width), float64(l.frame.Height)
	scale, bearing, slant := min(width/l.sizeX, height/l.sizeY), 0.0, 1.0
	if !view.TopDown {
		scale, bearing, slant = 0.9*min(height, width/1.5), view.Bearing, max(math.Sin(view.Pitch*math.Pi/180), 0.3)
	}
	right, down := float64(by.DX)/(scale*view.Zoom), float64(by.DY)/(scale*view.Zoom*slant)
	sin, cos := math.Sincos(bearing * math.Pi / 180)
	view.East = min(max(view.East-(right*cos-down*sin), -l.sizeX/2), l.sizeX/2)
	view.South = min(max(view.South-(right*sin+down*cos), -l.sizeY/2), l.sizeY/2)
}

// zoom keeps the ground under the pointer in place.
func (l lens) zoom(view *render.View, scroll float32, at fyne.Position) {
	old := view.Zoom
	view.Zoom = min(max(old*math.Exp2(float64(scroll)/scrollPerDoubling), leastZoom), maxZoom)
	share := float32(1 - view.Zoom/old)
	l.pan(view, fyne.NewDelta((at.X-l.frame.Width/2)*share, (at.Y-l.frame.Height/2)*share))
}
