package relief

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim"
)

// View has the fields of render.View, which says what they mean and is converted to it.
type View struct {
	TopDown                             bool
	Bearing, Pitch, Zoom, East, South   float64
	SunBearing, SunHeight, Exaggeration float64
	Show, Palette, Overlay              string
	Low, High                           float64
	Anchor                              *sim.Snapshot
	Draft                               bool
}

// DefaultView looks north over the whole map, in 3D, with the sun in the north-west.
func DefaultView() View {
	return View{Bearing: 20, Pitch: 36, Zoom: 1, SunBearing: 295, SunHeight: 28, Exaggeration: 1, Show: showTerrain, Palette: Palettes()[0]}
}

// Check reports a value that is out of range.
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
			return fmt.Errorf("the %s, %g, is out of range; use %g to %g", limit.name, limit.value, limit.min, limit.max)
		}
	}
	if !slices.Contains(Palettes(), v.Palette) {
		return fmt.Errorf("there is no palette %q; use one of %s", v.Palette, strings.Join(Palettes(), ", "))
	}
	if v.Show != "" && !slices.Contains(Shows(), v.Show) {
		return fmt.Errorf("there is no view of %q; use one of %s", v.Show, strings.Join(Shows(), ", "))
	}
	if v.Overlay != "" && !slices.Contains(sim.MaskNames(), v.Overlay) {
		return fmt.Errorf("there is no mask %q; use one of %s", v.Overlay, strings.Join(sim.MaskNames(), ", "))
	}
	return nil
}

// checkFrame reports why there can be no such frame.
func (v View) checkFrame(snapshot *sim.Snapshot, width, height int) error {
	switch {
	case isEmpty(snapshot):
		return errors.New("there is no terrain to draw; take a snapshot from an engine, sim.Prepare or sim.NewSnapshot")
	case v.Anchor != nil && isEmpty(v.Anchor):
		return errors.New("the view's anchor has no terrain; set it to a snapshot, or to nil")
	case min(width, height) < 1 || max(width, height) > grid.MaxSide:
		return fmt.Errorf("a picture cannot be %dx%d; use 1 to %d pixels on each side", width, height, grid.MaxSide)
	}
	return v.Check()
}

func isEmpty(s *sim.Snapshot) bool { return s == nil || len(s.Heightmap().Values) == 0 }

const showTerrain = "terrain"

// Shows lists what a view can show: the terrain in the colours of its palette, and then the quantities that have a legend.
func Shows() []string {
	return []string{showTerrain, "height", "slope", "flow", "wear", "deposit", "water", "change"}
}

// Layers names those that the view draws from.
func (v View) Layers() (names []string) {
	switch v.Show {
	case "", showTerrain:
		names = []string{"flow", "sediment"}
	case "flow", "wear", "deposit", "change":
		names = []string{v.Show}
	}
	if v.Overlay != "" {
		names = append(names, v.Overlay+"_mask")
	}
	return names
}
