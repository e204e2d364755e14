package runout

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// Fields are those that a process with a runout needs.
var Fields = []*field.Field{field.Debris}

// Params declares the keys that a turn reads.
func Params(restAngle float64) []param.Param {
	return []param.Param{
		{Key: "rest_angle", Label: "Rest angle", Unit: "°", Min: 1, Max: 60, Default: restAngle,
			Help: "The slope of the aprons and cones that the debris builds."},
		{Key: "reach", Label: "Reach", Unit: "cells", Min: 0, Max: 1e5, SliderMin: 1, SliderMax: 500, Log: true, Whole: true,
			Auto: "all of it comes to rest, but 24 on the levels above 512 cells",
			Help: "How far debris runs before the rest is washed off the map: a short reach is quicker, and leaves smaller aprons."},
	}
}

// UsualPasses is about how many follow the last that breaks any ground.
func UsualPasses(values param.Values, grid *terrain.Grid) float64 {
	passes := usualRun * float64(max(grid.Columns, grid.Rows))
	if reach, isLimited := values["reach"]; isLimited {
		return min(reach+1, passes)
	}
	return passes
}

// levelKey is a hidden key for the level of a pyramid.
const levelKey = " level"

// NoteLevel is the Coarsen of a process with a runout.
func NoteLevel(values param.Values, level int) { values[levelKey] = float64(level) }

// Level returns what NoteLevel has noted, if there is a pyramid.
func Level(values param.Values) (level int, isLevel bool) {
	number, isLevel := values[levelKey]
	return int(number), isLevel
}

// Resolve keeps the work local on the levels that a build adds to a preview, whose aprons they inherit.
func Resolve(values param.Values, grid *terrain.Grid) {
	const previewSide, localReach = 512, 24
	if level, _ := Level(values); level > 0 && max(grid.Width, grid.Height) > previewSide {
		values.Suggest("reach", localReach)
	}
}
