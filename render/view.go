package render

import (
	"github.com/gully/gully/internal/relief"
	"github.com/gully/gully/sim"
)

// View is a camera, a sun and colours. Start from [DefaultView]: the zero value is out of range, and more fields may be added.
type View struct {
	TopDown bool // north up and without perspective; Bearing and Pitch then have no effect

	Bearing float64 // the compass direction that the camera faces, in degrees
	Pitch   float64 // how far it looks down, from 1 to 90 degrees
	Zoom    float64 // from 0.1 to 1000; 1 shows the whole map
	// East and South place the point looked at, from the map's centre, as shares of its longer side.
	East, South float64

	SunBearing   float64 // the compass direction that the light comes from, in degrees
	SunHeight    float64 // above the horizon, from 1 to 90 degrees
	Exaggeration float64 // of heights, from 0.01 to 100

	Show    string // one of [Shows]; "" is the terrain
	Palette string // one of [Palettes]: the colours of the terrain
	// Overlay is "" or one of [sim.MaskNames]. The white of that mask is tinted, whatever is shown.
	Overlay string
	// Low and High are the metres that centre the camera, and the ends of a palette that follows the height alone.
	// If they are equal, the snapshot's own range is used. Fix them to keep a series of frames steady.
	// If water covers all that is at Low, the palette begins at the water's level.
	Low, High float64
	// Anchor, if it is set, is what the camera's aim, a landscape's materials and a legend are fitted to,
	// in place of the snapshot that is drawn. It too keeps a series steady, and should have the same layers.
	Anchor *sim.Snapshot

	Draft bool // trade detail and smooth edges for speed, while things are moving
}

// DefaultView looks north over the whole map, in 3D, with the sun in the north-west.
func DefaultView() View { return View(relief.DefaultView()) }

// Palettes lists the names of the terrain's colours: landscapes, such as "alpine", and those that follow
// the height alone, such as "grey". More may be added, anywhere in the list.
func Palettes() []string { return relief.Palettes() }

// Shows lists what a view can show: "terrain", in the colours of its palette, and then the quantities that
// have a legend, such as "slope" and "flow". More may be added.
func Shows() []string { return relief.Shows() }

// Check reports a value that is out of range, or a name that is not known.
func (v View) Check() error { return relief.View(v).Check() }

// Layers names those to ask [sim.Engine.Snapshot] for. Without them, flow and sediment are estimated
// from the heights, wear, deposit and change are 0, and there is no overlay.
func (v View) Layers() []string { return relief.View(v).Layers() }

// Pick finds what is seen at x and y, in pixels from the top left corner of a frame of that size. east and south run
// from 0 to 1 across the map, as in [sim.Dab]. Water counts as ground, and the sides of the block do not.
// It needs no renderer, and is quick. Nothing is hit in a frame that [Renderer.Draw] would refuse.
func (v View) Pick(snapshot *sim.Snapshot, width, height int, x, y float64) (east, south float64, hit bool) {
	return relief.View(v).Pick(snapshot, width, height, x, y)
}

// Project undoes [View.Pick]: it finds the pixel of the ground at a place, even if a hill hides it or it is out of the frame.
// Beyond the map the ground is as high as the nearest edge. x and y mean nothing unless the place is in front of the camera,
// and none is in a frame that [Renderer.Draw] would refuse.
func (v View) Project(snapshot *sim.Snapshot, width, height int, east, south float64) (x, y float64, inFront bool) {
	return relief.View(v).Project(snapshot, width, height, east, south)
}
