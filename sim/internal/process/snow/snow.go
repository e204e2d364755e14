// Package snow lays a depth of snow on the ground, and on any ice.
//
// The snowfall fades in above the snowline, which lies higher on slopes that face the sun, and it is deeper in the lee
// of the wind. A slope of θ degrees holds no more than
//
//	3178.4·θ^-1.998 m
//
// (Bernhardt and Schulz 2010). The rest comes down as avalanches, which package runout carries to the foot of the slope,
// where they melt unless that is near the snowline.
// Last, the surface settles: it fills hollows and bares ribs that are about as wide as the snow is deep.
//
// A turn replaces the snow that there was. Fine levels have no avalanches, and keep the coarser level's heaps.
package snow

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/process/runout"
	"github.com/gully/gully/sim/internal/terrain"
)

var Process = process.Process{
	Name: "snow", Label: "Snow", Help: "Snow lies deep above a snowline, drifts, and slides off steep faces into heaps.",
	Length: "depth", Trial: "share=0.5 fade=100 depth=40 rest_angle=5 reach=2", OnlyCovers: true,
	Bytes: runout.Bytes + 4, Fields: []*field.Field{field.Snow},
	Params: slices.Concat(cover.Snowline("where an earlier glacier has left it, or else 0.6"), []param.Param{
		{Key: "depth", Label: "Snowfall", Unit: "m", Min: 0.001, Max: 1000, SliderMin: 0.1, SliderMax: 30, Log: true,
			Auto: "3 on a map of 10 km, by the square root of its size", Help: "How deep it lies on level ground, well above the snowline."},
		{Key: "fade", Label: "Fade", Unit: "m", Min: 0.001, Max: 1e5, SliderMin: 10, SliderMax: 2000, Log: true,
			Auto: "a seventh of the relief", Help: "How far above the snowline it reaches that depth."},
		{Key: "melt", Label: "Sun", Unit: "× fade", Max: 10, SliderMin: 0, SliderMax: 3, Default: 1,
			Help: "How much higher the snowline lies on a slope that faces the sun, and how much lower in the shade."},
		{Key: "sun_bearing", Label: "Sun bearing", Unit: "°", Max: 360, Default: 190,
			Help: "Where the sun stands when it is warmest, clockwise from north."},
		{Key: "drift", Label: "Drifts", Max: 1, Default: 0.5,
			Help: "How much the wind strips the slopes that face it, and loads those in its lee."},
		{Key: "wind_bearing", Label: "Wind bearing", Unit: "°", Max: 360, Default: 280,
			Help: "Where the wind comes from, clockwise from north."},
		{Key: "settling", Label: "Settling", Unit: "× snowfall", Max: 10, SliderMin: 0, SliderMax: 5, Default: 2,
			Help: "How wide the bumps and hollows are that the snow smooths over."},
		{Key: "rest_angle", Label: "Rest angle", Unit: "°", Min: 1, Max: 60, Default: 25,
			Help: "The slope of the heaps that avalanches leave."},
		{Key: "reach", Label: "Reach", Unit: "cells", Max: 1e5, SliderMin: 1, SliderMax: 500, Log: true, Whole: true,
			Auto: "all of it comes to rest, but 0 on the levels above 362 cells",
			Help: "How far an avalanche runs before it melts. At 0 there are none, and earlier heaps stay."},
		cover.InHeights,
	}),
	Fit: func(values param.Values, site process.Site) {
		share := 0.6
		if warming, follows := site.Earlier[cover.WarmingKey]; follows && site.Land.High > site.Land.Low {
			share = min(max((site.Earlier["snowline"]+warming-site.Land.Low)/(site.Land.High-site.Land.Low), -1), 2)
		}
		cover.FitSnowline(values, site.Land, share)
		values.Suggest("fade", min(max((site.Land.High-site.Land.Low)/7, 0.001), 1e5))
	},
	Deepest: func(values param.Values) float64 { return deepestDrift * values["depth"] },
	Coarsen: runout.NoteLevel,
	Resolve: func(values param.Values, grid *terrain.Grid, _ int) {
		const largestWithAvalanches = 362 // cells: the level before the usual preview, at its most stretched
		values.Suggest("depth", 3*math.Sqrt(grid.Side()/process.UsualSide))
		if level, _ := runout.Level(values); level > 0 && max(grid.Width, grid.Height) > largestWithAvalanches {
			values.Suggest("reach", 0)
		}
	},
	ForGrid: func(p process.Process, values param.Values, _ *terrain.Grid) *process.Process {
		if !hasAvalanches(values) {
			p.Bytes = 4
		}
		return &p
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		const fallCost = 10
		passes, _ := settlingPasses(values, grid)
		return (fallCost + float64(runout.PassCost*(runout.UsualPasses(values, grid)+float64(passes)))) * float64(grid.Len())
	},
	Begin: begin,
}

// deepestDrift is the most that the wind and the settling heap up, over the snowfall.
const deepestDrift = 3

func hasAvalanches(values param.Values) bool {
	reach, isLimited := values["reach"]
	return !isLimited || reach > 0
}
