package rainfall

import (
	"github.com/gully/gully/sim/internal/terrain"
)

// minBandDrops is the fewest drops that are worth a thread.
const minBandDrops = 512

// cpuFlight gives each thread a band of rows and the drops on it, so that only one thread writes
// to a cell and its rows stay in one core's cache. Where the bands end does not affect the result.
type cpuFlight struct {
	ground *terrain.Terrain
	bands  []band
	crowds []uint8 // drops on each cell, up to process.Jammed; all 0 between rounds
	rules  *rules
	rounds int

	read, write func(band int)
}

func newCPUFlight(ground *terrain.Terrain, inFlight int, drops []drop) *cpuFlight {
	count := max(1, min(ground.Crew.Size(), inFlight/minBandDrops, ground.Rows))
	f := &cpuFlight{ground: ground, bands: make([]band, count), crowds: make([]uint8, ground.Len())}
	for i := range f.bands {
		f.bands[i].next = rows{int32(ground.Rows * i / count * oneCell), int32(ground.Rows * (i + 1) / count * oneCell)}
	}
	f.bands[0].leaving = append([]drop(nil), drops...)
	f.read, f.write = f.readBand, f.writeBand
	return f
}

func (f *cpuFlight) round(r *rules) {
	f.rules = r
	for i := range f.bands {
		f.bands[i].own = f.bands[i].next
	}
	if f.rounds++; f.rounds%8 == 0 {
		f.balance()
	}
	f.ground.Crew.Run(len(f.bands), f.read)
	f.ground.Crew.Run(len(f.bands), f.write)
	for i := range f.bands {
		f.ground.Lost += f.bands[i].lost
	}
}

// balance moves each boundary one row towards the band with more drops: valleys gather them.
func (f *cpuFlight) balance() {
	for i := 1; i < len(f.bands); i++ {
		north, south := &f.bands[i-1], &f.bands[i]
		surplus, slack := north.count-south.count, (north.count+south.count)/64
		switch {
		case surplus > slack && north.next.to-north.next.from > oneCell:
			north.next.to -= oneCell
		case surplus < -slack && south.next.to-south.next.from > oneCell:
			north.next.to += oneCell
		}
		south.next.from = north.next.to
	}
}

// readBand gathers the band's drops and steps them. It changes no height.
func (f *cpuFlight) readBand(i int) {
	b, r := &f.bands[i], f.rules
	for other := range f.bands {
		for _, d := range f.bands[other].leaving {
			if b.own.hold(d.y) {
				b.add(r, d)
			}
		}
	}
	b.step(r, f.ground.Heights, f.ground.Bedrock, f.crowds, f.ground.AVX2)
	if f.ground.Resists() {
		b.restrain(r, &f.ground.State, f.crowds)
	}
}

// writeBand changes the band's heights, lets go of the drops that left it and adds its newborn.
func (f *cpuFlight) writeBand(i int) {
	b, r := &f.bands[i], f.rules
	b.erode(f.ground.Heights, f.crowds, f.ground.AVX2)
	if r.sampling == 1 {
		b.sample(f.ground.Runoff)
	}
	b.release(r)
	for n := range uint32(r.births) {
		if d := r.newborn(r.firstBorn + n); b.next.hold(d.y) && f.ground.RainsOn(int(r.cellAt(d.x, d.y)), r.luck(r.firstBorn+n)) {
			b.add(r, d)
		}
	}
}

func (f *cpuFlight) drops() (drops []drop) {
	for i := range f.bands {
		b := &f.bands[i]
		drops = append(drops, b.leaving...)
		for n := range b.count {
			drops = append(drops, b.blocks[n/lanes].get(n%lanes))
		}
	}
	return drops
}

func (f *cpuFlight) updates() (steps int64) {
	for i := range f.bands {
		steps += f.bands[i].steps
	}
	return steps
}

func (f *cpuFlight) close() {}
