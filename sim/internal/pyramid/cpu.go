package pyramid

import (
	"sort"
	"sync/atomic"

	"github.com/gully/gully/internal/pool"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// bandRows is the most rows of the coarser level that a thread's planes have, beside the apron. They then stay in its
// cache, and no plane takes the memory of a map.
const bandRows = 32

// refiningRow is a thread's planes, and what it has worked out for a row of fine cells.
type refiningRow struct {
	refining
	noise [waveCount][]float32
	// The fields of the source's sections, which serve all rows between two coarse ones.
	splines                  [4][]float32
	choice, twist, low, high []float32

	carried    []plane               // the terrain's Interpolated fields
	layer      plane                 // one of carried, for carry
	finerLayer kernel.Array[float32] // and where it goes
}

//gully:kernel interleave=2
func findSection(r *refiningRow, x, y int) {
	s := r.section(&r.source, r.straight(x, y))
	for j, value := range s.rows {
		r.splines[j][x] = value
	}
	r.choice[x], r.twist[x], r.low[x], r.high[x] = s.choice, s.twist, s.low, s.high
}

//gully:kernel interleave=2
func refineCell(r *refiningRow, x, y int) {
	rows := [4]float32{r.splines[0][x], r.splines[1][x], r.splines[2][x], r.splines[3][x]}
	waves := [waveCount]float32{r.noise[0][x], r.noise[1][x], r.noise[2][x], r.noise[3][x]}
	r.set(x, y, section{rows, r.choice[x], r.twist[x], r.low[x], r.high[x]}, waves)
}

//gully:kernel
func carry(r *refiningRow, x, y int) {
	crisp, _ := r.strokes(r.straight(x, y))
	at := r.meandered(x, y, r.noise[eastWave][x], r.noise[southWave][x], crisp)
	r.next.Carry(r.finerLayer, x, y, r.linear(&r.layer, at))
}

// hostRefinement is a step in main memory.
type hostRefinement struct {
	*Step
	old     *terrain.Terrain
	next    *terrain.Refinement
	shared  refining
	bands   int
	threads []*refiningRow
}

func (s *Step) refineOnHost(old *terrain.Terrain, next *terrain.Refinement) {
	threads := s.Pool.Size()
	h := &hostRefinement{
		Step: s, old: old, next: next, shared: s.refining(next), threads: make([]*refiningRow, threads),
		bands: min((old.Height+threads*bandRows-1)/(threads*bandRows)*threads, old.Height/apron),
	}
	row := make([]float32, old.Width)
	h.shared.coast = s.coastOf(func(y int) []float32 {
		old.NextLevelRow(field.Heights, y, row)
		return row
	})
	var slopes atomic.Int64
	if s.UsualSlope <= 0 {
		h.eachBand(func(r *refiningRow) { slopes.Add(int64(h.fillGround(r))) })
	}
	blending := s.blending(old, slopes.Load())
	h.eachBand(func(r *refiningRow) {
		r.blending = blending
		h.inherit(r)
		h.fillPlanes(r)
		h.refine(r)
	})
}

// eachBand lays a thread's planes over each band of the coarser level.
func (h *hostRefinement) eachBand(visit func(r *refiningRow)) {
	h.Pool.Each(h.bands, func(part, band int) {
		if h.GiveUp != nil && h.GiveUp() {
			return
		}
		if h.threads[part] == nil {
			h.threads[part] = h.newThread()
		}
		r := h.threads[part]
		r.from, r.to = pool.Share(r.Height, band, h.bands)
		visit(r)
	})
}

func (h *hostRefinement) newThread() *refiningRow {
	r := &refiningRow{refining: h.shared}
	r.to = (r.Height + h.bands - 1) / h.bands
	for _, p := range []*plane{&r.heights, &r.source, &r.slope, &r.sediment, &r.wear} {
		*p = r.newPlane()
	}
	if h.old.HasHardness() {
		r.erodibility = r.newPlane()
	}
	for p, values := range h.optionalMaps(r) {
		if values != nil {
			*p = r.newPlane()
		}
	}
	newRow := func() []float32 { return make([]float32, h.Fine.Width) }
	for i, kind := range h.old.Interpolated() {
		r.carried = append(r.carried, r.newPlane())
		if kind == field.Ice {
			r.ice = r.carried[i]
		}
	}
	r.noise = [...][]float32{newRow(), newRow(), newRow(), newRow()}
	r.splines = [...][]float32{newRow(), newRow(), newRow(), newRow()}
	r.choice, r.twist, r.low, r.high = newRow(), newRow(), newRow(), newRow()
	return r
}

// optionalMaps has what fills each plane that a step may lack.
func (h *hostRefinement) optionalMaps(r *refiningRow) map[*plane][]float32 {
	return map[*plane][]float32{
		&r.crisp: h.Crisp, &r.levelled: h.Levelled, &r.roughness: h.Roughness, &r.detail: h.Detail,
	}
}

// inherit sets a band of the inherited layers. It borrows the plane of the heights.
func (h *hostRefinement) inherit(r *refiningRow) {
	for _, kind := range h.inheritedFields() {
		layer := h.inheritance(h.next, kind)
		layer.layout, layer.layer = r.layout, r.heights
		r.fillFromField(layer.layer, h.old, kind)
		area := layer.ringed()
		for y := area.Min.Y; y < area.Max.Y; y++ {
			inheritRow(&layer, area.Min.X, area.Max.X, y)
		}
	}
}

// fillGround fills the heights and the slopes, and returns the sum of the band's slopes.
func (h *hostRefinement) fillGround(r *refiningRow) kernel.Sum {
	r.fillFromField(r.heights, h.old, field.Heights)
	return (&slopeFinder{r.layout, r.heights, r.slope, float32(1 / h.old.Quantum)}).fill()
}

func (h *hostRefinement) fillPlanes(r *refiningRow) {
	h.fillGround(r)
	r.fillFromMap(r.source, h.Coarse.Values, true)
	r.fillFromField(r.sediment, h.old, field.Sediment)
	r.fillFromField(r.wear, h.old, field.Wear)
	if h.old.HasHardness() {
		r.fillFromField(r.erodibility, h.old, terrain.MaskErodibility)
	}
	for p, values := range h.optionalMaps(r) {
		if values != nil {
			r.fillFromMap(*p, values, false)
		}
	}
	for i, kind := range h.old.Interpolated() {
		r.fillFromField(r.carried[i], h.old, kind)
	}
}

// refine sets the fine rows that lie in a band.
func (h *hostRefinement) refine(r *refiningRow) {
	width, layers := h.Fine.Width, h.old.Interpolated()
	coarseRow := func(y int) int { return int(r.ratioY.Place(y) >> terrain.PlaceBits) }
	firstIn := func(row int) int {
		return sort.Search(h.Fine.Height, func(y int) bool { return max(coarseRow(y), 0) >= row })
	}
	from, to := firstIn(r.from), firstIn(r.to)
	for y := from; y < to; y++ {
		for i := range r.waves {
			r.waves[i].Row(r.noise[i], 0, y)
		}
		if y == from || coarseRow(y) != coarseRow(y-1) {
			findSectionRow(r, 0, width, y)
		}
		refineCellRow(r, 0, width, y)
		for i, kind := range layers {
			r.layer, r.finerLayer = r.carried[i], h.next.Array(kind)
			carryRow(r, 0, width, y)
		}
	}
}
