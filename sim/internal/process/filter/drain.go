package filter

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Drain cuts a channel from the floor of each hollow, over its lowest pass, to where the ground is lower (after Soille,
// Vogt and Colombo 2003). Water leaves by the sea and by open or fixed edges, or else gathers in the lowest hollow. No
// channel goes lower than ground on its way that cannot be cut.
var Drain = declare(process.Process{
	Name:  "drain",
	Label: "Drain",
	Help:  "Opens each hollow with a channel through its lowest rim, so that all the land drains.",
	Bytes: 26,
	Params: []param.Param{
		{Key: "bank_angle", Label: "Bank angle", Unit: "°", Min: 1, Max: 89, Default: 45,
			Help: "How steep the sides of a channel are: gentle ones make it a valley."},
		{Key: "grade", Label: "Grade", Unit: "m/m", Max: 0.1, SliderMin: 0, SliderMax: 0.02, Default: 0.0005,
			Help: "How steeply a channel's bed falls: more makes it longer and deeper."},
		{Key: "max_depth", Label: "Deepest hollow", Unit: "m", Max: 1e5, SliderMin: 0.1, SliderMax: 500, Log: true,
			Optional: true, Auto: "all are opened", Help: "Hollows that are deeper than this stay, as lakes."},
	},
	Filter: process.Filter{Apply: drain, CutsHollows: true},
}, 250)

// steps lead to the eight neighbours. The one at 7-k leads back from that at k.
var steps = [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}

// A cell's way is the step that its water takes, or one of these.
const (
	leaves    = 8
	unreached = 9
)

// drainer works on the cells of the map, by their index in it. Heights are in the terrain's units.
type drainer struct {
	*ground
	shaping shaping
	height  []int32
	way     []uint8
	order   []int32 // each cell comes after the one that its way leads to
	brim    []int32 // the level to which a cell's hollow would fill; later, the lowest that the cell can drain
	bed     []int32 // the new heights
	// stuck is the floor of the lowest hollow whose channel has met ground that it could not cut low enough.
	stuck int32
	kept  []bool // whether a cell cannot be cut
}

func drain(in process.FilterInputs) {
	g := newGround(in)
	cells := g.Width * g.Height
	d := &drainer{ground: g, shaping: g.shaping(), height: make([]int32, cells), kept: make([]bool, cells)}
	for y := range g.Height {
		copy(d.height[y*g.Width:][:g.Width], g.Heights[g.Cell(0, y):])
	}
	d.open(math.MaxInt32)
	if g.Edges == terrain.Fixed && d.stuck < math.MaxInt32 { // so those hollows need a lower part of the border
		d.height = d.bed
		d.open(max(d.stuck, d.lowestOutlet()))
	}
	g.Cut(g.byShare(func(s *shaping) func(y int) {
		return func(y int) {
			for x := range s.Units { // the margin follows the border
				at := s.onMap(x, y)
				s.Units[x] -= g.Heights[g.Cell(at%g.Width, at/g.Width)] - d.bed[at]
			}
		}
	}))
}

// open leads the hollows to those outlets that are no higher than some height.
func (d *drainer) open(highest int32) {
	d.flood(highest)
	d.findFloors()
	d.cutChannels()
	d.slopeBanks()
}

func (d *drainer) isOutlet(at int) bool {
	return d.height[at] <= d.Sea || d.Leaks() && d.isBorder(at%d.Width, at/d.Width)
}

func (d *drainer) lowestOutlet() int32 {
	lowest := int32(math.MaxInt32)
	for at, height := range d.height {
		if height < lowest && d.isOutlet(at) {
			lowest = height
		}
	}
	return lowest
}

// neighbours returns the cell that each step leads to, or -1 beyond an edge.
func (d *drainer) neighbours(at int32) (all [8]int32) {
	x, y := int(at)%d.Width, int(at)/d.Width
	if !d.isBorder(x, y) {
		w := int32(d.Width)
		return [8]int32{at - w - 1, at - w, at - w + 1, at - 1, at + 1, at + w - 1, at + w, at + w + 1}
	}
	for k, step := range steps {
		toX, toY := d.along(x+step[0], d.Width), d.along(y+step[1], d.Height)
		all[k] = int32(toY*d.Width + toX)
		if !d.wraps() && (toX != x+step[0] || toY != y+step[1]) {
			all[k] = -1
		}
	}
	return all
}

func (d *drainer) isBorder(x, y int) bool {
	return x == 0 || y == 0 || x == d.Width-1 || y == d.Height-1
}

// flood climbs from base level, always by the lowest cell in reach. So it enters each hollow by its lowest pass, and
// goes straight down to its floor.
func (d *drainer) flood(highest int32) {
	d.way = make([]uint8, len(d.height))
	d.brim = make([]int32, len(d.height))
	d.order = make([]int32, 0, len(d.height))
	var queue flow.Heap
	reach := func(at int32, way uint8, brim int32) {
		d.way[at] = way
		d.brim[at] = max(brim, d.height[at])
		queue.Push(d.height[at], at)
	}
	var lowest int32
	for at, height := range d.height {
		switch {
		case !d.isOutlet(at):
			d.way[at] = unreached
		case height <= highest:
			reach(int32(at), leaves, height)
		default:
			d.way[at] = leaves
			d.brim[at] = height
		}
		if height < d.height[lowest] {
			lowest = int32(at)
		}
	}
	if len(queue) == 0 {
		reach(lowest, leaves, d.height[lowest])
	}
	for len(queue) > 0 {
		_, at := queue.Pop()
		d.order = append(d.order, at)
		for k, other := range d.neighbours(at) {
			if other >= 0 && d.way[other] == unreached {
				reach(other, uint8(7-k), d.brim[at])
			}
		}
	}
}

// lakeBrims returns those of the hollows that are to stay: all with a lake of the layout, and those that are too deep.
func (d *drainer) lakeBrims() map[int32]bool {
	deepest := math.Inf(1)
	if metres, given := d.in.Values["max_depth"]; given {
		deepest = metres / d.Quantum
	}
	brims := map[int32]bool{}
	for at, brim := range d.brim {
		if depth := brim - d.height[at]; depth > 0 && (float64(depth) > deepest || d.isLake(at)) {
			brims[brim] = true
		}
	}
	return brims
}

func (d *drainer) isLake(at int) bool { return d.in.Lakes != nil && d.in.Lakes[at] >= 0.5 }

// findFloors marks the cells that are kept, and turns each brim into the lowest that a channel can be there.
func (d *drainer) findFloors() {
	lakes := d.lakeBrims()
	shareAt := func(at int) float32 { return d.shaping.share(at%d.Width+d.inset, at/d.Width+d.inset) }
	var most float32
	for at := range d.height {
		most = max(most, shareAt(at))
	}
	// However steep its grade, no channel goes far below the lowest ground.
	low, high := slices.Min(d.height), slices.Max(d.height)
	lowest := max(low-(high-low)/8, d.Sea+1)
	for _, at := range d.order {
		cell := d.Cell(int(at)%d.Width, int(at)/d.Width)
		floor := lowest
		switch {
		case d.isLake(int(at)) || len(lakes) > 0 && lakes[d.brim[at]]:
			d.kept[at] = true
			floor = d.brim[at]
		case d.Bedrock[cell] == terrain.Held || shareAt(int(at)) < most/2:
			d.kept[at] = d.Bedrock[cell] == terrain.Held
			floor = max(floor, d.height[at])
		case d.HasLock():
			below, _ := d.shaping.Room(cell, d.height[at])
			floor = max(floor, d.height[at]-below)
		}
		if way := d.way[at]; way != leaves {
			floor = max(floor, d.brim[d.neighbours(at)[way]])
		}
		d.brim[at] = floor
	}
}

// cutChannels lowers the way from the floor of each hollow, from upstream down.
func (d *drainer) cutChannels() {
	d.bed = slices.Clone(d.height)
	d.stuck = math.MaxInt32
	fall := d.in.Values["grade"] * d.CellSize / d.Quantum
	falls := [2]int32{int32(min(fall, 1<<28)), int32(min(fall*math.Sqrt2, 1<<28))}
	for n := len(d.order) - 1; n >= 0; n-- {
		at := d.order[n]
		way := d.way[at]
		if way == leaves || d.kept[at] {
			continue
		}
		around := d.neighbours(at)
		next := around[way]
		if d.bed[next] < d.bed[at] || d.bed[at] == d.height[at] && !d.isFloor(at, next, around) {
			continue
		}
		if d.brim[next] > d.bed[at] {
			d.stuck = min(d.stuck, d.bed[at])
		}
		isDiagonal := steps[way][0] * steps[way][1] & 1
		d.bed[next] = min(d.bed[next], max(d.bed[at]-falls[isDiagonal], d.brim[next]))
	}
}

// isFloor reports whether a cell has no way out but up. Of a level floor, only the cells by which the flood came in
// count.
func (d *drainer) isFloor(at, next int32, around [8]int32) bool {
	for _, other := range around {
		if other >= 0 && d.height[other] < d.height[at] {
			return false
		}
	}
	return d.height[next] > d.height[at]
}

// slopeBanks lowers the ground beside the channels, from the bottom up. A cell is only ever lowered to above a
// neighbour that drains, so no new hollow comes of it.
func (d *drainer) slopeBanks() {
	const (
		// The bank keeps this share of the ground's own relief, so that it is no bare plane.
		relief = 0.5
		// On ground that is steeper than a bank, the cut fades by this share of the bank's slope.
		fading = 0.6
	)
	sin, cos := portable.SinCos(d.in.Values["bank_angle"])
	slope := sin / cos * d.CellSize / d.Quantum
	var queue flow.Heap
	for at, bed := range d.bed {
		if bed < d.height[at] {
			queue.Push(bed, int32(at))
		}
	}
	// Distances are measured from the channel's own cell, as sums of steps would give the banks eight flat faces.
	from := make([][2]int16, len(d.bed))
	distance := func(offset [2]int16) float64 {
		east, south := int(offset[0]), int(offset[1])
		return math.Sqrt(float64(east*east + south*south))
	}
	for len(queue) > 0 {
		bed, at := queue.Pop()
		if bed != d.bed[at] {
			continue
		}
		for k, other := range d.neighbours(at) {
			if other < 0 || d.kept[other] || d.bed[other] <= bed {
				continue
			}
			offset := [2]int16{from[at][0] + int16(steps[k][0]), from[at][1] + int16(steps[k][1])}
			further := distance(offset) - distance(from[at])
			if further < 0.5 {
				continue
			}
			bank := float64(slope * further)
			own := float64(d.height[other] - d.height[at])
			rise := max(bank+float64(relief*min(own, 0)), own+float64(fading*bank), float64(fading*bank), 1)
			if lowered := float64(bed) + rise; lowered < float64(d.bed[other])-1 {
				d.bed[other] = int32(lowered)
				from[other] = offset
				queue.Push(d.bed[other], other)
			}
		}
	}
}
