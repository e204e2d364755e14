package earthwork

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

const (
	// freeboard is how far above water a road or a pad stays, in metres.
	freeboard = 0.5
	// shoreSlope is that of a bank which has to stop short of water, and hastySlope that of one which cannot.
	shoreSlope, hastySlope = 1.0, 1.3
)

// Water is a river or a lake.
type Water struct {
	name   string
	isLake bool
	line   *layout.Path // along a river's middle from its source, or around a lake
	// These have a value for each point of the line. A lake has only a surface.
	surface, bed, widths []float64
	widest               float64
}

// NewLake describes level water within a shore.
func NewLake(name string, shore *layout.Path, level float64) Water {
	return Water{name: name, isLake: true, line: shore, surface: slices.Repeat([]float64{level}, len(shore.Points))}
}

// NewRiver takes a value of each sort for each point of a line, from the source on.
func NewRiver(name string, line *layout.Path, widths, surface, bed []float64) Water {
	return Water{name: name, line: line, surface: surface, bed: bed, widths: widths, widest: slices.Max(widths)}
}

// bank is the nearest place of a water.
type bank struct {
	spot     layout.Spot
	distance float64 // to its line
	gap      float64 // to its edge, and below 0 in the water
	surface  float64
}

// channelCells is how far the channel of the narrowest river reaches from its line.
const channelCells = 1.5

// half is the most that the water reaches from its line, outside a lake.
func (w *Water) half(cell float64) float64 { return max(w.widest/2, channelCells*cell) }

// nearest finds the bank on cells of some size, if the line is within reach or the place is in a lake.
func (w *Water) nearest(at layout.Point, reach, cell float64) (b bank, found bool) {
	if box := w.line.Box().Grown(reach); !box.Overlaps(layout.Box{Min: at, Max: at}) {
		return b, false
	}
	b.spot, b.distance = w.line.Nearest(at, reach)
	b.surface = b.spot.Of(w.surface)
	switch {
	case !w.isLake:
		b.gap = b.distance - max(b.spot.Of(w.widths)/2, channelCells*cell)
	case w.line.Contains(at):
		b.gap = -b.distance
		return b, true
	default:
		b.gap = b.distance
	}
	return b, b.distance < reach
}

// shores is what the waters ask of the works.
type shores struct {
	wading []wish // a ford lies nowhere above the sides of its river's channel
	above  []wish // no cutting lets water out
	below  []wish // no embankment reaches it
	fords  []ford // by river, from its source on
	passes []ford // the stations that are near a river, and in no ford
	dams   []dam  // for each work
}

// dam is the height above which a pad's banks would block a river.
type dam struct {
	river  string
	height float64
}

func findShores(works []*work, s *Survey) (all shores) {
	each := make([]shores, len(works))
	all.dams = make([]dam, len(works))
	s.Grid.Pool.Each(len(works), func(_, n int) {
		w := works[n]
		const farthest = 16 // beds
		for i := range s.Waters {
			for _, shift := range shiftsOf(s.Grid) {
				v := visit{Survey: s, work: w, water: &s.Waters[i], number: i, shift: shift, shores: &each[n]}
				v.reach = v.water.half(s.cell()) + float64(farthest*w.half(s.cell()))
				if w.line.Box().Grown(v.reach).Overlaps(shifted(v.water.line.Box(), shift)) {
					v.ask(&all.dams[n])
				}
			}
		}
	})
	for _, one := range each {
		all.wading = append(all.wading, one.wading...)
		all.above = append(all.above, one.above...)
		all.below = append(all.below, one.below...)
		all.passes = append(all.passes, one.passes...)
		all.fords = append(all.fords, one.fords...)
	}
	slices.SortStableFunc(all.fords, func(a, b ford) int {
		return cmp.Or(cmp.Compare(a.water, b.water), cmp.Compare(a.under.from, b.under.from))
	})
	return all
}

// visit is a work near a water, once that is shifted.
type visit struct {
	*Survey
	work   *work
	water  *Water
	number int // of the water
	shift  layout.Point
	reach  float64
	shores *shores
}

func (v visit) ask(d *dam) {
	w := v.work
	banks := make([]bank, len(w.heights))
	for i, at := range w.line.Points {
		var found bool
		if banks[i], found = v.water.nearest(at.Sub(v.shift), v.reach, v.cell()); !found {
			banks[i].gap, banks[i].distance = math.Inf(1), math.Inf(1)
		}
	}
	inFord := make([]bool, len(banks))
	switch {
	case v.water.isLake:
	case w.isPad():
		v.findDam(banks, d)
	default:
		v.findFords(banks, inFord)
	}
	half, rim := w.half(v.cell()), float64(math.Sqrt2*v.cell())
	for i, b := range banks {
		if math.IsInf(b.gap, 1) || inFord[i] {
			continue
		}
		dry, gap := b.surface+freeboard, max(b.gap-half, 0)
		v.shores.above = append(v.shores.above, wish{w.node(i), dry - float64(shoreSlope*max(gap-rim, 0))})
		// On a cliff above the water it is enough to need no fill. A quay or a causeway may be of any height.
		lowest := min(v.ground(w.across(i, half)), v.ground(w.across(i, -half)))
		if b.gap > 0 && w.yieldsTo == "" {
			v.shores.below = append(v.shores.below, wish{w.node(i), max(dry+float64(shoreSlope*gap), lowest)})
		}
	}
}

// thalweg is how far from a river's line the ground must stay as it is, for samples on the line to keep falling.
func (v visit) thalweg() float64 { return float64(math.Sqrt2 * v.cell()) }

func (v visit) findDam(banks []bank, d *dam) {
	w := v.work
	if w.line.Contains(v.water.line.Points[0].Add(v.shift)) {
		w.yieldsTo = v.water.name
	}
	for _, b := range banks {
		if math.IsInf(b.gap, 1) {
			continue
		}
		room := b.distance - w.half(v.cell()) - v.thalweg()
		if room < 0 {
			w.yieldsTo = v.water.name
		}
		if height := b.spot.Of(v.water.bed) + float64(hastySlope*room); d.river == "" || height < d.height {
			*d = dam{v.water.name, height}
		}
	}
}
