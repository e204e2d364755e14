package droplets

import (
	"math"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	cellBits = process.CellBits
	oneCell  = 1 << cellBits
	// fullRunoff is what a fresh drop adds to the runoff in a step.
	fullRunoff = 128
)

// rules are the constants of a round.
type rules struct {
	inertia, pull       float32 // pull turns a difference in units into (1 - inertia) times a slope
	gravity, minEnergy  float32 // gravity is for each unit of fall
	capacity, minFall   float32
	erosion, deposition float32
	softness, looseness float32
	maxLoad             float32
	maxPile             float32 // how far a deposit may rise above the ground around it
	mound               float32 // what the drops that end on one cell may lay down
	spread, perWeight   float32 // the disc's total weight over that of its centre, and 1 over it
	totalWeight, reach  int32
	wideWeight          int32
	nearLeeway          float32 // metres: a cell with more has no locked one within the wide disc

	water    float32
	runoff   int32
	age      int32
	timeIsUp bool // for the shower

	columns, rows, stride int32
	spanX, spanY          int32 // the live cells, as a position
	edges                 terrain.Edges
	keyX, keyY            uint32
	drops                 int32  // in the shower, or on its tiles of one colour
	lane                  uint32 // the height of the band of its tile that each begins in, as a share of 2^32

	perTile, across int32 // drops on each tile, and tiles in a row; the whole map may be one
	tileX, tileY    int32 // the size of one, as a position
	firstX, firstY  int32 // the north-west corner of the first
}

func newRules(s process.Inputs, values param.Values, b *disc) rules {
	g := &s.Terrain.Grid
	cell := g.CellSize / g.Quantum
	relief := max(s.Relief/g.Quantum, 1)
	spread := float64(b.total) / peakWeight
	r := rules{
		inertia:     float32(values["inertia"]),
		pull:        float32((1 - values["inertia"]) / cell),
		gravity:     float32(values["gravity"] / cell),
		minEnergy:   float32(values["min_speed"] * values["min_speed"]),
		capacity:    float32(values["capacity"]),
		minFall:     float32(values["min_slope"] * cell),
		erosion:     float32(values["erosion"]),
		deposition:  float32(values["deposition"]),
		maxLoad:     float32(relief / 8),
		maxPile:     float32(min(cell/32, relief/1024)),
		mound:       float32(min(cell/16, relief/256) * float64(wideDisc.total) / peakWeight),
		spread:      float32(spread),
		perWeight:   1 / float32(b.total),
		totalWeight: b.total,
		reach:       int32(b.reach),
		wideWeight:  wideDisc.total,
		nearLeeway:  float32((maxRadius + 1) * terrain.BankSlope * g.CellSize),
		columns:     int32(g.Columns),
		rows:        int32(g.Rows),
		stride:      int32(g.Stride),
		spanX:       int32(g.Columns * oneCell),
		spanY:       int32(g.Rows * oneCell),
		edges:       g.Edges,
	}
	r.softness, r.looseness = process.Loosening(values, values["erosion"])
	return r
}

func (r *rules) cellAt(x, y int32) int32 { return y>>cellBits*r.stride + x>>cellBits + (r.stride + 1) }

// cornerAt is the north-west one of the four cells whose centres are around a position.
func (r *rules) cornerAt(x, y int32) int32 { return r.cellAt(x-oneCell/2, y-oneCell/2) }

// pastCorner is how far a position is past those centres along one axis, in cells.
func pastCorner(position int32) float32 {
	return float32((position-oneCell/2)&(oneCell-1)) * (1.0 / oneCell)
}

// foldedCell is the live cell that stands for a column and a row, as Grid.Fold has it.
func (r *rules) foldedCell(column, row int32) int32 {
	return r.fold(row, r.rows)*r.stride + r.fold(column, r.columns) + (r.stride + 1)
}

func (r *rules) fold(at, live int32) int32 {
	beyond := at - min(max(at, 0), live-1)
	way := min(max(beyond, -1), 1)
	if r.edges == terrain.Wrap {
		return at - way*live
	}
	return at - 2*beyond + way
}

// foldedCorner is one of the four cells around a position, from north-west to south-east, or the live one that stands
// for it.
func (r *rules) foldedCorner(x, y int32, corner int) int32 {
	return r.foldedCell((x-oneCell/2)>>cellBits+int32(corner&1), (y-oneCell/2)>>cellBits+int32(corner>>1))
}

// isOutside reports whether a position is below from, or at least to. Vectors compare only signed numbers, so the range
// is moved to begin at the least of those.
func isOutside(position, from, to int32) bool {
	shift := math.MinInt32 - from
	return position+shift > max(to-1, from)+shift
}

// isNearEdge reports whether a position is within some cells of an edge.
func (r *rules) isNearEdge(x, y, cells int32) bool {
	margin := cells * oneCell
	return 2*cells >= min(r.columns, r.rows) || isOutside(x, margin, r.spanX-margin) ||
		isOutside(y, margin, r.spanY-margin)
}
