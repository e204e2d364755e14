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

// anchorUniforms are those of anchor.glsl.
type anchorUniforms struct {
	terrain.Uniforms
	pass, filtered, anchorColumns int32
	share                         float32
}

// holdOnDevice is holdOnHost in shaders. With a share of 0 it only records the anchor.
func (a *Anchor) holdOnDevice(g *terrain.Terrain, share float32) {
	d := g.Device
	width, height := a.shrinkX.count(), a.shrinkY.count()
	between, rises := d.NewBuffer(g.Columns*height), d.NewBuffer(width*height)
	defer d.Free(between, rises)
	u := &anchorUniforms{Uniforms: *g.Uniforms(), anchorColumns: int32(width), share: share}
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

// planeUniforms say where the planes lie in their shared buffer. plane is the index of the map's first cell in the
// selected one.
type planeUniforms struct {
	terrain.Uniforms
	blending
	planeStride, planeLen, plane int32
	ratioX, ratioY               terrain.Ratio
	hasErodibility               int32 // 1 if there is a hardness mask
	// For EXTEND: the steps from line to line and within one, and the cells of a line.
	along, across, extent int32
	sloped                int32   // for EXTEND
	meander, factor       float32 // factor is for SLOPES and MEANDER
}

// The planes on a device, in the order of refine.glsl.
const (
	heightsPlane = iota
	sourcePlane
	slopePlane
	sedimentPlane
	wearPlane
	erodibilityPlane
)

// devicePlanes hold the coarser level on a device.
type devicePlanes struct {
	terrain *terrain.Terrain
	planeUniforms
	planes, waves gpu.Buffer
}

// refineOnDevice is refineOnHost in shaders.
func (s *Step) refineOnDevice(old *terrain.Terrain, next *terrain.Refinement, w *waves) {
	d := old.Device
	stride := old.Width + 2*apron
	count := erodibilityPlane
	p := &devicePlanes{terrain: old, planeUniforms: planeUniforms{
		Uniforms:    *old.Uniforms(),
		planeStride: int32(stride),
		planeLen:    int32(stride * (old.Height + 2*apron)),
		meander:     s.meander(),
		ratioX:      terrain.NewRatio(old.Width, next.Width),
		ratioY:      terrain.NewRatio(old.Height, next.Height),
	}}
	if old.HasHardness() {
		p.hasErodibility = 1
		count++
	}
	p.planes = d.NewBuffer(count * int(p.planeLen))
	p.waves = old.Upload(noise.Words(w.meanderX, w.meanderY, w.grain, w.patches, w.ringX, w.ringY))
	defer d.Free(p.planes, p.waves)

	for _, kind := range []*field.Field{field.Flow, field.Deposit} {
		p.fillFromField(heightsPlane, kind)
		_, inherited := next.InheritedLayer(kind)
		p.factor = kind.Fade
		p.dispatch(meanderKernel, old.Width+2, old.Height+2, inherited)
	}
	source := old.Upload(terrain.Words(s.Coarse.Values))
	for _, plane := range []int32{heightsPlane, sourcePlane} {
		p.selectPlane(plane)
		p.dispatch(placeKernel, old.Width, old.Height, source)
	}
	d.Free(source)
	p.extend(true)
	p.fillFromField(heightsPlane, field.Heights)
	p.fillFromField(sedimentPlane, field.Sediment)
	p.fillFromField(wearPlane, field.Wear)
	if p.hasErodibility == 1 {
		p.fillFromField(erodibilityPlane, terrain.MaskErodibility)
	}
	p.selectPlane(slopePlane)
	p.factor = float32(1 / old.Quantum)
	slopes := old.DispatchSums(slopesKernel, old.Width, terrain.Pieces(old.Height),
		&p.planeUniforms, p.planes, p.planes, p.planes, p.waves)[0]
	p.extend(false)

	p.Uniforms = *next.Uniforms()
	p.blending = s.blending(old, slopes)
	source = old.Upload(terrain.Words(s.Fine.Values))
	next.SetOnDevice(refineKernel, &p.planeUniforms, p.planes, p.waves, source)
	d.Free(source)
}

func (p *devicePlanes) selectPlane(plane int32) { p.plane = plane*p.planeLen + apron*(p.planeStride+1) }

func (p *devicePlanes) dispatch(kernel *terrain.Kernel, columns, rows int, other gpu.Buffer) {
	p.terrain.Dispatch(kernel, columns, rows, &p.planeUniforms, other, other, p.planes, p.waves)
}

func (p *devicePlanes) fillFromField(plane int32, kind *field.Field) {
	p.selectPlane(plane)
	p.terrain.NextLevelOnDevice(kind, p.planes, int(p.plane), int(p.planeStride))
	p.extend(kind == field.Heights)
}

// extend is plane.extend for the selected plane.
func (p *devicePlanes) extend(sloped bool) {
	p.sloped = 0
	if sloped {
		p.sloped = 1
	}
	p.along = p.planeStride
	p.across = 1
	p.extent = int32(p.terrain.Width)
	p.dispatch(extendKernel, p.terrain.Height, apron, p.planes)
	p.along = 1
	p.across = p.planeStride
	p.extent = int32(p.terrain.Height)
	p.plane -= apron
	p.dispatch(extendKernel, int(p.planeStride), apron, p.planes)
	p.plane += apron
}
