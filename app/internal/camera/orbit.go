package camera

import (
	"math"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/render"
)

const (
	degreesPerPoint  = 0.3
	minZoom, maxZoom = 0.5, 100
)

// Orbit is the mode that circles a point on the map.
type Orbit struct{}

// Reset shows the whole map.
func (Orbit) Reset(view *render.View) {
	home := render.DefaultView()
	view.Bearing, view.Pitch, view.Zoom = home.Bearing, home.Pitch, home.Zoom
	view.East, view.South = 0, 0
}

// Turn stays above the horizon.
func (Orbit) Turn(view *render.View, by fyne.Delta) {
	view.Bearing = math.Mod(view.Bearing+degreesPerPoint*float64(by.DX), 360)
	view.Pitch = min(max(view.Pitch+degreesPerPoint*float64(by.DY), 3), 90)
}

// Pan moves the ground with the pointer: exactly from above, and about so in 3D.
func (Orbit) Pan(view *render.View, lens Lens, by fyne.Delta) {
	width, height := float64(lens.Viewport.Width), float64(lens.Viewport.Height)
	scale := min(width/lens.Width, height/lens.Length) // points to the map's longer side
	bearing := 0.0
	slant := 1.0
	if !view.TopDown {
		scale = 0.9 * min(height, width/1.5)
		bearing = view.Bearing
		slant = max(math.Sin(view.Pitch*math.Pi/180), 0.3)
	}
	right, down := float64(by.DX)/(scale*view.Zoom), float64(by.DY)/(scale*view.Zoom*slant)
	sin, cos := math.Sincos(bearing * math.Pi / 180)
	view.East = min(max(view.East-(right*cos-down*sin), -lens.Width/2), lens.Width/2)
	view.South = min(max(view.South-(right*sin+down*cos), -lens.Length/2), lens.Length/2)
}

// Zoom keeps the ground under the pointer in place.
func (o Orbit) Zoom(view *render.View, lens Lens, scroll float32, at fyne.Position) {
	old := view.Zoom
	view.Zoom = min(max(old*math.Exp2(float64(scroll)/ScrollPerDoubling), minZoom), maxZoom)
	share := float32(1 - view.Zoom/old)
	o.Pan(view, lens, fyne.NewDelta((at.X-lens.Viewport.Width/2)*share, (at.Y-lens.Viewport.Height/2)*share))
}
