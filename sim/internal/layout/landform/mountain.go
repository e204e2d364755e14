package landform

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// mountain is a peak or a ridge. Its skeleton runs from 1 on the crest to 0 at the foot, and says how far the ground is
// taken towards the crest's height. So that height holds on any ground.
type mountain struct {
	footprint
	crest     *layout.Path
	tops      []float64 // the height of each of the crest's points
	spurs     []root
	rise      float64 // of the highest top over the ground, in metres
	fall      float64 // of the skeleton's flanks, for each metre
	rugged    float64
	shoulder  float64 // of its spurs
	leeway    float64 // of the crest, in metres
	roughness ripple
	clearing  clearing
	lowest    float64 // of the tops
	isLevel   bool    // whether they are all the same
}

// root is where a spur leaves the crest.
type root struct {
	from, direction layout.Point
	length          float32 // as a share of half the width
	summit          float32 // of a lesser one on it, as a spur has that
	key             uint32
}

// Shares of the width.
const (
	mountainReach = 0.8  // that no spur's foot passes
	spurLength    = 0.45 // of one that is neither long nor short
	spurSpacing   = 0.46
	summitRadius  = 0.16 // within which the ground is kept near the uneroded
)

// mostSpurs is on each side of a ridge. A ridge that is too long for them has them further apart.
const mostSpurs = 512

func (p *planner) peak(o layout.Object, key uint32) form {
	width, at := o.Values["width"], o.Knots[0].Point
	f := frame{at, layout.Point{East: 1}.Turned(o.Values["rotation"])}
	ground := p.groundAround(width/2, at)
	level := p.levelAt(at, ground)
	top, span := p.settle(o, level, naturalRise(width, 0.3))
	m := &mountain{crest: layout.NewPath([]layout.Point{at}), tops: []float64{top, top}}
	m.heights = span

	// One spur is the main one, and the others are shorter, so that the mountain is not round.
	random := dice(key)
	count := int(random.between(4, 6))
	for n := range count {
		direction := f.axis.Turned(360 * (float64(n) + random.between(-0.22, 0.22)) / float64(count))
		length := random.between(0.68, 0.95)
		summit := random.between(0, 0.2)
		if n == 0 || n == count/2 {
			length, summit = random.between(0.95, 1.08), random.between(0.22, 0.34)
		}
		m.spurs = append(m.spurs, root{at, direction, float32(length), float32(summit), random.key()})
	}
	m.pins = []pin{{at, 0.3 * width}}
	return p.finish(m, o, f, level, ground, random.key())
}

func (p *planner) ridge(o layout.Object, key uint32) form {
	width := o.Values["width"]
	line, knots := o.Path()
	ground := p.groundAround(width/2, line.Points...)
	level := p.levelAt(line.At(line.SpotAt(line.Length()/2)), ground)
	m := &mountain{shoulder: 0.45}
	top, span := p.settle(o, level, naturalRise(width, 0.3))
	if !slices.ContainsFunc(o.Knots, func(k layout.Knot) bool { return !k.HasHeight }) {
		span = grid.Range{Low: math.Inf(1), High: math.Inf(-1)}
	}
	tops := make([]float64, len(o.Knots))
	for i, k := range o.Knots {
		tops[i] = top
		if k.HasHeight {
			tops[i] = k.Height
			span = span.Union(grid.Range{Low: k.Height, High: k.Height})
		}
	}
	m.heights = span
	random := dice(key)
	m.layCrest(o, line, knots, tops, level, &random)
	return p.finish(m, o, frameOf(o), level, ground, random.key())
}

// layCrest takes a ridge through its knots at their heights. Between them it swings towards each spur, and has a summit
// there. A saddle follows.
func (m *mountain) layCrest(o layout.Object, line *layout.Path, knots []int, tops []float64, level float64,
	random *dice) {
	const sway, swing = 0.045, 0.065 // at the usual ruggedness: shares of the width, and of the height
	width, rugged := o.Values["width"], 2*o.Values["ruggedness"]
	// A line that winds to and fro needs no more spurs than fit on its ground.
	box := line.Box().Grown(float64(width / 2))
	room := (box.Max.East - box.Min.East) * (box.Max.South - box.Min.South) / (width * width)
	spacing := max(spurSpacing*width/4, line.Length()/min(4*mostSpurs, 80*room))
	side := math.Copysign(1, random.between(-1, 1))
	var points []layout.Point
	next, isSummit := float64(spacing*random.between(0.5, 1)), false
	for i, knot := range knots {
		points = append(points, line.Points[knot])
		m.tops = append(m.tops, tops[i])
		if i+1 == len(knots) {
			break
		}
		from, to := line.Along[knot], line.Along[knots[i+1]]
		for ; next < to; next += float64(spacing * random.between(0.55, 1.45)) {
			spot := line.SpotAt(next)
			out := rightOf(unit(line.Points[spot.Segment+1].Sub(line.Points[spot.Segment]))).Times(side)
			top := layout.Mix(tops[i], tops[i+1], (next-from)/(to-from))
			free := rugged * min(min(next-from, to-next)/spacing*1.5, 1)
			change := swing * rugged * free * min(max(top-level, 0)*1.3, max(math.Abs(top), (top-level)/2))
			at := line.At(spot)
			if isSummit {
				at = at.Add(out.Times(sway * width * free * random.between(0.4, 1)))
				top += float64(change * random.between(0.1, 0.5))
				m.spurs = append(m.spurs,
					root{at, veered(out, random.between(-0.4, 0.4)), float32(random.between(0.8, 1.1)),
						float32(random.between(0, 0.2)), random.key()},
					root{at, veered(out, random.between(-0.7, 0.7)).Times(-1), float32(random.between(0.55, 0.75)),
						0, random.key()})
				side = -side
			} else {
				top -= float64(change * random.between(0.45, 1))
				at = at.Add(out.Times(sway * width * free * random.between(-0.6, 0.6)))
			}
			points, m.tops = append(points, at), append(m.tops, top)
			isSummit = !isSummit
		}
	}
	last := len(line.Points) - 1
	for _, end := range [][2]int{{0, 1}, {last, last - 1}} {
		at := line.Points[end[0]]
		out := unit(at.Sub(line.Points[end[1]]))
		for _, degrees := range []float64{-75, 0, 75} {
			direction := out.Turned(degrees + random.between(-18, 18))
			length, summit := random.between(0.7, 1), random.between(0, 0.2)
			m.spurs = append(m.spurs, root{at, direction, float32(length), float32(summit), random.key()})
		}
	}
	m.crest = layout.NewPath(points)
	for _, at := range m.crest.Resampled(2 * spacing).Points {
		m.pins = append(m.pins, pin{at, 0.25 * width})
	}
}

// finish works out what peaks and ridges share.
func (p *planner) finish(m *mountain, o layout.Object, f frame, level float64, ground []float64, key uint32) form {
	m.origin, m.size, m.rugged = f.origin, o.Values["width"], o.Values["ruggedness"]
	m.level = level
	m.lowest = slices.Min(m.tops)
	highest := slices.Max(m.tops)
	m.isLevel = m.lowest == highest
	m.fall = layout.Mix(1.35, 2.65, m.rugged) / (m.size / 2)
	m.roughness = newRipple(f, key, m.size/4, 4, 0.45).creased()
	m.clearing = p.clearing(f, m.size, 0.3*m.size, m.lowest, ground, key+1)
	m.rise = max(highest-level, m.clearing.room(highest))
	m.leeway = leeway(m.rise, m.lowest)
	if o.Kind == layout.Ridge {
		m.leeway *= 1.75 // for crags
	}
	m.box = m.crest.Box().Grown(max(mountainReach*m.size, m.clearing.reach(m.lowest)))
	return m
}

// distance is that from the crest, up to a limit.
func (m *mountain) distance(at layout.Point, limit float64) float64 {
	_, distance := m.crest.Nearest(at, limit)
	return distance
}

// topAt is the crest's height on the crest, and a smooth mean of that around it.
func (m *mountain) topAt(at layout.Point) float64 {
	nearest, distance := m.crest.Nearest(at, math.Inf(1))
	reach := float64(1.5*distance) + float64(m.size/256)
	sum, weights := 0.0, 0.0
	m.crest.EachSegmentIn(layout.BoxAround(at).Grown(reach), func(i int) {
		share, squared := layout.Project(at, m.crest.Points[i], m.crest.Points[i+1])
		if weight := reach - math.Sqrt(squared); weight > 0 {
			weight = float64(weight * weight)
			sum += float64(weight * layout.Spot{Segment: i, Share: share}.Of(m.tops))
			weights += weight
		}
	})
	if weights == 0 {
		return nearest.Of(m.tops)
	}
	return sum / weights
}

func (m *mountain) clear(w *window) {
	if reach := m.clearing.reach(m.lowest); reach > 0 && w.isNear(m.crest, reach) {
		top := m.topAt
		if m.isLevel {
			top = nil
		}
		m.clearing.apply(w, m.lowest, func(at layout.Point) float64 { return m.distance(at, 2*reach) }, top)
	}
}

// isNear reports whether any cell may lie within some metres of a path.
func (w *window) isNear(path *layout.Path, metres float64) bool {
	box := w.box()
	metres += radiusOf(box)
	_, distance := path.Nearest(box.Centre(), metres)
	return distance < metres
}

// foothills is how far below 0 the skeleton goes on, as low hills.
const foothills = 0.4

// shape is 1 on the crest, 0 at the foot of the flanks, and -foothills beyond the mountain. It is nil if the whole
// window is.
func (m *mountain) shape(w *window, field int, spacing float64) []float32 {
	if !w.isNear(m.crest, mountainReach*m.size) {
		return nil
	}
	return w.kept(field, spacing, -foothills, func(l *lattice) []float32 {
		s := w.skeleton(l, -foothills)
		m.crest.EachSegmentIn(l.box().Grown(m.size), func(i int) {
			s.add(m.crest.Points[i], m.crest.Points[i+1], 1, 1, m.fall)
		})
		for _, r := range m.spurs {
			s.grow(spur{
				from: r.from, direction: r.direction, length: float64(r.length) * m.size * spurLength,
				top: 1, end: 0.08, fall: m.fall, bumps: 2 * m.rugged, shoulder: m.shoulder,
				summit: float64(r.summit) * math.Sqrt(2*m.rugged), steps: 8, key: r.key,
			})
		}
		values := ifAbove(-foothills, s.fill(w.tile))
		if values == nil {
			return nil
		}
		// The roughness dies out towards the crest and the edge.
		for i, bump := range m.roughness.on(w.tile, l, 0.09*m.rugged) {
			u := values[i]
			values[i] += float32(bump * portable.Least(3*(u+foothills), 1) * portable.Least(4*(1-u), 1.5-u))
		}
		return values
	})
}

func (m *mountain) build(w *window) {
	// Below toe the flanks flatten out, to meet the foothills with no crease. Those have a share of the rise.
	const toe, hills = 0.35, 0.15
	shape := m.shape(w, shapeField, w.finest(m.size))
	if shape == nil {
		return
	}
	var tops []float32
	if m.isLevel {
		tops = w.level(m.lowest)
	} else {
		tops = w.whole(topField, m.size/24, m.topAt)
	}
	height, bed, claim := w.tile.planes[heightPlane], w.tile.planes[bedPlane], w.tile.planes[claimPlane]
	for i, cell := range w.cells {
		if u := portable.Least(shape[i], 1); u > -foothills {
			flank := portable.Greatest(u, 0)
			share := portable.Mix((1+toe)*flank*flank/(flank+toe), smoothStep((u+foothills)/0.9), hills)
			if ours := portable.Mix(bed[cell], tops[i], share); ours > height[cell] {
				height[cell] = ours
			}
			if high := float32(1.6*u) - 0.5; high > 0 {
				claim[cell] = portable.Greatest(claim[cell], smoothStep(high))
			}
		}
	}
}

func (m *mountain) grip(w *window) {
	if pull := w.pull(m.size); pull > 0 {
		if shape := m.shape(w, pullField, m.size/12); shape != nil {
			pulls := w.tile.planes[pullPlane]
			for i, cell := range w.cells {
				pulls[cell] = portable.Greatest(pulls[cell], pull*smoothStep((shape[i]+foothills)*1.25))
			}
		}
	}
	radius := summitRadius * m.size
	if !w.isNear(m.crest, radius) {
		return
	}
	nearness := w.kept(distanceField, m.size/32, 0, w.byPlace(func(at layout.Point) float64 {
		return 1 - m.distance(at, 2*radius)/radius
	}))
	if nearness == nil {
		return
	}
	least, most := float32(m.leeway), float32(0.25*m.rise)
	grips := w.tile.planes[gripPlane]
	for i, cell := range w.cells {
		if away := portable.Greatest(1-nearness[i], 0); away < 1 {
			grips[cell] = portable.Greatest(grips[cell], (1-away)/(least+float32(most*away)))
		}
	}
}
