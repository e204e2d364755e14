package slide

import (
	"encoding/binary"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// runCells is how many cells are skipped together, or not at all: the flags of one word.
const runCells = 8

// rockRows is a window's part for ground whose bedrock gives less than its sediment. A row goes through a few short
// kernels, as in one long one each vector would stall on its roots and quotients.
type rockRows struct {
	// These hold three rows in turn. Those of masks that the ground lacks are empty.
	spare, hardness, beds, integrals []float32
	pitch                            int
	here, above, below               int  // where this row's first cell is in them, and the ways to the other two
	bedded, levelled                 bool // whether this pass heeds strata, and the masks' levels

	slices  []int32      // of the beds in the row below
	squares [2][]float32 // of the gradients at the west and north faces
	ofBeds  [2][]float32 // the hardness that the strata give them, for creep
	// gaps first has 1 where something may cross either. countGaps turns that into the cells to skip.
	gaps []uint8
}

func (w *window) makeRockRows() {
	w.pitch = pitchOf(w.Stride)
	count, hasLevels := 3+2, len(w.Levels.At) > 0
	if w.HasStrata() {
		count += 2*3 + 2
	}
	if hasLevels {
		count += 3
	}
	free := make([]float32, 6*stagger+count*w.pitch)[6*stagger:] // the first six places in a page are the faces'
	take := func(rows int) (taken []float32) {
		taken, free = free[:rows*w.pitch], free[rows*w.pitch:]
		return taken
	}
	w.spare, w.squares = take(3), [2][]float32{take(1), take(1)}
	if w.HasStrata() {
		w.beds, w.integrals, w.ofBeds = take(3), take(3), [2][]float32{take(1), take(1)}
		w.slices = make([]int32, w.Columns+2)
	}
	if hasLevels {
		w.hardness = take(3)
	}
	w.gaps = make([]uint8, (w.Columns+runCells)/runCells*runCells)
}

// aim finds the rows around y among those that are kept. Each begins with its rim, as the terrain's rows do.
func (w *window) aim(y int) {
	start := func(y int) int { return (y+3)%3*w.pitch + 1 }
	w.here = start(y)
	w.above, w.below = start(y-1)-w.here, start(y+1)-w.here
}

func (w *window) keptFaces(x int) [2]face { return westAndNorth(w.here+x, w.above, w.below) }

// keep works out what the faces need of a cell in the row below, but for its integral. levelled says whether to heed
// the masks' levels.
func (w *window) keep(bedded, levelled bool, x, y int) {
	cell, kept := w.Index(x, y)+w.down, w.here+w.below+x
	height := w.Heights.At[cell]
	w.spare[kept] = spareOf(height, w.Bedrock.At[cell])
	if bedded {
		uplift := float32(terrain.White)
		if levelled {
			uplift = float32(w.Levels.At[cell].Uplift)
		}
		bed := w.BedUnder(uplift, cell, height)
		w.beds[kept], w.slices[x+1] = bed, terrain.SliceOf(bed)
	}
	if levelled {
		w.hardness[kept] = maskHardness(&w.Ground, cell)
	}
}

// integrate takes a cell in the row below.
func (w *window) integrate(x int) {
	kept := w.here + w.below + x
	w.integrals[kept] = integralAt(&w.Ground, w.slices[x+1], w.beds[kept])
}

// survey finds the faces where something may move.
func (w *window) survey(x, y int) {
	kernel.Prefetch(w.Heights.At, w.Index(x, y+2))
	kernel.Prefetch(w.Bedrock.At, w.Index(x, y+2))
	p := heightSlopes(w.Heights.At, w.faces(x, y))
	var moving uint8
	if w.mayMove(p) {
		moving = 1
	}
	w.squares[0][x], w.squares[1][x], w.gaps[x] = p[0].square, p[1].square, moving
}

// surveySediment and the kernels like it begin a row. They keep the cell before x, so as to start with the rim.
//
//gully:kernel
func surveySediment(w *window, x, y int) {
	w.survey(x, y)
	w.keep(false, false, x-1, y)
	w.settleLand(x, y)
}

//gully:kernel
func surveyHardness(w *window, x, y int) {
	kernel.Prefetch(w.Levels.At, w.Index(x, y+2))
	w.survey(x, y)
	w.keep(false, true, x-1, y)
	w.settleLand(x, y)
}

//gully:kernel
func keepBeds(w *window, x, y int) {
	w.keep(true, false, x-1, y)
	w.settleLand(x, y)
}

//gully:kernel
func keepBedsAndHardness(w *window, x, y int) {
	w.keep(true, true, x-1, y)
	w.settleLand(x, y)
}

// surveyBeds follows keepBeds, so that the slices to look up have long been stored.
//
//gully:kernel unchecked
func surveyBeds(w *window, x, y int) {
	kernel.Prefetch(w.Shift.At, w.Index(x, y+2))
	w.integrate(x - 1)
	w.survey(x, y)
}

// keepAny and integrateOnly are for the rows that a band begins with.
//
//gully:kernel
func keepAny(w *window, x, y int) { w.keep(w.bedded, w.levelled, x, y) }

//gully:kernel
func integrateOnly(w *window, x int) { w.integrate(x) }

// countGaps gives the first cell of each run the count of those in which nothing moves, from there on. A count that
// overflows only skips too few.
func countGaps(gaps []uint8) {
	var resting uint8
	for ; len(gaps) >= runCells; gaps = gaps[:len(gaps)-runCells] {
		run := gaps[len(gaps)-runCells:]
		rests := int64(binary.LittleEndian.Uint64(run)-1) >> 63 // all ones or none: a jump would often be mispredicted
		resting = (resting + runCells) & uint8(rests)
		binary.LittleEndian.PutUint64(run, uint64(resting))
	}
}

// beginRock keeps the first row of a band, and the one above it.
func (w *window) beginRock(first int) {
	if w.spare == nil {
		w.makeRockRows()
	}
	w.bedded = w.kind != looseKind && w.HasStrata()
	w.levelled = w.kind != looseKind && len(w.Levels.At) > 0
	for y := first - 2; y < first; y++ {
		w.aim(y)
		keepAnyRow(w, -1, w.Columns+1, y)
		if w.bedded {
			integrateOnlyRow(w, -1, w.Columns+1)
		}
	}
}

// rockRow works out the faces of a row.
func (w *window) rockRow(y int) {
	count := w.Columns + 1
	w.aim(y)
	w.keep(w.bedded, w.levelled, w.Columns, y)
	switch {
	case w.bedded:
		if w.levelled {
			keepBedsAndHardnessRow(w, 0, count, y)
		} else {
			keepBedsRow(w, 0, count, y)
		}
		w.integrate(w.Columns)
		surveyBedsRow(w, 0, count, y)
	case w.levelled:
		surveyHardnessRow(w, 0, count, y)
	default:
		surveySedimentRow(w, 0, count, y)
	}
	countGaps(w.gaps)
	clear(w.west[0][:count])
	clear(w.north[0][:count])
	w.wearRow(y)
}
