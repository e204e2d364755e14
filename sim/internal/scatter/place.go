package scatter

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// Thing is a point of a rule. sim.Instance documents its fields.
type Thing struct {
	East, South, Height float64
	Rotation, Scale     float64
}

func (t Thing) point() layout.Point { return layout.Point{East: t.East, South: t.South} }

// Land is what rules place their things on, one rule after another.
type Land struct {
	Grid  layout.Grid // of the masks and of Dry
	Dry   []float32   // from [Dryness]
	Works []Work

	placed []*crowd
}

// Place returns a rule's things, which stand clear of those of the rules before it. They have no heights yet, and
// must not be changed while the land is in use.
func (l *Land) Place(ctx context.Context, r Rule, white []float32) ([]Thing, error) {
	if err := r.checkMemory(l.Grid.Size, white); err != nil {
		return nil, err
	}
	pattern := r.pattern(l.Grid)
	maker := sync.OnceValue(func() *maker { return newMaker(pattern) })
	boxes := tiles(l.Grid.Size, r.Spacing)
	things := make([][]Thing, len(boxes))
	boards := make([]board, l.Grid.Pool.Size())
	for _, c := range l.placed {
		c.sort()
	}
	l.Grid.Pool.Each(len(boxes), func(part, i int) {
		if ctx.Err() != nil || r.Density == 0 || isBlack(l.Grid, white, boxes[i]) {
			return
		}
		sites := cache.get(tileKey{pattern, boxes[i]}, func() []Site {
			return maker().sitesIn(boxes[i], &boards[part])
		})
		things[i] = l.choose(r, white, sites, boxes[i])
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	all := slices.Concat(things...)
	if len(all) > 0 {
		l.placed = append(l.placed, &crowd{rule: r, things: all, grid: l.Grid})
	}
	return all, nil
}

func (r Rule) pattern(g layout.Grid) Pattern {
	spacing := math.Float64bits(r.Spacing)
	p := Pattern{Spacing: r.Spacing, Key: portable.Key(r.Seed, uint32(r.Twins), uint32(spacing), uint32(spacing>>32))}
	if g.Wrap {
		p.Period = g.Size
	}
	return p
}

// choose returns the things that some sites of a box become.
func (l *Land) choose(r Rule, white []float32, sites []Site, box layout.Box) (things []Thing) {
	var works []Work
	if !r.OnRoads {
		works = worksNear(l.Works, box.Grown(r.radius(1+r.Variation)), l.Grid)
	}
	for _, s := range sites {
		around := cornersOf(l.Grid, s.Point)
		if float64(s.Rank) >= r.Density*around.shade(white) || !r.InWater && around.blend(l.Dry) <= 0 {
			continue
		}
		spread := float64(int(s.Hash>>16)-1<<15) / (1 << 15)
		t := Thing{
			East: s.East, South: s.South, Rotation: float64(s.Hash&0xffff*3600>>16) / 10,
			Scale: (1000 + math.Trunc(1000*spread*r.Variation)) / 1000,
		}
		radius, footprint := r.radius(t.Scale), r.footprint(t.Scale)
		if !slices.ContainsFunc(works, func(w Work) bool { return w.reaches(s.Point, radius) }) &&
			!slices.ContainsFunc(l.placed, func(c *crowd) bool { return c.reaches(s.Point, footprint) }) {
			things = append(things, t)
		}
	}
	return things
}

// radius is half the width of a thing, in metres.
func (r Rule) radius(scale float64) float64 { return float64(r.Width() * scale / 2) }

// footprint is the radius that the things of other rules keep out of. Crowns that overlap within a rule may overlap
// others' too, or a thick wood would leave no room for anything else.
func (r Rule) footprint(scale float64) float64 { return min(r.radius(scale), float64(r.Spacing/4)) }
