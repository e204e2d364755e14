// Package kernel is what generated kernels run on, and the few words that their source may use beside plain Go.
// docs/developers/kernels.md says how to write one.
package kernel

import (
	"image"
	"reflect"
	"sync"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/pool"
)

// Kernel is a function over one cell in all its forms. A is its struct, and R its results.
type Kernel[A, R any] struct {
	Description
	// Row and Plain run the cells from one x up to another: in the best instructions that there are, and in plain Go.
	Row, Plain func(args *A, from, to, y int) R
	// Vector is the assembly, which needs simd.On. It may decline a row, and then changes nothing. It is nil for a kernel
	// that only a device runs.
	Vector func(args *A, from, to, y int) (total R, done bool)
	Merge  func(total, part R) R
	Decode func(counters []int64) R
}

// Description is what the generator knows of a kernel's shader.
type Description struct {
	Name, Source string
	Rows         int      // that one invocation takes
	Weight       int      // see gpu.Kernel
	Uniforms     []string // paths in the struct: of a number, or of a slice for its length
	Arrays       []Access
	Results      int
	Lanes        int // the cells of the shortest row that the assembly takes; 0 if there is none

	arguments        reflect.Type
	shader           *gpu.Kernel
	routed           sync.Once
	uniforms, arrays []route
	items            []item
}

// Access is an array that a kernel uses.
type Access struct {
	Path    string
	Written bool
}

// Any is a kernel whose types are not known.
type Any interface {
	Describe() *Description

	runPlain(args unsafe.Pointer, area image.Rectangle) (results any)
	runBackwards(args unsafe.Pointer, area image.Rectangle) (results any)
	runVector(args unsafe.Pointer, area image.Rectangle) (results any, rows int)
	runOn(device gpu.Device, args unsafe.Pointer, area image.Rectangle) (results any)
}

// registered is filled while the packages' variables are initialised.
var registered []Any

var byName = sync.OnceValue(func() map[string]Any {
	all := map[string]Any{}
	for _, k := range registered {
		all[k.Describe().Name] = k
	}
	return all
})

// Register is called by the generated code.
func Register[A, R any](k *Kernel[A, R]) *Kernel[A, R] {
	k.arguments = reflect.TypeFor[A]()
	k.shader = &gpu.Kernel{Name: k.Name, Source: k.Source, Weight: k.Weight}
	for _, a := range k.Arrays {
		k.shader.Writes = append(k.shader.Writes, a.Written)
	}
	for range k.Results {
		k.shader.Writes = append(k.shader.Writes, true)
	}
	registered = append(registered, k)
	return k
}

// All returns the kernels of the packages that the program has.
func All() []Any { return registered }

// Find returns nil if no kernel has the name.
func Find(name string) Any { return byName()[name] }

func (d *Description) Describe() *Description { return d }

// Shader is what a device is given.
func (d *Description) Shader() *gpu.Kernel { return d.shader }

// Share runs the kernel over an area on the threads of a pool.
func (k *Kernel[A, R]) Share(workers *pool.Pool, args *A, area image.Rectangle) (total R) {
	if Watched && !area.Empty() {
		k.offer(unsafe.Pointer(args), area, nil)
	}
	parts := make([]R, workers.Size())
	workers.Rows(area.Dy(), area.Dx(), func(part, from, to int) {
		sum := parts[part]
		for y := from; y < to; y++ {
			sum = k.Merge(sum, k.Row(args, area.Min.X, area.Max.X, area.Min.Y+y))
		}
		parts[part] = sum
	})
	for _, part := range parts {
		total = k.Merge(total, part)
	}
	return total
}

// Add adds to an element that other cells may add to in the same call. It is atomic on a device, but not between threads.
func Add(element *int32, amount int32) { *element += amount }

// Prefetch asks for an element that will soon be needed, so that it comes from memory meanwhile. The index may lie
// beyond the array. Only vectors heed it.
func Prefetch[T any]([]T, int) {}

// Skip takes an element at x, which says that the kernel changes and returns nothing in that many cells from x on.
// Vectors may then leave them out. Unlike Clustered it takes no jump, which the processor could guess wrongly.
func Skip(cells uint8) {}

// Clustered marks the condition of an if as one that neighbouring cells mostly agree on. A vector then jumps over a side
// that none of its cells takes.
func Clustered(condition bool) bool { return condition }

// Stretched marks an index that rises by 0 or 1 from each cell of a row to the next, whatever conditions surround it, as
// one into a coarser grid does. A vector then reads there with one load and a shuffle.
func Stretched(index int) int { return index }
