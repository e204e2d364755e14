package trunk

import (
	"math"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// drainedShare of the map makes a river whose bed is kept free of ponds.
	drainedShare = 0.001
	// deepestCut, in cell widths, keeps a river from sawing a slot. The rest of a high dam stays, and its pond silts up.
	deepestCut = 0.5
	// siltSlope, in m/m, is how a filled pond rises away from its river.
	siltSlope = 0.003
	// A cut has sloping sides out to this many cells.
	cutRadius = 2
)

// Drain gives the large rivers of a terrain in main memory beds that never rise downstream. It cuts each dam halfway down, and fills the pond
// behind it with silt to there. Lakes stay: those that the terrain has noted, those behind locked ground, and those where isMeant says so of a cell.
// steepness is a factor on the depth of cuts and the slope of silt. The caller books the change.
func Drain(ground *terrain.Terrain, springs []process.Spring, steepness float64, isMeant func(cell int) bool) {
	d := &drainer{Terrain: ground, cellUnits: steepness * ground.CellSize / ground.Quantum, reaches: Trace(ground, springs, drainedShare)}
	d.findPonds(isMeant)
	d.grade()
	d.fill()
	d.cut()
}

// level is what is known of the heights at a reach, in the terrain's units.
type level struct {
	ground, water int32 // the water stands above the ground in a pond
	bed           int32 // where the ground is to be
	dam           int32 // the reach that holds the water, or its own
	lake          bool  // of a dam: whether its pond stays
}

type drainer struct {
	*terrain.Terrain
	cellUnits float64 // a cell's width in units of height, times the steepness
	reaches   []Reach
	levels    []level
}

func (d *drainer) findPonds(isMeant func(cell int) bool) {
	d.levels = make([]level, len(d.reaches))
	for n := len(d.reaches) - 1; n >= 0; n-- {
		r, l := d.reaches[n], &d.levels[n]
		l.ground = d.Heights[r.Cell]
		l.water, l.dam = l.ground, int32(n)
		if r.Next < 0 || d.levels[r.Next].water <= l.ground {
			continue
		}
		l.water, l.dam = d.levels[r.Next].water, d.levels[r.Next].dam
		dam := &d.levels[l.dam]
		if r.Next == l.dam {
			cell := int(d.reaches[l.dam].Cell)
			dam.lake = dam.lake || d.Freedom(cell) < 1 || isMeant(cell)
		}
		dam.lake = dam.lake || d.IsUnderLake(int(r.Cell)) || isMeant(int(r.Cell))
	}
}

func (d *drainer) isLake(l *level) bool { return d.levels[l.dam].lake }

// grade puts the bed midway between the water, which only filling would give, and the lowest ground upstream, which only cutting would.
func (d *drainer) grade() {
	for n := range d.levels {
		l := &d.levels[n]
		l.bed = l.ground
		if d.isLake(l) {
			l.bed = l.water
		}
	}
	for n, r := range d.reaches {
		if r.Next >= 0 {
			d.levels[r.Next].bed = min(d.levels[r.Next].bed, d.levels[n].bed)
		}
	}
	deepest := int32(min(deepestCut*d.cellUnits, 1<<28))
	for n := len(d.reaches) - 1; n >= 0; n-- {
		r, l := d.reaches[n], &d.levels[n]
		l.bed = max(l.water-min((l.water-l.bed)/2, deepest), d.floor(r.Cell))
		if r.Next >= 0 {
			l.bed = max(l.bed, d.levels[r.Next].bed)
		}
	}
}

// floor is the lowest height that a cell may be cut to.
func (d *drainer) floor(cell int32) int32 {
	switch {
	case d.Bedrock[cell] == terrain.Held:
		return d.Heights[cell]
	case d.HasLock():
		below, _ := d.Room(int(cell), d.Heights[cell])
		return max(d.Heights[cell]-below, d.Sea+1)
	}
	return d.Sea + 1
}

// set moves a cell as near to a height as it may go. The river brings the silt, and takes away what is cut.
func (d *drainer) set(cell, height int32) {
	was := d.Heights[cell]
	if d.Bedrock[cell] == terrain.Held {
		return
	}
	if d.HasLock() {
		_, above := d.Room(int(cell), was)
		height = min(height, was+above)
	}
	d.Heights[cell] = max(height, d.floor(cell))
	d.Lost += int64(was - d.Heights[cell])
}

// fill spreads silt outwards from the reaches in ponds, as far as the ground lies under it.
func (d *drainer) fill() {
	type silted struct {
		x, y         int
		reach        int
		fromX, fromY int // of the reach
	}
	var front []silted
	visited := make([]bool, d.Len())
	for n, r := range d.reaches {
		visited[r.Cell] = true
		if l := &d.levels[n]; l.bed > l.ground && !d.isLake(l) {
			x, y := d.Position(int(r.Cell))
			front = append(front, silted{x, y, n, x, y})
			d.set(r.Cell, l.bed)
		}
	}
	rise := siltSlope * d.cellUnits
	for ; len(front) > 0; front = front[1:] {
		for _, way := range ways {
			s := front[0]
			s.x, s.y = s.x+way[0], s.y+way[1]
			cell, ok := cellAt(d.Terrain, s.x, s.y)
			if !ok || visited[cell] || d.Bedrock[cell] == terrain.Held {
				continue
			}
			l := &d.levels[s.reach]
			silt := l.bed + int32(min(float64(rise*distance(s.x-s.fromX, s.y-s.fromY)), float64(l.water-l.bed)))
			silt = min(silt, l.water-wander) // or it could run out of the hollow
			if d.Heights[cell] < silt && !d.IsUnderLake(int(cell)) {
				visited[cell] = true
				front = append(front, s)
				d.set(cell, silt)
			}
		}
	}
}

// cut lowers the dams. The ground beside a cut sinks too, but stays above the bed.
func (d *drainer) cut() {
	sunk := map[int32]int32{} // how far each cell has been lowered
	for _, r := range d.reaches {
		sunk[r.Cell] = math.MaxInt32
	}
	for n, r := range d.reaches {
		l := &d.levels[n]
		if l.bed >= l.ground {
			continue
		}
		d.set(r.Cell, l.bed)
		x, y := d.Position(int(r.Cell))
		for down := -cutRadius + 1; down < cutRadius; down++ {
			for across := -cutRadius + 1; across < cutRadius; across++ {
				cell, ok := cellAt(d.Terrain, x+across, y+down)
				if !ok {
					continue
				}
				share, height := 1-distance(across, down)/cutRadius, d.Heights[cell]
				depth := int32(share * float64(min(l.ground, height)-l.bed))
				if depth > 0 && depth > sunk[cell] && !d.IsUnderLake(int(cell)) {
					d.set(cell, height+sunk[cell]-depth)
					sunk[cell] = depth
				}
			}
		}
	}
}

func distance(across, down int) float64 { return math.Sqrt(float64(across*across + down*down)) }
