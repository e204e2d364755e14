package sim

import (
	"slices"
	"unsafe"

	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/stroke"
)

// Tools lists what a stroke can do: change the heights, erode, paint one of [MaskNames], or place springs.
func Tools() []string { return stroke.Tools() }

// MaskTool is one more tool, which paints the one of [Recipe.NamedMasks] that a stroke names.
const MaskTool = stroke.NamedMask

// Stroke is a brush's work, or a part of it. It is in the terrain's own terms, so it means the same at any size.
type Stroke struct {
	Tool     string  `json:"tool"`             // one of [Tools], or [MaskTool]
	Erase    bool    `json:"erase,omitempty"`  // paints a mask black, or takes springs away
	Radius   float64 `json:"radius"`           // as a share of the map's longer side, up to 1
	Strength float64 `json:"strength"`         // of each dab, from 0 to 1
	Falloff  float64 `json:"falloff"`          // the share of the radius over which a dab fades, from 0 to 1
	Rugged   float64 `json:"rugged,omitempty"` // how far raise and lower break up into spurs and peaks, from 0 to 1
	Dabs     []Dab   `json:"dabs"`             // at most 4096
	Name     string  `json:"name,omitempty"`   // of the mask that [MaskTool] paints
}

// Dab is one touch of a brush. Along a path, a quarter of the radius apart is smooth.
type Dab struct {
	// East and South are shares of the map's width and length, from its north-west corner.
	// They may lie up to two maps beyond it.
	East   float64 `json:"east"`
	South  float64 `json:"south"`
	Height float64 `json:"height,omitempty"` // the metres that flatten works towards
}

// inner returns a copy that shares nothing with the caller's.
func (s Stroke) inner() *stroke.Stroke {
	s.Dabs = slices.Clone(s.Dabs)
	s.Name = recipe.Fold(s.Name)
	return (*stroke.Stroke)(unsafe.Pointer(&s))
}

// publicStroke copies nothing, as each timeline lists all of a take's strokes. Go cannot convert the two types, whose
// dabs have types of their own, so a test holds them to one layout.
func publicStroke(s *stroke.Stroke) *Stroke { return (*Stroke)(unsafe.Pointer(s)) }
