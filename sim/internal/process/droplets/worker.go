package droplets

import (
	"image"
	"math/bits"
	"slices"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// crowdSlack is the bytes after the last crowd, which the assembly loads as part of a word.
const crowdSlack = 3

// shared is what all threads read during a step.
type shared struct {
	terrain *terrain.Terrain
	disc    *disc
	masks   masks
}

// worker is one thread's scratch for moving drops, and its sums since the step began.
type worker struct {
	scratch scratch
	*shared
	rules *rules

	window  window
	crowds  []uint8    // the drops on each cell of the window, up to process.Jammed
	waiting [3]changes // a band has those of its first strip, and of the last two that it read
	own     dropList   // of a tile

	lost, ended int64
	returning   []numberedDrop
}

// window is the cells that a list of drops is on. It may reach across an edge that wraps.
type window struct{ west, north, width int32 }

// spotOf is the place of a position in the window.
func (w window) spotOf(r *rules, x, y int32) int32 {
	within := func(offset, cells int32) int32 {
		return int32(min(uint32(offset), uint32(offset+cells), uint32(offset-cells)))
	}
	return within(y>>cellBits-w.north, r.rows)*w.width + within(x>>cellBits-w.west, r.columns)
}

// rain adds new drops, from one number up to another.
func (w *worker) rain(f *dropList, from, to int) {
	r := w.rules
	m := motion{energy: 1}
	masked := w.terrain.HasRainMask()
	for number := uint32(from); number < uint32(to); number++ {
		m.x, m.y = r.birthplace(number)
		if !masked || w.terrain.RainsOn(int(r.cellAt(m.x, m.y)), r.rainRoll(number)) {
			f.add(&m, number)
		}
	}
}

// read steps the drops within an area, and lists their changes. It changes no height. Drops that leave the area's rows
// move to the outboxes.
func (w *worker) read(f *dropList, area image.Rectangle, out *changes, outboxes *[2]outbox) {
	out.reset(f.count + len(f.returning))
	for _, t := range f.returning {
		d := drop{motion: t.motion, state: returning}
		w.rules.step(&d, t.number, w.disc, &w.terrain.State, &w.masks, 0)
		out.add(w, &d.change)
	}
	f.returning = f.returning[:0]
	if f.count == 0 {
		return
	}

	w.countCrowds(f, area)
	if w.terrain.AVX2 && w.rules.ending == 1 && !w.terrain.HasLock() {
		w.stopAll(f, out)
		return
	}
	from := int32(0)
	to := w.rules.spanY
	if outboxes != nil {
		from, to = int32(area.Min.Y*oneCell), int32(area.Max.Y*oneCell)
	}
	// From the last to the first, so that a drop that has stepped takes the place of one that leaves.
	for n := (f.count - 1) / batchDrops; n >= 0; n-- {
		drops := &f.batches[n]
		size := min(f.count-n*batchDrops, batchDrops)
		scalar := allOf(size)
		moved := uint64(0)
		if w.terrain.AVX2 && w.rules.ending == 0 {
			scalar, moved = w.stepAVX2(drops, &f.batches[max(n-1, 0)], size, from, to, out)
		}
		for left := scalar | moved; left != 0; {
			lane := bits.Len64(left) - 1
			left ^= 1 << lane
			if scalar>>lane&1 == 1 && !w.step(drops, lane, out) {
				f.remove(drops, lane)
			} else if y := drops.y[lane]; y < from || y >= to {
				way := northwards
				if y>>cellBits == to>>cellBits || y>>cellBits == 0 {
					way = southwards
				}
				outboxes[way].take(drops, lane)
				f.remove(drops, lane)
			}
		}
	}
}

// countCrowds finds the cell of each drop, and how many share it.
func (w *worker) countCrowds(f *dropList, area image.Rectangle) {
	r := w.rules
	cells := area.Dx() * area.Dy()
	w.window = window{int32(area.Min.X), int32(area.Min.Y), int32(area.Dx())}
	w.crowds = slices.Grow(w.crowds[:0], cells+crowdSlack)[:cells]
	clear(w.crowds)
	for first := 0; first < f.count; first += batchDrops {
		drops := &f.batches[first/batchDrops]
		size := min(f.count-first, batchDrops)
		counted := 0
		if w.terrain.AVX2 {
			counted = w.locateAVX2(drops, size)
		} else {
			for i := range size {
				drops.cell[i] = r.cellAt(drops.x[i], drops.y[i])
				drops.spot[i] = w.window.spotOf(r, drops.x[i], drops.y[i])
			}
		}
		for _, spot := range drops.spot[counted:size] {
			if w.crowds[spot] < process.Jammed {
				w.crowds[spot]++
			}
		}
	}
	if r.age == 0 {
		clear(w.crowds) // a device counts drops as they arrive on a cell, and new ones have not
	}
}

// step moves one drop in plain Go, and reports whether it still rolls.
func (w *worker) step(drops *batch, lane int, out *changes) bool {
	d := drop{state: rolling}
	number := drops.get(lane, &d.motion)
	w.lost += int64(w.rules.step(&d, number, w.disc, &w.terrain.State, &w.masks,
		process.Shares[w.crowds[drops.spot[lane]]]))
	out.add(w, &d.change)
	if d.runoff != 0 {
		w.terrain.Runoff[drops.cell[lane]] += d.runoff
	}
	if d.state == rolling {
		drops.set(lane, &d.motion, number)
		return true
	}
	w.ended += int64(w.rules.age)
	if d.state == returning {
		w.returning = append(w.returning, numberedDrop{d.motion, number})
	}
	return false
}
