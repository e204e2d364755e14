package slide

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// wearRow sets the faces of a row that has been surveyed, with the kernels that suit its law and its masks.
func (w *window) wearRow(y int) {
	count := w.Columns + 1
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

// harden comes before creep through strata. Only level ground, such as the sea, rests under creep.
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
