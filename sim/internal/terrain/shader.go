package terrain

import (
	"embed"
	"strings"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/portable"
)

//go:embed *.glsl
var shaders embed.FS

var prelude, masksSource = portable.GLSL + glsl("terrain.glsl"), glsl("masks.glsl")

func glsl(name string) string {
	text, err := shaders.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Kernel is a shader in two forms, so that a terrain without masks pays nothing for them.
type Kernel struct{ plain, masked *gpu.Kernel }

// NewKernel returns a kernel that can use the portable arithmetic and terrain.glsl.
// Its uniforms must include stride. After it has declared the bedrock, it can include masks.glsl.
func NewKernel(name, source string) *Kernel {
	including := func(text string) *gpu.Kernel {
		return &gpu.Kernel{Name: name, Source: prelude + strings.Replace(source, `#include "masks.glsl"`, text, 1)}
	}
	k := &Kernel{including("#define masks 0\n" + masksSource), including(masksSource)}
	if k.masked.Source == k.plain.Source {
		k.masked = k.plain
	}
	declared = append(declared, k)
	return k
}

// Main returns a shader's entry point, which makes one call. The call can use x and y.
func Main(call string) string { return "void invocation(int x, int y) { " + call + "; }" }

// declared is filled while the packages' variables are initialised.
var declared []*Kernel

// Shaders names both forms of every kernel, so that a test can find one that the self-check leaves out.
func Shaders() map[*gpu.Kernel]string {
	all := map[*gpu.Kernel]string{}
	for _, k := range declared {
		all[k.masked] = k.masked.Name + ", with masks"
		all[k.plain] = k.plain.Name
	}
	return all
}

// WithWeight says that an invocation costs about as much as a stencil on that many cells, so that large dispatches are
// cut into narrower bands.
func (k *Kernel) WithWeight(cells int) *Kernel {
	k.plain.Weight, k.masked.Weight = cells, cells
	return k
}

func (s *State) variant(kernel *Kernel) *gpu.Kernel {
	if s.Masks != nil {
		return kernel.masked
	}
	return kernel.plain
}

// dispatch binds the heights at 0, a buffer of counters at 1, and the other buffers from 2 on.
func (t *Terrain) dispatch(kernel *Kernel, columns, rows int, uniforms any, counters gpu.Buffer, buffers []gpu.Buffer) {
	bound := append([]gpu.Buffer{t.Buffers.Heights, counters}, buffers...)
	t.Device.Dispatch(t.variant(kernel), columns, rows, uniforms, bound...)
}

// Dispatch runs a kernel with the heights at binding 0, the counters at 1, and the buffers from 2 on.
func (t *Terrain) Dispatch(kernel *Kernel, columns, rows int, uniforms any, buffers ...gpu.Buffer) {
	t.dispatch(kernel, columns, rows, uniforms, t.Buffers.counters, buffers)
}

// Uniforms describe a terrain to this package's kernels, and to others that embed them.
type Uniforms struct {
	columns, rows, stride, inset, mapRows int32
	mapColumns                            int32
	datum, perQuantum, shore              float32
	edges                                 Edges
	tiltX, tiltY, sea, risen              int32
	quantum, runoffUnit                   float32
	offset, displace, masks               int32
}

// Uniforms returns values that are valid until the quantum or the uplift changes.
func (s *State) Uniforms() *Uniforms {
	return &Uniforms{
		columns:    int32(s.Columns),
		rows:       int32(s.Rows),
		stride:     int32(s.Stride),
		inset:      int32(s.inset),
		mapRows:    int32(s.Height),
		edges:      s.Edges,
		tiltX:      s.tilt[0],
		tiltY:      s.tilt[1],
		sea:        s.Sea,
		risen:      s.risen,
		quantum:    float32(s.Quantum),
		runoffUnit: s.RunoffUnit,
		masks:      s.MasksAt(),
		mapColumns: int32(s.Width),
		datum:      float32(s.Datum),
		perQuantum: s.perQuantum,
		shore:      s.shore,
	}
}
