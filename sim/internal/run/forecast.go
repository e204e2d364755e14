package run

import (
	"maps"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// ValueBytes is the size of one cell of a map.
const ValueBytes = 4

// For each cell: the scratch for lifting or pouring lakes, and for straightening cliffs.
const lakeBytes, cliffBytes = 16, 8

// Memory follows a run through its levels, without the work of starting it.
// It returns the most bytes that the run holds, and those at its end with a snapshot of the heights.
func Memory(o *history.Origin) (most, atEnd int64) {
	masks, laying := maskBytes(o)
	permanent, refining, inherited := terrain.CellBytes()
	fields := map[*field.Field]bool{} // those that the terrain has on demand
	// bytesOf is for each cell of those that are refined in some way.
	bytesOf := func(way field.Refinement) int64 {
		return ValueBytes * int64(len(field.Where(func(f *field.Field) bool { return fields[f] && f.Refine == way })))
	}
	var held, cells int64 // held is what a level keeps between turns
	for i, level := range o.Schedule {
		coarse := cells
		cells = int64(level.Grid.Len())
		always := inherited * coarse
		if i+1 < len(o.Schedule) {
			always += ValueBytes * cells // its own uneroded ground
		}
		if i > 0 {
			carried := bytesOf(field.Interpolated)
			most = max(most, held+always+(refining+carried)*cells)
		}
		maps.DeleteFunc(fields, func(f *field.Field, _ bool) bool { return f.Refine == field.Dropped })
		turn := turnBytes(o, level)
		for _, stage := range level.Running() {
			for _, f := range stage.Process.Fields {
				fields[f] = f.Storage == field.OnDemand
			}
		}
		if fields[field.Water] {
			turn = max(turn, lakeBytes)
		}
		if i > 0 && hasCliffs(o.Recipe.Strata().Values) {
			turn = max(turn, cliffBytes)
		}
		liftedLakes := valueIf(fields[field.Water])
		dropped := bytesOf(field.Dropped) // which come after the masks are laid
		held = always + (permanent+masks+bytesOf(field.Interpolated)+liftedLakes+dropped)*cells
		most = max(most, held+max(turn, laying-dropped)*cells)
	}
	atEnd = held + (ValueBytes+valueIf(fields[field.Water] || o.Ground.HasSea()))*cells
	if fields[field.Water] {
		most = max(most, atEnd+lakeBytes*cells)
	}
	return max(most, atEnd), atEnd
}

// turnBytes is the most that a turn of a level needs for each cell, with what keeps it to its masks and its region.
func turnBytes(o *history.Origin, level *schedule.Level) (most int64) {
	// A restriction has levels, two copies of the heights, leeway and perhaps strata. Its freedom and that of each mask
	// take a byte, and the cover of two regions is held while it is worked out.
	const restriction, covers = 5*ValueBytes + 3, 2 * ValueBytes
	hasRegions := o.Recipe.Regions() != nil
	for _, block := range level.Blocks {
		for _, stage := range block.Members {
			bytes := int64(stage.Process.Bytes)
			if hasRegions || block.Mask != "" || stage.Mask != "" {
				bytes = restriction + max(bytes, covers, mask.NeedsOf(o, block.Mask, stage.Mask).Bytes())
			}
			if stage.Cost > 0 {
				most = max(most, bytes)
			}
		}
	}
	return most
}

// maskBytes is what the masks and the strata keep for each cell, and what more it takes to lay them.
func maskBytes(o *history.Origin) (kept, laying int64) {
	sources := o.MaskSources()
	kept = valueIf(o.Recipe.Strata().Values["contrast"] > 0) +
		valueIf(slices.ContainsFunc(sources, mask.Source.IsOn)) + 2*valueIf(sources[mask.Lock].IsOn())
	strata := mask.Source{Use: o.StrataMask()}
	kept += valueIf(strata.IsOn())
	for _, s := range append(sources, strata) {
		laying = max(laying, s.Bytes())
	}
	return kept, laying
}

func valueIf(yes bool) int64 {
	if yes {
		return ValueBytes
	}
	return 0
}
