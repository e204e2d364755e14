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
