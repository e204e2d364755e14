package sim

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// Forecast is what a run will need.
type Forecast struct {
	Width, Height int   // of the result, in cells
	Levels        []int // the cells along the longer side of each grid that it runs on

	most, atEnd int64 // bytes on the way, and at the end with a snapshot of the heights
}

// Bytes is the most main memory that the run takes, a little rounded up,
// with the source, the masks and one snapshot that has that many layers beside its heights.
func (f Forecast) Bytes(layers int) int64 {
	return max(f.most, f.atEnd+int64(layers)*valueBytes*int64(f.Width)*int64(f.Height))
}

const (
	valueBytes = 4
	// programBytes covers the code, the threads' rows and tiles, and the smallest levels.
	programBytes = 40 << 20
	// slack is the share that is added for garbage, and for the gaps between arrays.
	slack = 0.05
	// For each cell: the scratch for lifting or pouring lakes, and for straightening cliffs.
	lakeBytes, cliffBytes = 16, 8
)

// Foresee returns what a recipe needs on source, or on noise if that is nil, without the work of starting it.
// It knows nothing of strokes, which can take up to 36 bytes more for each cell.
func Foresee(recipe *Recipe, source *Heightmap, masks ...Mask) (Forecast, error) {
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return Forecast{}, err
	}
	f := Forecast{Width: o.ground.size.Width, Height: o.ground.size.Height}
	for _, size := range o.sizes {
		f.Levels = append(f.Levels, size.Longer())
	}
	given := valueBytes * int64(f.Width) * int64(f.Height) // the uneroded ground
	if source != nil {
		given += valueBytes * int64(len(source.Values))
	}
	for _, m := range masks {
		given += valueBytes * int64(len(m.Image.Values))
	}
	most, atEnd := o.memory()
	rounded := func(bytes int64) int64 { return programBytes + int64(float64(given+bytes)*(1+slack)) }
	f.most, f.atEnd = rounded(most), rounded(atEnd)
	return f, nil
}

// memory follows a run through its levels. It returns the most bytes that it holds, and those at its end with a snapshot.
func (o *origin) memory() (most, atEnd int64) {
	masks, laying := o.maskBytes()
	permanent, refining, inherited := terrain.CellBytes()
	var water, held, coarse, cells int64 // water is for each cell, and held is what the level keeps between turns
	for i, l := range o.course {
		coarse, cells = cells, int64(l.grid.Len())
		always := inherited * coarse
		if i+1 < len(o.course) {
			always += valueBytes * cells // its own uneroded ground
		}
		if i > 0 {
			fields := pyramid.FieldBytes + water + valueIf(o.maskSources()[mask.Hardness].IsOn())
			most = max(most, held+always+fields*coarse+(refining+water)*cells)
		}
		var runoff, turn int64
		for _, m := range l.members() {
			if p := m.process; m.cost > 0 {
				turn, water, runoff = max(turn, int64(p.Bytes)), max(water, valueIf(p.MovesWater())), max(runoff, valueIf(slices.Contains(p.Fields, field.Runoff)))
			}
		}
		if water > 0 {
			turn = max(turn, lakeBytes)
		}
		if i > 0 && hasCliffs(o.recipe) {
			turn = max(turn, cliffBytes)
		}
		held = always + (permanent+masks+2*water+runoff)*cells // the streams, and the lakes that have been lifted
		most = max(most, held+max(turn, laying-runoff)*cells)
	}
	atEnd = held + (valueBytes+valueIf(water > 0 || o.ground.hasSea()))*cells
	if water > 0 {
		most = max(most, atEnd+lakeBytes*cells)
	}
	return max(most, atEnd), atEnd
}

// maskBytes is what the masks and the strata keep for each cell, and what more it takes to lay them.
func (o *origin) maskBytes() (kept, laying int64) {
	sources := o.maskSources()
	kept = valueIf(o.recipe.sections[strataSection].values["contrast"] > 0) +
		valueIf(slices.ContainsFunc(sources[:], mask.Source.IsOn)) + 2*valueIf(sources[mask.Lock].IsOn())
	for _, s := range sources {
		laying = max(laying, s.Bytes())
	}
	return kept, laying
}

func valueIf(yes bool) int64 {
	if yes {
		return valueBytes
	}
	return 0
}
