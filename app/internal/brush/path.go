package brush

import (
	"math"
	"slices"
	"time"

	"github.com/gully/gully/sim"
)

const (
	spacing      = 0.25                   // of dabs, in radii
	partDabs     = 1024                   // well within what sim takes at once
	holdInterval = time.Second / 10       // between the dabs of a brush that is held still
	holdDelay    = 150 * time.Millisecond // before the first of them, so that a click is one dab

	gradeRadii = 4    // before and after a dab, over which a road averages the ground
	leastGrade = 0.02 // the least such length, as a share of the map
)

// Path is a stroke in the making. It keeps the ground that it began on, so that its own work never steers it.
type Path struct {
	brush  Brush
	ground Ground
	at     Point
	height float64 // the metres that flatten works towards
	since  float64 // the length since the last dab
	idle   time.Duration
	dabs   []sim.Dab

	// A road that follows the ground is laid a little behind the pointer, where the ground ahead is known too.
	stations []station
	laid     int // how many of them
}

// station is the place of one of a road's dabs, with the ground's height there.
type station struct {
	at     Point
	height float64
}

func Begin(b Brush, ground Ground, at Point) *Path {
	p := &Path{brush: b, ground: ground, at: at, height: ground.HeightAt(at)}
	p.dab(at)
	return p
}

// Line starts a path that runs straight on from the end of another. For flatten it is an even ramp.
func Line(b Brush, ground Ground, after *Path, to Point) *Path {
	if b.isOneDab() {
		return Begin(b, ground, to)
	}
	p := &Path{brush: b, ground: ground, at: to}
	from := after.at
	start, end := ground.HeightAt(after.at), ground.HeightAt(to)
	if after.brush.Tool == "flatten" {
		start = after.height
	}
	count := max(1, int(math.Round(ground.Distance(from, to)/p.step())))
	first := 0
	if after.brush.Tool == b.Tool && b.worksWhileHeld() {
		first = 1 // a second dab on the corner would leave a lump
	}
	for n := first; n <= count; n++ {
		share := float64(n) / float64(count)
		p.height = mix(start, end, share)
		p.dab(from.Toward(to, share))
	}
	return p
}

func (p *Path) step() float64 { return spacing * p.brush.Radius }

func (p *Path) dab(at Point) {
	dab := sim.Dab{East: at.East, South: at.South}
	if p.brush.Tool == "flatten" {
		dab.Height = p.height
	}
	p.dabs = append(p.dabs, dab)
	p.idle = 0
}

func (p *Path) At() Point { return p.at }

// MoveTo lays dabs evenly on the way, however the way is divided between calls.
func (p *Path) MoveTo(to Point) {
	if p.brush.isOneDab() {
		return
	}
	length := p.ground.Distance(p.at, to)
	step := p.step()
	along := step - p.since
	for ; along <= length; along += step {
		at := p.at.Toward(to, along/length)
		if p.brush.Follow {
			p.stations = append(p.stations, station{at, p.ground.mean(at, p.brush.Radius)})
		} else {
			p.dab(at)
		}
	}
	p.at = to
	p.since = step - (along - length)
	p.layRoad(len(p.stations) - p.gradeStations())
}

// End lays what is left of a road, down to the ground at its last station.
func (p *Path) End() { p.layRoad(len(p.stations)) }

// gradeStations is how many on either side count for a road's height.
func (p *Path) gradeStations() int {
	return int(math.Round(max(gradeRadii*p.brush.Radius, leastGrade) / p.step()))
}

// layRoad gives the stations before one their dabs. A height is a mean that reaches equally far back and ahead,
// so the road neither lags behind a slope nor depends on the way that it was drawn.
func (p *Path) layRoad(until int) {
	for ; p.laid < until; p.laid++ {
		reach := min(p.gradeStations(), p.laid, len(p.stations)-1-p.laid)
		var sum float64
		for n := -reach; n <= reach; n++ {
			sum += float64(reach+1-max(n, -n)) * p.stations[p.laid+n].height
		}
		p.height = sum / float64((reach+1)*(reach+1))
		p.dab(p.stations[p.laid].at)
	}
}

// JumpTo takes the path up again elsewhere, as when the pointer comes back onto the map.
func (p *Path) JumpTo(to Point) {
	if p.brush.isOneDab() {
		return
	}
	p.at = to
	p.since = 0
	if p.brush.Follow {
		p.End()
		p.stations, p.laid = nil, 0
		p.height = p.ground.HeightAt(to)
	}
	p.dab(to)
}

// Hold lets time pass, in which a brush that shapes the ground keeps working. A long stall counts as a short one.
func (p *Path) Hold(elapsed time.Duration) {
	if !p.brush.worksWhileHeld() || p.laid < len(p.stations) {
		return
	}
	for idle := p.idle + min(elapsed, holdDelay); ; idle -= holdInterval {
		p.idle = idle
		if idle < holdDelay {
			return
		}
		p.dab(p.at)
	}
}

// Parts yields the dabs that are new since the last call.
func (p *Path) Parts(yield func(sim.Stroke) bool) {
	b := p.brush
	dabs := p.dabs
	p.dabs = nil
	for part := range slices.Chunk(dabs, partDabs) {
		stroke := sim.Stroke{
			Tool: b.Tool, Name: b.Name, Erase: b.Erase, Dabs: part,
			Radius: b.Radius, Strength: b.Strength, Falloff: b.Falloff, Rugged: b.Rugged,
		}
		// The lock ends half way down the banks, which are left to erode.
		half := b.Falloff / 2
		lock := sim.Stroke{Tool: "lock", Radius: b.Radius * (1 - half), Strength: 1, Falloff: half, Dabs: part}
		if !yield(stroke) || b.Locks && !yield(lock) {
			return
		}
	}
}
