// Package stroke has the tools, and what one stroke of a brush records.
package stroke

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/mask"
)

// The tools, beside the masks.
const (
	Raise   = "raise"
	Lower   = "lower"
	Smooth  = "smooth"
	Flatten = "flatten"
	Erode   = "erode"
	Spring  = "spring"
)

// NamedMask is the tool that paints the named mask that a stroke names. Tools leaves it out, as it is no use alone.
const NamedMask = "mask"

// longestName is in bytes, and more than any recipe allows.
const longestName = 256

// MaxDabs bounds one stroke. It may rise, but never fall.
const MaxDabs = 4096

// Tools lists what a stroke can do.
func Tools() []string {
	return slices.Concat([]string{Raise, Lower, Smooth, Flatten, Erode}, mask.Names(), []string{Spring})
}

// Stroke is as a log stores it. sim.Stroke documents its fields.
type Stroke struct {
	Tool     string  `json:"tool"`
	Erase    bool    `json:"erase,omitempty"`
	Radius   float64 `json:"radius"`
	Strength float64 `json:"strength"`
	Falloff  float64 `json:"falloff"`
	Rugged   float64 `json:"rugged,omitempty"`
	Dabs     []Dab   `json:"dabs"`
	Name     string  `json:"name,omitempty"`
}

// Dab is one touch of a brush.
type Dab struct {
	East   float64 `json:"east"`
	South  float64 `json:"south"`
	Height float64 `json:"height,omitempty"`
}

// Equals compares two strokes, either of which may be nil.
func (s *Stroke) Equals(t *Stroke) bool {
	if s == t || s == nil || t == nil {
		return s == t
	}
	return s.Tool == t.Tool && s.Name == t.Name && s.Erase == t.Erase && s.Radius == t.Radius &&
		s.Strength == t.Strength && s.Falloff == t.Falloff && s.Rugged == t.Rugged && slices.Equal(s.Dabs, t.Dabs)
}

// Check reports what is out of range.
func (s *Stroke) Check() error {
	switch {
	case s.Tool == NamedMask && (s.Name == "" || len(s.Name) > longestName):
		return fmt.Errorf("a stroke of the tool %q needs the name of one of the recipe's masks", s.Tool)
	case s.Tool == NamedMask:
	case !slices.Contains(Tools(), s.Tool):
		return fmt.Errorf("there is no tool %q; use one of %s, %s", s.Tool, strings.Join(Tools(), ", "), NamedMask)
	case s.Name != "":
		return fmt.Errorf("a stroke of the tool %q has a name; leave that out, or use the tool %q", s.Tool, NamedMask)
	}
	if len(s.Dabs) > MaxDabs {
		return fmt.Errorf("a stroke has %d dabs; split it into parts of at most %d", len(s.Dabs), MaxDabs)
	}
	within := func(name string, value, low, high float64) error {
		if value >= low && value <= high {
			return nil
		}
		return fmt.Errorf("a stroke's %s, %g, is out of range; use %g to %g", name, value, low, high)
	}
	err := cmp.Or(within("radius", s.Radius, 1e-6, 1), within("strength", s.Strength, 0, 1),
		within("falloff", s.Falloff, 0, 1), within("ruggedness", s.Rugged, 0, 1))
	for _, d := range s.Dabs {
		err = cmp.Or(err, within("east", d.East, -2, 3), within("south", d.South, -2, 3),
			within("height", d.Height, -1e6, 1e6))
	}
	return err
}

// Mask is the place of the tool in mask.Kinds, or -1.
func (s *Stroke) Mask() int {
	return slices.IndexFunc(mask.Kinds[:], func(k mask.Kind) bool { return k.Name == s.Tool })
}

// Locks reports a stroke that adds to the lock.
func (s *Stroke) Locks() bool { return s.Mask() == mask.Lock && !s.Erase }

// MovesGround reports a tool that changes heights.
func (s *Stroke) MovesGround() bool { return s.Tool != Spring && s.Tool != NamedMask && s.Mask() < 0 }

// Sculpts reports a tool that does the same on any grid, and on eroded ground as on uneroded.
func (s *Stroke) Sculpts() bool { return s.MovesGround() && s.Tool != Erode }

// BrushDabs yields each dab with the stroke's settings.
func (s *Stroke) BrushDabs(yield func(brush.Dab) bool) {
	dab := brush.Dab{Radius: s.Radius, Strength: s.Strength, Falloff: s.Falloff, Rugged: s.Rugged}
	for _, d := range s.Dabs {
		dab.East, dab.South, dab.Height = d.East, d.South, d.Height
		if !yield(dab) {
			return
		}
	}
}

// Touch returns the heights after one dab of a tool that moves the ground.
func (s *Stroke) Touch(grid brush.Grid, ground brush.Reader, d brush.Dab, conditions brush.Conditions) brush.Patch {
	switch s.Tool {
	case Raise:
		return grid.Raise(ground, d, conditions.Seed)
	case Lower:
		d.Strength = -d.Strength
		return grid.Raise(ground, d, conditions.Seed)
	case Smooth:
		return grid.Smooth(ground, d)
	case Flatten:
		return grid.Flatten(ground, d)
	}
	return grid.Erode(ground, d, conditions)
}
