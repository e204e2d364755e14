package earthwork

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// roundedShare is the part of a bank's height over which its edge is rounded, up to laying.rounding.
const roundedShare = 0.4

// target is a cell that is being laid.
type target struct {
	index          int
	at             layout.Point
	ground, height float64 // before and after
	radius         float64 // of the rounding of its banks
	isBed, isPad   bool
}

// level puts the cell on a pad.
func (c *target) level(height float64) { c.height, c.isBed, c.isPad = height, true, true }

// bankDepth is what one piece asks of a cell beside its bed.
type bankDepth struct {
	level, gap, rise float64
	depth            [2]float64
}

// grade works out a cell's height.
func (g *grader) grade(c *target, near *nearby) {
	for _, pad := range near.pads {
		if pad.line.Contains(c.at.Sub(pad.shift)) {
			c.level(pad.heights[0])
			return
		}
	}
	if cap(g.banks) < len(near.pieces) {
		g.banks = make([]bankDepth, 2*len(near.pieces))
	}
	g.banks = g.banks[:len(near.pieces)]
	nearest := infinity
	var sum, weights float64
	for i, p := range near.pieces {
		level, away := p.measure(c.at)
		gap := away.Length() - p.half
		if gap > 0 {
			b := &g.banks[i]
			b.level, b.gap, b.rise = level, gap, p.slope*run(gap, g.shoulder)
			nearest = least(nearest, b.rise)
			continue
		}
		if p.work.isPad() {
			c.level(p.height)
			return
		}
		// Where beds overlap, each counts most along its own line.
		weight := float64(gap*gap)/float64(p.half*p.half) + 1e-6
		height, isBetween := p.bedHeight(c.at, level)
		if !isBetween {
			weight = 1e-12
		}
		sum += float64(weight * height)
		weights += weight
	}
	if weights > 0 {
		c.height, c.isBed = sum/weights, true
		return
	}
	c.radius = least(roundedShare*nearest, g.rounding)
	ground := c.ground - float64(c.radius/g.rounding*g.relief.at(c.at))
	c.height = c.ground + g.bankChange(ground, near.pieces, c.radius)
}

// bankChange is what the banks that were measured last add to some ground.
func (g *grader) bankChange(ground float64, pieces []*piece, radius float64) float64 {
	deepest := [2]float64{-infinity, -infinity}
	for i, p := range pieces {
		b := &g.banks[i]
		fade := float64(p.fade * b.gap)
		b.depth[cut] = least(ground-b.level-b.rise, p.depth[cut]-fade)
		b.depth[fill] = least(b.level-b.rise-ground, p.depth[fill]-fade)
		deepest = [2]float64{most(deepest[cut], b.depth[cut]), most(deepest[fill], b.depth[fill])}
	}
	if deepest[cut]+deepest[fill] > 0 {
		return g.compromise()
	}
	return rounded(deepest[fill], radius) - rounded(deepest[cut], radius)
}

// compromise is for a cell that one bank would cut below what another would fill it to. All the banks are made steeper
// by the least slope at which they agree, so each still starts from the edge of its own bed.
func (g *grader) compromise() (change float64) {
	const mostRounds = 8
	var steeper float64
	for range mostRounds {
		deepest := [2]float64{-infinity, -infinity}
		var gaps [2]float64
		for i := range g.banks {
			b := &g.banks[i]
			for side, depth := range b.depth {
				if depth -= float64(steeper * b.gap); depth > deepest[side] {
					deepest[side], gaps[side] = depth, b.gap
				}
			}
		}
		clash := deepest[cut] + deepest[fill]
		more := clash / (gaps[cut] + gaps[fill] + 1e-30)
		change = deepest[fill] - float64(more*gaps[fill])
		if clash < 1e-6 {
			break
		}
		steeper += more
	}
	return change
}

// finish keeps a changed cell from harming the waters, and writes it to the maps.
func (g *grader) finish(c *target, near *nearby) {
	surface := g.sea
	var isInWater bool
	for _, w := range near.waters {
		inFord := slices.ContainsFunc(w.fords, layout.BoxAround(c.at).Overlaps)
		reach := g.shoreReach(w, c.height-c.ground)
		if inFord {
			reach = infinity
		}
		b, found := w.nearest(c.at.Sub(w.shift), reach, g.cell)
		if !found {
			continue
		}
		g.spareShore(c, b, g.isYielding && !w.isLake)
		if !w.isLake && !c.isBed && b.distance <= g.rim() { // the cells that samples on a river's line read
			return
		}
		isInWater = isInWater || b.gap < 0
		if inFord && !c.isPad && (c.isBed || c.ground >= b.surface) {
			surface = max(surface, b.surface)
		}
	}
	height := float32(c.height)
	g.Heights[c.index] = height

	const wipedAt = 0.5 // metres of cut or fill that leave no trace
	left := float32(0)
	if !c.isBed {
		left = float32(1 - layout.SmoothStep(math.Abs(c.height-c.ground)/wipedAt))
	}
	if g.Water != nil {
		const standing = 0.3 // metres: what is shallower runs off, and has no level to keep
		depth := g.Water[c.index]
		if depth > standing || depth > 0 && (isInWater || c.ground <= g.sea) {
			surface = max(surface, c.ground+float64(depth))
			depth = 0
		}
		// Most of the layer is dry, and takes no memory until it is written to.
		if depth = max(float32(surface-float64(height)), depth*left); depth != g.Water[c.index] {
			g.Water[c.index] = depth
		}
		if isInWater && g.Water[c.index] > 0 {
			return
		}
	}
	for _, layer := range g.Traces {
		layer[c.index] *= left
	}
}

// spareShore keeps a bank out of the water and off its rim. Only a bed that is too near for that has its way.
func (g *grader) spareShore(c *target, b bank, cutsBeds bool) {
	if c.isBed && !cutsBeds {
		return
	}
	gap := max(b.gap, 0)
	ceiling := max(c.ground, min(c.ground, b.surface)+float64(shoreSlope*gap))
	floor := min(c.ground, b.surface+freeboard) - float64(shoreSlope*max(gap-g.rim(), 0))
	if c.height >= floor && c.height <= ceiling {
		return
	}
	for i := 0; i < len(g.banks) && !cutsBeds; i++ {
		bank := &g.banks[i]
		rise := max(float64(hastySlope*bank.gap), bank.rise)
		ceiling, floor = max(ceiling, bank.level-rise), min(floor, bank.level+rise)
	}
	c.height = min(max(c.height, floor), ceiling)
}
