// Package source works out the size and scale of the ground that a run starts from, and samples it on any grid.
package source

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	defaultSize   = 512
	defaultExtent = 10000 // metres
	mountainSide  = 16000 // metres; wider land has more mountains, and hardly higher ones
	maxPadding    = 64    // times a source's side. It may rise, but never fall
)

// Ground is a file's heights or a landscape of noise, with a size and a scale.
type Ground struct {
	Size   pyramid.Size // of the output
	Values param.Values // of the terrain section, with the automatic ones filled in
	Fitted bool         // whether the source is cropped or padded
	Notes  []string     // what had to be assumed

	objects    []layout.Object // those that are not hidden
	waterways  waterways
	landforms  landforms
	composed   *Ground         // that this is the backdrop of, or nil
	fileStamps map[string]bool // the names of the stamps that have a file

	source     *grid.Map // nil for noise
	noise      param.Values
	landscape  func() *noise.Landscape // of the noise, probed once for all levels
	zero, full float64                 // the values that the low and high heights stand for
	flatSea    float32                 // the source's value for the sea, if that is a flat in it; else -Inf
}

// New works out the size and the scale. source is nil for noise.
func New(r *recipe.Recipe, source *grid.Map) (g *Ground, err error) {
	if r.IsNone() {
		return nil, recipe.ErrNone
	}
	g = &Ground{Values: maps.Clone(r.Terrain().Values), noise: r.Noise().Values, objects: r.Objects()}
	g.fileStamps = map[string]bool{}
	for _, s := range r.Layout() {
		if s.Kind == layout.Stamp && s.Texts[recipe.FileKey] != "" {
			g.fileStamps[s.Name] = true
		}
	}
	switch file := r.Get("source.file"); {
	case source != nil:
		err = g.fromSource(*source)
	case file != "":
		err = fmt.Errorf("the recipe starts from %s; pass its heights as the source", file)
	default:
		err = g.fromNoise()
	}
	if err != nil {
		return nil, err
	}
	if low, high := g.Values["height_min"], g.Values["height_max"]; high <= low {
		return nil, fmt.Errorf("the high height, %g m, is not above the low height, %g m; raise it", high, low)
	}
	if share, ok := g.Values["flood"]; ok {
		span := grid.Range{Low: 0, High: 1}
		if g.source != nil {
			span = g.source.Range()
		}
		level := span.Low + float64(share*(span.High-span.Low))
		g.Values["sea"] = g.Values["height_min"] + float64((level-g.zero)*g.heightScale())
	}
	g.snapSeaToFlat()
	if err := g.checkWaterways(); err != nil {
		return nil, err
	}
	return g, nil
}

// Seed picks the noise and the rain.
func (g *Ground) Seed() uint32 { return uint32(g.Values["seed"]) }

// Aspect is the width over the length.
func (g *Ground) Aspect() float64 { return g.Values["aspect"] }

// Wraps reports whether the map tiles.
func (g *Ground) Wraps() bool { return g.Edges() == terrain.Wrap }

// Distance is that between two places, which are shares of the width and length, as a share of the longer side.
func (g *Ground) Distance(east, south, otherEast, otherSouth float64) float64 {
	across := (east - otherEast) * min(g.Aspect(), 1)
	down := (south - otherSouth) / max(g.Aspect(), 1)
	return math.Sqrt(float64(across*across) + float64(down*down))
}

// Edges says what lies beyond the map.
func (g *Ground) Edges() terrain.Edges { return terrain.Edges(g.Values["edges"]) }

// Sea is -Inf if there is none.
func (g *Ground) Sea() float64 {
	if level, ok := g.Values["sea"]; ok {
		return level
	}
	return math.Inf(-1)
}

// HasSea reports whether there is a sea level, even if no ground is that low.
func (g *Ground) HasSea() bool { return !math.IsInf(g.Sea(), 0) }

func (g *Ground) setSize(size, aspect float64) error {
	g.Size = pyramid.Shape(g.Values.Suggest("size", size), g.Values.Suggest("aspect", aspect))
	return grid.CheckSize(g.Size.Width, g.Size.Height)
}

// setExtent works out the width of that many columns, and returns that of one.
func (g *Ground) setExtent(columns int, extent float64) (cell float64) {
	if cell, ok := g.Values["cell"]; ok {
		extent = cell * float64(columns)
	}
	return g.Values.Suggest("cell", g.Values.Suggest("extent", extent)/float64(columns))
}

func (g *Ground) fromNoise() error {
	if err := g.setSize(defaultSize, 1); err != nil {
		return err
	}
	g.setExtent(g.Size.Width, defaultExtent)
	side := g.Side()
	if g.noise["shape"] != 0 { // which has to fit the shorter side
		side *= min(g.Values["aspect"], 1/g.Values["aspect"])
	}
	if side > mountainSide {
		side = mountainSide * math.Sqrt(math.Sqrt(side/mountainSide))
	}
	g.suggestHeights(RoundOff(g.noise["relief"] * side))
	g.full = 1
	g.landscape = sync.OnceValue(func() *noise.Landscape {
		return noise.New(g.noise, g.Seed(), g.Aspect(), g.Wraps())
	})
	return nil
}

// suggestHeights puts whichever of the low and high heights is automatic that far from the other.
func (g *Ground) suggestHeights(relief float64) {
	low := 0.0
	if high, ok := g.Values["height_max"]; ok && high <= 0 {
		low = high - relief
	}
	g.Values.Suggest("height_max", g.Values.Suggest("height_min", low)+relief)
}

func (g *Ground) fromSource(source grid.Map) error {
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
	width, height := float64(g.Size.Width), float64(g.Size.Height)
	g.Fitted = math.Abs(float64(width*rows)-float64(height*columns)) > max(columns, rows)
	if g.Fitted && g.Values["fit"] == recipe.FitNone {
		return fmt.Errorf("%dx%d cells cannot stay square over a %dx%d source; pass --fit crop or --fit pad, or give one number as the size",
			g.Size.Width, g.Size.Height, source.Width, source.Height)
	}
	if across, down := g.span(); max(across/columns, down/rows) > maxPadding {
		return fmt.Errorf("padding would make the %dx%d source %.0fx%.0f, and the limit is %d times its side; crop it instead, or choose an aspect nearer to its own",
			source.Width, source.Height, across, down, maxPadding)
	}
	return nil
}

// span is how many of the source's cells the ground covers.
func (g *Ground) span() (across, down float64) {
	columns, rows, aspect := float64(g.source.Width), float64(g.source.Height), g.Values["aspect"]
	switch {
	case !g.Fitted:
		return columns, rows
	case (rows*aspect < columns) == (g.Values["fit"] == recipe.FitCrop):
		return rows * aspect, rows
	}
	return columns, columns / aspect
}

// Frame is the part of the source that the ground covers.
func (g *Ground) Frame() mask.Frame {
	if !g.Fitted {
		return mask.Frame{}
	}
	across, down := g.span()
	return mask.Frame{Across: across / float64(g.source.Width), Down: down / float64(g.source.Height)}
}

// CellSize is in metres, on a grid of that size.
func (g *Ground) CellSize(size pyramid.Size) float64 {
	if g.source == nil {
		return g.Values["extent"] / float64(size.Width)
	}
	across, _ := g.span()
	return g.Values["cell"] * (across / float64(size.Width))
}

// Side is the length of the longer side, in metres.
func (g *Ground) Side() float64 {
	return g.CellSize(pyramid.Size{Width: 1}) / min(g.Values["aspect"], 1)
}

// Grid lays cells of that size over the ground, for the layout.
func (g *Ground) Grid(size pyramid.Size, workers *pool.Pool) layout.Grid {
	width := g.CellSize(pyramid.Size{Width: 1})
	return layout.Grid{
		Width: size.Width, Height: size.Height, Size: layout.Point{East: width, South: width / g.Aspect()},
		Wrap: g.Wraps(), Pool: workers,
	}
}

// heightScale is the metres in one of the source's units.
func (g *Ground) heightScale() float64 {
	return (g.Values["height_max"] - g.Values["height_min"]) / (g.full - g.zero)
}

// Sample returns the heights on a grid, in metres.
func (g *Ground) Sample(size pyramid.Size, workers *pool.Pool) grid.Map {
	m := g.SamplePlain(size, workers)
	g.Compose(m, workers)
	return m
}

// SampleLater is Sample for heights that are not needed yet. They may be read once the errand is finished.
func (g *Ground) SampleLater(size pyramid.Size, workers *pool.Pool) (grid.Map, *pool.Errand) {
	if g.source != nil || g.IsComposed() {
		return g.Sample(size, workers), nil
	}
	m := grid.Map{Width: size.Width, Height: size.Height, CellSize: g.CellSize(size)}
	var sampling *pool.Errand
	m.Values, sampling = g.noiseOn(size).HeightsLater(workers)
	return m, sampling
}

func (g *Ground) noiseOn(size pyramid.Size) *noise.Grid {
	return g.landscape().On(size.Width, size.Height, g.Values["height_min"], g.Values["height_max"])
}

// Compose sets the objects into what SamplePlain has returned.
func (g *Ground) Compose(m grid.Map, workers *pool.Pool) {
	g.blendLandforms(m, workers)
	g.carveWaterways(m, workers)
}

// sampleLandforms is Sample without the valleys of rivers and the beds of lakes.
func (g *Ground) sampleLandforms(size pyramid.Size, workers *pool.Pool) grid.Map {
	m := g.SamplePlain(size, workers)
	g.blendLandforms(m, workers)
	return m
}

// SamplePlain is Sample without any objects.
func (g *Ground) SamplePlain(size pyramid.Size, workers *pool.Pool) grid.Map {
	m := grid.Map{Width: size.Width, Height: size.Height, CellSize: g.CellSize(size)}
	switch {
	case g.source == nil:
		m.Values = g.noiseOn(size).Heights(workers)
		return m
	case m.Width == g.source.Width && m.Height == g.source.Height && !g.Fitted:
		m.Values = slices.Clone(g.source.Values)
	default:
		border := grid.Extend
		if g.Wraps() {
			border = grid.Repeat
		} else if g.Fitted && g.Values["fit"] == recipe.FitPad {
			border = grid.Mirror
		}
		across, down := g.span()
		m.Values = g.source.ResampleBeside(g.flatSea, m.Width, m.Height, across, down, border, workers)
	}
	if low, scale := g.Values["height_min"], g.heightScale(); low != g.zero || g.Values["height_max"] != g.full {
		workers.Rows(m.Height, m.Width, func(_, from, to int) {
			rows, zero := m.Values[from*m.Width:to*m.Width], g.zero
			for i, value := range rows {
				rows[i] = float32(low + float64((float64(value)-zero)*scale))
			}
		})
	}
	return m
}
