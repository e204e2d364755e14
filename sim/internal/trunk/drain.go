package trunk

import (
	"math"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// drainedShare of the map makes a river whose bed is kept free of ponds.
	drainedShare = 0.001
	// deepestCut, in cell widths, keeps a river from sawing a slot. The rest of a high dam stays, and its pond silts
	// up.
	deepestCut = 0.5
	// siltSlope, in m/m, is how a filled pond rises away from its river.
	siltSlope = 0.003
	// A cut has sloping sides out to this many cells.
	cutRadius = 2
)

// Drain gives the large rivers of a terrain in main memory beds that never rise downstream. It cuts each dam halfway
// down, and fills the pond behind it with silt to that height. It keeps the terrain's known lakes, those behind locked
// ground, and those with a cell for which isMeant is true. steepness scales the depth of cuts and the slope of silt.
// The caller accounts for the change.
func Drain(g *terrain.Terrain, springs []process.Spring, steepness float64, isMeant func(cell int) bool) {
	newTracer(g).drain(springs, steepness, isMeant)
}

// DrainToLakes is Drain with rivers that end in the large lakes, as flooding those cell by cell takes long.
func DrainToLakes(g *terrain.Terrain, springs []process.Spring, steepness float64, isMeant func(cell int) bool) {
	t := newTracer(g)
	t.isSink = func(cell int) bool { return g.IsUnderLake(cell) || isMeant(cell) }
	t.drain(springs, steepness, isMeant)
}

func (t *tracer) drain(springs []process.Spring, steepness float64, isMeant func(cell int) bool) {
	g := t.terrain
	d := &drainer{terrain: g, masks: g.HostGround(), cellUnits: steepness * g.CellSize / g.Quantum, marks: t.marks}
	d.reaches = t.trace(springs, drainedShare)
	d.findPonds(isMeant)
	d.grade()
	d.fill()
	d.cut()
}

// profile holds the heights at a reach, in the terrain's units.
type profile struct {
	height, water int32 // the water stands above the ground in a pond
	bed           int32 // where the ground is to be
	dam           int32 // the reach that holds the water, or its own
	lake          bool  // of a dam: whether its pond stays
}

type drainer struct {
	terrain   *terrain.Terrain
	masks     terrain.Ground
	cellUnits float64 // a cell's width in units of height, times the steepness
	reaches   []Reach
	profiles  []profile
	marks     []mark // the tracer's: reaches are onTrail, and silted cells are searched
}

func (d *drainer) findPonds(isMeant func(cell int) bool) {
	d.profiles = make([]profile, len(d.reaches))
	for n := len(d.reaches) - 1; n >= 0; n-- {
		r, l := d.reaches[n], &d.profiles[n]
		l.height = d.terrain.Heights[r.Cell]
		l.water = l.height
		l.dam = int32(n)
		if r.Next < 0 || d.profiles[r.Next].water <= l.height {
			continue
		}
		l.water, l.dam = d.profiles[r.Next].water, d.profiles[r.Next].dam
		dam := &d.profiles[l.dam]
		if r.Next == l.dam {
			cell := int(d.reaches[l.dam].Cell)
			dam.lake = dam.lake || d.masks.Freedom(cell) < 1 || isMeant(cell)
		}
		dam.lake = dam.lake || d.terrain.IsUnderLake(int(r.Cell)) || isMeant(int(r.Cell))
	}
}

func (d *drainer) isLake(l *profile) bool { return d.profiles[l.dam].lake }

// grade puts the bed midway between the water, which only filling would give, and the lowest ground upstream, which
// only cutting would.
func (d *drainer) grade() {
	for n := range d.profiles {
		l := &d.profiles[n]
		l.bed = l.height
		if d.isLake(l) {
			l.bed = l.water
		}
	}
	for n, r := range d.reaches {
		if r.Next >= 0 {
			d.profiles[r.Next].bed = min(d.profiles[r.Next].bed, d.profiles[n].bed)
		}
	}
	deepest := int32(min(deepestCut*d.cellUnits, 1<<28))
	for n := len(d.reaches) - 1; n >= 0; n-- {
		r, l := d.reaches[n], &d.profiles[n]
		l.bed = max(l.water-min((l.water-l.bed)/2, deepest), d.floor(r.Cell))
		if r.Next >= 0 {
			l.bed = max(l.bed, d.profiles[r.Next].bed)
		}
	}
}

// floor is the lowest height that a cell may be cut to.
func (d *drainer) floor(cell int32) int32 {
	switch {
	case d.terrain.Bedrock[cell] == terrain.Held:
		return d.terrain.Heights[cell]
	case d.terrain.HasLock():
		below, _ := d.masks.Room(int(cell), d.terrain.Heights[cell])
		return max(d.terrain.Heights[cell]-below, d.terrain.Sea+1)
	}
	return d.terrain.Sea + 1
}

// set moves a cell as near to a height as it may go. The river brings the silt, and takes away what is cut.
func (d *drainer) set(cell, height int32) {
	was := d.terrain.Heights[cell]
	if d.terrain.Bedrock[cell] == terrain.Held {
		return
	}
	if d.terrain.HasLock() {
		_, above := d.masks.Room(int(cell), was)
		height = min(height, was+above)
	}
	d.terrain.Heights[cell] = max(height, d.floor(cell))
	d.terrain.Lost += int64(was - d.terrain.Heights[cell])
}

// fill spreads silt outwards from the reaches in ponds, as far as the ground lies under it.
func (d *drainer) fill() {
	type silted struct {
		x, y         int
		reach        int
		fromX, fromY int // of the reach
	}
	var front []silted
	for n, r := range d.reaches {
		d.marks[r.Cell] |= onTrail
		if l := &d.profiles[n]; l.bed > l.height && !d.isLake(l) {
			x, y := d.terrain.Position(int(r.Cell))
			front = append(front, silted{x, y, n, x, y})
			d.set(r.Cell, l.bed)
		}
	}
	rise := siltSlope * d.cellUnits
	for ; len(front) > 0; front = front[1:] {
		for _, way := range ways {
			s := front[0]
			s.x += way[0]
			s.y += way[1]
			cell, ok := cellAt(d.terrain, s.x, s.y)
			if !ok || d.marks[cell]&(onTrail|searched) != 0 || d.terrain.Bedrock[cell] == terrain.Held {
				continue
			}
			l := &d.profiles[s.reach]
			silt := l.bed + int32(min(float64(rise*distance(s.x-s.fromX, s.y-s.fromY)), float64(l.water-l.bed)))
			silt = min(silt, l.water-flatNoise) // or it could run out of the hollow
			if d.terrain.Heights[cell] < silt && !d.terrain.IsUnderLake(int(cell)) {
				d.marks[cell] |= searched
				front = append(front, s)
				d.set(cell, silt)
			}
		}
	}
}

// cut lowers the dams. The ground beside a cut sinks too, but stays above the bed.
func (d *drainer) cut() {
	sunk := map[int32]int32{} // how far each cell has been lowered
	for n, r := range d.reaches {
		l := &d.profiles[n]
		if l.bed >= l.height {
			continue
		}
		d.set(r.Cell, l.bed)
		x, y := d.terrain.Position(int(r.Cell))
		for down := -cutRadius + 1; down < cutRadius; down++ {
			for across := -cutRadius + 1; across < cutRadius; across++ {
				cell, ok := cellAt(d.terrain, x+across, y+down)
				if !ok || d.marks[cell]&onTrail != 0 {
					continue
				}
				share := 1 - distance(across, down)/cutRadius
				height := d.terrain.Heights[cell]
				depth := int32(share * float64(min(l.height, height)-l.bed))
				if depth > 0 && depth > sunk[cell] && !d.terrain.IsUnderLake(int(cell)) {
					d.set(cell, height+sunk[cell]-depth)
					sunk[cell] = depth
				}
			}
		}
	}
}

func distance(across, down int) float64 { return math.Sqrt(float64(across*across + down*down)) }
