package terrain

import (
	"fmt"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	kernel2 "github.com/gully/gully/internal/kernel"
)

// InheritedGLSL defines inheritedAt and routedFlow, which have the bits of InheritedFlow and RoutedFlow.
// They read the coarse map at a binding. The shader's uniforms must embed a CoarseGrid.
func InheritedGLSL(binding int) string {
	const block = "layout(std430, binding = %d) readonly buffer Inherited { float inherited[]; };\n"
	return fmt.Sprintf(block, binding) + PlaceGLSL + glsl("inherit.glsl")
}

// PlaceGLSL defines coarsePlace, fraction and blend, which are Ratio.Place, Fraction and Mix. InheritedGLSL includes
// it.
var PlaceGLSL = glsl("place.glsl")

// InheritedFlow gives the flow of the level before, in m² for each metre of width, at the live cells from (x, y)
// eastward. It is 0 if there is none. The terrain must be in main memory.
func (t *Terrain) InheritedFlow(x, y int, out []float32) {
	t.sample(&t.CoarseGrid, t.inheritedFlow, x, y, out)
}

// RoutedFlow is InheritedFlow for cutting rivers. It is 0 in the margin and next to it, as a river that runs along an
// open border has left the map. It would else run in every row of the margin, and cut a straight scarp that deepens on
// each level.
func (t *Terrain) RoutedFlow(x, y int, out []float32) {
	t.InheritedFlow(x, y, out)
	if t.Edges != Open {
		return
	}
	const dry = margin + fringe
	if y < dry || y >= t.Rows-dry {
		clear(out)
	}
	clear(out[:min(max(dry-x, 0), len(out))])
	clear(out[min(max(t.Columns-dry-x, 0), len(out)):])
}

// Dryness is 0 under those lakes and 1 elsewhere, at the live cells from (x, y) eastward. There must be some.
func (t *Terrain) Dryness(x, y int, out []float32) {
	h := t.coarseGrid(t.Lakes.width, t.Lakes.height)
	t.sample(&h, t.Lakes.dryness, x, y, out)
}

// LakesOnDevice returns the uniforms and the buffer with which InheritedGLSL gives the bits of Dryness.
func (t *Terrain) LakesOnDevice() (CoarseGrid, gpu.Buffer) {
	if t.Buffers.lakes == 0 {
		t.Buffers.lakes = t.Upload(Words(t.Lakes.dryness))
	}
	return t.coarseGrid(t.Lakes.width, t.Lakes.height), t.Buffers.lakes
}

// nextLevelFields are the fields that nextlevel.glsl can read, in its order.
var nextLevelFields = []*field.Field{
	field.Heights, field.Sediment, field.Wear, field.Deposit, field.Flow, MaskErodibility,
}

var nextLevelKernel = NewKernel("next level", InheritedGLSL(4)+glsl("nextlevel.glsl"))

// NextLevelOnDevice is NextLevelRow on the device, for all rows. It writes them to planes, from the word plane on and
// stride apart. For the heights, planes must hold the uneroded ground beforehand, and no brush may have changed it.
func (t *Terrain) NextLevelOnDevice(f *field.Field, planes gpu.Buffer, plane, stride int) {
	b := &t.Buffers
	own, other := b.Flow, b.InheritedFlow
	switch f {
	case field.Wear:
		own, other = b.wear, b.deposit
	case field.Deposit:
		other = b.inheritedDeposit
	}
	kind := int32(slices.Index(nextLevelFields, f))
	uniforms := &struct {
		Uniforms
		CoarseGrid
		kind, plane, planeStride, flowTurns int32
		perFlowTurn                         float32
	}{*t.Uniforms(), t.CoarseGrid, kind, int32(plane), int32(stride), int32(t.flowTurns), t.perFlowTurn()}
	t.Dispatch(nextLevelKernel, t.Width, t.Height, uniforms, b.Bedrock, own, other, planes)
}

// NewRefineKernel returns a kernel for SetOnDevice. The source defines `vec3 refined(int x, int y)`, which gives the
// height, the sediment and the wear of a cell of the map. Its bindings begin at 4.
func NewRefineKernel(name, source string) *Kernel {
	return NewKernel(name, SumsGLSL+source+glsl("refinement.glsl"))
}

// SetOnDevice is SetRow on the device, for the whole map. The uniforms embed the terrain's.
func (r *Refinement) SetOnDevice(kernel *Kernel, uniforms any, buffers ...gpu.Buffer) {
	r.Dispatch(kernel, r.Stride, r.Rows+2, uniforms,
		append([]gpu.Buffer{r.Buffers.Bedrock, r.Buffers.wear}, buffers...)...)
}

// NewShiftKernel returns a kernel for ShiftOnDevice. The source defines `float riseAt(int x, int y)`, in metres, over
// bindings from 4 on.
func NewShiftKernel(name, source string) *Kernel {
	return NewKernel(name, SumsGLSL+source+glsl("shift.glsl")).WithWeight(2 * pieceRows)
}

// ShiftOnDevice is Shift on the device, for a terrain without a lock. The uniforms embed the terrain's.
func (t *Terrain) ShiftOnDevice(kernel *Kernel, uniforms any, buffers ...gpu.Buffer) {
	sums := t.DispatchSums(kernel, t.Columns, Pieces(t.Rows), uniforms,
		append([]gpu.Buffer{t.Buffers.Bedrock, t.Buffers.accounted}, buffers...)...)
	t.AccountShift(Shifted{kernel2.Sum(sums[0]), kernel2.Sum(sums[1]), kernel2.Max(sums[2])})
}

func (t *Terrain) sample(h *CoarseGrid, coarse []float32, x, y int, out []float32) {
	sampleCoarseRow(&coarseRow{t.coarseMap(*h, coarse, 0), out, x}, 0, len(out), y)
}

type coarseRow struct {
	CoarseMap
	out   []float32
	first int
}

//gully:kernel
func sampleCoarse(r *coarseRow, x, y int) { r.out[x] = r.At(r.first+x, y) }

// Restrain is Ground.Restrain from each cell of a run to the one that is across further on.
func (t *Terrain) Restrain(moved []int32, first, across int) {
	g := t.HostGround()
	for n, amount := range moved {
		if amount != 0 {
			moved[n] = g.Restrain(amount, first+n, first+n+across)
		}
	}
}
