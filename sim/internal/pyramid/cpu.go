package pyramid

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// planes hold the coarser level in main memory. Those from erodibility on are nil where they do not apply.
type planes struct {
	heights, source, slope, sediment, wear, erodibility, crisp, levelled, roughness, detail *plane

	carried []*plane // the terrain's Interpolated fields
}

// PlaneBytes is the memory for each coarse cell of the planes that every step needs.
const PlaneBytes = 20

// segment is the scratch for refining part of a row of fine cells. The assembly reads it by name.
type segment struct {
	straight, at                              places // without the meander, and with it
	heights, smoothed                         samples
	meanderX, meanderY, grain, patches        segmentValues
	slope, sediment, wear, erodibility, crisp segmentValues
	fine, height                              segmentValues
	levelled, roughness, detail               segmentValues
}

func (s *Step) refineOnHost(old *terrain.Terrain, next *terrain.Refinement, w *waves) {
	var p planes
	all := []**plane{&p.heights, &p.source, &p.slope, &p.sediment, &p.wear}
	s.Pool.Each(len(all), func(_, i int) { *all[i] = newPlane(old) })
	for _, kind := range []*field.Field{field.Flow, field.Deposit} {
		if kind == field.Flow || !s.HeightsOnly { // local flow cuts by the coarser level's
			inherited, _ := next.InheritedLayer(kind)
			s.meanderLayer(inherited, p.heights.fillFromField(kind), kind.Fade, w)
		}
	}
	p.heights.fillFromField(field.Heights)
	p.source.fillFromMap(s.Coarse.Values, true)
	p.sediment.fillFromField(field.Sediment)
	p.wear.fillFromField(field.Wear)
	if old.HasHardness() {
		p.erodibility = newPlane(old).fillFromField(terrain.MaskErodibility)
	}
	if s.Crisp != nil {
		p.crisp = newPlane(old).fillFromMap(s.Crisp, false)
	}
	if s.Levelled != nil {
		p.levelled = newPlane(old).fillFromMap(s.Levelled, false)
	}
	if s.Roughness != nil {
		p.roughness = newPlane(old).fillFromMap(s.Roughness, false)
	}
	if s.Detail != nil {
		p.detail = newPlane(old).fillFromMap(s.Detail, false)
	}
	for _, carried := range old.Interpolated() {
		p.carried = append(p.carried, newPlane(old).fillFromField(carried))
	}
	b := s.blending(old, p.slope.fillSlopes(p.heights))
	meander := s.meander()
	coast := s.coastOf(func(x, y int) float32 { return p.heights.values[p.heights.cell(x, y)] })

	across := columnPlaces(next.Width, terrain.NewRatio(old.Width, next.Width).Place)
	down := terrain.NewRatio(old.Height, next.Height)
	s.Pool.Rows(next.Height, next.Width, func(_, from, to int) {
		seg := new(segment)
		carried, rows := make([]segmentValues, len(p.carried)), make([][]float32, len(p.carried))
		for i := range seg.erodibility {
			seg.erodibility[i] = 1
		}
		for y := from; y < to && (s.GiveUp == nil || !s.GiveUp()); y++ {
			for x := 0; x < next.Width; x += segmentCells {
				n := min(segmentCells, next.Width-x)
				w.meanderX.Row(seg.meanderX[:n], x, y)
				w.meanderY.Row(seg.meanderY[:n], x, y)
				w.grain.Row(seg.grain[:n], x, y)
				w.patches.Row(seg.patches[:n], x, y)
				copy(seg.fine[:n], s.Fine.Values[y*next.Width+x:])
				p.sample(seg, across[x:x+n], down.Place(y), meander)
				b.blend(seg, n, old.AVX2)
				coast.keep(seg.height[:n], x, y)
				for i, coarse := range p.carried {
					coarse.linear(&carried[i], &seg.at)
					rows[i] = carried[i][:n]
				}
				next.SetRow(x, y, seg.height[:n], seg.sediment[:n], seg.wear[:n], rows)
			}
		}
	})
}

// meanderLayer displaces an inherited layer, which stays on the coarser grid, by the finer level's meander.
func (s *Step) meanderLayer(out []float32, layer *plane, factor float32, w *waves) {
	width := layer.terrain.Width + 2
	meander := s.meander()
	place := func(ringed int) int32 { return int32(ringed-1) << terrain.PlaceBits }
	across := columnPlaces(width, place)
	s.Pool.Rows(layer.terrain.Height+2, width, func(_, from, to int) {
		seg := new(segment)
		for y := from; y < to; y++ {
			for x := 0; x < width; x += segmentCells {
				row := out[y*width+x:][:min(segmentCells, width-x)]
				w.ringX.Row(seg.meanderX[:len(row)], x, y)
				w.ringY.Row(seg.meanderY[:len(row)], x, y)
				layer.locate(&seg.at, across[x:][:len(row)], place(y), &seg.meanderX, &seg.meanderY, meander)
				layer.creased(&seg.heights, &seg.at)
				for i := range row {
					row[i] = factor * min(max(seg.heights.value[i], seg.heights.low[i]), seg.heights.high[i])
				}
			}
		}
	})
}

func (p *planes) sample(seg *segment, across []int32, down int32, meander float32) {
	p.source.locate(&seg.straight, across, down, &seg.meanderX, &seg.meanderY, 0)
	p.source.creased(&seg.smoothed, &seg.straight)
	if p.crisp != nil || p.levelled != nil {
		p.followStrokes(seg, len(across))
	}
	if p.detail != nil {
		p.detail.linear(&seg.detail, &seg.straight)
		for i, share := range seg.detail[:len(across)] {
			if p.crisp != nil { // a narrow stroke is a part of the source
				share = portable.Greatest(share, seg.crisp[i])
			}
			if share < 1 {
				seg.fine[i] = terrain.Mix(seg.smoothed.within(i, seg.smoothed.value[i]), seg.fine[i], share)
			}
		}
	}
	p.heights.locate(&seg.at, across, down, &seg.meanderX, &seg.meanderY, meander)
	p.heights.creased(&seg.heights, &seg.at)
	p.slope.linear(&seg.slope, &seg.at)
	p.sediment.linear(&seg.sediment, &seg.at)
	p.wear.linear(&seg.wear, &seg.at)
	if p.erodibility != nil {
		p.erodibility.linear(&seg.erodibility, &seg.at)
	}
	if p.roughness != nil {
		p.roughness.linear(&seg.roughness, &seg.straight)
		for i, roughness := range seg.roughness[:len(across)] {
			seg.grain[i] *= roughness
		}
	}
}

// followStrokes takes the meander and the new relief away where a brush has decided the shape.
func (p *planes) followStrokes(seg *segment, n int) {
	clear(seg.crisp[:n])
	if p.crisp != nil {
		p.crisp.linear(&seg.crisp, &seg.straight)
	}
	if p.levelled != nil {
		p.levelled.linear(&seg.levelled, &seg.straight)
		for i, share := range seg.levelled[:n] {
			seg.crisp[i] = portable.Greatest(seg.crisp[i], share)
			seg.fine[i] = terrain.Mix(seg.smoothed.within(i, seg.smoothed.value[i]), seg.fine[i], 1-share)
		}
	}
	for i, share := range seg.crisp[:n] {
		seg.meanderX[i] *= 1 - share
		seg.meanderY[i] *= 1 - share
	}
}

// blend works out the heights of a segment, and fades its wear. It is refine.glsl on the CPU.
//
// Relief goes on slopes of bare rock. Floors that erosion has levelled or buried stay smooth.
// On hard rock it would stay as knobs, which nothing wears into shape.
func (b *blending) blend(seg *segment, n int, avx2 bool) {
	if avx2 {
		blendAVX2(b, seg, n)
		return
	}
	for i := range n {
		steep, worn := portable.Least(seg.slope[i]*b.perUsual, 1), portable.Least(seg.wear[i]*b.perUsual, 1)
		bare := b.usual * portable.Recip(b.usual+float32(4*seg.sediment[i])) * seg.erodibility[i]
		finer := seg.fine[i] - seg.smoothed.within(i, seg.smoothed.value[i])
		bumps := portable.Least(seg.slope[i], b.roughest) * steep *
			(seg.grain[i] * portable.Greatest(1+float32(1.2*seg.patches[i]), 0))
		rough := seg.heights.value[i] + float32(bare*b.roughness*bumps*(1-seg.crisp[i]))
		detail := float32(bare * b.detail * finer * terrain.Mix(1, float32(steep*steep), worn))
		seg.height[i] = seg.heights.within(i, rough) + terrain.Mix(detail, finer, seg.crisp[i])
		seg.wear[i] = wearFading * seg.wear[i]
	}
}
