package pyramid

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// planes are the coarser level in main memory. soft, crisp and levelled are nil where they do not apply.
type planes struct {
	heights, source, slope, sediment, wear, erodibility, crisp, levelled *plane

	carried []*plane // the terrain's Interpolated fields
}

// FieldBytes is the memory for each coarse cell of the fields that always apply.
const FieldBytes = 20

// segment is all that is known of a run of fine cells. The assembly reads it by name.
type segment struct {
	straight, at                              places // without the meander, and with it
	heights, smoothed                         samples
	meanderX, meanderY, grain, patches        segmentValues
	slope, sediment, wear, erodibility, crisp segmentValues
	fine, height                              segmentValues
	levelled                                  segmentValues
}

func (s *Step) refineOnHost(old *terrain.Terrain, next *terrain.Refinement, w *waves) {
	var f planes
	all := []**plane{&f.heights, &f.source, &f.slope, &f.sediment, &f.wear}
	s.Pool.Each(len(all), func(_, i int) { *all[i] = newPlane(old) })
	for _, kind := range []*field.Field{field.Flow, field.Deposit} {
		inherited, _ := next.InheritedLayer(kind)
		s.meanderLayer(inherited, f.heights.fillFromField(kind), kind.Fade, w)
	}
	f.heights.fillFromField(field.Heights)
	f.source.fillFromMap(s.Coarse.Values, true)
	f.sediment.fillFromField(field.Sediment)
	f.wear.fillFromField(field.Wear)
	if old.HasHardness() {
		f.erodibility = newPlane(old).fillFromField(terrain.MaskErodibility)
	}
	if s.Crisp != nil {
		f.crisp = newPlane(old).fillFromMap(s.Crisp, false)
	}
	if s.Levelled != nil {
		f.levelled = newPlane(old).fillFromMap(s.Levelled, false)
	}
	for _, carried := range old.Interpolated() {
		f.carried = append(f.carried, newPlane(old).fillFromField(carried))
	}
	b, meander := s.blending(old, f.slope.fillSlopes(f.heights)), s.meander()
	coast := s.coastOf(func(x, y int) float32 { return f.heights.values[f.heights.cell(x, y)] })

	across, down := columnPlaces(next.Width, terrain.NewRatio(old.Width, next.Width).Place), terrain.NewRatio(old.Height, next.Height)
	s.Pool.Rows(next.Height, next.Width, func(_, from, to int) {
		p := new(segment)
		carried, rows := make([]segmentValues, len(f.carried)), make([][]float32, len(f.carried))
		for i := range p.erodibility {
			p.erodibility[i] = 1
		}
		for y := from; y < to && (s.GiveUp == nil || !s.GiveUp()); y++ {
			for x := 0; x < next.Width; x += segmentCells {
				n := min(segmentCells, next.Width-x)
				w.meanderX.Row(p.meanderX[:n], x, y)
				w.meanderY.Row(p.meanderY[:n], x, y)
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
				next.SetRow(x, y, p.height[:n], p.sediment[:n], p.wear[:n], rows)
			}
		}
	})
}

// meanderLayer gives a layer that stays on the coarser grid the meander of the finer one.
func (s *Step) meanderLayer(out []float32, layer *plane, factor float32, w *waves) {
	width, meander := layer.terrain.Width+2, s.meander()
	place := func(ringed int) int32 { return int32(ringed-1) << terrain.PlaceBits }
	across := columnPlaces(width, place)
	s.Pool.Rows(layer.terrain.Height+2, width, func(_, from, to int) {
		p := new(segment)
		for y := from; y < to; y++ {
			for x := 0; x < width; x += segmentCells {
				row := out[y*width+x:][:min(segmentCells, width-x)]
				w.ringX.Row(p.meanderX[:len(row)], x, y)
				w.ringY.Row(p.meanderY[:len(row)], x, y)
				layer.locate(&p.at, across[x:][:len(row)], place(y), &p.meanderX, &p.meanderY, meander)
				layer.creased(&p.heights, &p.at)
				for i := range row {
					row[i] = factor * min(max(p.heights.value[i], p.heights.low[i]), p.heights.high[i])
				}
			}
		}
	})
}

// sample reads the fields under a strip.
func (f *planes) sample(p *segment, across []int32, down int32, meander float32) {
	f.source.locate(&p.straight, across, down, &p.meanderX, &p.meanderY, 0)
	f.source.creased(&p.smoothed, &p.straight)
	if f.crisp != nil || f.levelled != nil {
		f.followStrokes(p, len(across))
	}
	f.heights.locate(&p.at, across, down, &p.meanderX, &p.meanderY, meander)
	f.heights.creased(&p.heights, &p.at)
	f.slope.linear(&p.slope, &p.at)
	f.sediment.linear(&p.sediment, &p.at)
	f.wear.linear(&p.wear, &p.at)
	if f.erodibility != nil {
		f.erodibility.linear(&p.erodibility, &p.at)
	}
}

// followStrokes takes the meander and the new relief away where a brush has decided the shape.
func (f *planes) followStrokes(p *segment, n int) {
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
		p.meanderX[i] *= 1 - share
		p.meanderY[i] *= 1 - share
	}
}

// blend works out the heights of a strip, and fades its wear. It is refine.glsl on the CPU.
//
// Relief goes on slopes of bare rock. Floors that erosion has levelled or buried stay smooth.
// On hard rock it would stay as knobs, which nothing wears into shape.
func (b *blending) blend(p *segment, n int, avx2 bool) {
	if avx2 {
		blendAVX2(b, p, n)
		return
	}
	for i := range n {
		steep, worn := portable.Least(p.slope[i]*b.perUsual, 1), portable.Least(p.wear[i]*b.perUsual, 1)
		bare := b.usual * portable.Recip(b.usual+float32(4*p.sediment[i])) * p.erodibility[i]
		finer := p.fine[i] - p.smoothed.within(i, p.smoothed.value[i])
		bumps := portable.Least(p.slope[i], b.roughest) * steep * (p.grain[i] * portable.Greatest(1+float32(1.2*p.patches[i]), 0))
		rough := p.heights.value[i] + float32(bare*b.roughness*bumps*(1-p.crisp[i]))
		detail := float32(bare * b.detail * finer * terrain.Mix(1, float32(steep*steep), worn))
		p.height[i], p.wear[i] = p.heights.within(i, rough)+terrain.Mix(detail, finer, p.crisp[i]), wearFading*p.wear[i]
	}
}
