package sim

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	defaultSize   = 512
	defaultExtent = 10000 // metres
	mountainSide  = 16000 // metres; wider land has more mountains, and hardly higher ones
)

// Prepare returns the ground that a recipe starts from: source at the recipe's size and scale, or noise if source is nil.
// The notes say what had to be assumed.
func Prepare(recipe *Recipe, source *Heightmap) (ground *Snapshot, notes []string, err error) {
	workers := pool.New(runtime.GOMAXPROCS(0))
	defer workers.Close()
	g, err := survey(recipe, source)
	if err != nil {
		return nil, nil, err
	}
	ground = newSnapshot(g.sample(g.size, workers))
	ground.flood(g.sea())
	ground.setSeaLevel(g.sea())
	return ground, g.notes, nil
}

// ground is where a run starts, on any grid.
type ground struct {
	size       pyramid.Size // of the output
	source     *grid.Map    // nil for noise
	noise      param.Values
	landscape  func() *noise.Landscape // of the noise, probed once for all levels
	zero, full float64                 // the values that the low and high heights stand for
	flatSea    float32                 // the source's value for the sea, if that is a flat in it; else -Inf
	fitted     bool                    // whether the source is cropped or padded
	values     param.Values            // of the terrain section, with the automatic ones filled in
	notes      []string
}

// survey settles the size and the scale.
func survey(recipe *Recipe, source *Heightmap) (g *ground, err error) {
	if recipe.isNone() {
		return nil, errNoRecipe
	}
	g = &ground{values: maps.Clone(recipe.sections[terrainSection].values), noise: recipe.sections[noiseSection].values}
	switch {
	case source != nil:
		err = g.fromSource(grid.Map(*source))
	case recipe.file != "":
		err = fmt.Errorf("the recipe starts from %s; pass its heights as the source", recipe.file)
	default:
		err = g.fromNoise()
	}
	if err != nil {
		return nil, err
	}
	if low, high := g.values["height_min"], g.values["height_max"]; high <= low {
		return nil, fmt.Errorf("the high height, %g m, is not above the low height, %g m; raise it", high, low)
	}
	if share, ok := g.values["flood"]; ok {
		span := grid.Range{Low: 0, High: 1}
		if g.source != nil {
			span = g.source.Range()
		}
		g.values["sea"] = g.values["height_min"] + float64((span.Low+float64(share*(span.High-span.Low))-g.zero)*g.heightScale())
	}
	g.settleFlatSea()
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

func (g *ground) hasSea() bool { return !math.IsInf(g.sea(), 0) }

func (g *ground) setSize(size, aspect float64) error {
	g.size = pyramid.Shape(g.values.Suggest("size", size), g.values.Suggest("aspect", aspect))
	return grid.CheckSize(g.size.Width, g.size.Height)
}

// setExtent settles the width of that many columns, and returns that of one.
func (g *ground) setExtent(columns int, extent float64) (cell float64) {
	if cell, ok := g.values["cell"]; ok {
		extent = cell * float64(columns)
	}
	return g.values.Suggest("cell", g.values.Suggest("extent", extent)/float64(columns))
}

func (g *ground) fromNoise() error {
	if err := g.setSize(defaultSize, 1); err != nil {
		return err
	}
	g.setExtent(g.size.Width, defaultExtent)
	side := g.side()
	if g.noise["shape"] != 0 { // which has to fit the shorter side
		side *= min(g.values["aspect"], 1/g.values["aspect"])
	}
	if side > mountainSide {
		side = mountainSide * math.Sqrt(math.Sqrt(side/mountainSide))
	}
	g.suggestHeights(roundOff(g.noise["relief"] * side))
	g.full = 1
	g.landscape = sync.OnceValue(func() *noise.Landscape {
		return noise.New(g.noise, uint32(g.values["seed"]), g.values["aspect"], g.edges() == terrain.Wrap)
	})
	return nil
}

// suggestHeights puts whichever of the low and high heights is automatic that far from the other.
func (g *ground) suggestHeights(relief float64) {
	low := 0.0
	if high, ok := g.values["height_max"]; ok && high <= 0 {
		low = high - relief
	}
	g.values.Suggest("height_max", g.values.Suggest("height_min", low)+relief)
}

func (g *ground) fromSource(source grid.Map) error {
	if err := source.Check(); err != nil {
		return err
	}
	if !(source.FullScale >= 0 && source.CellSize >= 0) || math.IsInf(source.FullScale+source.CellSize, 0) {
		return errors.New("the source's FullScale and CellSize must be 0 or positive numbers")
	}
	if !grid.IsHeight(float32(source.Black)) || !grid.IsHeight(float32(source.White)) {
		return errors.New("the source's Black and White must be heights in metres")
	}
	columns, rows := float64(source.Width), float64(source.Height)
	if err := g.setSize(max(columns, rows), columns/rows); err != nil {
		return err
	}
	g.source = &source
	g.zero, g.full = g.scale(source)
	width, height := float64(g.size.Width), float64(g.size.Height)
	if g.fitted = math.Abs(float64(width*rows)-float64(height*columns)) > max(columns, rows); g.fitted && g.values["fit"] == fitNone {
		return fmt.Errorf("%dx%d cells cannot stay square over a %dx%d source; pass --fit crop or --fit pad, or give one number as the size",
			g.size.Width, g.size.Height, source.Width, source.Height)
	}
	if across, down := g.span(); max(across/columns, down/rows) > maxPadding {
		return fmt.Errorf("padding would make the %dx%d source %.0fx%.0f, and the limit is %d times its side; crop it instead, or choose an aspect nearer to its own",
			source.Width, source.Height, across, down, maxPadding)
	}
	return nil
}

// span is how many of the source's cells the ground covers.
func (g *ground) span() (across, down float64) {
	columns, rows, aspect := float64(g.source.Width), float64(g.source.Height), g.values["aspect"]
	switch {
	case !g.fitted:
		return columns, rows
	case (rows*aspect < columns) == (g.values["fit"] == fitCrop):
		return rows * aspect, rows
	}
	return columns, columns / aspect
}

// frame is the part of the source that the ground covers.
func (g *ground) frame() mask.Frame {
	if !g.fitted {
		return mask.Frame{}
	}
	across, down := g.span()
	return mask.Frame{Across: across / float64(g.source.Width), Down: down / float64(g.source.Height)}
}

func (g *ground) cellSize(size pyramid.Size) float64 {
	if g.source == nil {
		return g.values["extent"] / float64(size.Width)
	}
	across, _ := g.span()
	return g.values["cell"] * (across / float64(size.Width))
}

// side is the length of the longer side, in metres.
func (g *ground) side() float64 {
	return g.cellSize(pyramid.Size{Width: 1}) / min(g.values["aspect"], 1)
}

// heightScale is the metres in one of the source's units.
func (g *ground) heightScale() float64 {
	return (g.values["height_max"] - g.values["height_min"]) / (g.full - g.zero)
}

// sample returns the heights on a grid, in metres.
func (g *ground) sample(size pyramid.Size, workers *pool.Pool) grid.Map {
	m, wrap := grid.Map{Width: size.Width, Height: size.Height, CellSize: g.cellSize(size)}, g.edges() == terrain.Wrap
	switch {
	case g.source == nil:
		m.Values = g.landscape().On(m.Width, m.Height, g.values["height_min"], g.values["height_max"]).Heights(workers)
		return m
	case m.Width == g.source.Width && m.Height == g.source.Height && !g.fitted:
		m.Values = slices.Clone(g.source.Values)
	default:
		border := grid.Extend
		if wrap {
			border = grid.Repeat
		} else if g.fitted && g.values["fit"] == fitPad {
			border = grid.Mirror
		}
		across, down := g.span()
		m.Values = g.source.ResampleBeside(g.flatSea, m.Width, m.Height, across, down, border, workers)
	}
	if low, scale := g.values["height_min"], g.heightScale(); low != g.zero || g.values["height_max"] != g.full {
		workers.Rows(m.Height, m.Width, func(_, from, to int) {
			rows, zero := m.Values[from*m.Width:to*m.Width], g.zero
			for i, value := range rows {
				rows[i] = float32(low + float64((float64(value)-zero)*scale))
			}
		})
	}
	return m
}
