package pyramid

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// Sizes in cells of the coarser grid.
const (
	meanderCells, grainCells = 7, 2 // from one bend, or bump, to the next
	fullMeander              = 2
	// roughestSlope caps the slope that new relief grows with. Cliffs would otherwise get more jagged on each level.
	roughestSlope = 0.55
	// wearFading is the share of the wear that counts on the next level, whose own wear it would otherwise drown out.
	wearFading = 0.4
	// patchCount is how many rough and smooth patches fit across the map, so that it has not one texture all over.
	patchCount = 10
)

// Step carries a terrain to a finer grid.
type Step struct {
	Values       param.Values
	Level        int      // the finer one, counted from 0
	Key          uint32   // the seed of the new relief
	Seed         uint32   // the same on every level
	Coarse, Fine grid.Map // the uneroded ground on both grids
	Edges        terrain.Edges
	Sea          float64     // -Inf if there is none
	GiveUp       func() bool // may be nil; any thread may call it. After true, Refine's result can only be closed
	Pool         *pool.Pool

	Sculpted bool // whether a brush has changed the heights during the run
	// HeightsOnly is that of the finer terrain.
	HeightsOnly bool
	// Crisp is 1 on the coarse grid where Refine must give the source's finer shape as it is. nil is 0 everywhere.
	Crisp []float32
	// Levelled is 1 on the coarse grid where the ground is only to be enlarged, with nothing of the source's and no new
	// relief. It overrules Crisp.
	Levelled []float32
	// Roughness takes the place of that among the values, on the coarse grid. It is nil unless it differs from place to
	// place.
	Roughness []float32
	// UsualSlope, in m/m, takes the place of the terrain's mean gradient unless it is 0.
	UsualSlope float64
	// Detail is the share of the source's finer shape that counts, on the coarse grid. nil is 1 everywhere.
	Detail []float32
}

// Refine puts a terrain's heights and layers on the finer grid, and leaves them unchanged. It runs on the terrain's
// device, unless a brush, a region or a filter has a say in it.
func (s *Step) Refine(old *terrain.Terrain) *terrain.Refinement {
	if s.Sculpted || s.Crisp != nil || s.Roughness != nil || s.Detail != nil {
		old.MoveTo(nil)
	}
	next := old.BeginRefinement(s.Fine, s.Sculpted)
	next.HeightsOnly = s.HeightsOnly
	if old.Device != nil {
		s.refineOnDevice(old, next)
	} else {
		s.refineOnHost(old, next)
	}
	return next
}

// wave is one of the step's, over the coarser grid.
func (s *Step) wave(n uint32, cells float64) *noise.Wave {
	return noise.NewWave(portable.Key(s.Key, n), s.Coarse.Width, s.Coarse.Height, cells, s.Edges == terrain.Wrap)
}

// refining returns one for the whole map, without planes, blending or coast.
func (s *Step) refining(next *terrain.Refinement) refining {
	from := sizeOf(s.Coarse)
	r := refining{
		layout: wholeMap(from, s.Edges), meander: s.meander(), unrest: float32(s.unrest()),
		next: next.Quantiser(), outcrops: s.outcrops(),
		ratioX: terrain.NewRatio(from.Width, s.Fine.Width), ratioY: terrain.NewRatio(from.Height, s.Fine.Height),
	}
	stepX, stepY := float64(from.Width)/float64(s.Fine.Width), float64(from.Height)/float64(s.Fine.Height)
	patchCells := float64(from.Longer()) / patchCount
	for n, cells := range [waveCount]float64{meanderCells, meanderCells, grainCells, patchCells} {
		r.waves[n] = *s.wave(uint32(n), cells).Spaced((stepX-1)/2, (stepY-1)/2, stepX, stepY)
	}
	return r
}

func (s *Step) strength() float64 { return min(Strength(s.Values, s.Level), 1) }

// unrest is what the calming leaves of the roughness, and of the meander on slopes.
func (s *Step) unrest() float64 {
	share := 1.0
	for range s.Level {
		share *= 1 - s.Values["calming"]
	}
	return share
}

// meander is the greatest displacement, in 1/2^PlaceBits of a coarse cell.
func (s *Step) meander() float32 {
	return float32(s.Values["meander"] * fullMeander * s.strength() * (1 << terrain.PlaceBits))
}

// blending says how much finer relief a cell gets.
type blending struct {
	usual, perUsual, roughest float32 // slopes, in metres a coarse cell
	roughness, detail         float32
}

// blending takes the sum of the coarser level's slopes, in its units.
func (s *Step) blending(old *terrain.Terrain, slopes int64) blending {
	usual := float32(float64(slopes)*old.Quantum/float64(old.Width*old.Height)) + 1e-9
	if s.UsualSlope > 0 {
		usual = float32(s.UsualSlope*old.CellSize) + 1e-9
	}
	roughness := s.Values["roughness"]
	if s.Roughness != nil { // which scales the grain instead
		roughness = 1
	}
	return blending{
		usual, 1 / usual, float32(roughestSlope * old.CellSize), float32(roughness * s.strength() * s.unrest()),
		float32(s.Values["source_detail"]),
	}
}
