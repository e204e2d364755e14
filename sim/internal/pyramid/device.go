package pyramid

import (
	_ "embed"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/terrain"
)

var (
	//go:embed anchor.glsl
	holdSource string
	//go:embed planes.glsl
	fieldSource string
	//go:embed prepare.glsl
	prepareSource string
	//go:embed refine.glsl
	refineSource string

	filterKernel = terrain.NewKernel("filter", holdSource).Weighing(4)
	holdKernel   = terrain.NewShiftKernel("hold", "#define SHIFT\n"+holdSource)

	fieldGLSL    = terrain.PlaceGLSL + noise.GLSL + fieldSource
	refineKernel = terrain.NewLayKernel("refine", fieldGLSL+refineSource).Weighing(16)

	placeKernel, extendKernel = prepareKernel("PLACE"), prepareKernel("EXTEND")
	steepenKernel, bendKernel = prepareKernel("STEEPEN").Weighing(32), prepareKernel("BEND").Weighing(8)
)

func prepareKernel(part string) *terrain.Kernel {
	return terrain.NewKernel("prepare "+part, "#define "+part+"\n"+terrain.SumsGLSL+fieldGLSL+prepareSource)
}

// holdOnDevice only takes the anchor if share is 0.
func (a *Anchor) holdOnDevice(g *terrain.Terrain, share float32) {
	d, width, height := g.Device, a.shrinkX.count(), a.shrinkY.count()
	between, rises := d.NewBuffer(g.Columns*height), d.NewBuffer(width*height)
	defer d.Free(between, rises)
	u := &struct {
		terrain.Uniforms
		pass, filtered, anchorColumns int32
		share                         float32
	}{Uniforms: *g.Uniforms(), anchorColumns: int32(width), share: share}
	for pass, f := range []*filter{&a.shrinkY, &a.shrinkX, &a.spreadX, &a.spreadY} {
		if f == &a.spreadX && share == 0 {
			return
		}
		taps := g.Send(f.words())
		u.pass, u.filtered = int32(pass), int32(f.count())
		switch f {
		case &a.spreadY:
			g.ShiftBy(holdKernel, u, taps, between)
		case &a.shrinkX:
			g.Dispatch(filterKernel, width, height, u, g.Buffers.Anchor, rises, taps, between)
		default:
			g.Dispatch(filterKernel, g.Columns, height, u, g.Buffers.Anchor, rises, taps, between)
		}
		d.Free(taps)
	}
}

// fieldUniforms say where the fields lie in their one buffer. plane is the first cell of the map in the one that a kernel works on.
type fieldUniforms struct {
	terrain.Uniforms
	blending
	fieldStride, fieldLen, plane int32
	ratioX, ratioY               terrain.Ratio
	soft                         int32   // whether there is a field of softness
	along, across, extent        int32   // for EXTEND: the steps from line to line and within one, and the cells of a line
	sloped                       int32   // for EXTEND
	meander, factor              float32 // factor is for STEEPEN and BEND
}

// The fields on a device, in the order of refine.glsl.
const (
	groundField = iota
	sourceField
	slopeField
	coverField
	wearField
	softField
)

// deviceFields are the coarser level on a device.
type deviceFields struct {
	*terrain.Terrain
	fieldUniforms
	planes, waves gpu.Buffer
}

// refineOnDevice is refineOnHost in shaders.
func (s *Step) refineOnDevice(old *terrain.Terrain, next *terrain.Refinement, w *waves) {
	d, stride, count := old.Device, old.Width+2*apron, softField
	f := &deviceFields{Terrain: old, fieldUniforms: fieldUniforms{
		Uniforms: *old.Uniforms(), fieldStride: int32(stride), fieldLen: int32(stride * (old.Height + 2*apron)), meander: s.meander(),
		ratioX: terrain.NewRatio(old.Width, next.Width), ratioY: terrain.NewRatio(old.Height, next.Height),
	}}
	if old.HasHardness() {
		f.soft, count = 1, count+1
	}
	f.planes, f.waves = d.NewBuffer(count*int(f.fieldLen)), old.Send(noise.Words(w.bendX, w.bendY, w.grain, w.patches, w.ringX, w.ringY))
	defer d.Free(f.planes, f.waves)

	for _, kind := range []*field.Field{field.Flow, field.Deposit} {
		f.take(groundField, kind)
		_, inherited := next.Inherits(kind)
		f.factor = kind.Fade
		f.run(bendKernel, old.Width+2, old.Height+2, inherited)
	}
	source := old.Send(terrain.Words(s.Coarse.Values))
	for _, plane := range []int32{groundField, sourceField} {
		f.choose(plane)
		f.run(placeKernel, old.Width, old.Height, source)
	}
	d.Free(source)
	f.extend(true)
	f.take(groundField, field.Heights)
	f.take(coverField, field.Sediment)
	f.take(wearField, field.Wear)
	if f.soft == 1 {
		f.take(softField, terrain.Softness)
	}
	f.choose(slopeField)
	f.factor = float32(1 / old.Quantum)
	slopes := old.Sums(steepenKernel, old.Width, terrain.Pieces(old.Height), &f.fieldUniforms, f.planes, f.planes, f.planes, f.waves)[0]
	f.extend(false)

	f.Uniforms, f.blending, source = *next.Uniforms(), s.blending(old, slopes), old.Send(terrain.Words(s.Fine.Values))
	next.LayBy(refineKernel, &f.fieldUniforms, f.planes, f.waves, source)
	d.Free(source)
}

func (f *deviceFields) choose(plane int32) { f.plane = plane*f.fieldLen + apron*(f.fieldStride+1) }

func (f *deviceFields) run(kernel *terrain.Kernel, columns, rows int, other gpu.Buffer) {
	f.Dispatch(kernel, columns, rows, &f.fieldUniforms, other, other, f.planes, f.waves)
}

func (f *deviceFields) take(plane int32, kind *field.Field) {
	f.choose(plane)
	f.HandOver(kind, f.planes, int(f.plane), int(f.fieldStride))
	f.extend(kind == field.Heights)
}

// extend is plane.extend for the chosen field.
func (f *deviceFields) extend(sloped bool) {
	f.sloped = 0
	if sloped {
		f.sloped = 1
	}
	f.along, f.across, f.extent = f.fieldStride, 1, int32(f.Width)
	f.run(extendKernel, f.Height, apron, f.planes)
	f.along, f.across, f.extent, f.plane = 1, f.fieldStride, int32(f.Height), f.plane-apron
	f.run(extendKernel, int(f.fieldStride), apron, f.planes)
	f.plane += apron
}
