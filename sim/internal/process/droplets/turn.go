package droplets

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// cellsPerDrop sets the size of a shower.
	cellsPerDrop = 32
	// checkRounds is the rounds between checks whether any drop still rolls, each of which waits for a device.
	checkRounds = 64
	// closingRounds end a shower: one to stop the drops, and one for those that go back.
	closingRounds = 2
)

func showerSize(grid *terrain.Grid) int { return grid.Columns * grid.Rows / cellsPerDrop }

// backend keeps and moves the drops in flight, on the CPU or on a device.
type backend interface {
	// round moves every drop one step. At age 0 it first makes new ones. Then it enforces the sea and the lock, and
	// refreshes the rim.
	round(r *rules, d *disc)
	// runTiles runs all the rounds of the tiles of one colour.
	runTiles(rounds []rules, d *disc)
	drops(count int) []drop
	// rolling counts the drops, of that many, that still roll.
	rolling(count int) int64
	// endedSteps counts the steps of the drops that have stopped rolling.
	endedSteps() int64
	close()
}

type progress struct {
	fallen  int64 // drops in the showers that are over
	size    int64 // of the present shower, or 0 between two
	age     int64
	closing int64 // how many of the closing rounds it has had
	water   float64

	tiling tiling
	colour int64 // the next to be rained on, if there are tiles
}

type turn struct {
	process.Inputs
	progress
	backend         backend
	rules           rules
	disc            *disc
	total, lifetime int64
	evaporation     float64
	stepsAtBegin    int64   // that the drops had made at Begin
	rounds          []rules // of a colour; nil until there has been one
}

type saved struct {
	progress
	drops []drop
}

func begin(in process.Inputs, from process.Saved) process.Turn {
	s, resumed := from.(saved)
	if !resumed {
		in.Terrain.BeginFlowTurn()
	}
	t := &turn{Inputs: in, progress: s.progress, stepsAtBegin: countRolling(s.drops) * s.age}
	if t.Terrain.Device != nil {
		t.backend = newDeviceBackend(t.Terrain, s.drops)
	} else {
		t.backend = newCPUBackend(t.Terrain, s.drops)
	}
	return t
}

func (t *turn) Tune(values param.Values, stop bool) {
	g := t.Terrain
	t.disc = newDisc(values["radius"])
	t.rules = newRules(t.Inputs, values, t.disc)
	t.total = process.DropCount(values, &g.Grid)
	t.lifetime = lifetime(values)
	t.evaporation = values["evaporation"]
	g.RunoffUnit = process.RunoffUnit(&g.Grid, t.total) / fullRunoff
	if stop {
		t.total, t.lifetime = 0, 0
	}
}

func (s *progress) isTiled() bool { return s.tiling.tiles() > 0 }

// inFlight is how many drops there may be between two steps.
func (s *progress) inFlight() int {
	if s.isTiled() {
		return 0
	}
	return int(s.size)
}

// Step is one round, or on tiles all the rounds of one colour.
func (t *turn) Step() {
	g := t.Terrain
	if t.size == 0 {
		size := min(int64(showerSize(&g.Grid)), t.total-t.fallen)
		tiles := newTiling(&g.Grid, size, t.lifetime)
		t.progress = progress{fallen: t.fallen, size: tiles.fit(size), water: 1, tiling: tiles}
	}
	check := t.age > 0 && t.age%checkRounds == 0
	over := false
	if t.isTiled() {
		t.runColour()
		over = t.colour == colours
	} else {
		t.placeDrops(t.fallen, t.size)
		t.nextRound(t.age >= t.lifetime || check && t.closing == 0 && t.backend.rolling(int(t.size)) == 0)
		t.backend.round(&t.rules, t.disc)
		over = t.closing == closingRounds
	}
	if over {
		t.fallen += t.size
		t.size = 0
	}
	if over || check {
		g.Record()
	}
}

// placeDrops sets where some drops fall, after that many have.
func (t *turn) placeDrops(fallen, drops int64) {
	r := &t.rules
	r.keyX, r.keyY = portable.Key(t.Key, uint32(fallen), 0), portable.Key(t.Key, uint32(fallen), 1)
	t.tiling.placeDrops(r, drops, t.colour)
}

// nextRound sets the rules for the drops' present age, and then makes them older.
func (t *turn) nextRound(timeIsUp bool) {
	r := &t.rules
	r.age = int32(t.age)
	r.water = float32(t.water)
	r.runoff = int32(math.Round(t.water * fullRunoff))
	r.timeIsUp = t.closing > 0 || timeIsUp
	if t.age == 0 {
		r.runoff /= 2 // on average a drop begins halfway across its first cell
	}
	if r.timeIsUp {
		t.closing++
	}
	t.age++
	t.water *= 1 - t.evaporation
}

// runColour rains on the tiles of the next colour.
func (t *turn) runColour() {
	if g := t.Terrain; t.rounds == nil {
		// A stroke may have broken the sea's or the lock's limits anywhere, and threads enforce them only around their
		// tiles.
		g.Enforce()
		g.RefreshRim()
	}
	t.placeDrops(t.fallen+t.size/colours*t.colour, t.size/colours)
	t.rounds = t.rounds[:0]
	for t.closing < closingRounds {
		t.nextRound(t.age >= min(t.lifetime, t.tiling.lifetime))
		t.rounds = append(t.rounds, t.rules)
	}
	t.backend.runTiles(t.rounds, t.disc)
	t.colour++
	t.age, t.closing, t.water = 0, 0, 1
}

func (t *turn) Share() float64 {
	if t.size == 0 {
		return process.Share(float64(t.fallen), float64(t.total))
	}
	within := float64(t.age) / float64(max(t.lifetime, t.age-t.closing)+closingRounds)
	if t.isTiled() {
		within = float64(t.colour) / colours
	}
	return (float64(t.fallen) + float64(within*float64(t.size))) / float64(max(t.total, t.fallen+t.size))
}

func (t *turn) Save() process.Saved { return saved{t.progress, t.backend.drops(t.inFlight())} }

func (t *turn) Updates() int64 {
	return t.backend.endedSteps() + t.backend.rolling(t.inFlight())*t.age - t.stepsAtBegin
}

func (t *turn) Close() { t.backend.close() }

func countRolling(drops []drop) (count int64) {
	for _, d := range drops {
		if d.state == rolling {
			count++
		}
	}
	return count
}

func (s saved) Bytes() int { return 4 * dropWords * len(s.drops) }

func (s saved) InTransit() (load int64) {
	for _, d := range s.drops {
		if d.state != gone {
			load += int64(d.load)
		}
	}
	return load
}
