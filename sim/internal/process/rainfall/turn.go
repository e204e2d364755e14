package rainfall

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
)

const (
	// cellsPerDrop sets how many drops are in flight, and so the length of a round.
	cellsPerDrop = 32
	// rimRounds is the rounds between updates of the rim. A cell is visited less often than that.
	rimRounds = 16
	// Flow is sampled in one round of flowRounds, as its counts would push the heights out of the cache.
	flowRounds   = 8
	recordRounds = 512
)

// round is what differs from one round to the next.
type round struct {
	firstBorn uint32 // the number of the first drop that is born
	births    int32
	sampled   bool // whether the drops add to the runoff
	rim       bool // whether the rim is brought up to date afterwards
}

// backend keeps and moves the drops in flight, on the CPU or on a device.
type backend interface {
	tune(r *rules)
	// run moves every drop one step, and then adds those that are born.
	run(r round)
	crumble()
	drops() []drop
	updates() int64
	close()
}

// progress decides when drops are born. It measures time in water evaporated, so that a drop lives for fullWater, and
// the number in flight stays bounded however evaporation is changed.
type progress struct {
	rounds  int64
	elapsed int64
	owed    int64 // drops due but not born, times fullWater; they come early, so it is never above 0
	drying  int64 // the time since the last birth
	born    int64
	landed  bool // whether the youngest drops have laid their load down
}

type turn struct {
	process.Inputs
	progress
	backend  backend
	rules    rules
	inFlight int64 // drops born in one lifetime
	total    int64
}

type saved struct {
	progress
	drops []drop // oldest first
}

func begin(in process.Inputs, from process.Saved) process.Turn {
	g := in.Terrain
	t := &turn{Inputs: in, inFlight: int64(g.Columns * g.Rows / cellsPerDrop)}
	s, resumed := from.(saved)
	if !resumed {
		g.BeginFlowTurn()
	}
	t.progress = s.progress
	if g.Device != nil {
		t.backend = newDeviceBackend(g, int(t.inFlight), s.drops)
	} else {
		t.backend = newCPUBackend(g, int(t.inFlight), s.drops)
	}
	return t
}

func (t *turn) Tune(values param.Values, stop bool) {
	t.rules = newRules(t.Inputs, values)
	t.backend.tune(&t.rules)
	t.total = process.DropCount(values, &t.Terrain.Grid)
	t.Terrain.RunoffUnit = process.RunoffUnit(&t.Terrain.Grid, t.total) * (float32(flowRounds) / fullRunoff)
	if stop {
		t.total = t.born
	}
}

func (t *turn) Step() {
	tick := int64(t.rules.evaporation)
	var births int64
	if t.born < t.total {
		t.owed += tick * t.inFlight
		births = min((t.owed+fullWater-1)/fullWater, t.total-t.born)
		t.owed = min(t.owed-births*fullWater, 0)
	}
	t.backend.run(round{
		firstBorn: uint32(t.born),
		births:    int32(births),
		sampled:   t.rounds%flowRounds == flowRounds-1 && !t.Terrain.HeightsOnly,
		rim:       t.rounds%rimRounds == rimRounds-1,
	})

	t.landed = fullWater-t.drying < int64(t.rules.dryBelow)
	t.rounds++
	t.elapsed += tick
	t.drying += tick
	t.born += births
	if births > 0 {
		t.drying, t.landed = 0, false
	}
	if t.rounds%recordRounds == 0 || t.landed && t.born >= t.total {
		t.Terrain.RefreshRim()
		t.backend.crumble()
		t.Terrain.RefreshRim()
	}
	if t.rounds%recordRounds == 0 {
		t.Terrain.Record()
	}
}

func (t *turn) Share() float64 {
	left := float64(max(fullWater-t.drying, 0))
	switch {
	case t.born < t.total:
		left = float64((t.total-t.born)*fullWater-t.owed)/float64(t.inFlight) + fullWater
	case t.landed || t.born == 0:
		return 1
	}
	left += float64(t.rules.evaporation) // the round in which the youngest drops lay their load down
	return float64(t.elapsed) / (float64(t.elapsed) + left)
}

func (t *turn) Save() process.Saved {
	drops := t.backend.drops()
	slices.SortFunc(drops, func(a, b drop) int { return cmp.Compare(a.water, b.water) })
	return saved{t.progress, drops}
}

func (t *turn) Updates() int64 { return t.backend.updates() }
func (t *turn) Close()         { t.backend.close() }

func (s saved) Bytes() int { return len(s.drops) * int(unsafe.Sizeof(drop{})) }

func (s saved) InTransit() (load int64) {
	for _, d := range s.drops {
		load += int64(d.load)
	}
	return load
}
