package slide

import (
	"encoding/binary"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// runCells is how many cells are skipped together, or not at all: the flags of one word.
const runCells = 8

// rockRows is a window's part for ground whose bedrock gives less than its sediment. A row goes through a few short
// kernels, as in one long one each vector would stall on its roots and quotients.
type rockRows struct {
	// These hold three rows in turn. Those of masks that the ground lacks are empty.
	spare, hardness, beds, integrals []float32
	pitch                            int
	here, above, below               int // where this row's first cell is in them, and the ways to the other two
	bedded                           bool

	squares    [2][]float32 // of the gradients at the west and north faces
	ofBeds     [2][]float32 // the hardness that the strata give them, for creep
	moving     []uint8      // 1 where something may cross either
	restingFor []int32      // cells in which nothing does, from the first of each run
}

func (w *window) makeRockRows() {
	w.pitch = pitchOf(w.Stride)
	count := 3 + 2
	if w.HasStrata() {
		count += 2*3 + 2
	}
	if w.Hardening != 0 {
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
	}
	if w.Hardening != 0 {
		w.hardness = take(3)
	}
	cells := (w.Columns + runCells) / runCells * runCells
	w.moving, w.restingFor = make([]uint8, cells), make([]int32, cells)
}

// aim finds the rows around y among those that are kept. Each begins on a cache line, with the rim just before.
func (w *window) aim(y int) {
	start := func(y int) int { return (y+3)%3*w.pitch + 16 }
	w.here = start(y)
	w.above, w.below = start(y-1)-w.here, start(y+1)-w.here
}

func (w *window) keptFaces(x int) [2]face { return westAndNorth(w.here+x, w.above, w.below) }

// keep works out what the faces need of a cell in the row below, but for its integral.
func (w *window) keep(x, y int) {
	cell, kept := w.Index(x, y)+w.down, w.here+w.below+x
	height := w.Heights.At[cell]
	w.spare[kept] = spareOf(height, w.Bedrock.At[cell])
	if w.bedded {
		w.beds[kept] = w.Bed(cell, height)
	}
	if w.Hardening != 0 {
		w.hardness[kept] = maskHardness(&w.Ground, cell)
	}
}

func (w *window) integrate(x int) {
	if kept := w.here + w.below + x; w.bedded {
		w.integrals[kept] = integralAt(&w.Ground, w.beds[kept])
	}
}

//gully:kernel
func keepBelow(w *window, x, y int) {
	w.keep(x, y)
	w.settleLand(x, y)
}

//gully:kernel
func integrateBelow(w *window, x int) { w.integrate(x) }

// survey finds the faces where something may move. It also integrates the row below, and fetches the one after that.
//
//gully:kernel
func survey(w *window, x, y int) {
	ahead := w.Index(x, y+2)
	kernel.Prefetch(w.Heights.At, ahead)
	kernel.Prefetch(w.Bedrock.At, ahead)
	if w.bedded {
		kernel.Prefetch(w.Shift.At, ahead)
	}
	w.integrate(x)
	p := heightSlopes(w.Heights.At, w.faces(x, y))
	var moving uint8
	if w.mayMove(p) {
		moving = 1
	}
	w.squares[0][x], w.squares[1][x], w.moving[x] = p[0].square, p[1].square, moving
	w.set(x, [2]int32{})
}

// countResting sets restingFor from moving.
func (w *window) countResting() {
	moving, restingFor := w.moving, w.restingFor[:len(w.moving)]
	var resting int32
	for x := len(moving) - runCells; x >= 0; x -= runCells {
		resting += runCells
		if binary.LittleEndian.Uint64(moving[x:x+runCells]) != 0 {
			resting = 0
		}
		restingFor[x] = resting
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

// wear sets the faces, given the hardness that the strata give them.
func (w *window) wear(k kind, hardness [2]float32, x, y int) {
	p, kept := w.surveyed(x, y), w.keptFaces(x)
	if w.Hardening != 0 {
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

// beddedTalus is rockyTalus for strata and no other mask, as the presets have. It lets a ratio below 1 stand, as rock
// gives no more than soft ground anyway.
//
//gully:kernel
func beddedTalus(w *window, x, y int) {
	kernel.Skip(w.restingFor[x])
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
	kernel.Skip(w.restingFor[x])
	hardness := [2]float32{1, 1}
	if w.bedded {
		hardness = bedHardness(&w.Ground, w.ratios(x), w.faces(x, y))
	}
	w.wear(talusKind, hardness, x, y)
}

//gully:kernel
func looseTalus(w *window, x, y int) {
	kernel.Skip(w.restingFor[x])
	w.wear(looseKind, [2]float32{1, 1}, x, y)
}

// harden is the first half of rockyCreep. Only level ground, such as the sea, rests under creep.
//
//gully:kernel
func harden(w *window, x, y int) {
	hardness := [2]float32{1, 1}
	if kernel.Clustered(w.mayMove(w.surveyed(x, y))) {
		hardness = bedHardness(&w.Ground, w.ratios(x), w.faces(x, y))
	}
	w.ofBeds[0][x], w.ofBeds[1][x] = hardness[0], hardness[1]
}

//gully:kernel
func rockyCreep(w *window, x, y int) {
	kernel.Skip(w.restingFor[x])
	hardness := [2]float32{1, 1}
	if w.bedded {
		hardness = [2]float32{w.ofBeds[0][x], w.ofBeds[1][x]}
	}
	w.wear(creepKind, hardness, x, y)
}

// keepRow keeps the row below y, but for the integrals of its live cells.
func (w *window) keepRow(y int) {
	w.aim(y)
	keepBelowRow(w, 0, w.Columns, y)
	w.keep(-1, y)
	w.keep(w.Columns, y)
	w.integrate(-1)
}

// beginRock keeps the first row of a band, and the one above it.
func (w *window) beginRock(first int) {
	if w.spare == nil {
		w.makeRockRows()
	}
	w.bedded = w.HasStrata() && w.kind != looseKind
	for y := first - 2; y < first; y++ {
		w.keepRow(y)
		integrateBelowRow(w, 0, w.Columns+1)
	}
}

// rockRow works out the faces of a row.
func (w *window) rockRow(y int) {
	count := w.Columns + 1
	w.keepRow(y)
	surveyRow(w, 0, count, y)
	w.countResting()
	switch {
	case w.kind == looseKind:
		looseTalusRow(w, 0, count, y)
	case w.kind == creepKind:
		if w.bedded {
			hardenRow(w, 0, count, y)
		}
		rockyCreepRow(w, 0, count, y)
	case w.bedded && !w.HasPlainRock() && w.Hardening == 0:
		beddedTalusRow(w, 0, count, y)
	default:
		rockyTalusRow(w, 0, count, y)
	}
}
