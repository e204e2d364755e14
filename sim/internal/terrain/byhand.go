package terrain

import (
	"fmt"
	"math"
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

// sample is inherit.glsl on the CPU.
func (t *Terrain) sample(h *CoarseGrid, coarse []float32, x, y int, out []float32) {
	if coarse == nil {
		clear(out)
		return
	}
	inset, stride := int(h.liveInset), int(h.coarseStride)
	down := h.ratioY.Place(min(max(y-inset, 0), int(h.lastY)))
	row := int(down>>PlaceBits) + 1
	v := Fraction(down)
	north, south := coarse[row*stride:][:stride], coarse[(row+1)*stride:][:stride]
	var done int
	// The assembly takes a vector's coarse cells from one load, which may reach into the next row.
	if h.ratioX < (1<<31)/7*6 && row+2 < int(h.coarseRows) {
		done = t.VectorCells(len(out))
		if done > 0 {
			sampleAVX2(h, &out[0], &north[0], &south[0], done, int32(x-inset), math.Float32bits(v))
		}
	}
	for i := done; i < len(out); i++ {
		across := h.ratioX.Place(min(max(x+i-inset, 0), int(h.lastX)))
		west := int(across>>PlaceBits) + 1
		out[i] = Mix(Mix(north[west], south[west], v), Mix(north[west+1], south[west+1], v), Fraction(across))
	}
}
