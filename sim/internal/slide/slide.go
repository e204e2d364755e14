// Package slide moves ground downhill across the faces between cells, by the law of talus or of creep.
//
// Both laws judge a face by the full gradient G there: the difference Δh across it, and along it the mean of
// the two cells' central differences. Judging each axis alone would leave square hills and faceted pyramids.
// While four faces move less than the whole of a difference, a pass makes no new highest or lowest point,
// and no land reaches the level of the sea.
//
// Rock that is H times as hard counts G as G/H, and creeps H times as slowly. The sediment on it is not slowed.
package slide

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

// MaxRate is the greatest share of a difference that a face may move in a pass.
const MaxRate = 0.2

// sheerSlope, which is 80°, is the steepest that hardness makes rock stand.
const sheerSlope = 5.67

// RecordPasses is how often a process should have the terrain record its bedrock.
const RecordPasses = 32

// DeviceBytes is what a Solver needs for each cell on a device. On the CPU it needs a few rows for each thread.
const DeviceBytes = 4

// Cost is roughly the nanoseconds that a pass takes on one core.
func Cost(grid *terrain.Grid) float64 {
	perCell := 1
	if grid.Layered {
		perCell = 3
	}
	return float64(perCell * grid.Columns * grid.Rows)
}

// Talus moves rate·Δh·max(0, 1 - slope/|G|).
func Talus(grid *terrain.Grid, rate, slope float64) Law {
	law := Law{kind: talusKind, rate: float32(rate)}
	talus := slope * grid.CellSize / grid.Quantum
	law.talus, law.resting = float32(talus), float32(float64(0.999*talus*talus)-1)
	law.maxHardness = maxHardness(slope)
	return law
}

// Loose returns the law for sediment alone: rock stands at any angle.
func (l Law) Loose() Law {
	l.kind = looseKind
	return l
}

// Creep moves rate·Δh/(1 - u²), where u is |G|/critical but at most limit. A critical slope of 0 makes u 0.
func Creep(grid *terrain.Grid, rate, critical, limit float64) Law {
	law := Law{kind: creepKind, rate: float32(rate)}
	law.slack = float32(1 - float64(limit*limit))
	law.maxHardness = maxHardness(critical)
	if run := grid.Quantum / (critical * grid.CellSize); critical > 0 {
		law.perCritical = float32(min(max(run*run, 1e-30), 1))
	}
	return law
}

func maxHardness(slope float64) float32 { return float32(min(max(sheerSlope/slope, 1), 1e6)) }

// backend makes passes on one back end, each of which ends by refreshing the rim.
type backend interface {
	pass(law Law) (stable bool)
	steepest() float32
	close()
}

// Solver makes passes over a terrain. Nothing else may change the heights or the quantum until it is closed.
type Solver struct {
	terrain *terrain.Terrain
	backend backend
}

// New returns a solver for the back end that the terrain is on.
func New(g *terrain.Terrain) *Solver {
	if g.Device != nil {
		return &Solver{terrain: g, backend: newDeviceBackend(g)}
	}
	return &Solver{terrain: g, backend: newCPUBackend(g)}
}

// Pass applies a law once, and raises the land by lift units. stable means that talus moved nothing. A device checks
// that only now and then.
func (s *Solver) Pass(law Law, lift int32) (stable bool) {
	g := s.terrain
	if g.Masks == nil {
		law.lift = lift
	}
	stable = s.backend.pass(law)
	g.AccountUplift(law.lift)
	g.RaiseMasked(lift - law.lift)
	return stable
}

// Steepest is the greatest gradient at any face that runs more across it than along, in m/m.
func (s *Solver) Steepest() float64 {
	return math.Sqrt(float64(s.backend.steepest())) * s.terrain.Quantum / s.terrain.CellSize
}

func (s *Solver) Close() { s.backend.close() }
