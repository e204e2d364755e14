package pyramid

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// fields are the coarser level in main memory. soft, crisp and levelled are nil where they do not apply.
type fields struct {
	ground, source, slope, cover, wear, soft, crisp, levelled *plane

	carried []*plane // the terrain's Interpolated fields
}

// FieldBytes is the memory for each coarse cell of the fields that always apply.
const FieldBytes = 20

// strip is all that is known of a run of fine cells. The assembly reads it by name.
type strip struct {
	straight, at                    places // without the meander, and with it
	ground, smoothed                samples
	bendX, bendY, grain, patches    run
	slope, cover, wear, soft, crisp run
	fine, height                    run
	levelled                        run
}

func (s *Step) refineOnHost(old *terrain.Terrain, next *terrain.Refinement, w *waves) {
	var f fields
	all := []**plane{&f.ground, &f.source, &f.slope, &f.cover, &f.wear}
	s.Pool.Each(len(all), func(_, i int) { *all[i] = newPlane(old) })
	for _, kind := range []*field.Field{field.Flow, field.Deposit} {
		inherited, _ := next.Inherits(kind)
		s.bend(inherited, f.ground.take(kind), kind.Fade, w)
	}
	f.ground.take(field.Heights)
	f.source.copy(s.Coarse.Values, true)
	f.cover.take(field.Sediment)
	f.wear.take(field.Wear)
	if old.HasHardness() {
		f.soft = newPlane(old).take(terrain.Softness)
	}
	if s.Crisp != nil {
		f.crisp = newPlane(old).copy(s.Crisp, false)
	}
	if s.Levelled != nil {
		f.levelled = newPlane(old).copy(s.Levelled, false)
	}
	for _, carried := range old.Interpolated() {
		f.carried = append(f.carried, newPlane(old).take(carried))
	}
	b, meander := s.blending(old, f.slope.steepen(f.ground)), s.meander()
	coast := s.coastOf(func(x, y int) float32 { return f.ground.values[f.ground.cell(x, y)] })

	across, down := columnPlaces(next.Width, terrain.NewRatio(old.Width, next.Width).Place), terrain.NewRatio(old.Height, next.Height)
	s.Pool.Rows(next.Height, next.Width, func(_, from, to int) {
		p := new(strip)
		carried, rows := make([]run, len(f.carried)), make([][]float32, len(f.carried))
		for i := range p.soft {
			p.soft[i] = 1
		}
		for y := from; y < to && (s.GiveUp == nil || !s.GiveUp()); y++ {
			for x := 0; x < next.Width; x += runCells {
				n := min(runCells, next.Width-x)
				w.bendX.Row(p.bendX[:n], x, y)
				w.bendY.Row(p.bendY[:n], x, y)
				w.grain.Row(p.grain[:n], x, y)
				w.patches.Row(p.patches[:n], x, y)
				copy(p.fine[:n], s.Fine.Values[y*next.Width+x:])
				f.sample(p, across[x:x+n], down.Place(y), meander)
				b.blend(p, n, old.AVX2)
				coast.keep(p.height[:n], x, y)
				for i, coarse := range f.carried {
					coarse.linear(&carried[i], &p.at)
					rows[i] = carried[i][:n]
				}
				next.Lay(x, y, p.height[:n], p.cover[:n], p.wear[:n], rows)
			}
		}
	})
}

// bend gives a layer that stays on the coarser grid the meander of the finer one.
func (s *Step) bend(out []float32, layer *plane, factor float32, w *waves) {
	width, meander := layer.Width+2, s.meander()
	place := func(ringed int) int32 { return int32(ringed-1) << terrain.PlaceBits }
	across := columnPlaces(width, place)
	s.Pool.Rows(layer.Height+2, width, func(_, from, to int) {
		p := new(strip)
		for y := from; y < to; y++ {
			for x := 0; x < width; x += runCells {
				row := out[y*width+x:][:min(runCells, width-x)]
				w.ringX.Row(p.bendX[:len(row)], x, y)
				w.ringY.Row(p.bendY[:len(row)], x, y)
				layer.locate(&p.at, across[x:][:len(row)], place(y), &p.bendX, &p.bendY, meander)
				layer.creased(&p.ground, &p.at)
				for i := range row {
					row[i] = factor * min(max(p.ground.value[i], p.ground.low[i]), p.ground.high[i])
				}
			}
		}
	})
}

// sample reads the fields under a strip.
func (f *fields) sample(p *strip, across []int32, down int32, meander float32) {
	f.source.locate(&p.straight, across, down, &p.bendX, &p.bendY, 0)
	f.source.creased(&p.smoothed, &p.straight)
	if f.crisp != nil || f.levelled != nil {
		f.followStrokes(p, len(across))
	}
	f.ground.locate(&p.at, across, down, &p.bendX, &p.bendY, meander)
	f.ground.creased(&p.ground, &p.at)
	f.slope.linear(&p.slope, &p.at)
	f.cover.linear(&p.cover, &p.at)
	f.wear.linear(&p.wear, &p.at)
	if f.soft != nil {
		f.soft.linear(&p.soft, &p.at)
	}
}

// followStrokes takes the meander and the new relief away where a brush has decided the shape.
func (f *fields) followStrokes(p *strip, n int) {
	clear(p.crisp[:n])
	if f.crisp != nil {
		f.crisp.linear(&p.crisp, &p.straight)
	}
	if f.levelled != nil {
		f.levelled.linear(&p.levelled, &p.straight)
		for i, share := range p.levelled[:n] {
			p.crisp[i] = portable.Greatest(p.crisp[i], share)
			p.fine[i] = terrain.Mix(p.smoothed.within(i, p.smoothed.value[i]), p.fine[i], 1-share)
		}
	}
	for i, share := range p.crisp[:n] {
		p.bendX[i] *= 1 - share
		p.bendY[i] *= 1 - share
	}
}

// blend works out the heights of a strip, and fades its wear. It is refine.glsl on the CPU.
//
// Relief goes on slopes of bare rock. Floors that erosion has levelled or buried stay smooth.
// On hard rock it would stay as knobs, which nothing wears into shape.
func (b *blending) blend(p *strip, n int, avx2 bool) {
	if avx2 {
		blendAVX2(b, p, n)
		return
	}
	for i := range n {
		steep, worn := portable.Least(p.slope[i]*b.perUsual, 1), portable.Least(p.wear[i]*b.perUsual, 1)
		bare := b.usual * portable.Recip(b.usual+float32(4*p.cover[i])) * p.soft[i]
		own := p.fine[i] - p.smoothed.within(i, p.smoothed.value[i])
		made := portable.Least(p.slope[i], b.roughest) * steep * (p.grain[i] * portable.Greatest(1+float32(1.2*p.patches[i]), 0))
		rough := p.ground.value[i] + float32(bare*b.roughness*made*(1-p.crisp[i]))
		detail := float32(bare * b.detail * own * terrain.Mix(1, float32(steep*steep), worn))
		p.height[i], p.wear[i] = p.ground.within(i, rough)+terrain.Mix(detail, own, p.crisp[i]), wearFading*p.wear[i]
	}
}
