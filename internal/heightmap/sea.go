package heightmap

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/mend"
	"github.com/gully/gully/internal/heightmap/shoreline"
	"github.com/gully/gully/internal/pool"
)

// findSeaLevel returns the level of the file's sea, or grid.NoSea.
// If the sea is stored as voids, those along the coast get its level, which fillVoids then spreads.
func (f *File) findSeaLevel(span grid.Range, hasVoids bool) float32 {
	if sea, found := shoreline.FindSea(f.asMap()); found {
		if f.IsLossy {
			shoreline.SinkSpecks(f.asMap(), sea.Level)
		}
		return sea.Level
	}
	level := float32(0)
	if f.FullScale > 0 {
		level = float32(span.Low)
	}
	if hasVoids && shoreline.MarkCoast(f.asMap(), level) {
		f.Remark("where the ground slopes down to cells with no data, those were filled as a sea")
		return level
	}
	return grid.NoSea
}

// fillVoids first draws the coast across the voids, so that those at sea are sea and those ashore are land.
func (f *File) fillVoids(sea float32, span grid.Range, workers *pool.Pool) {
	const damShare = 0.003 // of the relief; surveys have hollows that deep
	leastDam := float32(damShare * (span.High - span.Low))
	if sea == grid.NoSea {
		mend.FillDraining(f.Values, f.Width, leastDam, workers)
		return
	}
	land := f.asMap().LandOver(sea)
	mend.Fill(land, f.Width, workers)
	for i, value := range f.Values {
		switch {
		case !grid.IsVoid(value):
			land[i] = 0
		case land[i] <= 0.5:
			f.Values[i] = sea
		}
	}
	mend.FillDraining(f.Values, f.Width, leastDam, workers)
	lowest := grid.LowestLand(sea, span)
	for i, share := range land {
		if share > 0.5 {
			f.Values[i] = max(f.Values[i], lowest)
		}
	}
}

// keepingCoast runs change, and then restores the sea and keeps the land above it.
func (f *File) keepingCoast(sea float32, span grid.Range, change func()) {
	if sea == grid.NoSea {
		change()
		return
	}
	before := slices.Clone(f.Values)
	lowest := grid.LowestLand(sea, span)
	change()
	for i, value := range before {
		if value <= sea {
			f.Values[i] = value
		} else {
			f.Values[i] = max(f.Values[i], min(value, lowest))
		}
	}
}
