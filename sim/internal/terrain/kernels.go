package terrain

import (
	"image"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
)

// Live is the area of the live cells.
func (g *Grid) Live() image.Rectangle { return image.Rect(0, 0, g.Columns, g.Rows) }

// mapArea is the area of the map, in its own cells.
func (g *Grid) mapArea() image.Rectangle { return image.Rect(0, 0, g.Width, g.Height) }

// ArrayOf returns a field wherever the terrain is, given where it would be in each place.
func ArrayOf[T any](t *Terrain, cells []T, buffer gpu.Buffer) kernel.Array[T] {
	if t.Device != nil {
		return kernel.OnDevice[T](buffer, 0, t.Len())
	}
	return kernel.InMemory(cells)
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
	if t.Device != nil {
		k.Dispatch(t.Device, args, area, t.LostCounter())
	} else {
		t.Lost += int64(k.Share(t.Pool, args, area))
	}
}

// LostCounter is where a device keeps Lost.
func (t *Terrain) LostCounter() gpu.Span { return t.counter(lostCounter) }

// WorkCounter is what DeviceWork reads.
func (t *Terrain) WorkCounter() gpu.Span { return t.counter(workCounter) }

func (t *Terrain) counter(number int) gpu.Span {
	return gpu.Span{Buffer: t.Buffers.counters, First: 2 * number, Words: 2}
}
