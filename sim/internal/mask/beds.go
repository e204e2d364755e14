package mask

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/grain"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// Beds is the strata of one part of the map, as the erosion has had them.
type Beds struct {
	Values param.Values // of StrataParams
	Relief float64      // that they are spaced to suit, in metres
	// These have a value for each cell of the grid that they were asked for.
	Share []float32 // that the part has in it; nil for all
	Risen []float32 // the metres of uplift; nil for none
}

// zone is ground that has one column of rock.
type zone struct {
	share  grid.Map // without values for all the map
	raised grid.Map // how far the column is, in metres
	mean   float64  // of that
	period float64  // the column's height, in metres
	// The column from the bottom up.
	caps, tones []float32
}

// plainLedges is how many beds ground without strata has, from the lowest to the highest.
const plainLedges = 5

// zones has the strata, and last the level beds of the ground that has none, if there is any. Their shares add up to 1.
func (p *Plan) zones() []*zone {
	if p.allZones == nil {
		p.allZones = p.findZones()
	}
	return p.allZones
}

func (p *Plan) findZones() []*zone {
	plain := &zone{period: (p.fit.High - p.fit.Low) / plainLedges * bedsInColumn, tones: laminae(0, nil, 0)}
	if p.Beds == nil {
		return []*zone{plain}
	}
	zones := cached(p.Evaluator, "zones", func() (zones []*zone, bytes int) {
		on := p.withSide(gridmath.Side(p.survey().Map))
		for _, beds := range p.Beds(on) {
			z := on.zoneOf(beds)
			zones = append(zones, z)
			bytes += 4 * (len(z.share.Values) + len(z.raised.Values))
		}
		return zones, bytes
	})
	for _, z := range zones {
		if z.share.Values == nil {
			return zones
		}
		if plain.share.Values == nil {
			plain.share = gridmath.With(z.share, make([]float32, len(z.share.Values)))
			rowmath.Fill(plain.share.Values, 1)
		}
		rowmath.AddScaled(plain.share.Values, plain.share.Values, z.share.Values, -1)
	}
	return append(zones[:len(zones):len(zones)], plain)
}

func (b *Builder) zoneOf(beds Beds) *zone {
	const finest = 256 // cells, as the warp is smooth
	on := b.withSide(min(gridmath.Side(b.Map), finest))
	on.Relief = beds.Relief
	z := &zone{share: gridmath.With(b.Map, beds.Share), period: bedsInColumn * on.Thickness(beds.Values)}
	z.raised = gridmath.With(on.Map, on.fill(on.sheetBy(on.shift(beds.Values)).open))
	if beds.Risen != nil {
		rowmath.AddScaled(z.raised.Values, z.raised.Values, b.shrink(beds.Risen, on).Values, 1)
	}
	for _, metres := range z.raised.Values {
		z.mean += float64(metres) / float64(len(z.raised.Values))
	}
	z.caps = make([]float32, terrain.ColumnSlices)
	for i, erodibility := range column(b.Seed, beds.Values["contrast"]) {
		if erodibility < 1 {
			z.caps[i] = 1
		}
	}
	z.tones = laminae(b.Seed, z.caps, float32(beds.Values["contrast"]))
	return z
}

// laminae is how light each slice of a column is. Its mean is 0, and its standard deviation about 0.4.
// Hard caps are paler, and each bed has thinner ones within it. caps may be nil.
func laminae(seed uint32, caps []float32, contrast float32) []float32 {
	const slices = terrain.ColumnSlices
	tones := make([]float32, slices)
	for wave := 32; wave >= 2; wave /= 2 {
		knot := func(n int) float32 {
			return grain.Random(portable.Key(seed, strataKey, uint32(wave), uint32(n%(slices/wave))))
		}
		for n := range slices / wave {
			from, to := knot(n), knot(n+1)
			for i := range wave {
				tones[n*wave+i] += float32(0.36 * (from + (to-from)*float32(i)/float32(wave)))
			}
		}
	}
	if caps != nil {
		rowmath.AddScaled(tones, tones, caps, 0.3+float32(0.3*contrast))
	}
	var mean float32
	for _, tone := range tones {
		mean += float32(tone / slices)
	}
	rowmath.Scale(tones, tones, -mean, 1)
	return tones
}

// bedding blends what each zone gives by their shares.
func (p *Plan) bedding(in func(z *zone) *Node) *Node {
	zones := p.zones()
	if len(zones) == 1 && zones[0].share.Values == nil {
		return in(zones[0])
	}
	var shares, values []*Node
	for _, z := range zones {
		shares, values = append(shares, p.stretch(sheetOf(z.share), straight)), append(values, in(z))
	}
	return &Node{func(r *Reader) Rows {
		out, shares, values := p.NewRow(), r.all(shares), r.all(values)
		return func(y int) []float32 {
			clear(out)
			for i := range shares {
				if share := shares[i](y); !rowmath.IsZero(share) {
					rowmath.AddProduct(out, share, values[i](y))
				}
			}
			return out
		}
	}}
}

// unraised is the height that each cell's rock had before it was tilted, warped and lifted.
// Ground without strata has a slight warp, so that its bands are no contour lines.
func (p *Plan) unraised(z *zone) *Node {
	return p.once(z, func() *Node {
		raised, factor := p.Patches(), float32(0.012*(p.fit.High-p.fit.Low))
		if z.raised.Values != nil {
			raised, factor = p.stretch(sheetOf(z.raised), sloping), -1
		}
		return p.Derive(func(out []float32, in [][]float32) { rowmath.AddScaled(out, in[0], in[1], factor) },
			p.node(measure{of: ofHeight}), raised)
	})
}

// inColumn looks each cell up in a value for each slice of a zone's column, which may be nil for 0. Beds that are
// thinner than the cells can show merge.
func (p *Plan) inColumn(z *zone, values []float32) *Node {
	const slices, usualSlope = terrain.ColumnSlices, 0.6
	if values == nil {
		return p.constant(0)
	}
	reach := int(min(math.Round(usualSlope/2*p.out.CellSize*slices/z.period), slices/2))
	sums := make([]float64, 3*slices+1)
	for i := range 3 * slices {
		sums[i+1] = sums[i] + float64(values[i%slices])
	}
	table := make([]float32, slices+2)
	for i := range table {
		table[i] = float32((sums[slices+i+reach+1] - sums[slices+i-reach]) / float64(2*reach+1))
	}
	return p.cyclic(p.unraised(z), table, -z.period/slices/2, 1/z.period) // a slice's value is at its middle
}

// cyclic looks some heights up in a table that repeats, and ends with two entries of its next round. Each round begins
// at a whole number of (height + offset) × perPeriod.
func (p *Plan) cyclic(heights *Node, table rowmath.Table, offset, perPeriod float64) *Node {
	return p.Derive(func(out []float32, in [][]float32) {
		lookUpCyclicRow(&cycling{out, in[0], table, float32(offset), float32(perPeriod)}, 0, len(out))
	}, heights)
}

type cycling struct {
	out, heights      []float32
	table             rowmath.Table
	offset, perPeriod float32
}

//gully:kernel
func lookUpCyclic(c *cycling, x int) {
	rounds := float32((c.heights[x] + c.offset) * c.perPeriod)
	c.out[x] = c.table.At(float32((rounds - portable.Floor(rounds)) * float32(len(c.table)-2)))
}

// Bands is how light the rock's bed is, about 0.
func (p *Plan) Bands() *Node {
	return p.once("bands", func() *Node { return p.bedding(func(z *zone) *Node { return p.inColumn(z, z.tones) }) })
}

// BedLevel is the altitude of the rock's bed, as it would be if the strata lay level. Where tilted ones go beyond 0 or 1,
// it turns back.
func (p *Plan) BedLevel() *Node {
	thereAndBack := []float32{0, 1, 0, 1}
	return p.once("bed level", func() *Node {
		return p.bedding(func(z *zone) *Node {
			return p.cyclic(p.unraised(z), thereAndBack, z.mean-p.fit.Low, 0.5/(p.fit.High-p.fit.Low))
		})
	})
}
