package droplets

import (
	"slices"

	"github.com/gully/gully/sim/internal/terrain"
)

// worker is one thread's scratch for moving drops, and its sums since the step began.
type worker struct {
	passes
	terrain *terrain.Terrain
	disc    *disc
	patch   *patch // nil until a drop has come near a lock

	waiting [4]changes // a band has those of its first strip, and of the three that it is at
	own     dropList   // of a tile
	dry     []int32    // the cells of drops that have added to the runoff, but then not moved

	lost, ended int64
	returning   []numberedDrop
}

// prepare is called in each step, before the rest.
func (w *worker) prepare(d *disc) {
	w.disc = d
	w.ground = w.terrain.HostGround()
	w.runoffs = w.terrain.Runoff
}

// rain fills an empty list with the drops of a tile, from one number up to another.
func (w *worker) rain(l *dropList, tile, from, to int) {
	l.grow(to - from)
	w.tile = int32(tile)
	for n := batchesFor(to-from) - 1; n >= 0; n-- {
		size := min(to-from-n*batchDrops, batchDrops)
		w.drops = l.batches[n]
		w.first = int32(from + n*batchDrops)
		rainPassRow(&w.passes, 0, padded(size))
		if w.terrain.HasRainMask() {
			var masked dropSet
			masked.find(&w.unusual, size)
			for i := range masked.backwards {
				l.remove(w.drops, i)
			}
		}
	}
}

// locate begins the changes of a list with the cells of its drops.
func (w *worker) locate(l *dropList, out *changes) {
	out.reset(l.count, w.disc)
	for n, changes := range out.batches {
		w.drops, w.out = l.batches[n], changes
		w.drops.pad(changes.size)
		locatePassRow(&w.passes, 0, padded(changes.size))
	}
}

// read steps the drops of a list that has been located, and notes their changes. It changes no height. Drops that leave
// the rows from north up to end move to the outboxes. The cells of the list ahead come into the cache meanwhile.
func (w *worker) read(l *dropList, out, ahead *changes, north, end int, outboxes *[2]outbox) {
	for _, back := range l.returning {
		d := drop{motion: back.motion, was: returning, change: change{fromX: back.x, fromY: back.y}}
		d.end(d.load)
		w.settleAndNote(&d, back.number, out)
	}
	l.returning = l.returning[:0]

	w.north, w.end = int32(north*oneCell), int32(end*oneCell)
	w.wetting = max(w.runoff, 1)
	for _, changes := range out.batches {
		w.out = changes
		recallPassRow(&w.passes, 0, padded(changes.size))
	}
	out.wet(w.runoffs, w.wetting)
	if w.timeIsUp {
		out.disc = wideDisc
		w.ended += int64(w.age) * int64(l.count)
	}
	// From the last to the first, so that a drop that has stepped takes the place of one that leaves.
	for n, changes := range slices.Backward(out.batches) {
		w.drops, w.out = l.batches[n], changes
		w.next, w.ahead = changes, changes
		if last := len(ahead.batches) - 1; last >= 0 {
			w.next, w.ahead = ahead.batches[last], ahead.batches[min(n, last)]
		}
		if n > 0 {
			w.next = out.batches[n-1]
		}
		w.stepBatch(changes.size)
		var unusual dropSet
		unusual.find(&w.unusual, changes.size)
		for i := range unusual.backwards {
			if !w.seeTo(i, out, outboxes) {
				l.remove(w.drops, i)
			}
		}
	}
	if w.timeIsUp {
		l.count = 0
	}
	w.takeBackWater(out)
}

// takeBackWater corrects the runoff for the drops that were counted in it, but have added none.
func (w *worker) takeBackWater(out *changes) {
	if w.timeIsUp || w.runoff == 0 {
		out.wet(w.runoffs, -w.wetting)
	} else {
		for _, cell := range w.dry {
			w.runoffs[cell] -= w.wetting
		}
	}
	w.dry = w.dry[:0]
}

func (w *worker) stepBatch(size int) {
	p, all := &w.passes, padded(size)
	fetchPassRow(p, 0, all)
	if w.timeIsUp {
		stopPassRow(p, 0, all)
	} else {
		sensePassRow(p, 0, all)
		movePassRow(p, 0, all)
		arrivePassRow(p, 0, all)
		samplePassRow(p, 0, all)
		exchangePassRow(p, 0, all)
		if w.ground.Resists() {
			allowTakenPassRow(p, 0, all)
		}
		if w.ground.HasLock() {
			allowGivenPassRow(p, 0, all)
		}
		carryPassRow(p, 0, all)
	}
	w.out.digging.find(&w.out.rise, size)
	w.out.laying.find(&w.laid, size)
}

// seeTo finishes the step of an unusual drop, and reports whether it stays on its list.
func (w *worker) seeTo(i int, out *changes, outboxes *[2]outbox) (stays bool) {
	if w.fate[i] != rollsOn {
		w.endDrop(i, out)
		return false
	}
	x, y := w.fromX[i], w.fromY[i]
	dug := -w.out.rise[i]
	if dug > 0 && (w.isNearEdge(x, y, w.reach) || w.besideLock(&w.ground, w.out.cell[i])) {
		w.out.digging.remove(i)
		d := drop{state: rolling, change: change{fromX: x, fromY: y, dug: dug}}
		d.load = w.drops.load[i]
		w.settleAndNote(&d, w.drops.number[i], out)
		w.drops.load[i] = d.load
	} else if w.laid[i] != 0 && w.isNearEdge(x, y, 1) {
		w.out.laying.remove(i)
		out.special = append(out.special, change{fromX: x, fromY: y, laid: w.laid[i]})
	}
	to := w.drops.y[i]
	if to >= w.north && to < w.end {
		return true
	}
	way := southwards
	if crossedEdge := max(to-y, y-to) > 2*oneCell; to < w.north != crossedEdge {
		way = northwards
	}
	outboxes[way].take(w.drops, i)
	return false
}

func (w *worker) endDrop(i int, out *changes) {
	if !w.timeIsUp {
		w.ended += int64(w.age)
	}
	if w.fate[i] != leavesMap {
		w.dry = append(w.dry, w.out.cell[i])
	}
	if w.fate[i] != stops {
		w.lost += int64(w.drops.load[i])
		return
	}
	d := drop{was: rolling, change: change{fromX: w.fromX[i], fromY: w.fromY[i]}}
	d.load = w.drops.load[i]
	d.end(w.mostLaid(w.share[i]))
	w.settleAndNote(&d, w.drops.number[i], out)
}

// settleAndNote is for a drop that digs, or has ended.
func (w *worker) settleAndNote(d *drop, number int32, out *changes) {
	switch {
	case d.state == gone:
		return
	case w.besideLock(&w.ground, w.cellOf(&d.change)):
		w.settleBesideLock(d, number, w.weighDisc(d))
	case d.state == ending:
		w.settle(d, number, w.wideWeight)
	}
	out.special = append(out.special, d.change)
	if d.state == returning {
		w.returning = append(w.returning, numberedDrop{d.motion, number})
	}
}
