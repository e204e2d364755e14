package pyramid

import (
	"image"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// refineAnywhere has no rows to keep anything in, as a device works on all at once.
//
//gully:kernel device
func refineAnywhere(r *refining, x, y int) {
	var waves [waveCount]float32
	for i := range waves {
		waves[i] = r.waves[i].AtCell(x, y)
	}
	r.set(x, y, r.section(&r.source, r.straight(x, y)), waves)
}

// carrying has a plane of one of the terrain's Interpolated fields, and the finer level's array for it.
type carrying struct {
	*refining
	layer, finerLayer kernel.Array[float32]
}

//gully:kernel device
func carryAnywhere(c *carrying, x, y int) {
	at := c.meandered(x, y, c.waves[eastWave].AtCell(x, y), c.waves[southWave].AtCell(x, y), 0)
	c.next.Carry(c.finerLayer, x, y, c.linear(&c.layer, at))
}

// mapCopy has a map, and the plane that it goes into.
type mapCopy struct {
	layout
	values kernel.Array[float32]
	plane  plane
}

//gully:kernel device
func copyMap(c *mapCopy, x, y int) { c.plane.At[c.cell(x, y)] = c.values.At[y*c.Width+x] }

// devicePlanes fills planes of the whole coarser level on a terrain's device.
type devicePlanes struct {
	layout
	terrain *terrain.Terrain
}

func (s *Step) refineOnDevice(old *terrain.Terrain, next *terrain.Refinement) {
	d := old.Device
	r := s.refining(next)
	p := devicePlanes{r.layout, old}
	planes := []*plane{&r.heights, &r.source, &r.slope, &r.sediment, &r.wear}
	if old.HasHardness() {
		planes = append(planes, &r.erodibility)
	}
	if old.Has(field.Ice) {
		planes = append(planes, &r.ice)
	}
	buffer := d.NewBuffer(len(planes) * p.cells())
	defer d.Free(buffer)
	for i, plane := range planes {
		*plane = kernel.OnDevice[float32](buffer, i*p.cells(), p.cells())
	}

	for _, kind := range s.inheritedFields() {
		layer := s.inheritance(next, kind)
		layer.layout, layer.layer = p.layout, r.heights
		p.fillFromField(layer.layer, kind)
		inheritKernel.Dispatch(d, &layer, layer.ringed())
	}
	source := upload(old, s.Coarse.Values)
	for _, plane := range []plane{r.heights, r.source} { // the heights keep it under the sea
		copyMapKernel.Dispatch(d, &mapCopy{p.layout, source, plane}, p.area())
	}
	d.Free(source.Span.Buffer)
	p.extend(r.source, true)
	p.fillFromField(r.heights, field.Heights)
	p.fillFromField(r.sediment, field.Sediment)
	p.fillFromField(r.wear, field.Wear)
	if old.HasHardness() {
		p.fillFromField(r.erodibility, terrain.MaskErodibility)
	}
	if old.Has(field.Ice) {
		p.fillFromField(r.ice, field.Ice)
	}
	slopes := findSlopeKernel.Measure(d, &slopeFinder{p.layout, r.heights, r.slope, float32(1 / old.Quantum)}, p.area())
	p.extend(r.slope, false)

	r.blending = s.blending(old, int64(slopes))
	r.coast = s.coastOf(nil)
	r.coast.source = upload(old, s.Fine.Values)
	defer d.Free(r.coast.source.Span.Buffer)
	fine := image.Rect(0, 0, s.Fine.Width, s.Fine.Height)
	refineAnywhereKernel.Dispatch(d, &r, fine)
	for _, kind := range old.Interpolated() { // each borrows the plane of the heights
		p.fillFromField(r.heights, kind)
		carryAnywhereKernel.Dispatch(d, &carrying{&r, r.heights, next.Array(kind)}, fine)
	}
}

// upload copies values to a new buffer on a terrain's device.
func upload(g *terrain.Terrain, values []float32) kernel.Array[float32] {
	return kernel.OnDevice[float32](g.Upload(terrain.Words(values)), 0, len(values))
}

func (p *devicePlanes) fillFromField(values plane, kind *field.Field) {
	p.terrain.NextLevel(kind, terrain.Window{Values: values, First: p.cell(0, 0), Stride: p.stride()})
	p.extend(values, kind == field.Heights)
}

func (p *devicePlanes) extend(values plane, sloped bool) {
	d, e := p.terrain.Device, &extension{p.layout, values, sloped}
	for _, x := range []int{-apron, p.Width} {
		extendRowKernel.Dispatch(d, e, image.Rect(x, 0, x+apron, p.Height))
	}
	for _, y := range []int{-apron, p.Height} {
		extendColumnKernel.Dispatch(d, e, image.Rect(-apron, y, p.Width+apron, y+apron))
	}
}
