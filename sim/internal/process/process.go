// Package process says what the engine needs from an erosion process.
package process

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// Process is one kind of erosion.
type Process struct {
	Name, Label, Help string
	Params            []param.Param

	// Length is the key of the parameter that says how long a turn lasts.
	Length string
	// Scaling is the power of the cell size that Length must follow, for a finer level to get the same work on each
	// cell. nil is 0.
	Scaling func(values param.Values) float64
	// OnlyCovers is set if it changes no ground. It is then no erosion, and the levels' strengths do not scale its Length.
	OnlyCovers bool
	// MakesLargeForms keeps a pyramid from holding the large shape against a turn.
	MakesLargeForms bool
	// Coarsen, if set, adjusts other values for a level of a pyramid, counted from 0.
	Coarsen func(values param.Values, level int)
	// Bytes is roughly the memory that a turn needs for each cell, beside the terrain.
	Bytes int
	// DeviceBytes is the same on a device, where that is more.
	DeviceBytes int
	// HostOnly, if set, says why the process runs on the CPU under either back end.
	HostOnly string
	// ForGrid, if set, returns the process with the Bytes and HostOnly that it has with these values on a grid.
	ForGrid func(p Process, values param.Values, grid *terrain.Grid) *Process
	// Trial is the values for the GPU's self-check, as in "angle=15 iterations=8". The turn must be brief on a map of
	// 48 cells, and use all the shaders.
	Trial string
	// Remedy says how to keep a Reporter from lowering a value, with a %s for each of RemedyKeys.
	Remedy     string
	RemedyKeys []string
	// Fields lists those that the process needs, beyond what every terrain has. They are there when a turn begins.
	Fields []*field.Field
	// Deepest, if set, is about the most metres of snow or ice that a turn lays.
	Deepest func(values param.Values) float64
	// IsFilter is set if it reshapes the ground by a rule, and is no erosion.
	IsFilter bool
	Filter   Filter
	// Dry is set if no rain falls in it.
	Dry bool
	// TakesSprings is set if painted springs feed the process.
	TakesSprings bool

	// Fit, if set, fills in the automatic values that follow from the heights of the land.
	Fit func(values param.Values, site Site)
	// Resolve fills in the automatic values of a stage that has that many turns. It may be nil.
	Resolve func(values param.Values, grid *terrain.Grid, turns int)
	// Cost is roughly the nanoseconds that one turn takes on one core. It sets the turn's share
	// of the progress bar and the timelapse, so it must not depend on the machine.
	Cost func(values param.Values, grid *terrain.Grid) float64
	// Begin starts a turn, or resumes one if saved is not nil. A filter has none.
	Begin func(setting Inputs, saved Saved) Turn
}

// Site is what a stage knows of the land before any of it is eroded. It is the same at any size.
type Site struct {
	Land    grid.Range   // in metres
	Earlier param.Values // those of the last stage before it that has a Fit and is on, or nil
}

// MovesWater reports whether the process keeps the terrain's water itself.
func (p *Process) MovesWater() bool { return slices.Contains(p.Fields, field.Water) }

type Inputs struct {
	Terrain *terrain.Terrain
	Key     uint32  // the seed of this turn's random numbers
	Seed    uint32  // the same for all turns of a run
	Relief  float64 // metres, of the map when the stage or its group began, or now if it has risen since
	// GiveUp, if set, may be called during a long step that has changed nothing yet. If it returns true, the step must
	// return without any change.
	GiveUp  func() bool
	Springs []Spring // those that were painted
	Painted bool     // whether a stroke was made on this level, so that the inherited flow may be out of date
	// KeepsHollows says that a coarser level was sculpted after its end, so that its hollows are meant to stay.
	KeepsHollows bool
}

// MaxSprings is the most that can be painted.
const MaxSprings = 256

// Spring gives as much water as the rain on an area.
type Spring struct {
	East, South float64 // shares of the map's width and length
	Area        float64 // as a share of the map's
}

// Turn is one run of a stage. A stage in a repeated group has many.
type Turn interface {
	// Tune sets the values for the steps from here on. It is called before the first step.
	// With stop, the turn ends as soon as it can without losing material.
	Tune(values param.Values, stop bool)
	Step()
	// Share is the part of the turn that is done. Every step raises it, and it is 1 at the end.
	Share() float64
	// Save returns all that the turn holds, in a form that either back end can resume.
	Save() Saved
	// Updates counts the drop steps or cell passes made since Begin.
	Updates() int64
	Close()
}

// Reporter is a turn that may use lower values than it was given.
type Reporter interface {
	// Used gives the lowest value so far that each such parameter has really had.
	Used() param.Values
}

// Saved is a turn at one moment. It never changes.
type Saved interface {
	Bytes() int
	// InTransit is the material that is off the ground, in units of height times cells.
	InTransit() int64
}
