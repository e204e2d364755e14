package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/mask"
)

const (
	raiseTool   = "raise"
	lowerTool   = "lower"
	smoothTool  = "smooth"
	flattenTool = "flatten"
	erodeTool   = "erode"
	springTool  = "spring"
)

// Tools lists what a stroke can do: change the heights, erode, paint one of [MaskNames], or place springs.
func Tools() []string {
	return append(append([]string{raiseTool, lowerTool, smoothTool, flattenTool, erodeTool}, MaskNames()...), springTool)
}

// Stroke is a brush's work, or a part of it. It is in the terrain's own terms, so it means the same at any size.
type Stroke struct {
	Tool     string  `json:"tool"`             // one of [Tools]
	Erase    bool    `json:"erase,omitempty"`  // paints a mask black, or takes springs away
	Radius   float64 `json:"radius"`           // as a share of the map's longer side, up to 1
	Strength float64 `json:"strength"`         // of each dab, from 0 to 1
	Falloff  float64 `json:"falloff"`          // the share of the radius over which a dab fades, from 0 to 1
	Rugged   float64 `json:"rugged,omitempty"` // how far raise and lower break up into spurs and peaks, from 0 to 1
	Dabs     []Dab   `json:"dabs"`             // at most 4096
}

// Dab is one touch of a brush. Along a path, a quarter of the radius apart is smooth.
type Dab struct {
	// East and South are shares of the map's width and length, from its north-west corner. They may lie up to two maps beyond it.
	East   float64 `json:"east"`
	South  float64 `json:"south"`
	Height float64 `json:"height,omitempty"` // the metres that flatten works towards
}

// check reports what is out of range.
func (s *Stroke) check() error {
	if !slices.Contains(Tools(), s.Tool) {
		return fmt.Errorf("there is no tool %q; use one of %s", s.Tool, strings.Join(Tools(), ", "))
	}
	if len(s.Dabs) > maxDabs {
		return fmt.Errorf("a stroke has %d dabs; split it into parts of at most %d", len(s.Dabs), maxDabs)
	}
	within := func(name string, value, low, high float64) error {
		if value >= low && value <= high {
			return nil
		}
		return fmt.Errorf("a stroke's %s, %g, is out of range; use %g to %g", name, value, low, high)
	}
	err := cmp.Or(within("radius", s.Radius, 1e-6, 1), within("strength", s.Strength, 0, 1), within("falloff", s.Falloff, 0, 1),
		within("ruggedness", s.Rugged, 0, 1))
	for _, d := range s.Dabs {
		err = cmp.Or(err, within("east", d.East, -2, 3), within("south", d.South, -2, 3), within("height", d.Height, -1e6, 1e6))
	}
	return err
}

// mask is the place of the tool in mask.Kinds, or -1.
func (s *Stroke) mask() int {
	return slices.IndexFunc(mask.Kinds[:], func(k mask.Kind) bool { return k.Name == s.Tool })
}

func (s *Stroke) movesGround() bool { return s.Tool != springTool && s.mask() < 0 }

// sculpts reports a tool that does the same on any grid, and on eroded ground as on uneroded.
func (s *Stroke) sculpts() bool { return s.movesGround() && s.Tool != erodeTool }

func (s *Stroke) dabs(yield func(brush.Dab) bool) {
	for _, d := range s.Dabs {
		if !yield(brush.Dab{East: d.East, South: d.South, Height: d.Height, Radius: s.Radius, Strength: s.Strength, Falloff: s.Falloff, Rugged: s.Rugged}) {
			return
		}
	}
}

// touch returns the heights after one dab of a tool that moves the ground.
func (s *Stroke) touch(grid brush.Grid, ground brush.Reader, d brush.Dab, weather brush.Weather) brush.Patch {
	switch s.Tool {
	case lowerTool:
		d.Strength = -d.Strength
	case smoothTool:
		return grid.Smooth(ground, d)
	case flattenTool:
		return grid.Flatten(ground, d)
	case erodeTool:
		return grid.Erode(ground, d, weather)
	}
	return grid.Raise(ground, d, weather.Seed)
}
