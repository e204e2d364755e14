package terrain

import "github.com/gully/gully/internal/kernel"

// NewScratch returns an array of zeros that is laid out as the heights are, wherever the terrain is.
func NewScratch[T int32 | float32](t *Terrain) kernel.Array[T] {
	if t.Device != nil {
		return kernel.OnDevice[T](t.Device.NewBuffer(t.Len()), 0, t.Len())
	}
	return kernel.InMemory(NewArray[T](t.Len()))
}

// FreeScratch gives a device its memory back.
func FreeScratch[T any](t *Terrain, scratch kernel.Array[T]) {
	if t.Device != nil {
		t.Device.Free(scratch.Span.Buffer)
	}
}
