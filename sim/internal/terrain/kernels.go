package terrain

import (
	"image"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
)

// Live is the area of the live cells.
func (g *Grid) Live() image.Rectangle { return image.Rect(0, 0, g.Columns, g.Rows) }

// liveMap is where the map lies among the live cells. With fixed edges that takes in the rim.
func (g *Grid) liveMap() image.Rectangle { return g.mapArea().Add(image.Pt(g.inset, g.inset)) }

// mapArea is the area of the map, in its own cells.
func (g *Grid) mapArea() image.Rectangle { return image.Rect(0, 0, g.Width, g.Height) }

// around returns the strips of an area that lie north, south, west and east of one within it.
func around(inner, outer image.Rectangle) [4]image.Rectangle {
	return [...]image.Rectangle{
		image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y),
		image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y),
		image.Rect(inner.Max.X, inner.Min.Y, outer.Max.X, inner.Max.Y),
	}
}

// ArrayOf returns a field wherever the terrain is, given where it would be in each place.
func ArrayOf[T any](t *Terrain, cells []T, buffer gpu.Buffer) kernel.Array[T] {
	if t.Device != nil {
		return kernel.OnDevice[T](buffer, 0, t.Len())
	}
	return kernel.InMemory(cells)
}

// Array is ArrayOf for a field that is not Integer.
func (t *Terrain) Array(f *field.Field) kernel.Array[float32] {
	if t.Device == nil { // where threads may ask at once, and Buffers.Of writes
		return kernel.InMemory(t.Floats(f))
	}
	return kernel.OnDevice[float32](*t.Buffers.Of(f), 0, t.Len())
}

// Run runs a kernel over an area wherever the terrain is. On a device it waits only if the kernel has results.
func Run[A, R any](t *Terrain, k *kernel.Kernel[A, R], args *A, area image.Rectangle) R {
	if t.Device != nil {
		return k.Measure(t.Device, args, area)
	}
	return k.Share(t.Pool, args, area)
}

// RunLosing is Run for a kernel that returns the material that leaves the land. It enters that in the ledger, and does
// not wait.
func RunLosing[A any](t *Terrain, k *kernel.Kernel[A, kernel.Sum], args *A, area image.Rectangle) {
	t.Lost += int64(runCounting(t, k, args, area, t.LostCounter()))
}

// RunUncounted is RunLosing for what is no material, and so no concern of the ledger.
func RunUncounted[A any](t *Terrain, k *kernel.Kernel[A, kernel.Sum], args *A, area image.Rectangle) {
	runCounting(t, k, args, area, t.counter(spareCounter))
}

// runCounting is Run without the wait: a device adds the results to its counters, and returns zeros.
func runCounting[A, R any](t *Terrain, k *kernel.Kernel[A, R], args *A, area image.Rectangle,
	counters ...gpu.Span) (total R) {
	if t.Device == nil {
		return k.Share(t.Pool, args, area)
	}
	k.Dispatch(t.Device, args, area, counters...)
	return total
}

// LostCounter is where a device keeps Lost.
func (t *Terrain) LostCounter() gpu.Span { return t.counter(lostCounter) }

// WorkCounter is what DeviceWork reads.
func (t *Terrain) WorkCounter() gpu.Span { return t.counter(workCounter) }

func (t *Terrain) counter(number int) gpu.Span {
	return gpu.Span{Buffer: t.Buffers.counters, First: 2 * number, Words: 2}
}
