package brush

import (
	"maps"
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/rivers"
	"github.com/gully/gully/sim/internal/process/thermal"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// erodedRadius is the most cells that a dab's radius has on the grid that it erodes.
	erodedRadius = 64
	// catchment is the ground around a dab that drains into it, as a share of its radius.
	catchment = 0.25
	// Bumps make water gather on a smooth slope. They are grainCells apart, and grain times a cell's fall high.
	grainCells, grain = 5, 0.35
	// coarseOctave is how many times wider and higher the second octave is, which makes gullies join.
	coarseOctave = 3
	// ridgeWear is the share of its fall that a ridge loses under a full dab, at any scale.
	ridgeWear = 0.2
	// deepestCut is the most that a dab cuts or fills, as a share of its radius.
	deepestCut = 0.04
	// A cell gets edgeSteepness times its weight of the change, and at most all. The fade hides the coarse grid's
	// blocks.
	edgeSteepness = 8
	// lockCells is how far from a lock the erosion fades.
	lockCells = 2
)

type Conditions struct {
	Lock Reader  // its whiteness; nil without a lock
	Sea  float64 // -Inf if there is none
	Seed uint32
}

// Erode returns the ground under a dab, after streams have cut it and its scree has slid. The coast stays where it is.
func (g Grid) Erode(heights Reader, d Dab, w Conditions) Patch {
	c := g.disc(d)
	radius := max(g.Cells(d), leastRadius)
	block := int(math.Ceil(radius / erodedRadius))
	window := g.around(c, max(float64(catchment*radius), 4))
	p := g.read(heights, g.clip(c.bounds(0)))
	if len(p.Values) == 0 || min(window.Width, window.Height) <= 2*block {
		return p
	}
	change := g.coarsen(heights, window, block)
	g.erodeCoarse(change, g.exposure(c, change, w.Lock, window), d, w)

	var locked Patch
	if w.Lock != nil {
		locked = g.read(w.Lock, p.Window)
	}
	g.eachCell(c, p, func(height *float32, x, y int, weight float32) {
		share := portable.Least(edgeSteepness*weight, 1)
		if w.Lock != nil {
			share *= 1 - locked.Values[(y-p.Y)*p.Width+x-p.X]
		}
		if eroded := *height + float32(share*change.at(x, y)); min(*height, eroded) >= terrain.Shore(w.Sea) {
			*height = eroded
		}
	})
	return p
}

// exposure returns a disc's weight at each cell of a coarse patch, reduced on and near locked ground.
func (g Grid) exposure(c disc, patch coarsePatch, lock Reader, window Window) []float32 {
	near := Patch{patch.Window, make([]float32, len(patch.Values))}
	if lock != nil {
		near = g.coarsen(lock, window, patch.block).Patch
		g.blur(near, lockCells)
	}
	centre := func(at int) float64 { return float64(2*at*patch.block+patch.block-1) / 2 }
	for i, white := range near.Values {
		// Squared, or repeated dabs would soon show the brush's outline.
		weight := c.weight(centre(patch.X+i%patch.Width)-c.x, centre(patch.Y+i/patch.Width)-c.y)
		near.Values[i] = weight * weight * portable.Greatest(1-float32(2*white), 0)
	}
	return near.Values
}

// erodeCoarse erodes a patch, and replaces its heights with the change. The brush acts as an inverted lock: if the
// change were only faded afterwards, each gully would end in a pit at the brush's edge.
func (g Grid) erodeCoarse(patch coarsePatch, exposure []float32, d Dab, w Conditions) {
	cellSize := g.CellSize * float64(patch.block)
	radius := g.Cells(d) / float64(patch.block)
	rough := g.roughened(patch, exposure, w)
	state := terrain.NewState(patch.Width, patch.Height, rough, cellSize, terrain.Fixed, w.Sea, nil)
	masks := &terrain.MaskMaps{LockMetres: rough, Freedom: make([]uint8, len(rough)), Leeway: exposure, Pool: g.Pool}
	for i, share := range exposure {
		masks.Freedom[i] = uint8(share * terrain.White)
		masks.Leeway[i] = share * float32(d.Strength*radius*cellSize*deepestCut)
	}
	state.SetMasks(masks)
	t := terrain.New(state, terrain.Machine{Pool: g.Pool})
	run := func(p *process.Process, settings param.Values) {
		values := param.Defaults(p.Params)
		maps.Copy(values, settings)
		turn := p.Begin(process.Inputs{Terrain: t}, nil)
		turn.Tune(values, false)
		for turn.Share() < 1 {
			turn.Step()
		}
		turn.Close()
	}
	run(&rivers.Process, param.Values{
		"erodibility": ridgeWear * d.Strength, "years": 1, "step_years": 1, "max_area": max(radius*radius/4, 4),
	})
	run(&thermal.Process, param.Values{"angle": 50, "iterations": 2})
	for i, height := range t.Metres() {
		patch.Values[i] = height - rough[i]
	}
}

// roughened returns a patch's heights with bumps on the slopes. The bumps are fixed to the map, so each dab deepens the
// gullies of the last.
func (g Grid) roughened(patch coarsePatch, exposure []float32, w Conditions) []float32 {
	wave := func(n uint32, cells float64) *noise.Wave {
		return noise.NewWave(portable.Key(w.Seed, n), g.Width, g.Height, cells*float64(patch.block), g.Wrap)
	}
	bumps, coarseBumps := wave(0, grainCells), wave(1, coarseOctave*grainCells)
	rough := make([]float32, len(patch.Values))
	for i, height := range patch.Values {
		x, y := i%patch.Width, i/patch.Width
		rough[i] = height
		if exposure[i] == 0 || min(x, y) == 0 || x == patch.Width-1 || y == patch.Height-1 {
			continue
		}
		east, south := float64(patch.Values[i+1]-patch.Values[i-1]),
			float64(patch.Values[i+patch.Width]-patch.Values[i-patch.Width])
		fall := math.Sqrt(float64(east*east)+float64(south*south)) / 2
		atX, atY := float64((patch.X+x)*patch.block), float64((patch.Y+y)*patch.block)
		bump := float32(grain * fall * (bumps.At(atX, atY) + float64(coarseOctave*coarseBumps.At(atX, atY))))
		if min(height, height+bump) >= terrain.Shore(w.Sea) {
			rough[i] += bump
		}
	}
	return rough
}
