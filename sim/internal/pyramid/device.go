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
	anchorSource string
	//go:embed planes.glsl
	planesSource string
	//go:embed prepare.glsl
	prepareSource string
	//go:embed refine.glsl
	refineSource string

	filterKernel = terrain.NewKernel("filter", anchorSource).WithWeight(4)
	holdKernel   = terrain.NewShiftKernel("hold", "#define SHIFT\n"+anchorSource)

	planesGLSL   = terrain.PlaceGLSL + noise.GLSL + planesSource
	refineKernel = terrain.NewRefineKernel("refine", planesGLSL+refineSource).WithWeight(16)

	placeKernel, extendKernel   = prepareKernel("PLACE"), prepareKernel("EXTEND")
	slopesKernel, meanderKernel = prepareKernel("SLOPES").WithWeight(32), prepareKernel("MEANDER").WithWeight(8)
)

func prepareKernel(part string) *terrain.Kernel {
	return terrain.NewKernel("prepare "+part, "#define "+part+"\n"+terrain.SumsGLSL+planesGLSL+prepareSource)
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
		taps := g.Upload(f.words())
		u.pass, u.filtered = int32(pass), int32(f.count())
		switch f {
		case &a.spreadY:
			g.ShiftOnDevice(holdKernel, u, taps, between)
		case &a.shrinkX:
			g.Dispatch(filterKernel, width, height, u, g.Buffers.Anchor, rises, taps, between)
		default:
			g.Dispatch(filterKernel, g.Columns, height, u, g.Buffers.Anchor, rises, taps, between)
		}
		d.Free(taps)
	}
}

// planeUniforms say where the fields lie in their one buffer. plane is the first cell of the map in the one that a kernel works on.
type planeUniforms struct {
	terrain.Uniforms
	blending
	planeStride, planeLen, plane int32
	ratioX, ratioY               terrain.Ratio
	hasErodibility               int32   // whether there is a field of softness
	along, across, extent        int32   // for EXTEND: the steps from line to line and within one, and the cells of a line
	sloped                       int32   // for EXTEND
	meander, factor              float32 // factor is for SLOPES and MEANDER
}

// The fields on a device, in the order of refine.glsl.
const (
	heightsPlane = iota
	sourcePlane
	slopePlane
	sedimentPlane
	wearPlane
	erodibilityPlane
)

// devicePlanes are the coarser level on a device.
type devicePlanes struct {
	terrain *terrain.Terrain
	planeUniforms
	planes, waves gpu.Buffer
}

// refineOnDevice is refineOnHost in shaders.
func (s *Step) refineOnDevice(old *terrain.Terrain, next *terrain.Refinement, w *waves) {
	d, stride, count := old.Device, old.Width+2*apron, erodibilityPlane
	f := &devicePlanes{terrain: old, planeUniforms: planeUniforms{
		Uniforms: *old.Uniforms(), planeStride: int32(stride), planeLen: int32(stride * (old.Height + 2*apron)), meander: s.meander(),
		ratioX: terrain.NewRatio(old.Width, next.Width), ratioY: terrain.NewRatio(old.Height, next.Height),
	}}
	if old.HasHardness() {
		f.hasErodibility, count = 1, count+1
	}
	f.planes, f.waves = d.NewBuffer(count*int(f.planeLen)), old.Upload(noise.Words(w.meanderX, w.meanderY, w.grain, w.patches, w.ringX, w.ringY))
	defer d.Free(f.planes, f.waves)

	for _, kind := range []*field.Field{field.Flow, field.Deposit} {
		f.fillFromField(heightsPlane, kind)
		_, inherited := next.InheritedLayer(kind)
		f.factor = kind.Fade
		f.dispatch(meanderKernel, old.Width+2, old.Height+2, inherited)
	}
	source := old.Upload(terrain.Words(s.Coarse.Values))
	for _, plane := range []int32{heightsPlane, sourcePlane} {
		f.selectPlane(plane)
		f.dispatch(placeKernel, old.Width, old.Height, source)
	}
	d.Free(source)
	f.extend(true)
	f.fillFromField(heightsPlane, field.Heights)
	f.fillFromField(sedimentPlane, field.Sediment)
	f.fillFromField(wearPlane, field.Wear)
	if f.hasErodibility == 1 {
		f.fillFromField(erodibilityPlane, terrain.MaskErodibility)
	}
	f.selectPlane(slopePlane)
	f.factor = float32(1 / old.Quantum)
	slopes := old.DispatchSums(slopesKernel, old.Width, terrain.Pieces(old.Height), &f.planeUniforms, f.planes, f.planes, f.planes, f.waves)[0]
	f.extend(false)

	f.Uniforms, f.blending, source = *next.Uniforms(), s.blending(old, slopes), old.Upload(terrain.Words(s.Fine.Values))
	next.SetOnDevice(refineKernel, &f.planeUniforms, f.planes, f.waves, source)
	d.Free(source)
}

func (f *devicePlanes) selectPlane(plane int32) { f.plane = plane*f.planeLen + apron*(f.planeStride+1) }

func (f *devicePlanes) dispatch(kernel *terrain.Kernel, columns, rows int, other gpu.Buffer) {
	f.terrain.Dispatch(kernel, columns, rows, &f.planeUniforms, other, other, f.planes, f.waves)
}

func (f *devicePlanes) fillFromField(plane int32, kind *field.Field) {
	f.selectPlane(plane)
	f.terrain.NextLevelOnDevice(kind, f.planes, int(f.plane), int(f.planeStride))
	f.extend(kind == field.Heights)
}

// extend is plane.extend for the chosen field.
func (f *devicePlanes) extend(sloped bool) {
	f.sloped = 0
	if sloped {
		f.sloped = 1
	}
	f.along, f.across, f.extent = f.planeStride, 1, int32(f.terrain.Width)
	f.dispatch(extendKernel, f.terrain.Height, apron, f.planes)
	f.along, f.across, f.extent, f.plane = 1, f.planeStride, int32(f.terrain.Height), f.plane-apron
	f.dispatch(extendKernel, int(f.planeStride), apron, f.planes)
	f.plane += apron
}
