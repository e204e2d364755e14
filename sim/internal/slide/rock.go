package slide

import (
	"encoding/binary"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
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

// The kernels that follow begin a row. They keep the cell before x, so as to start with the rim.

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
		rests := int64(binary.LittleEndian.Uint64(run)-1) >> 63 // all ones or none: an if would often be guessed wrongly
		resting = (resting + runCells) & uint8(rests)
		binary.LittleEndian.PutUint64(run, uint64(resting))
	}
}

// surveyed returns the slopes that survey has found.
func (w *window) surveyed(x, y int) (p pair) {
	for i, f := range w.faces(x, y) {
		p[i] = slope{float32(w.Heights.At[f.a] - w.Heights.At[f.b]), w.squares[i][x]}
	}
	return p
}

func (w *window) ratios(x int) [2]float32 {
	return bedRatios(slopes(w.beds, w.keptFaces(x)), slopes(w.integrals, w.keptFaces(x)))
}

// wear sets the faces, given the hardness that the strata give them, and whether there is a hardness mask.
func (w *window) wear(k kind, hardness [2]float32, masked bool, x, y int) {
	kernel.Skip(w.gaps[x])
	p, kept := w.surveyed(x, y), w.keptFaces(x)
	if masked {
		for i, f := range kept {
			hardness[i] *= p[i].ofDonor(w.hardness[f.a], w.hardness[f.b])
		}
	}
	var rocks [2]rock
	for i, f := range kept {
		rocks[i] = w.rockOf(hardness[i], p[i].ofDonor(w.spare[f.a], w.spare[f.b]))
	}
	w.set(x, w.rocky(k, p, rocks))
}

// fetchMasks asks for those of the next rows that strata may come with.
func (w *window) fetchMasks(x, y int) {
	if w.levelled {
		kernel.Prefetch(w.Levels.At, w.Index(x, y+2))
	}
	if w.HasPlainRock() {
		kernel.Prefetch(w.Plain.At, w.Index(x, y+1))
	}
}

// beddedTalus is rockyTalus for strata and no other mask, as the presets have. It lets a ratio below 1 stand, as rock
// gives no more than soft ground anyway.
//
//gully:kernel
func beddedTalus(w *window, x, y int) {
	kernel.Skip(w.gaps[x])
	ratios := w.ratios(x)
	p := w.surveyed(x, y)
	var rocks [2]rock
	for i, f := range w.keptFaces(x) {
		rocks[i].capped = portable.Least(ratios[i], portable.Least(hardestBed, w.maxHardness))
		rocks[i].spare = p[i].ofDonor(w.spare[f.a], w.spare[f.b])
	}
	w.set(x, w.rocky(talusKind, p, rocks))
}

//gully:kernel
func rockyTalus(w *window, x, y int) {
	w.fetchMasks(x, y)
	w.wear(talusKind, bedHardness(&w.Ground, w.ratios(x), w.faces(x, y)), w.levelled, x, y)
}

//gully:kernel
func hardenedTalus(w *window, x, y int) { w.wear(talusKind, [2]float32{1, 1}, true, x, y) }

//gully:kernel
func looseTalus(w *window, x, y int) { w.wear(looseKind, [2]float32{1, 1}, false, x, y) }

// harden comes before beddedCreep. Only level ground, such as the sea, rests under creep.
//
//gully:kernel
func harden(w *window, x, y int) {
	w.fetchMasks(x, y)
	hardness := [2]float32{1, 1}
	if kernel.Clustered(w.mayMove(w.surveyed(x, y))) {
		hardness = bedHardness(&w.Ground, w.ratios(x), w.faces(x, y))
	}
	w.ofBeds[0][x], w.ofBeds[1][x] = hardness[0], hardness[1]
}

//gully:kernel interleave=2
func beddedCreep(w *window, x, y int) {
	w.wear(creepKind, [2]float32{w.ofBeds[0][x], w.ofBeds[1][x]}, false, x, y)
}

//gully:kernel interleave=2
func rockyCreep(w *window, x, y int) {
	w.wear(creepKind, [2]float32{w.ofBeds[0][x], w.ofBeds[1][x]}, true, x, y)
}

//gully:kernel interleave=2
func hardenedCreep(w *window, x, y int) { w.wear(creepKind, [2]float32{1, 1}, true, x, y) }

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
	switch {
	case w.kind == looseKind:
		looseTalusRow(w, 0, count, y)
	case w.kind == creepKind && !w.bedded:
		hardenedCreepRow(w, 0, count, y)
	case w.kind == creepKind && !w.levelled:
		hardenRow(w, 0, count, y)
		beddedCreepRow(w, 0, count, y)
	case w.kind == creepKind:
		hardenRow(w, 0, count, y)
		rockyCreepRow(w, 0, count, y)
	case !w.bedded:
		hardenedTalusRow(w, 0, count, y)
	case !w.levelled && !w.HasPlainRock():
		beddedTalusRow(w, 0, count, y)
	default:
		rockyTalusRow(w, 0, count, y)
	}
}
