package waterway

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// ValleyCells is the longer side of the grid that valleys are worked out on.
const ValleyCells = 256

const (
	// A valley's side is as wide as it takes to make up its depth at this slope, in m/m. It is steeper near its foot.
	valleySlope = 0.55
	// benchSlope is the same for ground that is raised.
	benchSlope = 0.16
	// leastValley is half the width of any river's valley, as a share of the map's longer side.
	leastValley = 0.035
	// spurSpacing is the distance from one spur of a valley's side to the next, as such a share.
	spurSpacing = 0.05
)

// Valleys are the room that uneroded ground makes for lakes and rivers. They never change.
type Valleys struct {
	// Guided is the network that the erosion is to be guided by. Its rivers may run on beyond their ends.
	Guided *Network
	Notes  []string // on rivers that were drawn uphill, which no later plan can tell

	grid layout.Grid
	// A height becomes that times kept, plus added. So the finer relief of the ground fades towards the water.
	kept, added []float32
}

// seed is a place on a shore or a river that draws the ground around it towards its level.
type seed struct {
	at            layout.Point
	level, radius float64
}

// Valleys plans the network on ground that knows nothing of it, and shapes that ground to suit.
func (n *Network) Valleys(g layout.Grid, heights []float32, sea float64) *Valleys {
	s := &survey{Grid: g, heights: heights, sea: sea, isRaw: true}
	p := n.plan(s)
	v := &Valleys{grid: g, kept: slices.Repeat([]float32{1}, len(heights))}
	for _, r := range p.Rivers {
		if r.isUphill {
			v.Notes = append(v.Notes, uphillNote(r.Name))
		}
	}
	var hasTails bool
	if v.Guided, hasTails = n.withTails(p, s); hasTails {
		p = v.Guided.plan(s)
	}
	cuts, fills := p.seeds(s)
	stretches := newStretches(g)
	shaped := v.draw(v.draw(heights, stretches, fills, true), stretches, cuts, false)
	s.heights, s.isRaw = shaped, false
	p.fitBanks(s)
	unguided := slices.Clone(shaped)
	p.Guide(g, shaped)
	v.added = make([]float32, len(heights))
	for i, height := range shaped {
		moved := float64(height-unguided[i]) / (beachSlope * s.cell())
		v.kept[i] /= float32(1 + math.Abs(moved))
		v.added[i] = height - float32(v.kept[i]*heights[i])
	}
	v.grid.Pool = nil
	return v
}

// seeds lists where the ground has to come down, and where it has to come up.
func (p *Plan) seeds(s *survey) (cuts, fills []seed) {
	add := func(at layout.Point, level, cutRadius, fillRadius float64) {
		excess := s.Sample(s.heights, at) - level
		if excess > -s.cell() {
			cuts = append(cuts, seed{at, level, min(cutRadius+max(excess, 0)/valleySlope, mostReach*p.side)})
		}
		if excess < 0 && level > s.sea {
			fills = append(fills, seed{at, level, min(fillRadius-excess/benchSlope, mostReach*p.side)})
		}
	}
	for _, l := range p.Lakes {
		l.eachShorePoint(s.cell(), func(at, _ layout.Point) { add(at, l.Level, 2*s.cell(), 3*s.cell()) })
	}
	for _, r := range p.Rivers {
		for i := 0; i < len(r.Surface); i += max(r.stations(s.cell()), 1) {
			if at := r.Axis.Points[i]; r.lakes[i] < 0 && s.Sample(s.heights, at) > s.sea {
				radius := float64(2*r.floors[i]) + float64(leastValley*p.side*r.sizes[i])
				add(at, r.Surface[i], radius, radius)
			}
		}
	}
	return cuts, fills
}

// draw returns heights that are raised, or else lowered, towards the level of the seed that moves each most.
func (v *Valleys) draw(heights, stretches []float32, seeds []seed, raise bool) []float32 {
	const tilt = 0.06 // m/m: how the ground that they are drawn to rises away from a seed
	g := v.grid
	drawn, pulls := slices.Clone(heights), make([]float32, len(heights))
	for _, s := range thinned(seeds, g.Step().East) {
		g.EachTile(layout.BoxAround(s.at).Grown(s.radius*(1+mostStretch)), func(t layout.Tile) {
			for cell, at := range t.Cells {
				way, radius := at.Sub(s.at), s.radius*float64(stretches[cell])
				// No pull takes a cell beyond the seed's level.
				if way.Dot(way) >= radius*radius || !raise && float64(drawn[cell]) <= s.level {
					continue
				}
				distance := way.Length()
				out := distance / radius
				pull := 1 - layout.SmoothStep(out)
				if !raise { // rivers cut a V
					pull = layout.Mix(pull, float64((1-out)*(1-out)), 0.7)
				}
				height := float32(layout.Mix(float64(heights[cell]), s.level+float64(tilt*distance), pull))
				if height != drawn[cell] && height > drawn[cell] == raise {
					drawn[cell], pulls[cell] = height, float32(pull)
				}
			}
		})
	}
	for i, pull := range pulls {
		v.kept[i] *= 1 - float32(pull*pull*pull)
	}
	return drawn
}

// mostStretch is how much further or less far than its radius a seed may reach, as a share of that.
const mostStretch = 0.5

// newStretches returns a factor on the seeds' radii for each cell, which gives valleys spurs and hollows.
func newStretches(g layout.Grid) []float32 {
	stretches := make([]float32, g.Width*g.Height)
	size := spurSpacing * max(g.Size.East, g.Size.South)
	g.Pool.Each(g.Height, func(_, y int) {
		for x := range g.Width {
			at := g.Centre(x, y)
			if g.Wrap { // mirrored, so that it tiles
				at = layout.Point{East: min(at.East, g.Size.East-at.East), South: min(at.South, g.Size.South-at.South)}
			}
			stretches[y*g.Width+x] = float32(1 + float64(mostStretch*roughness(at, layout.Point{}, size)))
		}
	})
	return stretches
}

// thinned keeps the widest seed in each square whose side is a small share of its radius. That bounds the work, however
// many objects there are.
func thinned(seeds []seed, cell float64) (kept []seed) {
	const perRadius = 6
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(b.radius, a.radius) })
	taken := map[[3]int]bool{}
	for _, s := range seeds {
		_, scale := math.Frexp(max(s.radius/perRadius/cell, 1))
		side := math.Ldexp(cell, scale-1)
		square := [3]int{scale, int(math.Floor(s.at.East / side)), int(math.Floor(s.at.South / side))}
		if !taken[square] {
			taken[square] = true
			kept = append(kept, s)
		}
	}
	return kept
}

// Carve puts the valleys into the same ground on any grid, in place.
func (v *Valleys) Carve(g layout.Grid, heights []float32) {
	small := v.grid
	columns := make([]taps, g.Width)
	for x := range columns {
		columns[x] = newTaps(x, g.Width, small.Width, g.Wrap)
	}
	g.Pool.Rows(g.Height, g.Width, func(_, from, to int) {
		lost, added := make([]float32, small.Width), make([]float32, small.Width)
		for y := from; y < to; y++ {
			clear(lost)
			clear(added)
			rows := newTaps(y, g.Height, small.Height, g.Wrap)
			for k, row := range rows.cells {
				for x := range lost {
					lost[x] += float32(rows.weights[k] * (1 - v.kept[int(row)*small.Width+x]))
					added[x] += float32(rows.weights[k] * v.added[int(row)*small.Width+x])
				}
			}
			row := heights[y*g.Width:][:g.Width]
			for x := range row {
				t := &columns[x]
				if a, b := t.cells[0], t.cells[2]; lost[a] != 0 || lost[b] != 0 || lost[t.cells[1]] != 0 {
					row[x] += t.sum(added) - float32(t.sum(lost)*row[x])
				}
			}
		}
	})
}

// taps are the three cells of a coarse grid around one of another, with the weights of a quadratic B-spline, which
// leaves no creases.
type taps struct {
	cells   [3]int32
	weights [3]float32
}

func newTaps(at, cells, coarse int, wrap bool) (t taps) {
	place := (float64(at) + 0.5) * float64(coarse) / float64(cells)
	middle := int(place)
	u := place - float64(middle)
	before, after := float32((1-u)*(1-u)/2), float32(u*u/2)
	t.weights = [3]float32{before, 1 - before - after, after}
	for k := range t.cells {
		cell := middle + k - 1
		if wrap {
			cell = (cell + coarse) % coarse
		}
		t.cells[k] = int32(min(max(cell, 0), coarse-1))
	}
	return t
}

func (t *taps) sum(values []float32) float32 {
	return float32(t.weights[0]*values[t.cells[0]]) + float32(t.weights[1]*values[t.cells[1]]) +
		float32(t.weights[2]*values[t.cells[2]])
}
