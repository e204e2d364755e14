package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/framesize"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/sim"
)

// View is a camera, a sun and colours. Start from [DefaultView]: the zero value is out of range, and more fields
// may be added.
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
	Palette string // one of [Palettes], or [OwnPalette]: the colours of the terrain
	// Overlay is "" or a mask, whose white is tinted whatever is shown: one of [sim.MaskNames], or the name of a
	// recipe's own mask or object.
	Overlay string
	// HideScatter leaves out the trees and rocks of the snapshot's scatter rules. Only a landscape shows them.
	HideScatter bool
	// Low and High are the metres that centre the camera, and the ends of a palette that follows the height alone.
	// If they are equal, the snapshot's own range is used. Fix them to keep a series of frames steady.
	// If water covers all that is at Low, the palette begins at the water's level.
	Low, High float64
	// Anchor, if it is set, is what the camera's aim, a landscape's materials and a legend are fitted to,
	// in place of the snapshot that is drawn. It too keeps a series steady, and should have the same layers.
	Anchor *sim.Snapshot

	Draft bool // trade detail and smooth edges for speed, while things are moving
}

const showTerrain = "terrain"

// OwnPalette is the palette of a snapshot's own materials, or that of its recipe's preset if it has none.
// It is not among [Palettes].
const OwnPalette = "own"

// DefaultView looks north over the whole map, in 3D, with the sun in the north-west.
func DefaultView() View {
	return View{
		Bearing: 20, Pitch: 36, Zoom: 1, SunBearing: 295, SunHeight: 28, Exaggeration: 1,
		Show: showTerrain, Palette: Palettes()[0],
	}
}

// Palettes lists the names of the terrain's colours: landscapes, such as "alpine", and those that follow
// the height alone, such as "grey". More may be added, anywhere in the list.
func Palettes() []string { return surface.Palettes() }

// Shows lists what a view can show: "terrain", in the colours of its palette, and then the quantities that
// have a legend, such as "slope" and "flow". More may be added.
func Shows() []string {
	// These keep their places in menus and help. The table's other layers follow them.
	names := []string{showTerrain, "height", "slope", "flow", "wear", "deposit", "water", "change"}
	for _, f := range field.Layers() {
		if f.Colours != nil && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// Check reports a value that is out of range, or a name that is not known.
func (v View) Check() error {
	for _, limit := range []struct {
		name            string
		value, min, max float64
	}{
		{"bearing", v.Bearing, -3600, 3600},
		{"pitch", v.Pitch, 1, 90},
		{"zoom", v.Zoom, 0.1, 1000},
		{"offset to the east", v.East, -10, 10},
		{"offset to the south", v.South, -10, 10},
		{"sun's bearing", v.SunBearing, -3600, 3600},
		{"sun's height", v.SunHeight, 1, 90},
		{"exaggeration", v.Exaggeration, 0.01, 100},
		{"height range", v.High - v.Low, 0, 1e9},
	} {
		if !(limit.value >= limit.min && limit.value <= limit.max) {
			return fmt.Errorf("the %s, %g, is out of range; use %g to %g",
				limit.name, limit.value, limit.min, limit.max)
		}
	}
	if v.Palette != OwnPalette && !slices.Contains(Palettes(), v.Palette) {
		return fmt.Errorf("there is no palette %q; use one of %s", v.Palette, strings.Join(Palettes(), ", "))
	}
	if v.Show != "" && !slices.Contains(Shows(), v.Show) {
		return fmt.Errorf("there is no view of %q; use one of %s", v.Show, strings.Join(Shows(), ", "))
	}
	if field.Layer(v.Overlay) != nil {
		return fmt.Errorf("%s is a layer, and no mask; show it in place of the terrain", v.Overlay)
	}
	return nil
}

func (v View) checkFrame(snapshot *sim.Snapshot, width, height int) error {
	switch {
	case isEmpty(snapshot):
		return errors.New("there is no terrain to draw; take a snapshot from an engine, sim.Prepare or sim.NewSnapshot")
	case v.Anchor != nil && isEmpty(v.Anchor):
		return errors.New("the view's anchor has no terrain; set it to a snapshot, or to nil")
	}
	return cmp.Or(framesize.Check(width, height), v.Check())
}

func isEmpty(s *sim.Snapshot) bool { return s == nil || len(s.Heightmap().Values) == 0 }

// Layers names those to ask [sim.Engine.Snapshot] for. Without them, flow and sediment are estimated
// from the heights, any other layer is 0, and there is no overlay.
func (v View) Layers() (names []string) {
	if v.Show == "" || v.Show == showTerrain {
		names = surface.LayersFor(v.Palette)
	} else if f := field.Layer(v.Show); f != nil && f != field.Water { // which every snapshot has
		names = []string{f.Name}
	}
	if v.Overlay != "" {
		names = append(names, v.overlayLayer())
	}
	return names
}
