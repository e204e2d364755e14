package sim

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	defaultSize   = 512
	defaultExtent = 10000 // metres
	noiseRelief   = 0.2   // of the longer side
)

// Prepare returns the ground that a recipe starts from: source at the recipe's size and scale, or noise if source is nil.
// The notes say what had to be assumed.
func Prepare(recipe *Recipe, source *Heightmap) (ground *Snapshot, notes []string, err error) {
	workers := crew.New(runtime.GOMAXPROCS(0))
	defer workers.Close()
	g, err := prepare(recipe, source, workers)
	if err != nil {
		return nil, nil, err
	}
	ground = newSnapshot(g.Map)
	if sea := g.sea(); ground.span.Low < sea {
		ground.layers[waterLayer] = make([]float32, len(g.Values))
		for i, height := range g.Values {
			ground.layers[waterLayer][i] = float32(max(sea-float64(height), 0))
		}
	}
	return ground, g.notes, nil
}

// ground is where a run starts.
type ground struct {
	heightmap.Map
	values param.Values // of the terrain section, with the automatic ones filled in
	frame  mask.Frame   // the part of the source that it covers
	notes  []string
}

func prepare(recipe *Recipe, source *Heightmap, workers *crew.Crew) (g *ground, err error) {
	if recipe == nil || len(recipe.sections) == 0 {
		return nil, errors.New("there is no recipe; get one from DefaultRecipe or ParseRecipe")
	}
	g = &ground{values: maps.Clone(recipe.sections[terrainSection].values)}
	switch {
	case source != nil:
		err = g.fromSource(heightmap.Map(*source), workers)
	case recipe.file != "":
		err = fmt.Errorf("the recipe starts from %s; pass its heights as the source", recipe.file)
	default:
		err = g.fromNoise(recipe.sections[noiseSection].values, workers)
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

func (g *ground) edges() terrain.Edges { return terrain.Edges(g.values["edges"]) }

// sea is -Inf if there is none.
func (g *ground) sea() float64 {
	if level, ok := g.values["sea"]; ok {
		return level
	}
	return math.Inf(-1)
}

func (g *ground) setSize(size, aspect float64) error {
	size, aspect = g.values.Suggest("size", size), g.values.Suggest("aspect", aspect)
	g.Width, g.Height = int(math.Round(size*min(aspect, 1))), int(math.Round(size/max(aspect, 1)))
	return heightmap.CheckSize(g.Width, g.Height)
}

// setExtent settles the width of that many columns, and returns that of one.
func (g *ground) setExtent(columns int, extent float64) (cell float64) {
	if cell, ok := g.values["cell"]; ok {
		extent = cell * float64(columns)
	}
	return g.values.Suggest("cell", g.values.Suggest("extent", extent)/float64(columns))
}

// setHeights turns the values zero and full into the recipe's low and high heights.
func (g *ground) setHeights(zero, full float64) error {
	low, high := g.values["height_min"], g.values["height_max"]
	if low == zero && high == full {
		return nil
	}
	if high <= low {
		return fmt.Errorf("the high height, %g m, is not above the low height, %g m; raise it", high, low)
	}
	scale := (high - low) / (full - zero)
	for i, value := range g.Values {
		g.Values[i] = float32(low + float64((float64(value)-zero)*scale))
	}
	return nil
}

func (g *ground) fromNoise(controls param.Values, workers *crew.Crew) error {
	if err := g.setSize(defaultSize, 1); err != nil {
		return err
	}
	g.CellSize = g.setExtent(g.Width, defaultExtent)
	aspect := g.values["aspect"]
	g.suggestHeights(roundOff(noiseRelief * g.values["extent"] / min(aspect, 1)))
	g.Values = noise.Generate(controls, uint32(g.values["seed"]), g.Width, g.Height, aspect, g.edges() == terrain.Wrap, workers)
	return g.setHeights(0, 1)
}

// suggestHeights puts whichever of the low and high heights is automatic that far from the other.
func (g *ground) suggestHeights(relief float64) {
	low := 0.0
	if high, ok := g.values["height_max"]; ok && high <= 0 {
		low = high - relief
	}
	g.values.Suggest("height_max", g.values.Suggest("height_min", low)+relief)
}

func (g *ground) fromSource(source heightmap.Map, workers *crew.Crew) error {
	if err := source.Check(); err != nil {
		return err
	}
	if !(source.FullScale >= 0 && source.CellSize >= 0) || math.IsInf(source.FullScale+source.CellSize, 0) {
		return errors.New("the source's FullScale and CellSize must be 0 or positive numbers")
	}
	columns, rows := float64(source.Width), float64(source.Height)
	if err := g.setSize(max(columns, rows), columns/rows); err != nil {
		return err
	}
	zero, full, cell := g.scale(source)

	// The span is how much of the source the new cells cover.
	spanX, spanY, border := columns, rows, heightmap.Extend
	if g.edges() == terrain.Wrap {
		border = heightmap.Repeat
	}
	width, height := float64(g.Width), float64(g.Height)
	if sameShape := math.Abs(float64(width*rows)-float64(height*columns)) <= max(columns, rows); !sameShape {
		step := min(columns/width, rows/height)
		switch g.values["fit"] {
		case fitNone:
			return fmt.Errorf("%dx%d cells cannot stay square over a %dx%d source; pass --fit crop or --fit pad, or give one number as the size",
				g.Width, g.Height, source.Width, source.Height)
		case fitPad:
			if step = max(columns/width, rows/height); border != heightmap.Repeat {
				border = heightmap.Mirror
			}
		}
		spanX, spanY = step*width, step*height
		g.frame = mask.Frame{Across: spanX / columns, Down: spanY / rows}
	}
	g.CellSize = cell * (spanX / width)
	if g.Width == source.Width && g.Height == source.Height {
		g.Values = slices.Clone(source.Values)
	} else {
		g.Values = source.Resample(g.Width, g.Height, spanX, spanY, border, workers)
	}
	return g.setHeights(zero, full)
}
