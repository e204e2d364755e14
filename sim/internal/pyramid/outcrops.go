package pyramid

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/terrain"
)

// outcrops are the relief that the structure of the rock gives a slope: knobs, clefts along joints, the edges of folded
// beds, ribs and sharp crests. Which of them shows, and how strongly, changes from district to district. The districts and
// the folds are the same on every level, and each level adds smaller forms.
//
// The constants here were fitted so that the result has the statistics of real mountains. See docs/developers/realism.md.
type outcrops struct {
	exist                        bool
	amount, variety, bedding     float32
	crests, ribbing              float32
	perCell, foldCells           float32    // perCell turns metres into coarse cells
	rugged, bedded, fold, pleat  noise.Wave // over the finer grid, as are the next
	patch, breaks, clumps, knobs noise.Wave // from the largest of the level's own to the smallest
	clefts                       noise.Wave // which lie where it is 0
	beds                         noise.Wave // takes a height among the beds, and a place along them
	ribs                         ribs
}

// outcrops returns none, unless the values ask for them.
func (s *Step) outcrops() outcrops {
	const geologyKey, fullFold, cleftStretch = 0x6e0106, 0.35, 8
	side := float64(sizeOf(s.Fine).Longer())
	coarseCell := side / float64(sizeOf(s.Coarse).Longer())
	wave := func(key uint32, cells float64) noise.Wave {
		return *noise.NewWave(key, s.Fine.Width, s.Fine.Height, cells, s.Edges == terrain.Wrap).Spaced(0.5, 0.5, 1, 1)
	}
	shared := func(n uint32, count float64) noise.Wave { return wave(portable.Key(s.Seed, geologyKey, n), side/count) }
	own := func(n uint32, cells float64) noise.Wave {
		return wave(portable.Key(s.Key, geologyKey, n), cells*coarseCell)
	}
	scaled := func(key string) float32 { return float32(s.Values[key] * s.strength()) }
	o := outcrops{
		amount: scaled("outcrops"), crests: scaled("crests"), ribbing: scaled("ribs"),
		variety: float32(s.Values["variety"]), bedding: float32(s.Values["bedding"]),
		perCell: float32(1 / s.Coarse.CellSize), foldCells: float32(fullFold * s.Values["folds"] * side / coarseCell),
		rugged: shared(0, 3), bedded: shared(1, 2), fold: shared(2, 0.9), pleat: shared(3, 6),
		patch: own(0, 12), knobs: own(1, 2.3), clefts: own(2, 12), breaks: own(3, 9), clumps: own(4, 4),
		beds: *noise.NewWave(portable.Key(s.Key, geologyKey), 1, 1, 1, false),
		ribs: newRibs(portable.Key(s.Key, geologyKey, 8), sizeOf(s.Fine), coarseCell),
	}
	o.exist = o.amount+o.crests+o.ribbing > 0
	if s.Edges != terrain.Wrap { // where straight ones would not meet
		sin, cos := portable.SinCos(360 * float64(portable.Key(s.Key, geologyKey, 9)) / (1 << 32))
		o.clefts = o.clefts.Askew(0, 0, [2]float64{cos, -sin / cleftStretch}, [2]float64{sin, cos / cleftStretch})
	}
	return o
}

// site is the coarser ground at a point. Slopes are in metres a coarse cell.
type site struct {
	height, slope float32
	bare          float32 // 1 on rock, and 0 under deep sediment
	east, south   float32 // the way up, with a length near 1 but on a crest
	convex        float32 // about 1 on a crest, 0 on a plane and -1 in a crease
	ridge         float32 // the same, but 0 on a summit, which would grow into a spike
}

func (r *refining) siteAt(at point, slope, bare float32) site {
	s := site{height: r.linear(&r.heights, at), slope: slope, bare: bare}
	stride := r.stride()
	east, across := r.riseAndBend(at, 1, s.height)
	south, down := r.riseAndBend(at, stride, s.height)
	_, falling := r.riseAndBend(at, stride+1, s.height)
	_, rising := r.riseAndBend(at, stride-1, s.height)
	perRise := portable.Recip(portable.Length(east, south) + float32(0.1*slope) + 1e-9)
	s.east, s.south = float32(east*perRise), float32(south*perRise)
	perSlope := portable.Recip(slope + float32(0.3*r.blending.usual))
	s.convex = portable.Clamp(-(across+down)*perSlope, -1, 2)
	oneSided := portable.Length(across-down, float32(0.5*(falling-rising)))
	s.ridge = portable.Least(float32(oneSided*perSlope), float32(1.5*s.convex))
	return s
}

// riseAndBend compares the heights a step before and after a point with each other, and with its own.
func (r *refining) riseAndBend(at point, step int, height float32) (rise, bend float32) {
	before := r.linear(&r.heights, point{at.cell - step, at.u, at.v}) - height
	after := r.linear(&r.heights, point{at.cell + step, at.u, at.v}) - height
	return after - before, before + after
}

// rise is how far the outcrops raise a fine cell, in metres.
func (o *outcrops) rise(x, y int, s site, b *blending) float32 {
	patch, breaks := o.patch.AtCell(x, y), o.breaks.AtCell(x, y)
	clumps, knobs := o.clumps.AtCell(x, y), o.knobs.AtCell(x, y)
	district := portable.Least(float32(1.1*o.rugged.AtCell(x, y))+float32(0.6*patch), 0.55)
	fold := o.fold.AtCell(x, y) + float32(0.05*o.pleat.AtCell(x, y))
	amongBeds := float32(s.height*o.perCell) + float32(fold*o.foldCells) + float32(0.25*knobs)

	cleft := portable.Ease(1 - float32(3.5*portable.Abs(o.clefts.AtCell(x, y)+float32(0.04*knobs))))
	massive := portable.Mix(knobs, 0.8-float32(2*portable.Abs(clumps)), 0.4) - float32(4*cleft*portable.Ease(breaks+0.3))
	beds := float32(0.7 * o.beds.AtPoint(float32(0.45*amongBeds), breaks+patch))
	bedded := float32(0.85 * portable.Ease(float32(3*o.bedding)-1+float32(1.2*o.bedded.AtCell(x, y))))
	rugged := portable.Exp2(float32(2.8*o.variety*district) + float32(0.5*portable.Least(s.convex, 1)) + float32(0.7*clumps))
	texture := float32(rugged * s.textureSize(b) * portable.Mix(massive, beds, bedded))

	// Those beds are too thin to show on a wall, which is only a cell or two wide.
	steepness := s.slope / b.roughest
	wall := float32(portable.Least(s.slope, float32(5*b.roughest)) * portable.Ease(steepness-1.4) * s.bare)
	ledges := float32(0.6 * wall * o.beds.AtPoint(float32(0.2*amongBeds)+100, float32(0.7*(breaks+float32(0.4*clumps)))))

	ribbed := float32(portable.Ease(float32(2.5*(steepness-1.05))+patch+district+s.convex) * s.bare)
	ribs := float32(0.25 * portable.Least(s.slope, float32(2*b.roughest)) * ribbed * o.ribs.at(x, y, s.east, s.south))

	jagged := portable.Greatest(1+float32(0.9*(breaks+clumps)), 0)
	crest := float32(0.5 * portable.Least(s.slope, float32(1.5*b.roughest)) * portable.Greatest(s.ridge-0.2, 0) * jagged)
	return float32(o.amount*(texture+ledges)) + float32(o.ribbing*ribs) + float32(o.crests*crest)
}

// textureSize is the height of the knobs and the beds. Steep rock has the most. Scree has none, and a valley's floor has
// low swells, between which its brooks gather.
func (s site) textureSize(b *blending) float32 {
	usual, relative := portable.Least(b.usual, b.roughest), float32(s.slope*b.perUsual)
	steep := portable.Least(relative, 1.6)
	onRock := float32(usual * float32(steep*steep*steep) * s.bare)
	floor := portable.Ease(1.2 - float32(1.5*relative))
	anywhere := float32(portable.Least(usual, float32(2*s.slope)+float32(0.15*usual)) * portable.Mix(floor, 1, s.bare))
	return float32(0.07*onRock) + float32(0.13*anywhere)
}
