package pyramid

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/terrain"
)

// refining is what the kernels need to work out a cell of the finer level.
type refining struct {
	layout
	// The coarser level. Those from erodibility on are empty where they do not apply.
	heights, source, slope, sediment, wear, erodibility, crisp, levelled, roughness, detail, ice plane

	ratioX, ratioY  terrain.Ratio
	meander, unrest float32
	waves           [waveCount]noise.Wave // over the finer grid
	blending        blending
	outcrops        outcrops
	coast           coast
	next            terrain.Quantiser
}

// The waves of a step.
const (
	eastWave = iota // of the meander
	southWave
	grainWave
	patchWave
	waveCount
)

// straight is where a fine cell lies without the meander.
func (r *refining) straight(x, y int) point { return r.locate(r.ratioX.Place(x), r.ratioY.Place(y)) }

// meandered is where a fine cell lies with it, given its noise from about -1 to 1.
func (r *refining) meandered(x, y int, east, south, crisp float32) point {
	if r.unrest < 1 { // valley floors are not calmed, or their rivers would keep the straight runs of a coarse grid
		floor := portable.Ease(1.4 - float32(2.2*r.linear(&r.slope, r.straight(x, y))*r.blending.perUsual))
		share := portable.Mix(r.unrest, 1, floor)
		east, south = float32(east*share), float32(south*share)
	}
	return r.locate(r.ratioX.Place(x)+int32(r.meander*(east*(1-crisp))),
		r.ratioY.Place(y)+int32(r.meander*(south*(1-crisp))))
}

// strokes returns how far a brush has decided the shape, which takes the meander and the new relief away, and how far
// it has levelled it.
func (r *refining) strokes(straight point) (crisp, levelled float32) {
	if len(r.crisp.At) > 0 {
		crisp = r.linear(&r.crisp, straight)
	}
	if len(r.levelled.At) > 0 {
		levelled = r.linear(&r.levelled, straight)
		crisp = portable.Greatest(crisp, levelled)
	}
	return crisp, levelled
}

// finer is how far the source lies above the coarser level's, as far as that counts.
func (r *refining) finer(fine, smoothed float32, straight point, crisp, levelled float32) float32 {
	if len(r.levelled.At) > 0 {
		fine = portable.Mix(smoothed, fine, 1-levelled)
	}
	if len(r.detail.At) > 0 {
		share := r.linear(&r.detail, straight)
		if len(r.crisp.At) > 0 { // a narrow stroke is a part of the source
			share = portable.Greatest(share, crisp)
		}
		if share < 1 {
			fine = portable.Mix(smoothed, fine, share)
		}
	}
	return fine - smoothed
}

// set sets a fine cell, given the section of the coarser source and the waves there.
//
// Relief goes on slopes of bare rock. Floors that erosion has levelled or buried stay smooth.
// On hard rock it would stay as knobs, which nothing wears into shape.
func (r *refining) set(x, y int, source section, waves [waveCount]float32) {
	straight := r.straight(x, y)
	crisp, levelled := r.strokes(straight)
	finer := r.finer(r.coast.sourceAt(x, y), source.at(straight.u, straight.v).held(), straight, crisp, levelled)
	grain := waves[grainWave]
	if len(r.roughness.At) > 0 {
		grain *= r.linear(&r.roughness, straight)
	}
	grain *= portable.Greatest(1+float32(1.2*waves[patchWave]), 0)

	b := &r.blending
	at := r.meandered(x, y, waves[eastWave], waves[southWave], crisp)
	sediment := r.linear(&r.sediment, at)
	bare := b.usual * portable.Recip(b.usual+float32(4*sediment))
	if len(r.erodibility.At) > 0 {
		bare *= r.linear(&r.erodibility, at)
	}
	slope, wear := r.linear(&r.slope, at), r.linear(&r.wear, at)
	steep, worn := portable.Least(slope*b.perUsual, 1), portable.Least(wear*b.perUsual, 1)
	bumps := float32(bare * b.roughness * (portable.Least(slope, b.roughest) * steep * grain) * (1 - crisp))
	detail := portable.Mix(float32(bare*b.detail*finer*portable.Mix(1, float32(steep*steep), worn)), finer, crisp)
	ground := r.creased(&r.heights, at)
	if r.outcrops.exist {
		if len(r.ice.At) > 0 { // whose surface would show them
			crisp = portable.Greatest(crisp, portable.Ease(float32(r.linear(&r.ice, at)*b.perUsual)))
		}
		detail += float32((1 - crisp) * r.outcrops.rise(x, y, r.siteAt(at, slope, bare), b))
	}
	r.next.Set(x, y, r.coast.keep(x, y, ground.within(ground.value+bumps)+detail), sediment, wearFading*wear)
}
